"""Read a copy: a `sentences` table that stands without the sheet that it was made from.

A CSV output is a copy, as are the outputs of `match` and `suggest`, and a result in Python. A copy
is its own truth. It has one row a stimulus, so a wide sheet's copy is read by its column
`sentence`, and a frame's by `frame` and `fill`.
"""

from dataclasses import replace
from typing import Any

import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.core.tables import KEY, Tables, stimulus_columns
from psynorm.scoring.stimulus import Stimulus
from psynorm.sheets.layout import NONE, Layout
from psynorm.sheets.normed.again import last_made, long_layout, recorded_layout
from psynorm.sheets.reading.read import read_origin
from psynorm.sheets.reading.stimulus_table import Origin, StimulusTable
from psynorm.sheets.reading.table import from_memory

_SCORED_TEXT = "scored text"


def read_copy(
    theirs: pd.DataFrame, texts: list[str], settings: dict[str, Any], origin: Origin
) -> StimulusTable:
    """Read the stimuli of a copy. `theirs` are the user's columns, and `texts` is `scored_text`."""
    layout = _layout_of_copy(settings, list(theirs))
    needed = theirs.filter(list(dict.fromkeys(stimulus_columns(layout.settings()))))
    table = from_memory(needed.assign(**{_SCORED_TEXT: texts}).reset_index(drop=True))
    places = {name: origin.table.columns.get(name, 0) for name in table.cells}
    table = replace(table, name=origin.table.name, rows=origin.table.rows, columns=places)
    read = read_origin(Origin(table), layout)
    versions = len(read.rows) // len(texts)
    stimuli = read.stimuli
    if versions > 1:  # crossed regions: a row holds the cells of every version, and is one of them
        stimuli = [
            _version(stimuli[at * versions : (at + 1) * versions], text)
            for at, text in enumerate(texts)
        ]
    return replace(
        read,
        frame=theirs.reset_index(drop=True),
        stimuli=stimuli,
        rows=table.rows,
        cells=read.cells[::versions],
        origin=origin,
        is_copy=True,
    )


def read_sentences(tables: Tables, name: str = "the result") -> StimulusTable:
    """Read the stimuli that `tables.sentences` now holds."""
    theirs = tables.sentences.filter(tables.user_columns).reset_index(drop=True)
    if "scored_text" not in tables.scores or theirs.index.empty:
        raise PsynormError(f"{name} has no scored sentences. Score it again.")
    texts = tables.scores["scored_text"].fillna("").tolist()
    origin = Origin(replace(from_memory(theirs), name=name))
    return read_copy(theirs, texts, tables.settings, origin)


def keys_of_copy(tables: Tables, source: StimulusTable) -> dict[int, str]:
    """Return the keys that `tables.sentences` gives without `source`, by `sentence_index`.

    They are those of `source`, unless a copy loses some marks: bold type, merges or word rows.
    """
    layout = source.layout
    loses_marks = layout.word or layout.target_style or source.origin.table.merged_across
    keys = read_sentences(tables).keys if loses_marks and not source.is_copy else source.keys
    return dict(zip(tables.scores[KEY].tolist(), keys, strict=True))


def _layout_of_copy(settings: dict[str, Any], names: list[str]) -> Layout:
    layout = recorded_layout(settings)
    context = layout.context if layout.context in names or not layout.word else None
    if layout.word and layout.text in names:
        layout = Layout(text=layout.text, marks=layout.marks, target_marks=layout.target_marks)
    elif layout.word:
        layout = Layout(text=_SCORED_TEXT, marks=NONE, target_marks=NONE)
    elif layout.frame and (made := last_made("fill", names)):
        layout = replace(layout, fill=[made])
    elif layout.wide:
        layout = long_layout(layout, names)
    unlabelled = replace(layout, item=NONE, item_rows=None, by=NONE)
    return replace(unlabelled, context=context or NONE, target_style=None)


def _version(versions: list[Stimulus], text: str) -> Stimulus:
    """Pick the version that was scored. If it has been edited, return one that has no scores."""
    edited = Stimulus("", context="edited")
    return next((each for each in versions if each.text == text), edited)
