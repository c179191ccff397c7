"""Choose the sheets of a file, and find the user's own table in each."""

from collections.abc import Callable, Collection
from typing import TypeVar

from psynorm.core.errors import PsynormError
from psynorm.sheets.detecting.choose import UnclearText
from psynorm.sheets.detecting.header import find_header
from psynorm.sheets.grid import Grid
from psynorm.sheets.layout import NONE
from psynorm.sheets.normed.earlier import Earlier, without_earlier_run
from psynorm.sheets.reading.books import Book, Workbook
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


def users_sheets(book: Book) -> list[str]:
    """List the sheets that may hold stimuli: not psynorm's own, hidden ones or a README."""
    if not isinstance(book, Workbook):
        return book.sheets
    if not book.sheets:
        raise PsynormError(f"{book.path.name} has no worksheet. Check that it is the right file.")
    ours = {sheet for record in book.records for sheet in record.sheets.values()}
    theirs = [sheet for sheet in book.sheets if sheet not in ours] or book.sheets
    return [s for s in theirs if s not in book.hidden and role(s) != "aside"] or theirs
