"""Find the distractors of a maze: in what `psynorm maze` made, or in a column of the sheet."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from psynorm import sheets
from psynorm.core.errors import PsynormError
from psynorm.design.structure import as_text
from psynorm.human.experiment.trial import NO_DISTRACTOR
from psynorm.tasks.shared.maze_words import maze_words, sentence_finder
from psynorm.tasks.shared.shown_regions import ShownRegions
from psynorm.tasks.shared.study import Study
from psynorm.text.headers import trial_columns
from psynorm.text.spans import Span


class MazeSteps(NamedTuple):
    spans: list[Span]
    distractors: tuple[str, ...]  # one for each span


def maze_steps(
    study: Study, shown: ShownRegions, rows: Iterable[int], source: Any
) -> dict[int, MazeSteps]:
    """Give each row its regions and their distractors. `source` is the value of --distractors."""
    theirs = study.table[study.require_scores().user_columns]
    if source is None and not (source := next(iter(trial_columns(theirs, "distractors")), None)):
        raise PsynormError(
            "A maze needs distractors. Make them with psynorm maze and give its output to "
            "--distractors, or name a column of your own there."
        )
    found: Iterable[tuple[int, list[Span], list[str]]]
    if isinstance(source, str) and (source in theirs or not Path(source).suffix):
        cells = as_text(theirs[sheets.find_column(theirs, source, "--distractors")]).tolist()
        found = ((row, shown.usual(row), _split(cells[row])) for row in rows)
    else:
        found = _in_maze_output(study, shown, rows, maze_words(source, "--distractors"))
    steps = {}
    for row, spans, distractors in found:
        if fault := _fault(shown.as_typed(row, spans)[0], distractors):
            raise PsynormError(f"{study.name}, row {study.sheet_rows[row]} {fault}")
        steps[row] = MazeSteps(spans, (NO_DISTRACTOR, *distractors[1:]))
    return steps


def _split(cell: str) -> list[str]:
    marks = [mark for mark in "|｜/" if mark in cell]
    return [part.strip() for part in cell.split(marks[0])] if marks else cell.split()


def _fault(regions: tuple[str, ...], distractors: list[str]) -> str:
    if len(regions) != len(distractors):
        return (
            f"has {len(distractors)} distractors for {len(regions)} regions ({'|'.join(regions)}). "
            f"Give one for each, starting with {NO_DISTRACTOR}, and separate them by spaces or |."
        )
    for region, distractor in zip(regions[1:], distractors[1:], strict=True):
        if distractor in ("", region):
            return f"needs a distractor for {region} that differs from it. Type one."
    return ""


def _in_maze_output(
    study: Study, shown: ShownRegions, rows: Iterable[int], words: pd.DataFrame
) -> Iterator[tuple[int, list[Span], list[str]]]:
    find, sheet_rows = sentence_finder(words), study.sheet_rows.tolist()
    for row in rows:
        steps = find(shown.stimuli[row].text, sheet_rows[row])
        if not (spans := shown.find(row, [word for word, _ in steps])):
            raise PsynormError(
                f"--distractors does not have the sentence in row {sheet_rows[row]} of "
                f"{study.name}. Run psynorm maze on the sheet as it is now."
            )
        yield row, spans, [distractor for _, distractor in steps]
