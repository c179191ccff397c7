"""One word a row: gather each sentence's words, and remember which rows they came from."""

from collections import defaultdict
from itertools import pairwise

from psynorm.errors import PsynormError
from psynorm.sheets.layout import NONE, Layout
from psynorm.sheets.reading.faults import unscored
from psynorm.sheets.reading.shapes import Draft, Part, Shaped
from psynorm.sheets.reading.table import Table


def word_rows(table: Table, layout: Layout) -> tuple[Shaped, list[list[list[int]]]]:
    """The sentences, and for each of their words the rows (one a reader, perhaps) that hold it."""
    column = str(layout.word)
    words = table.cells[column]
    sentences = _sentences(table, layout)
    drafts, places = [], []
    for rows in sentences:
        positions = _positions(table, layout, rows)
        parts = [Part(words[same[0]], column, same[0]) for same in positions]
        fault = None
        if empty := [part for part in parts if not part.text.strip()]:
            cell = table.address(column, empty[0].at)
            fault = unscored(cell, "The word is missing.", "Fill it in, or delete the row.")
        drafts.append(Draft(parts, fault))
        places.append(positions)
    shared = [
        name
        for name, cells in table.cells.items()
        if name not in (column, layout.word_order)
        and all(len({cells[at] for at in rows} - {""}) <= 1 for rows in sentences)
    ]
    number = {at: number for number, rows in enumerate(sentences) for at in rows}
    frame = table.frame()[shared]
    frame = frame.groupby(frame.index.map(number)).first().reset_index(drop=True)
    return Shaped(frame, drafts), places


def _sentences(table: Table, layout: Layout) -> list[list[int]]:
    sentences = defaultdict(list)
    for at, key in enumerate(zip(*(table.cells[name] for name in layout.sentence_id), strict=True)):
        if not "".join(key).strip():
            raise PsynormError(
                f"Cell {table.address(layout.sentence_id[0], at)} of {table.name} is empty, so its "
                "word belongs to no sentence. Fill in --sentence-id on every row."
            )
        sentences[tuple(map(str.strip, key))].append(at)
    return list(sentences.values())


def _positions(table: Table, layout: Layout, rows: list[int]) -> list[list[int]]:
    column, order = str(layout.word), layout.word_order
    if order is None or order == NONE:
        apart = next((after for before, after in pairwise(rows) if after != before + 1), None)
        if apart is not None:
            raise PsynormError(
                f"The words of one sentence of {table.name} are not on adjacent rows (see cell "
                f"{table.address(column, apart)}). Name their positions with --word-order, or "
                "give --sentence-id every column that tells sentences apart, such as item,cond."
            )
        return [[at] for at in rows]
    positions = defaultdict(list)
    for at in rows:
        try:
            positions[float(table.cells[order][at])].append(at)
        except ValueError:
            raise PsynormError(
                f"Cell {table.address(order, at)} of {table.name} is not a word's position. "
                "Type a number there, or use --word-order none."
            ) from None
    words = table.cells[column]
    for first, *others in positions.values():
        if other := next((at for at in others if words[at].strip() != words[first].strip()), None):
            raise PsynormError(
                f"Cells {table.address(column, first)} and {table.address(column, other)} of "
                f"{table.name} give different words at one position of one sentence. Give "
                "--sentence-id every column that tells sentences apart, or check --word-order."
            )
    return [positions[position] for position in sorted(positions)]
