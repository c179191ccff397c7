"""Find the text inside cells that is bold, italic, underlined or coloured."""

import io
import re

from lxml import etree

from psynorm.sheets.grid import column_number
from psynorm.sheets.xlsx.package import Element, Package, parse

Runs = list[tuple[str, bool]]  # stretches of a cell's text, and whether each has the style

_TAGS = {"bold": "b", "italic": "i", "underline": "u"}
_BLACKS = {"theme": ("1",), "indexed": ("0", "8", "64"), "auto": ("1", "true")}
_DARKEST = 0x40  # text pasted from the web is often a near-black grey


def styled_cells(
    package: Package, sheet: str, style: str, rows: int
) -> dict[tuple[int, int], Runs]:
    """The cells of the first `rows` rows that have the style anywhere, by row and column from 0."""
    shared = [
        item for part in package.related("sharedStrings") for item in parse(package.read(part))
    ]
    by_format = _styled_formats(package, style)
    found = {}
    xml = io.BytesIO(package.sheet_xml(sheet))
    number = 0
    for _, row in etree.iterparse(xml, tag="{*}row", resolve_entities=False):
        number = int(row.get("r", number + 1))
        if number > rows:
            break
        column = -1
        for cell in row.iterfind("{*}c"):
            address = cell.get("r")
            column = column_number(address.rstrip("0123456789")) if address else column + 1
            index = cell.findtext("{*}v") if cell.get("t") == "s" else None
            text = shared[int(index)] if index else cell.find("{*}is")
            if text is not None:
                runs = _runs(text, style, int(cell.get("s", 0)) in by_format)
                if any(styled for _, styled in runs):
                    found[number - 1, column] = runs
        row.clear()
    return found


def _styled_formats(package: Package, style: str) -> set[int]:
    styles = [package.tree(part) for part in package.related("styles")]
    fonts = [font for root in styles for font in root.iterfind("{*}fonts/{*}font")]
    formats = [xf for root in styles for xf in root.iterfind("{*}cellXfs/{*}xf")]
    return {at for at, xf in enumerate(formats) if _has(fonts[int(xf.get("fontId", 0))], style)}


def _runs(text: Element, style: str, cell_has_style: bool) -> Runs:
    """A run with no font of its own takes the cell's."""
    runs = []
    for run in text.findall("{*}r") or [text]:
        font = run.find("{*}rPr")
        typed = re.sub(
            r"_x([0-9A-F]{4})_", lambda code: chr(int(code[1], 16)), run.findtext("{*}t", "")
        )
        runs.append((typed, cell_has_style if font is None else _has(font, style)))
    return runs


def _has(font: Element, style: str) -> bool:
    setting = font.find("{*}" + _TAGS.get(style, style))
    if setting is None:
        return False
    if style in _TAGS:
        return setting.get("val") not in ("0", "false", "none")
    if rgb := setting.get("rgb"):
        return max(bytes.fromhex(rgb[-6:])) > _DARKEST
    return not any(setting.get(key) in values for key, values in _BLACKS.items())
