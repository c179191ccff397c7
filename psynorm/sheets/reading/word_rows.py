"""One word a row: gather each sentence's words, and remember which rows they came from."""

from collections import defaultdict
from dataclasses import replace
from itertools import pairwise, product
from typing import NamedTuple

from psynorm.core.errors import PsynormError
from psynorm.scoring.stimulus import Problem
from psynorm.sheets.detecting.kinds import role
from psynorm.sheets.layout import NONE, Layout
from psynorm.sheets.reading.faults import unscored
from psynorm.sheets.reading.placing import leaves_words_out, place_words
from psynorm.sheets.reading.shapes import Draft, Part, Shaped
from psynorm.sheets.reading.table import Table
from psynorm.text.numbers import read_number
from psynorm.text.typography import tidy

_ROWS_TRIED = 200
_GAP_FIX = "Name a column that holds the whole sentence with --text, or add the missing rows."


class _Sentence(NamedTuple):
    words: list[list[int]]  # for each word in turn, the rows (one a reader, perhaps) that hold it
    positions: list[float]  # of those words; empty if the sheet gives none

    @property
    def rows(self) -> list[int]:
        return sorted(at for same in self.words for at in same)


def word_rows(table: Table, layout: Layout) -> tuple[Shaped, list[list[list[int]]]]:
    """The sentences, and for each of their words the rows that hold it."""
    groups = _rows_by_sentence(table, layout)
    sentences = [_in_order(table, layout, rows) for rows in groups]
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


def with_word_columns(table: Table, layout: Layout, choices: list[str]) -> Layout:
    """Fill in the options that go with --word, where the table shows them."""
    if not layout.text:
        return _with_full_text(table, layout, choices)
    if not layout.sentence_id:
        keys = [name for name in (layout.text, layout.context) if name in table.cells]
        layout = replace(layout, sentence_id=keys)
    return layout if layout.word_order else _with_word_order(table, layout, choices)


def _with_word_order(table: Table, layout: Layout, choices: list[str]) -> Layout:
    """A column that numbers the words as they stand in --text gives their order."""
    texts = [text.split() for text in table.cells[str(layout.text)][:_ROWS_TRIED]]
    words = table.cells[str(layout.word)]
    for (name, cells), first in product(table.cells.items(), (1, 0)):
        numbered = (dict(enumerate(text, first)) for text in texts)
        fitting = sum(
            cell.isdecimal() and word in its_words.get(int(cell[:9]), "")
            for cell, word, its_words in zip(cells, words, numbered, strict=False)
        )
        if fitting > 0.9 * len(texts) and len(set(cells)) > 2 and name not in layout.sentence_id:
            choices.append(f"Word order: column {name}.")
            return replace(layout, word_order=name)
    return layout


def _with_full_text(table: Table, layout: Layout, choices: list[str]) -> Layout:
    """Use a column headed sentence or the like as --text, if it has words that the rows lack."""
    named = [name for name in table.cells if role(name) == "text" and name != layout.word]
    if not named:
        return layout
    sentences = [_in_order(table, layout, rows) for rows in _rows_by_sentence(table, layout)]
    words = table.cells[str(layout.word)]
    for name in named:
        placed = incomplete = 0
        for sentence in sentences:
            text = tidy(table.cells[name][sentence.rows[0]]).text
            own = [tidy(words[same[0]]).text for same in sentence.words]
            if all(own) and (spans := place_words(text, own, sentence.positions)):
                placed += 1
                incomplete += leaves_words_out(text, spans)
        if incomplete and 2 * placed > len(sentences):
            choices.append(f"Sentences: column {name}, which has words that the rows leave out.")
            return replace(layout, text=name)
    return layout


def _draft(table: Table, layout: Layout, sentence: _Sentence, fault: Problem | None) -> Draft:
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


def _gaps(table: Table, layout: Layout, sentences: list[_Sentence]) -> dict[int, Problem]:
    """The sentences whose positions show that a word is missing, by their number from 0.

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


def _rows_by_sentence(table: Table, layout: Layout) -> list[list[int]]:
    sentences = defaultdict(list)
    for at, key in enumerate(zip(*(table.cells[name] for name in layout.sentence_id), strict=True)):
        if not "".join(key).strip():
            raise PsynormError(
                f"Cell {table.address(layout.sentence_id[0], at)} of {table.name} is empty, so its "
                "word belongs to no sentence. Fill in --sentence-id on every row."
            )
        sentences[tuple(map(str.strip, key))].append(at)
    return list(sentences.values())


def _in_order(table: Table, layout: Layout, rows: list[int]) -> _Sentence:
    column, order = str(layout.word), layout.word_order
    if order is None or order == NONE:
        apart = next((after for before, after in pairwise(rows) if after != before + 1), None)
        if apart is not None:
            raise PsynormError(
                f"The words of one sentence of {table.name} are not on adjacent rows (see cell "
                f"{table.address(column, apart)}). Name their positions with --word-order, or "
                "give --sentence-id every column that tells sentences apart, such as item,cond."
            )
        return _Sentence([[at] for at in rows], [])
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
    return _Sentence([positions[each] for each in sorted(positions)], sorted(positions))
