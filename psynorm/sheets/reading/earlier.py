"""Find the columns that an earlier run added, so that scoring again replaces them."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from psynorm.scoring.columns import COLUMNS, PLACES
from psynorm.scoring.tables import OUR_SUFFIX
from psynorm.sheets.grid import Grid
from psynorm.sheets.reading.books import Book

_HEADER_DEPTH = 200
_NAMES = "|".join(re.sub("M|U|CLASS", ".+", column.name) for column in COLUMNS)
_OUR_NAME = re.compile(f"(?:{'|'.join(PLACES)})?(?:{_NAMES})(?:{OUR_SUFFIX})*")


class Earlier(NamedTuple):
    header: range
    columns: dict[str, int]


def find_earlier(book: Book, sheet: str, grid: Grid) -> Earlier | None:
    """Our columns are known by their names, as rows and columns may have been inserted since."""
    rows = list(enumerate(grid.cells[:_HEADER_DEPTH]))
    for record in book.records:
        if record.host != sheet and record.host in book.sheets:
            continue
        added = set(record.added)
        for row, cells in rows:
            columns = {cell: at for at, cell in enumerate(cells) if cell in added}
            if 2 * len(columns) > len(added):
                return Earlier(range(max(0, row + 1 - record.header_rows), row + 1), columns)
    found = (Earlier(range(row, row + 1), our_columns(cells)) for row, cells in rows)
    return next((earlier for earlier in found if earlier.columns), None)


def our_columns(header: Sequence[str]) -> dict[str, int]:
    """Those of a sentences table that has been parted from its `about`."""
    if "scored_text" not in header or "sentence_index" not in header:
        return {}
    block = range(header.index("scored_text"), header.index("sentence_index") + 1)
    return {header[at]: at for at in block if _OUR_NAME.fullmatch(header[at])}


def blank_columns(grid: Grid, earlier: Earlier) -> None:
    for cells in grid.cells[earlier.header.stop - 1 :]:
        for column in earlier.columns.values():
            cells[column] = ""
