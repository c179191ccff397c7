"""Find the columns that an earlier run added, so that scoring again replaces them."""

from collections.abc import Sequence
from typing import NamedTuple

from psynorm.core.tables import ITEM_VERSION, OUR_SUFFIX, own_name
from psynorm.measures.names import looks_like_ours
from psynorm.sheets.grid import Grid
from psynorm.sheets.normed.again import record_of
from psynorm.sheets.normed.locate import HEADER_DEPTH
from psynorm.sheets.normed.record import Record
from psynorm.sheets.reading.books import Book, Workbook, refusing_damage
from psynorm.sheets.xlsx.formulas import WHOLE_SHEET, Area, dependents


class Earlier(NamedTuple):
    header: range
    columns: dict[str, int]
    rows: list[int]  # those that hold our values, from 0
    theirs: set[tuple[int, int]]  # what the user has put in our columns, such as a mean below one
    item_versions: dict[int, str]  # by row number: the one column of ours that a new run keeps


def find_earlier(book: Book, sheet: str, grid: Grid) -> Earlier | None:
    """Our columns are known by their names, as rows and columns may have been inserted since."""
    rows = list(enumerate(grid.cells[:HEADER_DEPTH]))
    for record in book.records:
        if record.host != sheet and record.host in book.sheets:
            continue
        added = set(record.added)
        for row, cells in rows:
            # Of two columns with one of our names, the later is the user's copy.
            columns = {cell: cells.index(cell) for cell in cells if cell in added}
            if 2 * len(columns) > len(added):
                for name in _vacant(record) & columns.keys():
                    if any(below[columns[name]] for below in grid.cells[row + 1 :]):
                        del columns[name]  # the user has filled it, so it is theirs now
                return _earlier(grid, range(max(0, row + 1 - record.header_rows), row + 1), columns)
    for row, cells in rows:
        if columns := our_columns(cells):
            return _earlier(grid, range(row, row + 1), columns)
    return None


def _vacant(record: Record) -> set[str]:
    """The columns that a run left empty, only so that the others kept their places."""
    made = record.types.get(record.hosted, {})
    return {
        name for name in record.added if not made.keys() & {name, name.removesuffix(OUR_SUFFIX)}
    }


def _earlier(grid: Grid, header: range, columns: dict[str, int]) -> Earlier:
    """Tell our cells from the user's: our rows have a `sentence_index`, and hold no formula."""
    places = set(columns.values())
    keys = [at for name, at in columns.items() if name.startswith("sentence_index")] or places
    theirs = {(row, at) for row, at in grid.formulas if at in places and row >= header.stop}
    rows = []
    for row, cells in enumerate(grid.cells[header.stop :], header.stop):
        if any(cells[at] and (row, at) not in theirs for at in keys):
            rows.append(row)
        else:
            theirs.update((row, at) for at in places if cells[at].strip())
    at = columns.get(ITEM_VERSION, -1)
    cells_below = enumerate(grid.cells[header.stop :] if at >= 0 else (), header.stop + 1)
    return Earlier(header, columns, rows, theirs, {row: cells[at] for row, cells in cells_below})


def our_columns(header: Sequence[str]) -> dict[str, int]:
    """Find our columns by their names alone, in a table that has lost its `about`."""
    if "scored_text" not in header or "sentence_index" not in header:
        return {}
    # Ours start with the target's, if there are any. Version 0.1.0 began with scored_text.
    start = header.index("scored_text")
    names = [own_name(name) for name in header[:start]]
    if "pre1_text" in names:
        start = max((at for at, name in enumerate(names) if name == "target_text"), default=start)
    block = range(start, header.index("sentence_index") + 1)
    return {header[at]: at for at in block if looks_like_ours(own_name(header[at]))}


def blank_columns(grid: Grid, earlier: Earlier) -> None:
    for cells in grid.cells[earlier.header.stop - 1 :]:
        for column in earlier.columns.values():
            cells[column] = ""


def outdated_formulas(
    book: Book, sheet: str, earlier: Earlier | None
) -> dict[str, set[tuple[int, int]]]:
    """By sheet, the user's formulas whose stored values go out of date if `sheet` is scored."""
    record = record_of(book, sheet)
    if not isinstance(book, Workbook) or not book.package or not (earlier or record):
        return {}
    remade = list(record.sheets.values()) if record else []
    changed = [Area(name, WHOLE_SHEET) for name in remade]
    if earlier:
        below = WHOLE_SHEET._replace(top=earlier.header.stop)
        changed += [Area(sheet, below._replace(left=c, right=c)) for c in earlier.columns.values()]
    with refusing_damage(book.path):
        return dependents(book.package, [s for s in book.sheets if s not in remade], changed)


def without_earlier_run(book: Book, sheet: str) -> tuple[Grid, Earlier | None]:
    """Read a sheet that is to be scored, with our old values and formulas that use them blanked."""
    grid = book.grid(sheet)
    earlier = find_earlier(book, sheet, grid)
    if earlier:
        blank_columns(grid, earlier)
    outdated = outdated_formulas(book, sheet, earlier) if grid.formulas else {}
    for row, column in outdated.get(sheet, ()):
        if row < len(grid.cells) and column < grid.width:
            grid.cells[row][column] = ""
    return grid, earlier
