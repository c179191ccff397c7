"""What calamine does not tell us about a sheet, found by searching its XML."""

import html
import re

from psynorm.sheets.grid import Grid, column_number

_ADDRESS = rb'\br="([A-Z]+)(\d+)"'
_FAR_VALUE = re.compile(rb' r="([A-Z]{2,3})\d+"[^>]*(?<!/)><(?!/)')
_FORMULA = re.compile(rb"<(?:\w+:)?f[ >/]")
_CELL_WITH_FORMULA = re.compile(
    rb"<(?:\w+:)?c ([^>]*)>\s*<(?:\w+:)?f\b[^>]*?(?:/>|>([^<]*)</(?:\w+:)?f>)"
    rb"\s*(<(?:\w+:)?v\b[^>]*>[^<]*)?"
)
_ERROR = re.compile(rb' t="e"[^>]*>(?:[^<]*<(?:/|(?:\w+:)?f)[^>]*>){0,2}\s*<(?:\w+:)?v>([^<]+)')


def area(xml: bytes) -> int:
    """An upper bound on the cells up to the last value, all of which calamine would allocate."""
    end = 0
    for closing in (b"</v>", b"</is>", b":v>", b":is>"):
        end = max(end, xml.rfind(closing, end))
    last = re.match(rb' r="[A-Z]*(\d+)"', xml[(at := xml.rfind(b' r="', 0, end + 1)) : at + 20])
    if not last:
        return 0
    far = {column_number(found.decode()) for found in set(_FAR_VALUE.findall(xml, 0, end))}
    return int(last[1]) * (max(far, default=25) + 1)


def add_failed_formulas(grid: Grid, xml: bytes) -> None:
    """Calamine reads an error, or a formula that was never calculated, as an empty cell."""
    for error in _ERROR.finditer(xml) if b' t="e"' in xml else ():
        opening = xml[xml.rfind(b"<", 0, error.start()) : xml.find(b">", error.start())]
        _put(grid, opening, error[1].decode())
    grid.has_formulas = any(mark in xml for mark in (b"</f>", b":f>")) and bool(
        _FORMULA.search(xml)
    )
    for attributes, formula, value in _CELL_WITH_FORMULA.findall(xml) if grid.has_formulas else ():
        stored = not value.endswith(b">") and value
        if not stored and not (value and b't="str"' in attributes):
            place = _put(grid, attributes, "=" + html.unescape(formula.decode()))
            grid.uncalculated.update(place)


def _put(grid: Grid, attributes: bytes, text: str) -> list[tuple[int, int]]:
    address = re.search(_ADDRESS, attributes)
    if not address:
        return []
    row, column = int(address[2]) - 1, column_number(address[1].decode())
    if column >= (width := grid.width):
        for cells in grid.cells:
            cells.extend([""] * (column + 1 - width))
    grid.cells.extend([""] * max(width, column + 1) for _ in range(row + 1 - len(grid.cells)))
    grid.cells[row][column] = text
    return [(row, column)]
