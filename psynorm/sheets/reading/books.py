"""Open a file by what it holds, whatever its name says."""

import io
import os
import zipfile
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import pandas as pd
import python_calamine as calamine

from psynorm.core.errors import PsynormError, first_line
from psynorm.core.files import PathLike
from psynorm.sheets import limits
from psynorm.sheets.grid import Grid, Merge, as_text
from psynorm.sheets.layout import Layout
from psynorm.sheets.normed.locate import find_record, workbook_records
from psynorm.sheets.normed.record import Record, unguarded
from psynorm.sheets.reading import delimited, formats, ods
from psynorm.sheets.reading.formats import foreign
from psynorm.sheets.reading.formats.converted import Converted
from psynorm.sheets.xlsx import scan
from psynorm.sheets.xlsx.package import Package
from psynorm.text.decoding import decode

READABLE = (".xlsx", ".xlsm", ".xls", ".ods", ".csv", ".tsv", ".txt", ".parquet", ".jsonl")

_ZIP, _OLE, _PARQUET = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1"


class Book(ABC):
    """An open file. Its bytes are kept, so results fit its rows even if the user saves it again."""

    encoding: str | None = None
    converted: Converted | None = None  # for a file that is not a table, such as JSON lines

    def __init__(self, path: Path, data: bytes) -> None:
        self.path, self.data = path, data

    @property
    def sheets(self) -> list[str]:
        return [""]

    @abstractmethod
    def grid(self, sheet: str) -> Grid: ...

    @cached_property
    def records(self) -> list[Record]:
        """One for each sheet that psynorm has scored into this file."""
        return side_records(self.path)

    def with_own_layout(self, given: Layout) -> Layout:
        """Add the options that the file's format settles, such as a Linger file's regions."""
        return self.converted.completed(given) if self.converted else given

    def title(self, sheet: str) -> str:
        return f"{self.path.name}, sheet {sheet}" if sheet else self.path.name


class TextFile(Book):
    def __init__(
        self, path: Path, data: bytes, encoding: str | None, delimiter: str | None
    ) -> None:
        super().__init__(path, data)
        fix = "Name its encoding with --encoding (such as gbk or big5), or save it as xlsx."
        text, self.encoding = decode(data, encoding, path.name, fix)
        foreign.refuse_text(path, text)
        self.converted = None if delimiter else formats.convert(path, text)
        self.text, self._delimiter = text, delimiter

    def grid(self, sheet: str) -> Grid:
        return self.converted.grid if self.converted else self._cells

    @cached_property
    def _cells(self) -> Grid:
        grid = delimited.split(self.text, self._delimiter, self.path.suffix.lower(), self.path.name)
        if self.records or "sentence_index" in self.text[:10_000]:  # an output of ours
            grid.cells = [[unguarded(cell) for cell in row] for row in grid.cells]
        return grid


class ParquetFile(Book):
    def grid(self, sheet: str) -> Grid:
        with refusing_damage(self.path):
            frame = pd.read_parquet(io.BytesIO(self.data), dtype_backend="numpy_nullable")
        rows = [tuple(frame.columns), *frame.astype(object).itertuples(index=False, name=None)]
        return Grid([[as_text(value) for value in row] for row in rows])


class Workbook(Book):
    def __init__(self, path: Path, data: bytes) -> None:
        super().__init__(path, data)
        self.package: Package | None = None  # xlsx and xlsm only
        self._outlines: dict[str, ods.Outline] = {}  # ods only
        self._hidden_rows: dict[str, set[int]] = {}  # of each xlsx sheet whose grid has been read
        with refusing_damage(path):
            if data.startswith(_ZIP):
                parts = zipfile.ZipFile(io.BytesIO(data)).infolist()
                size = sum(part.file_size for part in parts)
                limits.require_within(
                    limits.UNPACKED_BYTES, size, path.name, "bytes unpacked", "Split the workbook."
                )
                names = {part.filename for part in parts}
                foreign.refuse_zip(path, data, names)
                self.package = Package(data) if "xl/workbook.xml" in names else None
                self._outlines = ods.outlines(data) if "content.xml" in names else {}
            else:
                foreign.refuse_ole(path, data)
            for sheet, outline in self._outlines.items():  # calamine reads all of an ods at once
                limits.require_compact(outline.extent, self.title(sheet))
            self._reader = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))

    @property
    def sheets(self) -> list[str]:
        kind = calamine.SheetTypeEnum.WorkSheet
        return [sheet.name for sheet in self._reader.sheets_metadata if sheet.typ == kind]

    @property
    def hidden(self) -> list[str]:
        shown = calamine.SheetVisibleEnum.Visible
        return [sheet.name for sheet in self._reader.sheets_metadata if sheet.visible != shown]

    @cached_property
    def records(self) -> list[Record]:
        return workbook_records(self, self.path.name)

    def hidden_rows(self, sheet: str) -> set[int]:
        """Find a sheet's hidden rows, numbered from 1. Those of an xls file cannot be found."""
        if self.package:
            known = self._hidden_rows.get(sheet)
            return scan.hidden_rows(self._xml(sheet)) if known is None else known
        return set().union(*self._outlines[sheet].hidden) if self._outlines else set()

    def values(self, sheet: str) -> tuple[list[list[Any]], list[Merge]]:
        """The cells with their own types, and the merged blocks."""
        with refusing_damage(self.path):
            found, merges = self._load(sheet, self._xml(sheet))
            return found.to_python(skip_empty_area=False), merges

    def top_rows(self, sheet: str, count: int | None) -> list[list[str]]:
        """Return the text of a sheet's first `count` rows, or of all its rows for None."""
        with refusing_damage(self.path):
            rows = self._load(sheet, self._xml(sheet))[0].to_python(
                skip_empty_area=False, nrows=count
            )
        return [[as_text(value) for value in row] for row in rows]

    def grid(self, sheet: str) -> Grid:
        with refusing_damage(self.path):
            xml = self._xml(sheet)  # unpacking it is slow, so all that needs it is done here
            found, merges = self._load(sheet, xml)
            values = found.to_python(skip_empty_area=False)
        # Most values recur, and writing out a number is slow. `typed` keeps TRUE apart from 1.
        to_text = lru_cache(maxsize=None, typed=True)(as_text)
        grid = Grid([list(map(to_text, row)) for row in values], merges)
        if self.package:
            scan.add_formulas(grid, xml)
            self._hidden_rows[sheet] = scan.hidden_rows(xml)
        return grid

    def _xml(self, sheet: str) -> bytes:
        return self.package.sheet_xml(sheet) if self.package else b""

    def _load(self, sheet: str, xml: bytes) -> tuple[calamine.CalamineSheet, list[Merge]]:
        if self._outlines:
            return self._reader.get_sheet_by_name(sheet, load_merged_cells=False), self._outlines[
                sheet
            ].merges
        if self.package:
            limits.require_compact(scan.extent(xml), self.title(sheet))
        # To find the merged cells, calamine parses all of an xlsx sheet a second time.
        may_merge = not self.package or b"mergeCell" in xml
        found = self._reader.get_sheet_by_name(sheet, load_merged_cells=may_merge)
        corners = found.merged_cell_ranges if may_merge else []
        return found, [Merge(*start, *end) for start, end in corners]


def open_book(source: PathLike, encoding: str | None = None, delimiter: str | None = None) -> Book:
    path = Path(source).expanduser()
    data = _read_bytes(path)
    if data.startswith(_OLE) and "EncryptedPackage".encode("utf-16-le") in data:
        raise PsynormError(f"{path.name} is encrypted. Save a copy without the password.")
    if data.startswith((_ZIP, _OLE)):
        return Workbook(path, data)
    if data.startswith(_PARQUET) and data.endswith(_PARQUET):
        return ParquetFile(path, data)
    foreign.refuse_binary(path, data)
    if path.suffix.lower() in (".xlsx", ".xlsm", ".ods", ".parquet"):
        raise PsynormError(
            f"{path.name} is not really a {path.suffix} file. If it is text, rename it to end "
            "in .csv; otherwise save it again."
        )
    return TextFile(path, data, encoding, delimiter)


def side_records(path: Path) -> list[Record]:
    """The record in x.about.csv, if x.csv is an output of ours."""
    about = path.with_name(f"{path.stem}.about{path.suffix}")
    is_there = os.path.isfile(about)  # noqa: PTH113 (Path.is_file raises on a name too long)
    record = is_there and find_record(open_book(about).grid("").cells, path.name)
    return [record] if record else []


@contextmanager
def refusing_damage(path: Path) -> Iterator[None]:
    """Turn whatever a parser raises on a broken file, even a Rust panic, into one message."""
    try:
        yield
    except (PsynormError, KeyboardInterrupt, MemoryError):
        raise
    except BaseException as error:
        raise PsynormError(
            f"{path.name} is damaged, encrypted or not a spreadsheet ({first_line(error)}). "
            "Open it in Excel or LibreOffice, and save it again as xlsx."
        ) from error


def _read_bytes(path: Path) -> bytes:
    try:
        if path.is_dir():
            raise PsynormError(f"{path} is a folder. Name a file in it.")
        size = path.stat().st_size
        limits.require_within(limits.FILE_BYTES, size, path.name, "bytes", "Split the file.")
        data = path.read_bytes()
    except FileNotFoundError as error:
        raise PsynormError(f"There is no file {path}. Check its name and folder.") from error
    except OSError as error:
        raise PsynormError(
            f"Cannot read {path}: {error.strerror}. Check its name, and that you may open it."
        ) from error
    if not data:
        raise PsynormError(f"{path.name} is empty. Check that it was saved or copied in full.")
    return data
