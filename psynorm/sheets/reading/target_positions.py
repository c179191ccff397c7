"""--target-position: the target is the word whose number a column gives."""

import regex

from psynorm.core.errors import PsynormError
from psynorm.core.problems import Cell, Problem
from psynorm.scoring.stimulus import Stimulus
from psynorm.sheets.layout import Layout
from psynorm.sheets.reading.assemble import Assembled
from psynorm.sheets.reading.faults import no_target
from psynorm.sheets.reading.shapes import Part
from psynorm.sheets.reading.table import SheetTable
from psynorm.text.numbers import read_number
from psynorm.text.script import UNSPACED, bare_span, is_punctuation
from psynorm.text.spans import Span, runs
from psynorm.text.typography import tidy

_UNSPACED_RUN = regex.compile(f"[{UNSPACED}]{{2}}")


class TargetPositions:
    """Positions count from 1, or back from -1 for the last word."""

    def __init__(self, table: SheetTable, layout: Layout) -> None:
        self.table, self.layout = table, layout
        given = layout.target_position
        if len(given) > 1 and len(given) != len(layout.wide):
            raise PsynormError(
                f"--target-position names {len(given)} columns. Give one, or one for each column "
                "of --wide, in the same order."
            )
        # The position column of each --wide column, where they have one each.
        self._own_column = dict(zip(layout.wide, given, strict=False)) if len(given) > 1 else {}
        for column in given:
            for at, cell in enumerate(table.cells[column]):
                if _number(cell) == 0:
                    raise PsynormError(
                        f"Cell {table.address(column, at)} of {table.name} is 0, and "
                        "--target-position counts words from 1. If the column counts from 0, add "
                        "1 to all of it. For a row with no target, empty the cell."
                    )

    def find(
        self, stimulus: Stimulus, whole: Assembled, part: Part, cell: Cell
    ) -> tuple[Span | None, list[Problem]]:
        """Return the target, without punctuation around it. A row with no position has none."""
        column = self._own_column.get(part.column, self.layout.target_position[0])
        typed = self.table.cells[column][part.at].strip()
        if not typed:
            return None, []
        position, words = _number(typed), self._words(stimulus, whole)
        fix = f"Correct cell {self.table.address(column, part.at)}."
        if position is None:
            problem = f"The target's position, {typed}, is not a whole number."
        elif not words:
            problem = "The text has no spaces or region marks to count its words by."
            fix = "Divide it with spaces or /, or name the word with --target."
        elif abs(position) > len(words):
            problem = f"The target's position is {position}, and there are {len(words)} words."
        else:
            start, end = bare_span(stimulus.text, words[position - 1 if position > 0 else position])
            if not is_punctuation(stimulus.text[start:end]):
                return (start, end), []
            problem = f"Position {position} holds only punctuation."
        return None, [no_target(cell, problem, fix)]

    def _words(self, stimulus: Stimulus, whole: Assembled) -> list[Span]:
        """List the words to count: between spaces or, in Chinese, between the user's marks."""
        if self.layout.word and not self.layout.text:
            return [span for span in whole.parts if span]
        if _UNSPACED_RUN.search(stimulus.text):
            return list(whole.words) or [(each.start, each.end) for each in stimulus.regions]
        edges = [edge for word in runs(whole.typed, 0, len(whole.typed)) for edge in word]
        edges = tidy(whole.typed, edges).offsets
        return list(zip(edges[::2], edges[1::2], strict=True))


def _number(cell: str) -> int | None:
    number = read_number(cell)
    return int(number) if number is not None and number % 1 == 0 else None
