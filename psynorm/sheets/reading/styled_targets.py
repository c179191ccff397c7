"""--target-style: turn targets that are shown by bold or colour into ordinary marks."""

from dataclasses import replace

import regex

from psynorm.core.errors import PsynormError
from psynorm.sheets.layout import Layout
from psynorm.sheets.reading.books import Book, Workbook, refusing_damage
from psynorm.sheets.reading.marks import CLOSE, OPEN
from psynorm.sheets.reading.table import SheetTable
from psynorm.sheets.xlsx.styled import Runs, styled_cells


def with_styles_marked(
    table: SheetTable, book: Book | None, sheet: str, columns: list[str], layout: Layout
) -> SheetTable:
    if not isinstance(book, Workbook) or book.package is None or table.grid is None:
        raise PsynormError(
            f"--target-style needs an xlsx or xlsm workbook, and {table.name} is not one. "
            "Save it as xlsx, or mark the targets with 【】 or [[ ]]."
        )
    style, last = str(layout.target_style), table.rows[-1]
    with refusing_damage(book.path):
        styled = styled_cells(book.package, sheet, style, last)
    for top, left, bottom, right in table.grid.merges:
        if runs := styled.get((top, left)):
            rows = range(top, min(bottom + 1, last))
            styled |= {(row, column): runs for row in rows for column in range(left, right + 1)}
    may_be_whole = bool(layout.regions or layout.word)
    cells = dict(table.cells)
    for name in columns:
        found = (styled.get((row - 1, table.columns[name])) for row in table.rows)
        cells[name] = [
            _marked(runs, may_be_whole=may_be_whole) if runs else cell
            for cell, runs in zip(cells[name], found, strict=True)
        ]
    if cells == table.cells:
        raise PsynormError(
            f"No part of a sentence in {table.name} is in {style}. Check --target-style."
        )
    return replace(table, cells=cells, given=table.frame())


def _marked(runs: Runs, *, may_be_whole: bool) -> str:
    """Put target marks around the styled runs of a cell.

    A cell that is styled throughout is a target only if it is a region or a word (`may_be_whole`).
    """
    if not may_be_whole and all(styled for text, styled in runs if text.strip()):
        return "".join(text for text, _ in runs)
    marked = "".join(OPEN + text + CLOSE if on and text.strip() else text for text, on in runs)
    return regex.sub(rf"{CLOSE}(\s*){OPEN}", r"\1", marked)
