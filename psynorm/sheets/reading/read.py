"""Read a file, a DataFrame or a list as stimuli."""

import os
from typing import Any

import pandas as pd

from psynorm.core.garbage import without_collecting_garbage
from psynorm.core.problems import Cell, Problem, ReadingKind
from psynorm.sheets.detecting import choose
from psynorm.sheets.detecting.design_columns import resolve_design
from psynorm.sheets.detecting.dividers import divider_rows
from psynorm.sheets.detecting.marks import resolve_marks
from psynorm.sheets.detecting.sheets import (
    choose_sheets,
    users_sheets,
)
from psynorm.sheets.detecting.word_columns import resolve_word_columns
from psynorm.sheets.layout import Layout
from psynorm.sheets.normed import again
from psynorm.sheets.normed.earlier import our_columns
from psynorm.sheets.reading import shapes
from psynorm.sheets.reading.audit import audit, trim_labels
from psynorm.sheets.reading.books import open_book
from psynorm.sheets.reading.columns import ColumnFinder
from psynorm.sheets.reading.plan import SheetPlan, plan_again, plan_table
from psynorm.sheets.reading.stimuli import StimulusBuilder
from psynorm.sheets.reading.stimulus_table import Origin, StimulusTable
from psynorm.sheets.reading.styled_targets import with_styles_marked
from psynorm.sheets.reading.table import (
    SheetTable,
    as_pandas,
    from_memory,
    require_rows,
    without_rows,
)
from psynorm.sheets.reading.wide import wide
from psynorm.sheets.reading.word_rows import word_rows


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
        return [_read_table(plan_table(Origin(from_memory(source)), given, []), blanks)]
    book = open_book(source, given.encoding, given.delimiter)
    given, place = book.with_own_layout(given), place or again.Place()
    likely = [place.sheet, again.scored_sheet(book, given)] if len(book.sheets) > 1 else []
    known = next((sheet for sheet in likely if sheet in users_sheets(book)), None)
    plans, choices = choose_sheets(
        book, given.sheet or known, lambda sheet: plan_again(book, sheet, given, place.header)
    )
    plans[0].choices[:0] = [f"Sheet: {known}."] if known and not given.sheet else choices
    if book.converted:
        plans[0].choices.insert(0, f"Read as {book.converted.kind}.")
    return [_read_table(plan, blanks) for plan in plans]


def read_origin(origin: Origin, layout: Layout) -> StimulusTable:
    """Read the stimuli of a table that has been found already."""
    return _read_table(plan_table(origin, layout, []), blanks=False)


@without_collecting_garbage()
def _read_table(plan: SheetPlan, blanks: bool) -> StimulusTable:
    """Turn a planned sheet into stimuli: drop dividers, gather the cells, read the marks."""
    origin, layout, choices, asked = plan
    text_columns = choose.text_columns(origin.table, layout)
    skipped = divider_rows(origin.table, text_columns)
    problems = [_divider_note(origin.table.address(name, at)) for at, name in skipped.items()]
    table = require_rows(without_rows(origin.table, skipped))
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
