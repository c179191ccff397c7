"""Read the files that survey services export. Each service has a small module here.

A reader of tables has `SERVICE`, `matches(header)` and `read(rows)`, and is listed in
`TABLE_READERS`. What the readers find is made anonymous before it leaves this package.
"""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial
from itertools import islice

from psynorm.core.errors import PsynormError
from psynorm.core.files import PathLike
from psynorm.core.garbage import without_collecting_garbage
from psynorm.human.exports import (
    google_forms,
    jspsych,
    long_table,
    mturk,
    pcibex,
    qualtrics,
    wenjuanxing,
)
from psynorm.human.exports.anonymous import File, anonymous
from psynorm.human.exports.cells import Rows
from psynorm.human.exports.export import Export, RawExport, UnreadableError
from psynorm.sheets.layout import NONE
from psynorm.sheets.reading import delimited
from psynorm.sheets.reading.books import Book, TextFile, open_book

__all__ = ["Export", "read_exports"]

TABLE_READERS = (wenjuanxing, mturk, jspsych, qualtrics, long_table, google_forms)
_ROWS_SEARCHED = 10  # for the header, since someone may have typed a title above it


@without_collecting_garbage()
def read_exports(paths: Sequence[PathLike], encoding: str | None = None) -> Export:
    """Read the exports of one study, which may come from several services."""
    if not paths:
        raise PsynormError("Name at least one file of responses.")
    files = []
    for path in paths:
        book = open_book(path, encoding, delimiter=NONE)
        service, read = _reader(book)
        try:
            files.append(File(book.path.name, service, read()))
        except UnreadableError as error:
            raise PsynormError(f"{book.path.name}: {error}") from error
    return anonymous(files)


def _reader(book: Book) -> tuple[str, Callable[[], RawExport]]:
    """Recognise the service. Return its name, and a function that reads the file."""
    text = book.text if isinstance(book, TextFile) else ""
    if pcibex.matches(text):
        return pcibex.SERVICE, partial(pcibex.read, text)
    if jspsych.matches_json(text):
        return jspsych.SERVICE, partial(jspsych.read_json, text, book.path.name)
    for first_rows, all_rows in _text_tables(text, book.path.name) if text else _sheets(book):
        for header in first_rows:
            for reader in TABLE_READERS:
                if len(header) > 1 and reader.matches(names := [each.strip() for each in header]):
                    return reader.SERVICE, partial(reader.read, _from_header(all_rows(), names))
    services = ", ".join(reader.SERVICE for reader in (pcibex, *TABLE_READERS))
    raise PsynormError(
        f"{book.path.name} is none of the exports that psynorm reads ({services}). Give the file "
        "as it was downloaded, or make a table with the columns participant, text and answer."
    )


_Tables = Iterator[tuple[Iterable[list[str]], Callable[[], Rows]]]  # first rows, and all rows


def _text_tables(text: str, name: str) -> _Tables:
    """Try each delimiter. Only the right one gives a header that a reader knows."""
    for mark in ",\t;|":
        first_rows = csv.reader(io.StringIO(text[:2_000_000], newline=""), delimiter=mark)
        yield islice(first_rows, _ROWS_SEARCHED), partial(_all_rows, text, mark, name)


def _all_rows(text: str, delimiter: str, name: str) -> Rows:
    return delimited.split(text, delimiter, "", name).cells


def _sheets(book: Book) -> _Tables:
    for sheet in book.sheets:
        rows = book.grid(sheet).cells
        yield rows[:_ROWS_SEARCHED], rows.copy


def _from_header(rows: Rows, names: list[str]) -> Rows:
    """Drop what is above the header, empty rows and notes, and headers pasted in again."""
    stripped = ([cell.strip() for cell in row] for row in rows)
    top, header = next(
        ((at, row) for at, row in enumerate(stripped) if row[: len(names)] == names), (0, rows[0])
    )
    return [
        header,
        *(row for row in rows[top + 1 :] if "".join(row[1:]).strip() and row != rows[top]),
    ]
