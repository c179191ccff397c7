"""What calamine does not report about an OpenDocument sheet: its size, merges and hidden rows."""

import io
import zipfile
from dataclasses import dataclass, field

from lxml import etree

from psynorm.sheets.grid import Merge
from psynorm.sheets.limits import SheetExtent

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_VALUE_TYPE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value-type"


@dataclass
class Outline:
    extent: SheetExtent = field(default=SheetExtent(0, 0, 0))
    merges: list[Merge] = field(default_factory=list)
    hidden: list[range] = field(default_factory=list)  # filled rows, numbered from 1


def outlines(data: bytes) -> dict[str, Outline]:
    """Outline each sheet without expanding it: a few bytes can repeat a row a million times."""
    found: dict[str, Outline] = {}
    outline, row = Outline(), 0
    with zipfile.ZipFile(io.BytesIO(data)).open("content.xml") as xml:
        tags = (f"{_TABLE}table", f"{_TABLE}table-row")
        for _, element in etree.iterparse(xml, tag=tags, resolve_entities=False):
            if element.tag == tags[0]:
                found[element.get(f"{_TABLE}name")], outline, row = outline, Outline(), 0
                continue
            repeats = _count(element, "rows-repeated")
            if width := _read_row(element, row, outline.merges):
                _, columns, filled = outline.extent
                outline.extent = SheetExtent(row + repeats, max(columns, width), filled + repeats)
                if element.get(f"{_TABLE}visibility", "visible") != "visible":
                    outline.hidden.append(range(row + 1, row + repeats + 1))
            row += repeats
            element.clear()
    return found


def _read_row(cells: etree._Element, row: int, merges: list[Merge]) -> int:
    """Add the row's merges, and return its number of cells up to the last value or formula."""
    column = width = 0
    for cell in cells:
        down, across = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
        if down * across > 1:
            merges.append(Merge(row, column, row + down - 1, column + across - 1))
        column += _count(cell, "columns-repeated")
        if len(cell) or cell.get(_VALUE_TYPE) or cell.get(f"{_TABLE}formula"):
            width = column
    return width


def _count(element: etree._Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))
