"""Read a file, a DataFrame or a list as stimuli."""

import os
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import pandas as pd
import regex

from psynorm.core.errors import PsynormError
from psynorm.core.garbage import without_collecting_garbage
from psynorm.core.problems import Cell, Problem, ReadingKind
from psynorm.scoring.keys import stimulus_key
from psynorm.scoring.stimulus import Stimulus
from psynorm.sheets.detecting import choose
from psynorm.sheets.detecting.design_columns import resolve_design
from psynorm.sheets.detecting.dividers import divider_rows
from psynorm.sheets.detecting.header import is_doubtful
from psynorm.sheets.detecting.marks import resolve_marks
from psynorm.sheets.detecting.sheets import (
    choose_sheets,
    header_now,
    header_rows,
    users_sheets,
    users_table,
)
from psynorm.sheets.detecting.word_columns import resolve_word_columns
from psynorm.sheets.grid import as_text
from psynorm.sheets.layout import NONE, Layout
from psynorm.sheets.normed import again
from psynorm.sheets.normed.earlier import Earlier, our_columns
from psynorm.sheets.reading import shapes
from psynorm.sheets.reading.audit import audit, trim_labels
from psynorm.sheets.reading.books import Book, open_book
from psynorm.sheets.reading.columns import ColumnFinder
from psynorm.sheets.reading.stimuli import StimulusBuilder
from psynorm.sheets.reading.styled_targets import with_styles_marked
from psynorm.sheets.reading.table import SheetTable, as_pandas, from_grid, from_memory
from psynorm.sheets.reading.wide import wide
from psynorm.sheets.reading.word_rows import word_rows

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


class Origin(NamedTuple):
    """Where a table came from, so that results can be put beside it."""

    table: SheetTable
    book: Book | None = None
    sheet: str = ""
    earlier: Earlier | None = None


@dataclass(repr=False, eq=False)
class StimulusTable:
    """One sheet's stimuli. `frame`, `stimuli`, `rows` and `cells` match row for row."""

    name: str  # the file and sheet, for messages
    frame: pd.DataFrame  # the user's own columns
    stimuli: list[Stimulus]
    rows: list[int]  # as numbered in the sheet
    cells: list[Cell]
    problems: list[Problem]
    layout: Layout  # with every automatic choice filled in
    choices: list[str]  # those choices, as lines to print
    origin: Origin
    asked: Layout  # before those choices: the user's options, added to an earlier run's
    # One word a row: for each row of the user's table, its sentence (from 1), start and end.
    word_places: dict[int, tuple[int, int, int]] = field(default_factory=dict)
    is_copy: bool = False  # read from a `sentences` table that stands without its own sheet

    @cached_property
    def keys(self) -> list[str]:
        """Each stimulus's key. The cells of --pair and --also count too: scores depend on them."""
        pairs = (
            self.frame[[*self.layout.pair, *self.layout.also]].astype(object).to_numpy().tolist()
        )
        return [
            stimulus_key(stimulus, *(as_text(cell).strip() for cell in pair))
            for stimulus, pair in zip(self.stimuli, pairs, strict=True)
        ]

    @property
    def index(self) -> pd.Index:
        """The index for results: the user's own if each row is a stimulus, else 0, 1, 2..."""
        table = self.origin.table
        is_row_for_row = self.rows == table.rows and not self.layout.word
        return table.index if is_row_for_row else pd.RangeIndex(len(self.rows))

    @property
    def item_versions(self) -> pd.Series:
        """Each stimulus's `item_version` from an earlier run, if any."""
        earlier = self.origin.earlier.item_versions if self.origin.earlier else {}
        return pd.Series(self.rows).map(earlier).astype("str")

    def word_rows(self, sentence_index: Iterable[int], start: Iterable[int]) -> list[int]:
        """The sheet row of each word or character: its word's own if any, else its sentence's."""
        rows = self.origin.table.rows
        # With a row for each participant, a word has many rows. The first one stands for it.
        first = {place: rows[at] for at, place in reversed(self.word_places.items())}
        own = {
            (sentence, offset): row
            for (sentence, begin, end), row in first.items()
            for offset in range(begin, end)
        }
        return [
            own.get(key, self.rows[key[0] - 1]) for key in zip(sentence_index, start, strict=True)
        ]


class _Plan(NamedTuple):
    """A sheet whose table and text columns have been found, and which is ready to be read."""

    origin: Origin
    layout: Layout
    choices: list[str]
    asked: Layout


def read(
    source: Any,
    layout: Layout | None = None,
    place: again.Place | None = None,
    *,
    blanks: bool = False,
) -> list[StimulusTable]:
    """Read a path, a DataFrame or a sequence of sentences; `sheet="all"` may give several.

    With `blanks`, the texts may be cloze frames, whose blanks would otherwise be refused as markup.
    """
    given = layout or Layout()
    if not isinstance(source, str | os.PathLike):
        source = as_pandas(source)
        if isinstance(source, pd.DataFrame):
            ours = our_columns([str(name) for name in source]).keys() - {given.text}
            source = source.drop(columns=list(ours)) if ours else source
        return [_read_table(_plan(Origin(from_memory(source)), given, []), blanks)]
    book = open_book(source, given.encoding, given.delimiter)
    given, place = book.with_own_layout(given), place or again.Place()
    likely = [place.sheet, again.scored_sheet(book, given)] if len(book.sheets) > 1 else []
    known = next((sheet for sheet in likely if sheet in users_sheets(book)), None)
    plans, choices = choose_sheets(
        book, given.sheet or known, lambda sheet: _plan_again(book, sheet, given, place.header)
    )
    plans[0].choices[:0] = [f"Sheet: {known}."] if known and not given.sheet else choices
    if book.converted:
        plans[0].choices.insert(0, f"Read as {book.converted.kind}.")
    return [_read_table(plan, blanks) for plan in plans]


def read_origin(origin: Origin, layout: Layout) -> StimulusTable:
    """Read the stimuli of a table that has been found already."""
    return _read_table(_plan(origin, layout, []), blanks=False)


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
            return _without(_require_rows(table), divider_rows(table, ())), name

        table, sheet = choose_sheets(book, layout.sheet, attempt)[0][0]
    else:
        table = from_memory(as_pandas(source))
    frame = table.frame().set_axis(table.rows)
    above = table.grid.cells[: table.header.start] if table.grid else []
    title = [",".join(cells).strip(",") for cells in above if any(cells)]
    frame.attrs.update(letters=table.letters, name=table.name, sheet=sheet, title=title)
    return frame


def _plan_again(book: Book, sheet: str, layout: Layout, header: int | str | None) -> _Plan:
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


def _plan_sheet(book: Book, sheet: str, layout: Layout) -> _Plan:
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
    plan = _plan(Origin(table, book, sheet, earlier), layout, choices)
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


def _plan(origin: Origin, layout: Layout, choices: list[str]) -> _Plan:
    resolved = choose.resolve(_require_rows(origin.table), layout, choices)
    return _Plan(origin, resolved, choices, layout)


def _require_rows(table: SheetTable) -> SheetTable:
    if not table.rows or not table.cells:
        fix = "If its only row is not a header, use --header none." if table.header else "Add some."
        raise PsynormError(f"There are no rows to read in {table.name}. {fix}")
    return table


def _without(table: SheetTable, skipped: dict[int, str]) -> SheetTable:
    return (
        table.only([at for at in range(len(table.rows)) if at not in skipped]) if skipped else table
    )


@without_collecting_garbage()
def _read_table(plan: _Plan, blanks: bool) -> StimulusTable:
    """Turn a planned sheet into stimuli: drop dividers, gather the cells, read the marks."""
    origin, layout, choices, asked = plan
    text_columns = choose.text_columns(origin.table, layout)
    skipped = divider_rows(origin.table, text_columns)
    problems = [_divider_note(origin.table.address(name, at)) for at, name in skipped.items()]
    table = _require_rows(_without(origin.table, skipped))
    origin = origin._replace(table=table)
    if layout.word:
        layout = resolve_word_columns(table, layout, choices)
    if layout.target_style:
        table = with_styles_marked(table, origin.book, origin.sheet, text_columns, layout)
    shaped, positions = (
        word_rows(table, layout) if layout.word else (_shape(table, layout, choices), [])
    )
    first_cells = [draft.parts[0].text for draft in shaped.drafts]
    layout = resolve_marks(first_cells, layout, table.name, choices, blanks)
    letters = {name: table.letters.get(name, "") for name in shaped.frame}
    columns = ColumnFinder(letters | dict.fromkeys(shaped.made, ""), table.name)
    wording = [" ".join(part.text for part in draft.parts) for draft in shaped.drafts]
    layout = resolve_design(shaped.frame, wording, layout, choices, columns, shaped.made)
    trim_labels(shaped.frame, layout.label_columns)
    builder = StimulusBuilder(table, layout, shaped.drafts)
    stimuli, cells = map(list, zip(*map(builder.build, shaped.drafts), strict=True))
    problems = list(
        dict.fromkeys(
            [*audit(table, layout, origin.book, origin.sheet), *problems, *builder.problems]
        )
    )
    if origin.book:
        made = shaped.made[-1:] if layout.wide or layout.frame else []
        texts = [*text_columns, *made, layout.context, layout.target]
        problems += again.edits_at_risk(origin.book, origin.sheet, shaped.frame, texts)
    rows = [table.rows[draft.parts[0].at] for draft in shaped.drafts]
    places = {
        at: (number, *span)
        for number, (cell, words) in enumerate(zip(cells, positions, strict=False), 1)
        for span, same in zip(builder.word_spans.get(cell, ()), words, strict=False)
        for at in same
        if span
    }
    found = (stimuli, rows, cells, problems)
    return StimulusTable(table.name, shaped.frame, *found, layout, choices, origin, asked, places)


def _shape(table: SheetTable, layout: Layout, choices: list[str]) -> shapes.Shaped:
    if layout.text:
        return shapes.one_a_row(table, layout.text)
    if layout.wide:
        return wide(table, layout, choices)
    return (shapes.frames if layout.frame else shapes.regions)(table, layout)


def _divider_note(cell: Cell) -> Problem:
    problem = "The row reads as a heading, a comment or a summary."
    return Problem(
        ReadingKind.DIVIDER,
        "note",
        problem,
        "It is left out.",
        "If it is a stimulus, fill it in.",
        cell,
    )
