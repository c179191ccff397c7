"""Rows that are hidden, or filtered out. They are read like any other, and counted aloud."""

import io
import re
import zipfile
from collections.abc import Collection
from pathlib import Path

from lxml import etree

from psynorm.sheets.reading.books import Book, Workbook, open_book

_HIDDEN_ROW = re.compile(rb'<(?:\w+:)?row\b(?=[^>]* hidden="(?:1|true)")[^>]* r="(\d+)"')
_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def hidden_rows(book: Book | None, sheet: str, rows: Collection[int]) -> list[int]:
    """Those of `rows`, numbered from 1, that a spreadsheet does not show. An xls does not say."""
    if not isinstance(book, Workbook) or sheet not in book.sheets:
        return []
    if book.package:
        xml = book.package.sheet_xml(sheet)
        hidden = set(map(int, _HIDDEN_ROW.findall(xml))) if b' hidden="' in xml else set()
    else:
        hidden = _hidden_in_ods(book.data, sheet, max(rows, default=0))
    return sorted(hidden.intersection(rows))


def hidden_in_file(path: Path, sheet: str, rows: Collection[int]) -> list[int]:
    """The same for a file, which is opened only if it is of a kind that can hide rows."""
    book = open_book(path) if path.suffix.lower() in (".xlsx", ".xlsm", ".ods") else None
    return hidden_rows(book, sheet, rows)


def hidden_sentence(hidden: list[int]) -> str:
    count = "1 row is" if len(hidden) == 1 else f"{len(hidden):,} rows are"
    return f"{count} hidden or filtered out, starting at row {hidden[0]}."


def _hidden_in_ods(data: bytes, sheet: str, last: int) -> set[int]:
    if not zipfile.is_zipfile(io.BytesIO(data)):
        return set()
    hidden: set[int] = set()
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if "content.xml" not in archive.namelist():
            return hidden
        row = 1
        tag = f"{_TABLE}table-row"
        for _, element in etree.iterparse(
            archive.open("content.xml"), tag=tag, resolve_entities=False
        ):
            if next(element.iterancestors(f"{_TABLE}table")).get(f"{_TABLE}name") == sheet:
                end = row + int(element.get(f"{_TABLE}number-rows-repeated", 1))
                if element.get(f"{_TABLE}visibility", "visible") != "visible":
                    hidden.update(range(row, min(end, last + 1)))
                row = end
            element.clear()
    return hidden
