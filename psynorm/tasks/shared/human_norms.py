"""Keep people's norms in a normed file, and set them beside the stimuli that they are about.

The table `human_norms` holds the values under each stimulus's key. The columns beside the stimuli
are made from it, so they follow a sentence through sorting and rescoring, but not through an edit.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeVar

import pandas as pd

from psynorm import sheets
from psynorm.core.columns import Column
from psynorm.core.destination import remember
from psynorm.core.errors import PsynormError
from psynorm.core.problems import Problem, ScoringKind, problem_frame
from psynorm.core.tables import HUMAN_NORMS, HUMAN_TABLES, Tables, beside
from psynorm.core.wording import counted
from psynorm.human.extents import with_targets
from psynorm.human.facts import SECTION
from psynorm.measures.human import HUMAN_MEASURES
from psynorm.scoring.keys import stimulus_key
from psynorm.scoring.stimulus import Stimulus
from psynorm.sheets.normed.again import record_of
from psynorm.sheets.reading.books import Workbook

_ROWS_NAMED = 10
_Scored = TypeVar("_Scored", bound=Tables)


def norm_keys(stimuli: Sequence[Stimulus], scores: pd.DataFrame) -> list[str]:
    """Key each stimulus by what people saw of it. Its regions and word breaks do not matter."""
    return [
        stimulus_key(Stimulus(each.text, each.context, target=each.target))
        for each in with_targets(stimuli, scores)
    ]


def with_human_columns(tables: _Scored, stimuli: Sequence[Stimulus]) -> _Scored:
    """Make the columns of people's norms anew, from the table `human_norms`."""
    stored = tables.frames[HUMAN_NORMS].drop_duplicates("key").set_index("key")
    norms = stored.filter(list(HUMAN_MEASURES)).reindex(norm_keys(stimuli, tables.scores))
    ours = tables.scores.drop(columns=list(norms), errors="ignore")
    place = list(ours).index("row")
    parts = [ours.iloc[:, :place], norms.set_axis(ours.index), ours.iloc[:, place:]]
    sentences = beside(tables.sentences[tables.user_columns], pd.concat(parts, axis="columns"))
    about = tables.about
    about = about[~((about["section"] == "columns") & about["name"].isin(list(norms)))]
    meanings = [("columns", name, HUMAN_MEASURES[name].meaning) for name in norms]
    about = pd.concat([about, pd.DataFrame(meanings, columns=about.columns)], ignore_index=True)
    joined = tables.with_frames(sentences=sentences, about=about)
    joined.columns = tables.columns | {name: Column(name) for name in norms}
    return joined


def with_earlier_norms(tables: _Scored, table: sheets.StimulusTable) -> _Scored:
    """When a normed file is scored again, bring over the norms that it holds."""
    book = table.origin.book
    record = book and record_of(book, table.origin.sheet)
    if not (book and record):
        return tables
    file = sheets.NormedFile(book.path, record, book if isinstance(book, Workbook) else None)
    return _with_norms_of(file, tables, table) if file.has(HUMAN_NORMS) else tables


def with_norms_of_output(tables: _Scored, table: sheets.StimulusTable, output: Path) -> _Scored:
    """When a sheet is scored over its earlier output, keep the norms that were added to that.

    If those norms cannot be kept, the output is marked so that it will be backed up.
    """
    if not output.is_file():
        return tables
    try:
        file = sheets.find_normed(output)
    except PsynormError:  # it is damaged, or has several scored sheets, which norms never do
        return tables
    if not (file and file.has(HUMAN_NORMS)):
        return tables
    shared = file.table(HUMAN_NORMS)["key"].isin(norm_keys(table.stimuli, tables.scores))
    if HUMAN_NORMS in tables.frames or not shared.any():
        remember([output], edited=True)
        return tables
    return _with_norms_of(file, tables, table)


def _with_norms_of(
    file: sheets.NormedFile, tables: _Scored, table: sheets.StimulusTable
) -> _Scored:
    frames = {name: file.table(name) for name in HUMAN_TABLES if file.has(name)}
    about = file.table("about")
    about = pd.concat([tables.about, about[about["section"] == SECTION][list(tables.about)]])
    emptied = problem_frame(_emptied(frames[HUMAN_NORMS], tables, table))
    problems = pd.concat([emptied, tables.problems], ignore_index=True)
    joined = tables.with_frames(about=about, problems=problems, **frames)
    return with_human_columns(joined, table.stimuli)


def _emptied(stored: pd.DataFrame, tables: Tables, table: sheets.StimulusTable) -> list[Problem]:
    """An edit shows as norms that fit no stimulus, together with a stimulus that has no norms."""
    keys, normed = norm_keys(table.stimuli, tables.scores), set(stored["key"])
    gone = normed.difference(keys)
    rows = sorted({row for row, key in zip(table.rows, keys, strict=True) if key not in normed})
    if not (gone and rows):
        return []
    named = ", ".join(map(str, rows[:_ROWS_NAMED])) + ", ..." * (len(rows) > _ROWS_NAMED)
    problem = Problem(
        ScoringKind.HUMAN_NORMS_EMPTIED,
        "warning",
        f"People's norms are empty in row{'s' * (len(rows) > 1)} {named}. They were collected for "
        f"{counted(len(gone), 'sentence')} that the sheet no longer has, as after an edit.",
        "Those rows have no cloze values or ratings to compare or match on.",
        "Norm the new wording, or restore the old one and its norms will return.",
    )
    return [problem]
