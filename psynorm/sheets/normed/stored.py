"""Find the output behind a path, and read the tables and vectors that psynorm stored in it."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import polars as pl

from psynorm.core.errors import PsynormError
from psynorm.core.files import PathLike
from psynorm.sheets.grid import as_text
from psynorm.sheets.normed.again import record_of
from psynorm.sheets.normed.locate import HEADER_DEPTH
from psynorm.sheets.normed.record import Record
from psynorm.sheets.reading.books import Workbook, open_book, refusing_damage, side_records
from psynorm.sheets.writing.frames import NUMBERS, read_flat, restore
from psynorm.sheets.writing.output import vectors_checksum
from psynorm.sheets.writing.paths import FLAT, WORKBOOKS, sibling_file, side_file


@dataclass
class NormedFile:
    """One scored table of an output. Nothing but its record has been read yet."""

    path: Path
    record: Record
    book: Workbook | None  # None for CSV, TSV and Parquet

    def has(self, name: str) -> bool:
        """Tell whether a table was stored in a sheet or file of its own, and is still there."""
        if self.book and name in self.record.sheets:
            return self.record.sheets[name] in self.book.sheets
        return name in self.record.files and side_file(self.path, self.record.files[name]).is_file()

    def table(self, name: str) -> pd.DataFrame:
        """Read a table that has a sheet or a file of its own, with the types that it had."""
        record, types = self.record, self.record.types[name]
        if self.book and name in record.sheets:
            return restore(self._sheet(self.book, record.sheets[name], types), types)
        path = side_file(self.path, record.files[name]) if name in record.files else self.path
        return restore(self._file(path, types), types)

    def vectors(self) -> dict[str, np.ndarray] | None:
        """Read the vectors. Return None if their file is missing, or is another run's."""
        if "vectors" not in self.record.files:
            return {}
        side = side_file(self.path, self.record.files["vectors"])
        if not side.is_file():
            return None
        with refusing_damage(side), np.load(side) as stored:
            vectors = dict(stored)
        return vectors if vectors_checksum(vectors) == self.record.vectors_checksum else None

    def lost(self, what: str) -> PsynormError:
        return PsynormError(f"{self.path.name} has lost {what}. Score it again.")

    def _file(self, side: Path, types: dict[str, Any]) -> pl.DataFrame:
        if not side.is_file():
            raise PsynormError(
                f"{side.name} is missing. Put it back beside {self.path.name}, or score again."
            )
        try:
            return read_flat(side, types)
        except (pl.exceptions.PolarsError, OSError) as error:
            raise PsynormError(
                f"{side.name} is damaged, or has been saved again in another form. "
                "Score the sheet again; an xlsx output can be edited and saved."
            ) from error

    def _sheet(self, book: Workbook, sheet: str, types: dict[str, Any]) -> pl.DataFrame:
        if sheet not in book.sheets:
            raise self.lost(f"its sheet {sheet}")
        rows = book.values(sheet)[0] or [[""]]
        top = rows[:HEADER_DEPTH]
        header = max(range(len(top)), key=lambda at: len(types.keys() & top[at]))
        columns: dict[str, pl.Series] = {}
        for top_cell, *values in zip(*rows[header:], strict=True):
            name = as_text(top_cell)
            if name not in columns:  # a second one is the user's copy
                columns[name] = _column(values, str(types.get(name)) in NUMBERS)
        # An empty column is one that an earlier run made. It stays so that the others do not move.
        theirs = [name for name in columns if name not in types and (columns[name] != "").any()]
        order = [name for name in types if name in columns] + theirs
        return pl.DataFrame({name: columns[name] for name in order})


def _column(values: list[Any], holds_numbers: bool) -> pl.Series:
    """Make numbers of a sheet's column if it should hold them, and still does. Else make text."""
    kinds = set(map(type, values))
    if holds_numbers and kinds <= {float}:
        return pl.Series(values, dtype=pl.Float64)
    if holds_numbers and kinds <= {float, str}:
        numbers = [value if type(value) is float else value or None for value in values]
        if str not in set(map(type, numbers)):  # the only text was that of empty cells
            return pl.Series(numbers, dtype=pl.Float64)
    return pl.Series(values if kinds <= {str} else list(map(as_text, values)), dtype=pl.String)


def find_normed(path: PathLike, sheet: str | None = None) -> NormedFile | None:
    """Return None unless the file is an output in which `sheet`, if one is named, was scored."""
    path = Path(path).expanduser()
    if path.suffix.lower() in FLAT:
        records = side_records(path) if path.is_file() else []
        if not records:
            return None
        sources = [records[0].source, *records[0].siblings]
        if sheet is None or sheet == sources[0]:
            return NormedFile(path, records[0], None)
        if sheet not in sources:
            raise _ask_for_sheet(path, f"has no scored sheet {sheet}", sources)
        return find_normed(sibling_file(path, sheet))
    book = open_book(path) if path.suffix.lower() in (*WORKBOOKS, ".ods", ".xls") else None
    if not isinstance(book, Workbook) or not book.records:
        return None
    record = _only_record(book) if sheet is None else _record_of_sheet(book, sheet)
    return NormedFile(path, record, book) if record else None


def require_normed(path: PathLike, sheet: str | None = None) -> NormedFile:
    if found := find_normed(path, sheet):
        return found
    path = Path(path).expanduser()
    if records := open_book(path).records:
        sources = [record.source for record in records]
        raise _ask_for_sheet(path, f"has no scored sheet {sheet}", sources)
    is_flat = path.suffix.lower() in FLAT
    reason = f" (there is no {path.stem}.about{path.suffix} beside it)" if is_flat else ""
    raise PsynormError(
        f"{path.name} is not an output of psynorm score{reason}. "
        "Score it first, and give the file that is written."
    )


def _only_record(book: Workbook) -> Record:
    ours = {name for record in book.records for name in record.sheets.values()}
    theirs = [name for name in book.sheets if name not in ours]
    record, *others = book.records
    if others:
        sources = [each.source for each in book.records]
        known = set(sources) <= set(theirs)
        raise _ask_for_sheet(book.path, "has several scored sheets", sources if known else theirs)
    if record.source and record.source not in theirs:
        cause = f"no longer has the sheet {record.source} that was scored"
        raise _ask_for_sheet(book.path, cause, theirs)
    return record


def _record_of_sheet(book: Workbook, sheet: str) -> Record | None:
    for record in book.records:
        if sheet == record.sheets.get("sentences"):
            return record
    found = record_of(book, sheet) if sheet in book.sheets else None
    if not found and any(record.source not in book.sheets for record in book.records):
        names = ", ".join(record.source for record in book.records)
        raise PsynormError(
            f"Cannot tell which scores in {book.path.name} are those of {sheet}. Give the scored "
            f"sheets their names back ({names}), or score it again."
        )
    if found:  # the user has said which sheet is the renamed one
        found.source, found.host = sheet, found.host and sheet
    return found


def _ask_for_sheet(path: Path, cause: str, sheets: list[str]) -> PsynormError:
    fix = f"Give --sheet one of: {', '.join(sheets)}." if sheets else "Score the original again."
    return PsynormError(f"{path.name} {cause}. {fix}")
