"""Read the user's table in a normed file again, as it now stands, with the layout of its run."""

import warnings
from collections.abc import Collection
from dataclasses import replace
from typing import Any, NamedTuple

import pandas as pd
import polars as pl

from psynorm.core.errors import PsynormError
from psynorm.core.tables import KEY, label_columns, own_name, stimulus_columns
from psynorm.sheets.detecting.dividers import divider_rows
from psynorm.sheets.detecting.sheets import recorded_header_rows
from psynorm.sheets.grid import Grid, address
from psynorm.sheets.layout import NONE
from psynorm.sheets.normed.again import (
    recorded_layout,
    renamed_columns,
    settings_now,
)
from psynorm.sheets.normed.copies import read_copy
from psynorm.sheets.normed.earlier import blank_columns, find_earlier
from psynorm.sheets.normed.record import Record
from psynorm.sheets.normed.stored import NormedFile
from psynorm.sheets.reading.audit import trim_labels
from psynorm.sheets.reading.books import Book, open_book
from psynorm.sheets.reading.read import read_origin
from psynorm.sheets.reading.stimulus_table import Origin, StimulusTable
from psynorm.sheets.reading.table import SheetTable, from_grid, from_memory, typed
from psynorm.sheets.writing.frames import restore_column


class Reread(NamedTuple):
    source: StimulusTable
    settings: dict[str, Any]  # those of the run, with the names that the columns have now
    renamed: dict[str, str]  # a column's old name -> its new one
    stored: pd.DataFrame  # our columns of `sentences`, in whatever rows they were found


def reread(file: NormedFile) -> Reread:
    record, types = file.record, file.record.types["sentences"]
    ours = [name for name in types if name not in record.user_columns]
    if record.is_copy and not (file.book and record.hosted):
        stored = file.table("sentences")
        theirs = stored.drop(columns=ours, errors="ignore")
        rows = list(range(2, len(stored) + 2))
        origin = Origin(replace(from_memory(theirs), name=file.path.name, rows=rows))
        stored = stored.filter(ours)
    else:
        origin, beside = _users_table(file.book or open_book(file.path), record)
        if record.hosted == "sentences":
            stored = _restored({name: beside[name] for name in ours if name in beside}, types)
        else:
            stored = file.table("sentences").drop(columns=record.user_columns, errors="ignore")
        theirs = _restored(origin.table.cells if record.is_copy else {}, types)
    stored = stored.rename(columns={name: own_name(name) for name in ours})
    if lost := [name for name in (KEY, "scored_text") if name not in stored]:
        raise file.lost(f"its column {lost[0]}")

    renamed = renamed_columns(record.header, list(origin.table.cells))
    settings = settings_now(record, list(origin.table.cells))
    gone = set(record.header).difference(origin.table.cells)
    if lost := [name for name in stimulus_columns(settings) if name in gone]:
        raise PsynormError(
            f"{file.path.name} has lost its column {lost[0]} since it was scored. Put it back "
            "under that name, or score it again."
        )
    if record.is_copy:
        if stored.empty:
            raise file.lost("all its rows")
        trim_labels(theirs, label_columns(settings))
        source = read_copy(theirs, stored["scored_text"].fillna("").tolist(), settings, origin)
    else:
        layout = recorded_layout(settings)
        source = read_origin(origin, replace(layout, context=layout.context or NONE))
        found = source.layout.settings()
        settings |= {name: found[name] for name in ("item", "by") if name in found}
    if record.in_own_workbook:
        settings["sheet"] = record.source
    return Reread(source, settings, renamed, stored)


def _users_table(book: Book, record: Record) -> tuple[Origin, dict[str, list[str]]]:
    """Return the user's table, and the cells of our columns on the same rows."""
    sheet = record.source if record.source in book.sheets else ""
    grid = book.grid(sheet)
    earlier = find_earlier(book, sheet, grid)
    places = earlier.columns if earlier else {}
    ours = {name: [cells[at] for cells in grid.cells] for name, at in places.items()}
    if earlier:
        blank_columns(grid, earlier)
    header = earlier.header if earlier else recorded_header_rows(grid, record)
    table = from_grid(grid, header, book.title(sheet))
    if record.is_copy and earlier:
        # A row that we wrote is a stimulus even if it is empty, or looks like a heading.
        texts = [name for name in stimulus_columns(record.settings) if name in table.cells]
        dividers = divider_rows(table, texts)
        typed_rows = {row - 1 for at, row in enumerate(table.rows) if at not in dividers}
        table = from_grid(grid, header, table.name, sorted(typed_rows.union(earlier.rows)))
    _blank_uncalculated(table, grid, stimulus_columns(record.settings))
    beside = {name: [cells[row - 1] for row in table.rows] for name, cells in ours.items()}
    return Origin(table, book, sheet, earlier), beside


def _restored(cells: dict[str, list[str]], types: dict[str, Any]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            name: restore_column(pl.Series(column, dtype=pl.String), types[name])
            if name in types
            else typed(column)
            for name, column in cells.items()
        }
    )


def _blank_uncalculated(table: SheetTable, grid: Grid, texts: Collection[str]) -> None:
    """A formula that uses the scores has no value from a new run until a spreadsheet opens it."""
    names = {column: name for name, column in table.columns.items() if name not in texts}
    places = {row - 1: at for at, row in enumerate(table.rows)}
    cells = sorted(cell for cell in grid.uncalculated if cell[0] in places and cell[1] in names)
    for row, column in cells:
        table.cells[names[column]][places[row]] = ""
    if cells:
        warnings.warn(
            f"{table.name} has formulas that are not yet calculated (from {address(*cells[0])}), "
            "so their cells count as empty. Open it in Excel or LibreOffice, and save it.",
            stacklevel=2,
        )
