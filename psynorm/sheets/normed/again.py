"""Read an output with the layout of its run, and notice edits that a new run would drop."""

import re
from collections.abc import Collection, Iterator
from dataclasses import fields, replace
from difflib import SequenceMatcher
from typing import Any, NamedTuple

import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.core.problems import Problem, ReadingKind
from psynorm.core.tables import item_columns
from psynorm.sheets.grid import as_text, letter
from psynorm.sheets.layout import NONE, Layout, as_options, flag
from psynorm.sheets.normed.record import Record, column_checksum
from psynorm.sheets.reading.books import Book, Workbook

_SHAPE = ("text", "regions", "wide", "frame", "fill", "word", "sentence_id")
_TARGET = ("target", "target_region", "target_position", "target_style")
_COLUMNS = (  # the options that name columns
    *_SHAPE,
    *("context", "word_order", "target", "target_region", "target_position", "item", "by"),
    *("pair", "also"),
)
_OF_THE_FILE = ("sheet", "header", "encoding", "delimiter")  # an output's may differ


class Place(NamedTuple):
    """Where an earlier run found its table. It counts only in a file that it fits."""

    sheet: str | None = None
    header: int | str | None = None


def record_of(book: Book, sheet: str) -> Record | None:
    """Return the record of the run that scored this sheet, which may have been renamed since."""
    own = [record for record in book.records if record.source == sheet]
    renamed = [record for record in book.records if record.source not in book.sheets]
    return own[0] if own else renamed[0] if len(renamed) == 1 else None


def scored_sheet(book: Book, given: Layout) -> str | None:
    """Name the one sheet that was scored into this file, unless another shape is asked for."""
    if len(book.records) != 1:
        return None
    record = book.records[0]
    return None if _is_another_shape(given, recorded_layout(record.settings)) else record.source


def recorded_header(record: Record) -> int | str | None:
    """Return the table's --header in the output. Only a workbook keeps its title rows there."""
    return record.settings.get("header") if record.in_own_workbook else 1


def with_recorded(given: Layout, record: Record, name: str) -> tuple[Layout, list[str]]:
    """Fill in the options that `given` leaves out from the record. Also return a line to show."""
    recorded = recorded_layout(record.settings)
    if _is_another_shape(given, recorded):
        return given, [f"The earlier run's layout is set aside: {recorded.as_options()}."]
    if record.is_copy and recorded.wide:
        given, recorded = replace(given, wide=()), long_layout(recorded, record.user_columns)
    elif record.is_copy and _makes_rows(recorded):
        option = flag(next(option for option in _SHAPE if getattr(recorded, option)))
        raise PsynormError(
            f"{name} holds the rows that {option} made, and not the table that they came from. "
            "Score the original sheet, or name a column of whole sentences with --text."
        )
    asked, kept = given.settings(), recorded.settings()
    outranked = [*asked, *(["marks"] if given.spaces else [])]
    if asked.keys() & _TARGET:
        outranked += _TARGET if given.target not in (None, NONE) else (*_TARGET, "occurrence")
    if asked.keys() & {"item", "item_rows"}:
        outranked += ["item", "item_rows"]
    filled = {option: value for option, value in kept.items() if option not in outranked}
    words = as_options(filled)
    return Layout(**filled, **asked), [f"From the earlier run: {words}."] if filled else []


def recorded_layout(settings: dict[str, Any]) -> Layout:
    options = {field.name for field in fields(Layout)}.difference(_OF_THE_FILE)
    given: dict[str, Any] = {k: v or NONE for k, v in settings.items() if k in options}
    return Layout(**given)


def settings_now(record: Record, names: list[str]) -> dict[str, Any]:
    """Return the settings of a run, for its table that now has the columns `names`.

    Renamed columns are followed. If an item or condition column is gone, its option is left out,
    so that they are found anew.
    """
    renamed = renamed_columns(record.header, names)
    gone = set(record.header).difference(names, renamed)
    labels = {"item": item_columns(record.settings), "by": record.settings.get("by", ())}

    def new(value: Any) -> Any:
        if isinstance(value, list):
            return [new(each) for each in value]
        if value in renamed or not isinstance(value, str):
            return renamed.get(value, value)
        # A region such as C|D? names several columns.
        return "".join(renamed.get(part, part) for part in re.split(r"([|?])", value))

    return {
        option: new(value) if option in _COLUMNS else value
        for option, value in record.settings.items()
        if gone.isdisjoint(labels.get(option, ()))
    }


def renamed_columns(then: list[str], now: list[str]) -> dict[str, str]:
    """Take a column as renamed if a new name stands just where its old one stood."""
    renamed: dict[str, str] = {}
    for change, a, b, c, d in SequenceMatcher(None, then, now, autojunk=False).get_opcodes():
        if change == "replace" and b - a == d - c:
            renamed |= dict(zip(then[a:b], now[c:d], strict=True))
    return {old: new for old, new in renamed.items() if old not in now and new not in then}


def long_layout(wide: Layout, names: list[str]) -> Layout:
    """Return the layout that reads the long table which --wide made. `names` are its columns."""
    if len(wide.target_position) > 1:
        wide = replace(wide, target_position=last_made("target_position", names) or ())
    return replace(wide, wide=(), text=last_made("sentence", names) or "sentence")


def last_made(stem: str, names: list[str]) -> str | None:
    """Find a column that the reader made. If the user had its name, it is `stem_2` or later."""
    return next((name for name in reversed(names) if re.fullmatch(rf"{stem}(_\d+)?", name)), None)


def _is_another_shape(given: Layout, recorded: Layout) -> bool:
    return any(getattr(given, name) not in (None, (), getattr(recorded, name)) for name in _SHAPE)


def _makes_rows(layout: Layout) -> bool:
    """True if the stimuli are not the rows of the user's table, one for one."""
    crossed = any(re.search(r"\||\?$", spec) for spec in layout.regions)
    return bool(layout.wide or layout.word or len(layout.fill) > 1 or crossed)


def edits_at_risk(
    book: Book, sheet: str, frame: pd.DataFrame, text_columns: Collection[str | None]
) -> Iterator[Problem]:
    """Find what was typed into our `sentences` sheet, where it has no effect.

    That sheet is made from the user's own, which gave `frame`. An edited stimulus is refused.
    """
    record = record_of(book, sheet)
    ours = record.sheets.get("sentences") if record else None
    if not record or not ours or ours == sheet or ours not in book.sheets:
        return
    effect = f"The sheet {ours} is made again from {sheet}. Yours is kept under another name."
    rows = book.values(ours)[0] if isinstance(book, Workbook) else []
    header = next((at for at, row in enumerate(rows) if "scored_text" in row), 0)
    distinct = set(map(tuple, rows[header + 1 :]))  # a copied row is no edit
    for at, (heading, *values) in enumerate(zip(*rows[header:], strict=True)):
        name = as_text(heading)
        if name in record.types["sentences"] and name not in record.user_columns:
            continue
        cells = [as_text(value) for value in values]
        checksum = column_checksum(as_text(row[at]) for row in distinct)
        if not any(cells) or record.checksums.get(name) == checksum:
            continue
        extra = set(cells).difference(map(as_text, frame.get(name, ())))
        row = next(
            (row for row, cell in enumerate(cells, header + 2) if cell and cell in extra), None
        )
        if row is None:
            continue
        where = f"{letter(at)}{row}"
        if name in frame and name in text_columns:
            raise PsynormError(
                f"The sheet {ours} of {book.path.name} has been edited (see {where}), but it is "
                f"made from the sheet {sheet}, and is replaced on each run. Make the edit in "
                f"{sheet}, or delete the sheet {ours}."
            )
        problem = f"The sheet {ours} has an edit in column {name or letter(at)} (see {where})."
        yield Problem(
            ReadingKind.EDIT_AT_RISK,
            "warning",
            problem,
            effect,
            f"To have it used, type it in {sheet}.",
        )
