"""Rows that are hidden or filtered out. They are read like any other, and the user is told."""

from collections.abc import Collection
from pathlib import Path

from psynorm.sheets.reading.books import Book, Workbook, open_book


def hidden_rows(book: Book | None, sheet: str, rows: Collection[int]) -> list[int]:
    """List those of `rows`, numbered from 1, that a spreadsheet program does not show."""
    if not isinstance(book, Workbook) or sheet not in book.sheets:
        return []
    return sorted(book.hidden_rows(sheet).intersection(rows))


def hidden_in_file(path: Path, sheet: str, rows: Collection[int]) -> list[int]:
    """Like `hidden_rows`, for a file. It is opened only if its format can hide rows."""
    book = open_book(path) if path.suffix.lower() in (".xlsx", ".xlsm", ".ods") else None
    return hidden_rows(book, sheet, rows)


def hidden_sentence(hidden: list[int]) -> str:
    count = "1 row is" if len(hidden) == 1 else f"{len(hidden):,} rows are"
    return f"{count} hidden or filtered out, starting at row {hidden[0]}."
