"""The merged cells of an OpenDocument spreadsheet, which calamine does not report."""

import io
import zipfile

from lxml import etree

from psynorm.sheets.grid import Merge

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def merges_by_sheet(data: bytes) -> dict[str, list[Merge]]:
    found: dict[str, list[Merge]] = {}
    merges: list[Merge] = []
    row = 0
    with zipfile.ZipFile(io.BytesIO(data)).open("content.xml") as xml:
        tags = (f"{_TABLE}table", f"{_TABLE}table-row")
        for _, element in etree.iterparse(xml, tag=tags, resolve_entities=False):
            if element.tag == tags[0]:
                found[element.get(f"{_TABLE}name")], merges, row = merges, [], 0
                continue
            column = 0
            for cell in element:
                down, across = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
                if down * across > 1:
                    merges.append(Merge(row, column, row + down - 1, column + across - 1))
                column += _count(cell, "columns-repeated")
            row += _count(element, "rows-repeated")
            element.clear()
    return found


def _count(element: etree._Element, what: str) -> int:
    return int(element.get(f"{_TABLE}number-{what}", 1))
