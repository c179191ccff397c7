"""Save tables that were loaded from a workbook, with all else that the workbook holds."""

from pathlib import Path

import numpy as np

from psynorm.destination import write_files
from psynorm.errors import PsynormError
from psynorm.files import PathLike
from psynorm.scoring.tables import TABLE_NAMES, Tables
from psynorm.sheets.layout import Layout
from psynorm.sheets.reading.books import Workbook, open_book
from psynorm.sheets.reading.read import StimulusTable, read
from psynorm.sheets.writing.load import load, record_of_sheet
from psynorm.sheets.writing.paths import WORKBOOKS, check_output
from psynorm.sheets.writing.write import Written, write


def resave(tables: Tables, home: Path, sheet: str | None, path: PathLike) -> Written:
    """Write to `path` the tables that `load(home, sheet)` gave, and the user may have changed."""
    path = check_output(path)
    if not (path.suffix.lower() in WORKBOOKS and home.suffix.lower() in WORKBOOKS):
        return write([(tables, None)], path)
    book = open_book(home) if home.is_file() else None
    if not (isinstance(book, Workbook) and book.records):
        return write([(tables, None)], path)
    in_place = path.exists() and path.samefile(home)
    if _are_equal(tables, load(home, sheet)):
        if in_place:
            return Written([path], [])
        if path.suffix.lower() == home.suffix.lower() and not any(r.files for r in book.records):
            write_files({path: lambda scratch: scratch.write_bytes(book.data)})
            return Written([path], [])
    if source := _own_sheet(tables, book, sheet):
        return write([(tables, source)], path)
    if in_place:
        raise PsynormError(
            f"These tables no longer have the rows of your sheet in {home.name}, so they cannot "
            "be put back in it. Save them under another name."
        )
    written = write([(tables, None)], path)
    written.notes.append(f"Only the tables are written, without the other sheets of {home.name}.")
    return written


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
