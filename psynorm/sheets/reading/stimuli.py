"""Turn drafts into stimuli, and record what is wrong with their cells."""

from collections.abc import Iterator
from typing import Literal, cast

from psynorm.core.problems import Cell, Problem
from psynorm.scoring.stimulus import Region, Stimulus
from psynorm.sheets.detecting.kinds import is_number
from psynorm.sheets.layout import NONE, Layout
from psynorm.sheets.reading.assemble import Assembled, assemble
from psynorm.sheets.reading.faults import (
    bracket_faults,
    cell_faults,
    ditto_faults,
    mark_faults,
    no_target,
    typing_faults,
    unscored,
)
from psynorm.sheets.reading.marks import OPEN, split_regions, with_target_edges
from psynorm.sheets.reading.placing import occurrences, place_words
from psynorm.sheets.reading.shapes import Draft, Part
from psynorm.sheets.reading.table import SheetTable
from psynorm.sheets.reading.target_positions import TargetPositions
from psynorm.sheets.reading.target_region import find_target_region, region_target
from psynorm.text.spans import Span
from psynorm.text.typography import separator


class StimulusBuilder:
    """Builds the stimuli of one table. `layout` has its columns and its marks resolved."""

    def __init__(self, table: SheetTable, layout: Layout, drafts: list[Draft]) -> None:
        self.table, self.layout = table, layout
        texts = (part.text for draft in drafts for part in (*draft.parts, *draft.words))
        self._has_marks = any(OPEN in with_target_edges(text, layout) for text in texts)
        self.problems: list[Problem] = []
        self.word_spans: dict[Cell, list[Span | None]] = {}  # --word: the rows' words in each text
        self._contexts: dict[str, Assembled] = {}
        self._target_region = find_target_region(table, layout)
        self._target_positions = TargetPositions(table, layout)

    def build(self, draft: Draft) -> tuple[Stimulus, Cell]:
        """Return the stimulus, empty if it cannot be scored, and the cell to cite for it."""
        cell = self._address(draft.parts)
        faults = [draft.fault] if draft.fault else []
        faults += self._cell_faults(draft.parts)
        self.problems += faults
        if any(fault.severity == "error" for fault in faults):
            return Stimulus(""), cell
        whole, regions = self._assemble(draft.parts)
        if not whole.text or is_number(whole.text):
            problem = "The cell holds a number or a date." if whole.text else "The cell is empty."
            self.problems.append(unscored(cell, problem, "Type a sentence, or delete the row."))
            return Stimulus(""), cell
        if whole.target:
            self.problems += mark_faults(cell, whole.text, whole.target)
        elif self._has_marks and (faults := list(bracket_faults(cell, whole.text))):
            self.problems += faults
            return Stimulus(""), cell
        padded = any(part.text != part.text.strip() for part in draft.parts)
        slips = [*whole.slips, "stray spaces"] if padded else whole.slips
        self.problems += typing_faults(cell, whole.text, slips)
        index = draft.parts[0].at
        typed = whole.typed if whole.typed != whole.text else ""
        stimulus = Stimulus(
            whole.text,
            self._context(index, whole.text),
            regions,
            words=whole.words or None,
            typed=typed,
        )
        if self.layout.target_position:
            target, faults = self._target_positions.find(stimulus, whole, draft.parts[0], cell)
            self.problems += faults
            whole = whole._replace(target=target or whole.target)
        stimulus = self._with_target(stimulus, whole, index, cell)
        if draft.words:
            return self._with_placed_words(stimulus, draft, cell), cell
        if self.layout.word:
            return self._with_row_words(stimulus, whole.parts, cell), cell
        return stimulus, cell

    def _address(self, parts: list[Part]) -> Cell:
        """Name the cell of a one-cell sentence, or the range of several, such as B2:F2."""
        first = self.table.address(parts[0].column, parts[0].at)
        if len(parts) == 1:
            return first
        if self.layout.regions:
            parts = sorted(parts, key=lambda part: self.table.columns[part.column])
        start, end = (self.table.address(part.column, part.at) for part in (parts[0], parts[-1]))
        return Cell(first.row, f"{start}:{end}")

    def _cell_faults(self, parts: list[Part]) -> Iterator[Problem]:
        for part in parts:
            yield from cell_faults(self.table, part.column, part.at, optional=bool(part.region))
            # A single word or region may really be a quotation mark, and not a ditto.
            if len(parts) == 1 and part.column != self.layout.word:
                yield from ditto_faults(self.table, part.column, part.at)
        for column in (self.layout.context, self.layout.frame):
            if column in self.table.cells:
                yield from cell_faults(self.table, column, parts[0].at, optional=True)
                yield from ditto_faults(self.table, column, parts[0].at)

    def _assemble(self, parts: list[Part]) -> tuple[Assembled, tuple[Region, ...]]:
        """Join the parts into one text. Its regions are the cells, or the pieces between marks."""
        layout = self.layout
        texts = [with_target_edges(part.text, layout) for part in parts]
        spaced = layout.spaces == "words"
        if layout.parts_are_cells:
            if layout.marks != NONE:
                texts = [" ".join(split_regions(text, str(layout.marks))) for text in texts]
            whole = assemble(texts, spaced_words=spaced and not layout.word)
            named = zip(parts, whole.parts, strict=True)
            return whole, tuple(Region(p.region, *span) for p, span in named if span and p.region)
        pieces = split_regions(texts[0], str(layout.marks))
        whole = assemble(pieces, spaced_words=spaced)
        spans = [span for span in whole.parts if span] if len(pieces) > 1 else []
        return whole, tuple(Region(str(number), *span) for number, span in enumerate(spans, 1))

    def _context(self, index: int, text: str) -> str:
        """Return the row's tidied context, ending in whatever space belongs before `text`."""
        column = self.layout.context
        if column not in self.table.cells:
            return ""
        typed, cell = self.table.cells[column][index], self.table.address(column, index)
        if typed not in self._contexts:
            pieces = split_regions(with_target_edges(typed, self.layout), str(self.layout.marks))
            self._contexts[typed] = assemble(pieces, spaced_words=self.layout.spaces == "words")
        context = self._contexts[typed]
        self.problems += typing_faults(cell, context.text, context.slips)
        return context.text + separator(context.text, text)

    def _with_target(
        self, stimulus: Stimulus, whole: Assembled, index: int, cell: Cell
    ) -> Stimulus:
        """Set the target from --target-region, the --target column, or the marks in the text.

        A word from the column may occur several times, so its places are only candidates. Scoring
        picks one when it knows where the words begin and end.
        """
        if self._target_region is not None:
            target, faults = region_target(stimulus, self._target_region, cell)
            self.problems += faults
            return stimulus._replace(target=target)
        if whole.edges and whole.target is None:
            problem = "The target marks do not enclose exactly one stretch of text."
            self.problems.append(
                no_target(cell, problem, "Mark one target, as in 【雨伞】 or [[umbrella]].")
            )
        column = self.layout.target
        typed = self.table.cells[column][index] if column else ""
        word = typed and assemble([with_target_edges(typed, self.layout)]).text
        if not word:
            return stimulus._replace(target=whole.target)
        places = occurrences(stimulus.text, word)
        if whole.target in places:
            return stimulus._replace(target=whole.target)
        if not places:
            fix = f"Correct cell {self.table.address(str(column), index)}, or the sentence."
            self.problems.append(no_target(cell, f"The target {word} is not in the sentence.", fix))
        occurrence = cast(Literal["first", "last"] | None, self.layout.occurrence)
        return stimulus._replace(candidates=places, occurrence=occurrence)

    def _with_placed_words(self, stimulus: Stimulus, draft: Draft, cell: Cell) -> Stimulus:
        """For --word with --text: find each row's word in the whole sentence."""
        words = [assemble([with_target_edges(part.text, self.layout)]) for part in draft.words]
        texts = [word.text for word in words]
        spans = all(texts) and place_words(stimulus.text, texts, draft.positions)
        if not spans:
            self.problems.append(self._unplaced(stimulus.text, texts, draft, cell))
            return Stimulus("")
        if marked := [span for span, word in zip(spans, words, strict=True) if word.target]:
            stimulus = stimulus._replace(target=stimulus.target or (marked[0][0], marked[-1][1]))
        return self._with_row_words(stimulus, list(spans), cell)

    def _unplaced(self, text: str, words: list[str], draft: Draft, cell: Cell) -> Problem:
        """Explain why the rows' words could not be found in their sentence."""
        for word, part in zip(words, draft.words, strict=True):
            if not word or not occurrences(text, word):
                problem = f"The word {part.text.strip()} is not in its sentence, in {cell}."
                fix = "Correct the word or the sentence."
                return unscored(self.table.address(part.column, part.at), problem, fix)
        problem = "The sentence holds its rows' words in another order, or in more than one way."
        return unscored(cell, problem, "Check their positions, which --word-order names.")

    def _with_row_words(self, stimulus: Stimulus, spans: list[Span | None], cell: Cell) -> Stimulus:
        """Use the rows as the words, and widen the target to cover any word that it touches."""
        words = tuple(span for span in spans if span)
        self.word_spans[cell] = spans
        if stimulus.target:
            start, end = stimulus.target
            touched = [word for word in words if word[0] < end and word[1] > start]
            edges = [start, end, *(edge for word in touched for edge in word)]
            stimulus = stimulus._replace(target=(min(edges), max(edges)))
        return stimulus._replace(words=words)
