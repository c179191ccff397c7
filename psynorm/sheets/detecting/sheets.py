"""Choose the sheets of a file, and find the user's own table in each."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import TypeVar

from psynorm.core.errors import PsynormError
from psynorm.core.tables import stimulus_columns
from psynorm.sheets.detecting.choose import UnclearText
from psynorm.sheets.detecting.header import find_header
from psynorm.sheets.grid import Grid
from psynorm.sheets.layout import NONE
from psynorm.sheets.normed.again import recorded_header
from psynorm.sheets.normed.earlier import Earlier, blank_columns, find_earlier, without_earlier_run
from psynorm.sheets.normed.locate import HEADER_DEPTH
from psynorm.sheets.normed.record import Record
from psynorm.sheets.reading.books import Book, Workbook
from psynorm.sheets.reading.names import header_labels
from psynorm.sheets.reading.table import SheetTable, from_grid
from psynorm.text.headers import folded, role

ALL = "all"

Found = TypeVar("Found")


def named_sheet(book: Book, wanted: str) -> str:
    """Find the sheet that --sheet names, in any case, or numbers from 1.

    A text file has one sheet, whose name is empty.
    """
    sheets = book.sheets
    alike = [sheet for sheet in sheets if folded(sheet) == folded(wanted)]
    if not isinstance(book, Workbook):
        return ""
    if wanted in sheets or len(alike) == 1:
        return wanted if wanted in sheets else alike[0]
    if wanted.isdecimal() and 0 < int(wanted) <= len(sheets):
        return sheets[int(wanted) - 1]
    raise PsynormError(
        f"{book.path.name} has no sheet {wanted}. Give --sheet one of: {', '.join(sheets)}."
    )


def choose_sheets(
    book: Book, wanted: str | None, attempt: Callable[[str], Found]
) -> tuple[list[Found], list[str]]:
    """Call `attempt` on the sheets that the user means. Return its results, and notes to print.

    If no sheet is named, every sheet is tried, and exactly one must seem to hold a table.
    """
    if wanted is not None and (wanted != ALL or ALL in book.sheets):
        return [attempt(named_sheet(book, wanted))], []
    sheets = users_sheets(book)
    if len(sheets) == 1:
        return [attempt(sheets[0])], [f"Sheet: {sheets[0]}."] if len(book.sheets) > 1 else []
    found, refusals = {}, {}
    for sheet in sheets:
        try:
            found[sheet] = attempt(sheet)
        except PsynormError as refusal:
            refusals[sheet] = refusal
    if wanted == ALL and found:
        return list(found.values()), [f"Left out sheet {s}. {why}" for s, why in refusals.items()]
    likely = [s for s in sheets if s in found or isinstance(refusals[s], UnclearText)]
    if len(likely) > 1 and wanted != ALL:
        raise PsynormError(
            f"Several sheets of {book.path.name} could be meant: {', '.join(likely)}. "
            "Name one with --sheet."
        )
    if found:
        return list(found.values()), [f"Sheet: {likely[0]}."]
    others = f"Its sheets, for --sheet, are: {', '.join(sheets)}."
    raise PsynormError(f"{refusals[(likely or sheets)[0]]} {others}")


def users_table(
    book: Book, sheet: str, header: int | str | None, wanted: Collection[str]
) -> tuple[SheetTable, Earlier | None]:
    """Read the table on a sheet, without any columns that psynorm added to it before."""
    grid, earlier = without_earlier_run(book, sheet)
    rows = earlier.header if earlier else header_rows(grid, header, wanted)
    return from_grid(grid, rows, book.title(sheet)), earlier


def header_rows(grid: Grid, header: int | str | None, wanted: Collection[str]) -> range:
    """Turn --header into rows, counted from 0. Without the option, find the header."""
    if header is None:
        return find_header(grid, wanted)
    if header == NONE:
        first = find_header(grid, wanted)
        return range(0) if first else first
    first_row, _, last_row = str(header).partition("-")
    return range(int(first_row) - 1, int(last_row or first_row))


def recorded_header_rows(grid: Grid, record: Record) -> range:
    """Find the rows with most of the recorded names, since a title may have been inserted."""
    recorded = header_rows(grid, recorded_header(record), ())
    if recorded_header(record) == NONE:
        return recorded
    names = {*record.header, *stimulus_columns(record.settings)}
    depth = min(HEADER_DEPTH, len(grid.cells))
    places = [range(start, start + len(recorded)) for start in range(depth - len(recorded) + 1)]

    def fit(rows: range) -> tuple[int, bool]:
        labels = ("_".join(each) for each in header_labels(grid, rows))
        return len(names.intersection(labels)), rows == recorded

    return max(places, key=fit, default=recorded)


def header_now(book: Book, sheet: str, record: Record) -> tuple[range, list[str]]:
    """Find the header of a sheet that was scored before. Also return the user's columns' names."""
    grid = book.grid(sheet)
    if earlier := find_earlier(book, sheet, grid):
        grid = replace(grid, cells=[list(row) for row in grid.cells])  # it is read again later
        blank_columns(grid, earlier)
    rows = earlier.header if earlier else recorded_header_rows(grid, record)
    return rows, list(from_grid(grid, rows, book.title(sheet)).cells)


def users_sheets(book: Book) -> list[str]:
    """List the sheets that may hold stimuli: not psynorm's own, hidden ones or a README."""
    if not isinstance(book, Workbook):
        return book.sheets
    if not book.sheets:
        raise PsynormError(f"{book.path.name} has no worksheet. Check that it is the right file.")
    ours = {sheet for record in book.records for sheet in record.sheets.values()}
    theirs = [sheet for sheet in book.sheets if sheet not in ours] or book.sheets
    return [s for s in theirs if s not in book.hidden and role(s) != "aside"] or theirs
