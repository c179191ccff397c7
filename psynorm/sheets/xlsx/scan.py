"""What calamine does not tell us about a sheet, found by searching its XML."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from psynorm.sheets.grid import Grid, column_number
from psynorm.sheets.limits import SheetExtent

_ADDRESS = re.compile(rb'\br="([A-Z]+)(\d+)"')
_FAR_VALUE = re.compile(rb' r="([A-Z]{2,3})\d+"[^>]*(?<!/)>\s*<(?!/)')  # past column Z
_CONTENT_MARKS = (b"</v>", b"</is>", b"</f>", b"<f ", b":v>", b":is>", b":f>", b":f ")
_CELL_WITH_FORMULA = re.compile(
    rb"<(?:\w+:)?c ([^>]*)>\s*<(?:\w+:)?f\b([^>]*?)(?:/>|>([^<]*)</(?:\w+:)?f>)"
    rb"\s*(<(?:\w+:)?v\b[^>]*>[^<]*)?"
)
_HIDDEN_ROW = re.compile(rb'<(?:\w+:)?row\b(?=[^>]* hidden="(?:1|true)")[^>]* r="(\d+)"')
_ERROR = re.compile(rb' t="e"[^>]*>(?:[^<]*<(?:/|(?:\w+:)?f)[^>]*>){0,2}\s*<(?:\w+:)?v>([^<]+)')


class FormulaCell(NamedTuple):
    row: int
    column: int
    settings: bytes  # the attributes of the formula's own tag
    text: bytes
    calculated: bool


def extent(xml: bytes) -> SheetExtent:
    """Find how far a sheet's values and formulas reach, at most, without parsing its cells."""
    stop = max(xml.rfind(b"sheetData>"), 0)
    end = 0
    for mark in _CONTENT_MARKS:
        end = max(end, xml.rfind(mark, end, stop))
    last = re.match(rb' r="[A-Z]*(\d+)"', xml[(at := xml.rfind(b' r="', 0, end + 1)) : at + 20])
    if not last:
        return SheetExtent(0, 0, 0)
    far = {column_number(found.decode()) for found in set(_FAR_VALUE.findall(xml, 0, end + 2))}
    return SheetExtent(int(last[1]), max(far, default=25) + 1, xml.count(b"row>", 0, stop))


def hidden_rows(xml: bytes) -> set[int]:
    return set(map(int, _HIDDEN_ROW.findall(xml))) if b' hidden="' in xml else set()


def position(attributes: bytes) -> tuple[int, int] | None:
    """Read the row and column, from 0, in a cell's opening tag. Some programs leave them out."""
    found = _ADDRESS.search(attributes)
    return (int(found[2]) - 1, column_number(found[1].decode())) if found else None


def formula_cells(xml: bytes) -> Iterator[FormulaCell]:
    if b"</f>" not in xml and b":f>" not in xml:
        return
    for attributes, settings, text, value in _CELL_WITH_FORMULA.findall(xml):
        if place := position(attributes):
            empty_text = b't="str"' in attributes  # the value of =IF(A1, "x", "")
            calculated = bool(value) and (empty_text or not value.endswith(b">"))
            yield FormulaCell(*place, settings, text, calculated)


def add_formulas(grid: Grid, xml: bytes) -> None:
    """Put errors such as #N/A, and formulas with no stored value, into the grid.

    Calamine reads both as empty cells.
    """
    for error in _ERROR.finditer(xml) if b' t="e"' in xml else ():
        opening = xml[xml.rfind(b"<", 0, error.start()) : xml.find(b">", error.start())]
        if place := position(opening):
            _put(grid, *place, error[1].decode())
    for cell in formula_cells(xml):
        grid.formulas.add((cell.row, cell.column))
        if not cell.calculated:
            _put(grid, cell.row, cell.column, "=" + html.unescape(cell.text.decode()))
            grid.uncalculated.add((cell.row, cell.column))


def _put(grid: Grid, row: int, column: int, text: str) -> None:
    if column >= (width := grid.width):
        for cells in grid.cells:
            cells.extend([""] * (column + 1 - width))
    grid.cells.extend([""] * max(width, column + 1) for _ in range(row + 1 - len(grid.cells)))
    grid.cells[row][column] = text
