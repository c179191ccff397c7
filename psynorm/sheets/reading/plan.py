"""Find a sheet's header and text columns, before any stimulus is read."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import regex

from psynorm.core.errors import PsynormError
from psynorm.sheets.detecting import choose
from psynorm.sheets.detecting.header import is_doubtful
from psynorm.sheets.detecting.sheets import (
    header_now,
    users_table,
)
from psynorm.sheets.layout import NONE, Layout
from psynorm.sheets.normed import again
from psynorm.sheets.reading.books import Book
from psynorm.sheets.reading.stimulus_table import Origin
from psynorm.sheets.reading.table import require_rows

_COLUMN_OPTIONS = (
    "text",
    "context",
    "regions",
    "wide",
    "frame",
    "fill",
    "word",
    "sentence_id",
    "target_position",
)


class SheetPlan(NamedTuple):
    """A sheet whose table and text columns have been found, and which is ready to be read."""

    origin: Origin
    layout: Layout
    choices: list[str]
    asked: Layout


def plan_again(book: Book, sheet: str, layout: Layout, header: int | str | None) -> SheetPlan:
    """Plan a sheet, reusing the layout and the `header` row of an earlier run if there was one."""
    notes: list[str] = []
    if record := again.record_of(book, sheet):
        with suppress(PsynormError):  # the sheet may have been changed beyond recognition
            rows, names = header_now(book, sheet, record)
            record = replace(record, settings=again.settings_now(record, names))
            header = _as_option(rows)
        layout, notes = again.with_recorded(layout, record, book.title(sheet))
    plan = None
    if header and layout.header is None:
        with suppress(PsynormError):
            plan = _plan_sheet(book, sheet, replace(layout, header=header))
    try:
        plan = plan or _plan_sheet(book, sheet, layout)
    except PsynormError as error:
        raise type(error)(" ".join([str(error), *notes])) from None
    plan.choices[:0] = notes
    return plan


def _plan_sheet(book: Book, sheet: str, layout: Layout) -> SheetPlan:
    """Find a sheet's header and text columns, and note each guess in the plan's `choices`."""
    settings = layout.settings()
    named = [settings.get(option, []) for option in (*_COLUMN_OPTIONS, "target", "item", "by")]
    specs = [spec for value in named for spec in ([value] if isinstance(value, str) else value)]
    wanted = {name for spec in specs for name in (spec, *regex.split(r"[|:?]", spec)) if name}
    table, earlier = users_table(book, sheet, layout.header, wanted - {NONE})
    rows, guessed = table.header, layout.header is None and not earlier
    header = _as_option(rows)
    choices = []
    if layout.encoding is None and book.encoding not in (None, "utf-8") and not book.data.isascii():
        choices.append(f"Encoding: {book.encoding}.")
    if layout.header is None and header != 1:
        start = f" The table starts at row {rows.stop + 1}." if rows.stop else ""
        choices.append(f"Header: row {header}." if rows else f"Header: none.{start}")
    # A detected encoding and delimiter are not kept: they belong to this save of the file, and
    # would garble the next one if the settings were used again.
    layout = replace(layout, sheet=sheet or None, header=header)
    plan = plan_table(Origin(table, book, sheet, earlier), layout, choices)
    if guessed and table.grid and is_doubtful(table.grid, rows, wanted):
        raise choose.UnclearText(
            f"Cannot tell whether row {header} of {table.name} is a header or a stimulus. "
            f"Add --header {header} or --header none."
        )
    return plan


def _as_option(header: range) -> int | str:
    """Write a header's rows as --header takes them."""
    if not header:
        return NONE
    return header.stop if len(header) == 1 else f"{header.start + 1}-{header.stop}"


def plan_table(origin: Origin, layout: Layout, choices: list[str]) -> SheetPlan:
    resolved = choose.resolve(require_rows(origin.table), layout, choices)
    return SheetPlan(origin, resolved, choices, layout)
