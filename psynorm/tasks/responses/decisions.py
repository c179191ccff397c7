"""Find the user's decisions about doubtful answers, in --accept and in earlier outputs."""

from pathlib import Path

import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.core.tables import Tables, human_table
from psynorm.human.cloze.review import NEEDED, ReviewRow, decided_rows
from psynorm.sheets.normed.record import unguarded
from psynorm.sheets.reading.books import open_book
from psynorm.sheets.writing.paths import side_file

_STORED = human_table("cloze", "review")


def decisions(items: Tables | None, output: Path | None, accept: Path | None) -> list[ReviewRow]:
    """Gather them, so that --accept overrules the output being replaced, and that --items."""
    rows = []
    if items and _STORED in items.frames:
        rows += decided_rows(items.frames[_STORED], "--items", accept=False)
    if output and output.is_file():
        try:
            table = _review_table(output)
        except PsynormError:  # it is no output of ours, and will be kept as a backup
            table = None
        rows += [] if table is None else decided_rows(table, output.name, accept=False)
    if accept:
        table = _review_table(accept)
        rows += decided_rows(pd.DataFrame() if table is None else table, accept.name, accept=True)
    return list({(row.text, row.answer): row for row in rows}.values())


def _review_table(path: Path) -> pd.DataFrame | None:
    """Find the review table: a sheet of a workbook, a file beside a CSV output, or the file."""
    sides = [side_file(path, f".{name}{path.suffix}") for name in (_STORED, "review")]
    book = open_book(next((side for side in sides if side.is_file()), path))
    likely = [name for name in (_STORED, "review") if name in book.sheets]
    for sheet in [*likely, *book.sheets]:
        header, *rows = book.grid(sheet).cells or [[]]
        if set(NEEDED) <= set(header):
            table = pd.DataFrame(rows, columns=header, dtype=object)
            return table if len(book.sheets) > 1 else table.map(unguarded)
    return None
