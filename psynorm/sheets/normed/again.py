"""Reading an output again: the layout of its run, and edits that a new run would drop."""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import fields, replace
from typing import Any, NamedTuple

import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.core.problems import Problem, ReadingKind
from psynorm.sheets.grid import as_text, letter
from psynorm.sheets.layout import NONE, Layout, as_options, flag
from psynorm.sheets.normed.record import Record, column_checksum
from psynorm.sheets.reading.books import Book

_SHAPE = ("text", "regions", "wide", "frame", "fill", "word", "sentence_id")
_TARGET = ("target", "target_region", "target_position", "target_style")
_OF_THE_FILE = ("sheet", "header", "encoding", "delimiter")  # an output's may differ


class Place(NamedTuple):
    """Where an earlier run found its table. It counts only in a file that it fits."""

    sheet: str | None = None
    header: int | str | None = None


def record_of(book: Book, sheet: str) -> Record | None:
    """That of the run which scored the sheet, perhaps under another name."""
    own = [record for record in book.records if record.source == sheet]
    renamed = [record for record in book.records if record.source not in book.sheets]
    return own[0] if own else renamed[0] if len(renamed) == 1 else None


def scored_sheet(book: Book, given: Layout) -> str | None:
    """The one sheet that was scored into this file, unless another shape is asked for."""
    if len(book.records) == 1 and not _is_another_shape(given, _layout_of(book.records[0])):
        return book.records[0].source
    return None


def recorded_header(record: Record) -> int | str | None:
    """Only a workbook keeps its title rows in an output."""
    return record.settings.get("header") if "sheet" in record.settings else 1


def with_recorded(given: Layout, record: Record, name: str) -> tuple[Layout, list[str]]:
    """`given`, with what it leaves out taken from the record; and a line that says so."""
    recorded = _layout_of(record)
    if _is_another_shape(given, recorded):
        return given, [f"The earlier run's layout is set aside: {recorded.as_options()}."]
    if record.hosted == "sentences" and _makes_rows(recorded):
        given, recorded = replace(given, wide=()), _of_long_table(recorded, record, name)
    asked, kept = given.settings(), recorded.settings()
    outranked = [*asked, *(["marks"] if given.spaces else [])]
    if asked.keys() & _TARGET:
        outranked += _TARGET if given.target not in (None, NONE) else (*_TARGET, "occurrence")
    if asked.keys() & {"item", "item_rows"}:
        outranked += ["item", "item_rows"]
    filled = {option: value for option, value in kept.items() if option not in outranked}
    words = as_options(filled)
    return Layout(**filled, **asked), [f"From the earlier run: {words}."] if filled else []


def _layout_of(record: Record) -> Layout:
    options = {field.name for field in fields(Layout)}.difference(_OF_THE_FILE)
    given: dict[str, Any] = {k: v or NONE for k, v in record.settings.items() if k in options}
    return Layout(**given)


def _is_another_shape(given: Layout, recorded: Layout) -> bool:
    return any(getattr(given, name) not in (None, (), getattr(recorded, name)) for name in _SHAPE)


def _makes_rows(layout: Layout) -> bool:
    """True if the stimuli are not the rows of the user's table, one for one."""
    crossed = any(re.search(r"\||\?$", spec) for spec in layout.regions)
    return bool(layout.wide or layout.word or len(layout.fill) > 1 or crossed)


def _of_long_table(recorded: Layout, record: Record, name: str) -> Layout:
    """An output that holds the rows which we made, without the table that they came from."""
    made = [column for column in record.user_columns if re.fullmatch(r"sentence(_\d+)?", column)]
    if recorded.wide and made:
        if len(recorded.target_position) > 1:
            gathered = [
                c for c in record.user_columns if re.fullmatch(r"target_position(_\d+)?", c)
            ]
            recorded = replace(recorded, target_position=gathered[-1:])
        return replace(recorded, wide=(), text=made[-1])
    option = flag(next(option for option in _SHAPE if getattr(recorded, option)))
    raise PsynormError(
        f"{name} holds the rows that {option} made, and not the table that they came from. "
        "Score the original sheet, or name a column of whole sentences with --text."
    )


def edits_at_risk(
    book: Book, sheet: str, frame: pd.DataFrame, text_columns: Collection[str | None]
) -> Iterator[Problem]:
    """What was typed into a `sentences` sheet of our making, which `frame` is about to replace."""
    record = record_of(book, sheet)
    ours = record.sheets.get("sentences") if record else None
    if not record or not ours or ours == sheet or ours not in book.sheets:
        return
    effect = f"The sheet {ours} is made again from {sheet}. Yours is kept under another name."
    for at, (name, *cells) in enumerate(zip(*book.grid(ours).cells, strict=True)):
        computed = name in record.types["sentences"] and name not in record.user_columns
        if computed or not any(cells) or record.checksums.get(name) == column_checksum(cells):
            continue
        extra = Counter(cells) - Counter(map(as_text, frame.get(name, ())))
        row = next((row for row, cell in enumerate(cells, 2) if cell and cell in extra), None)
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
