"""One word a row: gather each sentence's words, and remember which rows they came from."""

from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

from psynorm.core.errors import PsynormError
from psynorm.core.problems import Problem
from psynorm.sheets.layout import NONE, Layout
from psynorm.sheets.reading.faults import unscored
from psynorm.sheets.reading.shapes import Draft, Part, Shaped
from psynorm.sheets.reading.table import SheetTable
from psynorm.text.numbers import read_number

_GAP_FIX = "Name a column that holds the whole sentence with --text, or add the missing rows."


class RowSentence(NamedTuple):
    words: list[list[int]]  # each word's rows; reading data has one for each participant
    positions: list[float]  # of those words; empty if the sheet gives none

    @property
    def rows(self) -> list[int]:
        return sorted(at for same in self.words for at in same)


def word_rows(table: SheetTable, layout: Layout) -> tuple[Shaped, list[list[list[int]]]]:
    """Make a draft of each sentence. Also return the rows that hold each of its words.

    The new table keeps only the columns that have one value throughout each sentence.
    """
    sentences = gather_sentences(table, layout)
    groups = [sentence.rows for sentence in sentences]
    gaps = {} if layout.text else _gaps(table, layout, sentences)
    drafts = [_draft(table, layout, each, gaps.get(n)) for n, each in enumerate(sentences)]
    shared = [
        name
        for name, cells in table.cells.items()
        if name not in (layout.word, layout.word_order)
        and all(len({cells[at] for at in rows} - {""}) <= 1 for rows in groups)
    ]
    number = {at: number for number, rows in enumerate(groups) for at in rows}
    frame = table.frame()[shared]
    frame = frame.groupby(frame.index.map(number)).first().reset_index(drop=True)
    return Shaped(frame, drafts), [sentence.words for sentence in sentences]


def gather_sentences(table: SheetTable, layout: Layout) -> list[RowSentence]:
    """Group the rows by --sentence-id, and put each sentence's words in order."""
    return [_in_order(table, layout, rows) for rows in _rows_by_sentence(table, layout)]


def _draft(
    table: SheetTable, layout: Layout, sentence: RowSentence, fault: Problem | None
) -> Draft:
    column = str(layout.word)
    words = [Part(table.cells[column][same[0]], column, same[0]) for same in sentence.words]
    if empty := [word for word in words if not word.text.strip()]:
        cell = table.address(column, empty[0].at)
        fault = unscored(cell, "The word is missing.", "Fill it in.")
    if not layout.text:
        return Draft(words, fault)
    texts = table.cells[layout.text]
    first, *others = [at for at in sentence.rows if texts[at].strip()] or sentence.rows[:1]
    if other := next((at for at in others if texts[at].strip() != texts[first].strip()), None):
        raise PsynormError(
            f"Cells {table.address(layout.text, first)} and {table.address(layout.text, other)} "
            f"of {table.name} give different texts for one sentence. Give --sentence-id every "
            "column that tells sentences apart, and --text the one that holds the whole sentence."
        )
    return Draft([Part(texts[first], layout.text, first)], fault, words, sentence.positions)


def _gaps(table: SheetTable, layout: Layout, sentences: list[RowSentence]) -> dict[int, Problem]:
    """Find the sentences whose positions skip a word. The keys number the sentences from 0.

    Positions start from 0 or 1 in each sentence, or else run on from one sentence to the next.
    """
    if not sentences[0].positions:
        return {}
    first = 0 if any(each.positions[0] == 0 for each in sentences) else 1
    after_an_end = {each.positions[-1] + 1 for each in sentences}
    run_on = 2 * sum(each.positions[0] in after_an_end for each in sentences) > len(sentences)
    starts = {first, *after_an_end} if run_on else {first}
    gaps = {}
    for number, (words, positions) in enumerate(sentences):
        steps = enumerate(pairwise(positions), 1)
        jump = next((at for at, (before, after) in steps if after - before > 1), None)
        if positions[0] > first and positions[0] not in starts:
            jump, problem = 0, f"The sentence starts at position {positions[0]:g}"
        elif jump:
            problem = f"The positions jump from {positions[jump - 1]:g} to {positions[jump]:g}"
        else:
            continue
        cell = table.address(str(layout.word_order), words[jump][0])
        gaps[number] = unscored(cell, f"{problem}, so a word is missing.", _GAP_FIX)
    if len(gaps) == len(sentences):
        raise PsynormError(
            f"No sentence of {table.name} has all of its words. See cell {gaps[0].cell}: "
            f"{gaps[0].problem} {_GAP_FIX} If no word is missing, use --word-order none."
        )
    return gaps


def _rows_by_sentence(table: SheetTable, layout: Layout) -> list[list[int]]:
    sentences = defaultdict(list)
    for at, key in enumerate(zip(*(table.cells[name] for name in layout.sentence_id), strict=True)):
        if not "".join(key).strip():
            raise PsynormError(
                f"Cell {table.address(layout.sentence_id[0], at)} of {table.name} is empty, so its "
                "word belongs to no sentence. Fill in --sentence-id on every row."
            )
        sentences[tuple(map(str.strip, key))].append(at)
    return list(sentences.values())


def _in_order(table: SheetTable, layout: Layout, rows: list[int]) -> RowSentence:
    """Order one sentence's rows by --word-order, or else as they stand in the sheet."""
    column, order = str(layout.word), layout.word_order
    if order is None or order == NONE:
        apart = next((after for before, after in pairwise(rows) if after != before + 1), None)
        if apart is not None:
            raise PsynormError(
                f"The words of one sentence of {table.name} are not on adjacent rows (see cell "
                f"{table.address(column, apart)}). Name their positions with --word-order, or "
                "give --sentence-id every column that tells sentences apart, such as item,cond."
            )
        return RowSentence([[at] for at in rows], [])
    positions = defaultdict(list)
    for at in rows:
        position = read_number(table.cells[order][at])
        if position is None:
            raise PsynormError(
                f"Cell {table.address(order, at)} of {table.name} is not a word's position. "
                "Type a number there, or use --word-order none."
            )
        positions[position].append(at)
    words = table.cells[column]
    for first, *others in positions.values():
        if other := next((at for at in others if words[at].strip() != words[first].strip()), None):
            raise PsynormError(
                f"Cells {table.address(column, first)} and {table.address(column, other)} of "
                f"{table.name} give different words at one position of one sentence. Give "
                "--sentence-id every column that tells sentences apart, or check --word-order."
            )
    return RowSentence([positions[each] for each in sorted(positions)], sorted(positions))
