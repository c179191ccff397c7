"""Find the rows of a table that are not stimuli, such as a heading or a row of means."""

from collections.abc import Collection

import regex

from psynorm.sheets.detecting.header import is_comment
from psynorm.sheets.detecting.kinds import is_number, is_sentence, mostly
from psynorm.sheets.reading.table import SheetTable

_RULED = regex.compile(r"\s*([-=*#_~—─])\1(?:.*\1\1)?\1*\s*")  # ------ or == Fillers ==
_SUMMARY_WORD = regex.compile(
    r"(?i)(?:grand |overall )?(?:mean|average|median|total|sum|count|sd|stdev|se|min|max|n|m"
    r"|平均[值数數分]?|均值|[合总總][计計]|[标標][准準]差)[:：]?"
)


def divider_rows(table: SheetTable, text_columns: Collection[str]) -> dict[int, str]:
    """Find the rows that hold a heading, a comment, a summary or the header again.

    Return each one's index in the table, with the column to cite in a message.
    """
    grid = table.grid
    if grid is None or not table.cells:
        return {}
    first = next(iter(table.cells))
    header = [grid.cells[row] for row in table.header]
    banners = {  # rows with a cell that is merged across most of the table
        merge.top + 1 for merge in grid.merges if 2 * (merge.right - merge.left) >= len(table.cells)
    }
    merged_down = {
        row + 1
        for merge in grid.merges
        for row in range(merge.top + 1, min(merge.bottom + 1, len(grid.cells)))
    }
    names = {column: name for name, column in table.columns.items()}
    found = {}
    for index, row in enumerate(table.rows):
        cells = grid.cells[row - 1]
        has_text = any(table.cells[name][index] for name in text_columns)
        if cells in header or (is_comment(cells) and (not has_text or first in text_columns)):
            found[index] = first
        elif cells.count("") == len(cells) - 1 and row not in merged_down:
            column, cell = next((at, cell) for at, cell in enumerate(cells) if cell)
            heading = bool(text_columns) and not has_text and len(names) > 2 and not is_number(cell)
            if heading or row in banners or _RULED.fullmatch(cell):
                found[index] = names[column]
    for index in _summary_rows(table.cells, text_columns):
        found.setdefault(index, next(name for name in table.cells if table.cells[name][index]))
    return found


def _summary_rows(cells: dict[str, list[str]], text_columns: Collection[str]) -> list[int]:
    """Find the rows under the last sentence that sum the table up, such as a row of means.

    A row that has an item or a condition like those above it is no summary: it is a stimulus
    whose sentence is missing.
    """
    sentences = [name for name in text_columns or cells if mostly(is_sentence, cells[name])]
    texts = text_columns or sentences
    if not texts or len(cells) < 2:
        return []

    def has_text(name: str, at: int) -> bool:
        cell = cells[name][at].strip()
        is_summary = name in sentences and (is_number(cell) or _SUMMARY_WORD.fullmatch(cell))
        return bool(cell) and not is_summary

    first = next(iter(cells))
    count = len(cells[first])
    end = next((at + 1 for at in reversed(range(count)) if any(has_text(n, at) for n in texts)), 0)
    if end in (0, count):
        return []
    labels = {
        name: {_form(cell) for cell in set(column[:end]) if name == first or not is_number(cell)}
        for name, column in cells.items()
        if name not in texts
    }
    return [
        at
        for at in range(end, count)
        if not any(_form(cells[name][at]) in forms - {""} for name, forms in labels.items())
    ]


def _form(label: str) -> str:
    """Blank out a label's numbers, so that "item 7" and "item 12" have the same form."""
    return regex.sub(r"\d+", "0", label.strip())
