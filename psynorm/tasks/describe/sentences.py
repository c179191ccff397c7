"""What `describe` reads, as one shape: a sheet, a normed file, a corpus, a DataFrame or a list."""

import os
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path
from typing import Any

import pandas as pd

from psynorm import sheets
from psynorm.core.errors import PsynormError
from psynorm.core.problems import Problem
from psynorm.core.tables import Tables
from psynorm.design.build import find_design
from psynorm.design.structure import DesignColumns, stimulus_identity
from psynorm.scoring.stimulus import Stimulus
from psynorm.tasks.shared.result import open_result, scored_stimuli
from psynorm.training.corpus import corpus_manifest, read_lines

MOST_SENTENCES = 500_000
_COMPRESSED = (".gz", ".bz2", ".xz")
_LONGEST_STIMULUS_LIST = 1000
_DESIGN_OPTIONS = {"sheet", "item", "by"}
_CORPUS_OPTIONS = {"encoding", "spaces", "strip"}


@dataclass
class Sentences:
    """The input of `describe`. `frame`, `stimuli` and `rows` each have one entry a sentence."""

    name: str
    frame: pd.DataFrame  # the user's table
    stimuli: list[Stimulus]
    rows: list[int]
    settings: dict[str, Any]  # the layout and, for a normed file, the options it was scored with
    identity: pd.DataFrame  # what two rows must share to be the same stimulus
    scored: Tables | None = None
    notes: list[str] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    def design(self) -> pd.DataFrame:
        """Each row's `stimulus` (from 0), `repeat` and, where known, `item` and `condition`."""
        columns = DesignColumns.of(self.settings)
        item, by = columns.has_items, columns.by
        design = pd.DataFrame({"stimulus": range(len(self.rows)), "repeat": False})
        if not (item or by):
            return design
        # Fillers are described like the rest, but must not be counted into consecutive items.
        fillers = None if columns.item_rows else pd.Series(False, self.frame.index)
        found = find_design(self.frame, columns, fillers, self.identity).rows
        if by:
            design["condition"] = found["condition"].replace("", "(blank)")
        if item:  # without items, a repeated sentence is kept, and reported as a duplicate
            design[["stimulus", "repeat", "item"]] = found[["stimulus", "repeat", "item"]]
        return design


def read_input(source: Any, layout: sheets.Layout, corpus: bool) -> Sentences:
    reads_as_scored = set(layout.settings()) <= _DESIGN_OPTIONS
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser()
        if corpus or path.is_dir() or path.suffix.lower() in _COMPRESSED:
            return _from_corpus(path, layout)
        if lines := _long_plain_text(path, layout):
            sentences = _from_lines(lines, path.name, layout, layout.spaces)
            sentences.notes.append("Read as a corpus, with no marks. Add --text A to read marks.")
            return sentences
        if reads_as_scored and (file := sheets.find_normed(path, layout.sheet)):
            scored_stimuli(result := open_result(file), path.name)
            return _from_scores(result, layout, path.name)
    if isinstance(source, Tables):
        if not reads_as_scored:
            raise PsynormError("A result is laid out already. Give only item and by with it.")
        return _from_scores(source.renumbered(), layout, "The result")
    return _from_sheet(source, layout)


def _from_sheet(source: Any, layout: sheets.Layout) -> Sentences:
    table, *others = sheets.read(source, layout)
    if others:
        raise PsynormError("describe takes one sheet. Name it with --sheet.")
    _require_size(len(table.rows), table.name)
    identity = pd.DataFrame([(each.text, each.context) for each in table.stimuli])
    return Sentences(
        table.name,
        table.frame,
        table.stimuli,
        table.rows,
        table.layout.settings(),
        identity,
        notes=table.choices,
        problems=table.problems,
    )


def _from_scores(scored: Tables, layout: sheets.Layout, name: str) -> Sentences:
    settings, theirs = dict(scored.settings), scored.sentences[scored.user_columns]
    if layout.item:
        named = layout.item != ("none",)
        settings["item"] = sheets.find_columns(theirs, layout.item, "--item") if named else None
    if layout.by:
        named = layout.by != ("none",)
        settings["by"] = sheets.find_columns(theirs, layout.by, "--by") if named else []
    _require_size(len(theirs), name)
    return Sentences(
        name,
        scored.sentences.reset_index(drop=True),
        [Stimulus(text) for text in scored.scores["scored_text"].fillna("")],
        scored.scores["row"].tolist(),
        settings,
        stimulus_identity(scored).reset_index(drop=True),
        scored,
    )


def _from_corpus(path: Path, layout: sheets.Layout) -> Sentences:
    """Each line is one text: there is no header, and no column or mark."""
    if extra := set(layout.settings()) - _CORPUS_OPTIONS:
        option = min(extra).replace("_", "-")
        raise PsynormError(f"{path.name} is read as a corpus, line by line. Leave out --{option}.")
    blocks = read_lines(path, encoding=layout.encoding)
    lines = (line for block in blocks for line in block.removesuffix("\n").split("\n"))
    filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip())
    texts = dict(islice(filled, MOST_SENTENCES + 1))
    if not texts:
        raise PsynormError(f"{path} holds no text. Give a file with one sentence a line.")
    manifest = corpus_manifest(path)
    spaces = "words" if manifest and manifest.tokens == "word" else layout.spaces
    return _from_lines(texts, path.name, layout, spaces)


def _long_plain_text(path: Path, layout: sheets.Layout) -> dict[int, str]:
    """Return the lines of a .txt file with one column and over 1,000 lines, or else nothing.

    Such a file is a corpus, in which * and 【 are ordinary text and not marks.
    """
    if path.suffix.lower() != ".txt" or set(layout.settings()) - _CORPUS_OPTIONS:
        return {}
    frame = sheets.read_frame(path, encoding=layout.encoding)
    is_corpus = list(frame) == ["A"] and len(frame) > _LONGEST_STIMULUS_LIST
    return frame["A"].to_dict() if is_corpus else {}


def _from_lines(
    texts: dict[int, str], name: str, layout: sheets.Layout, spaces: str | None
) -> Sentences:
    _require_size(len(texts), name)
    plain = sheets.Layout(marks="none", target_marks="none", spaces=spaces, strip=layout.strip)
    sentences = _from_sheet(list(texts.values()), plain)
    # Drop the problems: they cite positions in the list, which are not the file's line numbers.
    return replace(sentences, name=name, rows=list(texts), problems=[])


def _require_size(size: int, name: str) -> None:
    if size > MOST_SENTENCES:
        raise PsynormError(
            f"{name} has over {MOST_SENTENCES:,} sentences, the most that describe compares "
            "with one another. Give a sample."
        )
