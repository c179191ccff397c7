"""Save tables that were loaded from a file, without losing what else the file holds."""

from pathlib import Path

import numpy as np

from psynorm.core.destination import remember, write_files
from psynorm.core.errors import PsynormError
from psynorm.core.files import PathLike
from psynorm.core.tables import TABLE_NAMES, Tables
from psynorm.sheets.layout import Layout
from psynorm.sheets.normed.load import is_normed, load, record_of_sheet
from psynorm.sheets.reading.books import Book, Workbook, open_book, side_records
from psynorm.sheets.reading.read import StimulusTable, read
from psynorm.sheets.writing.paths import WORKBOOKS, check_output
from psynorm.sheets.writing.write import Written, write


def resave(tables: Tables, home: Path, sheet: str | None, path: PathLike) -> Written:
    """Write to `path` the tables that `load(home, sheet)` gave, and the user may have changed."""
    path = check_output(path)
    if not (home.is_file() and is_normed(home)):  # it has been moved or replaced since
        return write([(tables, None)], path)
    in_place = path.exists() and path.samefile(home)
    changed = not _are_equal(tables, load(home, sheet))
    if in_place and not changed:
        return Written([path], [])
    if path.suffix.lower() in WORKBOOKS and home.suffix.lower() in WORKBOOKS:
        written = _in_workbook(tables, open_book(home), sheet, path, in_place, changed)
    else:
        records = side_records(home) if in_place else []
        if any(record.siblings or record.hosted != "sentences" for record in records):
            raise _needs_another_name(home, "holds more than these tables")
        written = write([(tables, None)], path, [] if in_place else [home])
    if changed:
        remember(written, edited=True)
    return written


def _in_workbook(
    tables: Tables, book: Book, sheet: str | None, path: Path, in_place: bool, changed: bool
) -> Written:
    assert isinstance(book, Workbook)
    has_side_files = any(record.files for record in book.records)
    if not (changed or has_side_files) and path.suffix.lower() == book.path.suffix.lower():
        write_files({path: lambda scratch: scratch.write_bytes(book.data)})
        return Written([path], [])
    if source := _own_sheet(tables, book, sheet):
        return write([(tables, source)], path)
    if in_place:
        raise _needs_another_name(book.path, "has other rows or values in your own sheet")
    written = write([(tables, None)], path)
    written.notes.append(f"Only the tables are written, not the other sheets of {book.path.name}.")
    return written


def _needs_another_name(home: Path, reason: str) -> PsynormError:
    return PsynormError(f"{home.name} {reason}, which would be lost. Save under another name.")


def _own_sheet(tables: Tables, book: Workbook, sheet: str | None) -> StimulusTable | None:
    """The user's sheet as it now stands, if it still has these stimuli, in this order."""
    try:
        source = read(book.path, Layout(sheet=record_of_sheet(book, sheet).source))[0]
    except PsynormError:
        return None
    theirs = tables.sentences[[name for name in tables.user_columns if name in tables.sentences]]
    return source if theirs.equals(source.frame) else None


def _are_equal(one: Tables, other: Tables) -> bool:
    return (
        all(getattr(one, name).equals(getattr(other, name)) for name in TABLE_NAMES)
        and one.vectors.keys() == other.vectors.keys()
        and all(np.array_equal(v, other.vectors[k], equal_nan=True) for k, v in one.vectors.items())
    )
