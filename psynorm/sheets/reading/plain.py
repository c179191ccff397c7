"""Read a table that holds no stimuli, such as a file of norms or responses."""

import os
from typing import Any

import pandas as pd

from psynorm.sheets.detecting.dividers import divider_rows
from psynorm.sheets.detecting.sheets import (
    choose_sheets,
    header_rows,
)
from psynorm.sheets.layout import Layout
from psynorm.sheets.reading.books import open_book
from psynorm.sheets.reading.table import (
    SheetTable,
    as_pandas,
    from_grid,
    from_memory,
    require_rows,
    without_rows,
)


def read_frame(
    source: Any,
    *,
    sheet: str | None = None,
    header: int | str | None = None,
    encoding: str | None = None,
    delimiter: str | None = None,
) -> pd.DataFrame:
    """Read any plain table, such as a file of norms, without looking for stimuli in it.

    The index holds each row's number in the sheet, and `attrs["title"]` the text of any rows above
    the header. An empty cell is missing. A column stays text if numbers would lose something that
    was typed, as with 007.
    """
    layout = Layout(sheet=sheet, header=header, encoding=encoding, delimiter=delimiter)
    if isinstance(source, str | os.PathLike):
        book = open_book(source, layout.encoding, layout.delimiter)
        layout = book.with_own_layout(layout)

        def attempt(name: str) -> tuple[SheetTable, str]:
            grid = book.grid(name)
            table = from_grid(grid, header_rows(grid, layout.header, ()), book.title(name))
            return without_rows(require_rows(table), divider_rows(table, ())), name

        table, sheet = choose_sheets(book, layout.sheet, attempt)[0][0]
    else:
        table = from_memory(as_pandas(source))
    frame = table.frame().set_axis(table.rows)
    above = table.grid.cells[: table.header.start] if table.grid else []
    title = [",".join(cells).strip(",") for cells in above if any(cells)]
    frame.attrs.update(letters=table.letters, name=table.name, sheet=sheet, title=title)
    return frame
