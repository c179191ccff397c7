"""With one word a row, guess which columns hold the word order and the whole sentence."""

from dataclasses import replace
from itertools import pairwise, product
from statistics import median

from psynorm.sheets.layout import Layout
from psynorm.sheets.reading.placing import leaves_words_out, place_words
from psynorm.sheets.reading.table import SheetTable
from psynorm.sheets.reading.word_rows import gather_sentences
from psynorm.text.headers import role
from psynorm.text.typography import tidy

_ROWS_TRIED = 200


def resolve_word_columns(table: SheetTable, layout: Layout, choices: list[str]) -> Layout:
    """Fill in the options that go with --word, where the table shows them."""
    if not layout.text:
        layout = layout if layout.word_order else _with_rising_numbers(table, layout, choices)
        return _with_full_text(table, layout, choices)
    if not layout.sentence_id:
        keys = [name for name in (layout.text, layout.context) if name in table.cells]
        layout = replace(layout, sentence_id=keys)
    return layout if layout.word_order else _with_word_order(table, layout, choices)


def _with_rising_numbers(table: SheetTable, layout: Layout, choices: list[str]) -> Layout:
    """Look for word positions under any header, so that a missing word is noticed.

    They are whole numbers that rise within every sentence, mostly by 1, and start again in each.
    """
    sentences = [each.rows for each in gather_sentences(table, layout)]
    for name, cells in table.cells.items():
        if name in layout.sentence_id or not all(c.isdecimal() and len(c) < 9 for c in cells):
            continue
        numbers = [[int(cells[at]) for at in rows] for rows in sentences]
        steps = [after - before for each in numbers for before, after in pairwise(each)]
        start_again = median(each[0] for each in numbers) <= 2
        if start_again and min(steps, default=0) > 0 and 2 * steps.count(1) >= len(steps):
            choices.append(f"Word order: column {name}.")
            return replace(layout, word_order=name)
    return layout


def _with_word_order(table: SheetTable, layout: Layout, choices: list[str]) -> Layout:
    """Look for a column that numbers the words of --text: 2 for "dog" in "The dog barked"."""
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


def _with_full_text(table: SheetTable, layout: Layout, choices: list[str]) -> Layout:
    """Use a column headed sentence or the like as --text, if it has words that the rows lack."""
    named = [name for name in table.cells if role(name) == "text" and name != layout.word]
    if not named:
        return layout
    sentences = gather_sentences(table, layout)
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
