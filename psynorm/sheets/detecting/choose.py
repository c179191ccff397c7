"""Choose the text and context columns that the user did not name. Where there is doubt, refuse."""

from dataclasses import replace
from typing import Any

import regex

from psynorm.core.errors import PsynormError
from psynorm.sheets.detecting.kinds import (
    MOST_LEVELS,
    ends_sentence,
    is_number,
    is_sentence,
    mostly,
    sample,
)
from psynorm.sheets.layout import NONE, Layout, flag
from psynorm.sheets.reading.shapes import region_slots
from psynorm.sheets.reading.table import SheetTable
from psynorm.text.headers import role

_LABEL_ROLES = ("item", "id", "condition", "factor", "other")
_WORDS = regex.compile(r"^(?![A-Za-z]$)[^\d_]*\p{L}[^\d_]*$")  # unlike the codes a, c2 and hi_lo


class UnclearText(PsynormError):
    """The sheet seems to hold stimuli, but it is not clear in which column."""


def resolve(table: SheetTable, layout: Layout, choices: list[str]) -> Layout:
    """Fill in the text, context and word order columns, and add each guess to `choices`."""
    layout = _with_full_names(table, layout)
    if not text_columns(table, layout):
        layout = replace(layout, text=_choose_text(table, layout))
        if len(table.cells) > 1:
            choices.append(f"Sentences: column {table.finder.listed([str(layout.text)])}.")
    if layout.context in text_columns(table, layout):
        raise PsynormError(f"{layout.context} cannot be both the context and the text. Choose one.")
    if layout.context is None:
        layout = replace(layout, context=_choose_context(table, layout, choices))
    if layout.word and layout.word_order is None and (order := _choose_order(table, layout)):
        layout = replace(layout, word_order=order)
        choices.append(f"Word order: column {table.finder.listed([order])}.")
    return layout


def text_columns(table: SheetTable, layout: Layout) -> list[str]:
    """List the columns that the sentences are made from, whatever the shape of the sheet."""
    slots = region_slots(layout.regions, table.finder)
    names = [layout.text, layout.frame, layout.word, *layout.wide]
    return [name for name in names if name] + [name for slot in slots for name in slot.columns]


def _with_full_names(table: SheetTable, layout: Layout) -> Layout:
    """Replace letters and ranges, as in --text B or --wide C:F, with the columns' own names.

    The layout is recorded, and a letter would mean another column once the user inserts one.
    """
    columns = table.finder
    named: dict[str, Any] = {}
    if layout.target == NONE and NONE not in table.cells:
        layout = replace(layout, target=None, occurrence=None)
    for option in ("text", "frame", "word", "target", "context", "word_order"):
        value = getattr(layout, option)
        if value is not None and (value != NONE or option not in ("context", "word_order")):
            named[option] = columns.one(value, flag(option))
    for option in ("wide", "fill", "sentence_id", "target_position"):
        named[option] = columns.many(getattr(layout, option), flag(option))
    slots = region_slots(layout.regions, columns)
    named["regions"] = [slot.spec for slot in slots]
    region = columns.get(str(layout.target_region)) if layout.target_region else None
    if any(region in slot.columns for slot in slots):
        named["target_region"] = region
    return replace(layout, **named)


def _choose_text(table: SheetTable, layout: Layout) -> str:
    """Pick the one column of sentences. A header such as "sentence" settles a tie."""
    columns = table.finder
    if len(table.cells) == 1 and (table.grid is None or table.grid.lengths):
        return next(iter(table.cells))
    given = (layout.context, layout.target, *layout.item, *layout.by)
    taken = {columns.get(name) for name in given if name}
    free = {name: cells for name, cells in table.cells.items() if name not in taken}
    like_sentences = [name for name, cells in free.items() if mostly(is_sentence, cells)]
    well_named = [name for name in free if _role(table, name) == "text" and _has_words(free[name])]
    well_named = [name for name in well_named if name in like_sentences] or (
        [] if like_sentences else well_named
    )
    candidates = well_named or [
        name for name in like_sentences if role(name) not in ("aside", "context")
    ]
    if len(candidates) == 1 and (well_named or _stands_alone(table, candidates[0])):
        return candidates[0]
    others = (
        "or use --regions (a region a column), --wide (a condition a column), --frame with --fill "
        "(a blank to fill) or --word with --sentence-id (a word a row)."
    )
    if candidates:
        raise UnclearText(
            f"Cannot tell where the sentences of {table.name} are. Candidates: "
            f"{columns.listed(candidates)}. Name one with --text, {others}"
        )
    wordy = [name for name in free if _is_wordy(table, name)]
    raise (UnclearText if len(wordy) > 2 else PsynormError)(
        f"No column of {table.name} looks like sentences. It has: {columns.listed(table.cells)}. "
        f"Name one with --text, {others}"
    )


def _role(table: SheetTable, name: str) -> str | None:
    """Look up the header as it was typed: two columns headed "text" are text_B and text_C."""
    return role("_".join(table.labels.get(name, (name,))))


def _has_words(cells: list[str]) -> bool:
    return mostly(lambda cell: not is_number(cell), cells)


def _is_wordy(table: SheetTable, name: str) -> bool:
    """True for a column of varied words, as opposed to labels, codes or numbers."""
    cells = sample(table.cells[name])
    return (
        role(name) not in (*_LABEL_ROLES, "aside")
        and mostly(_WORDS.match, cells)
        and len(set(cells)) > min(MOST_LEVELS, 0.4 * len(cells))
    )


def _stands_alone(table: SheetTable, name: str) -> bool:
    """False if the column may be one region of a sentence that runs across several."""
    names = list(table.cells)
    if not mostly(ends_sentence, table.cells[name]):
        return not any(_is_wordy(table, other) for other in names if other != name)
    if mostly(regex.compile(r"\p{Lu}").match, table.cells[name]) or name == names[0]:
        return True
    before = names[names.index(name) - 1]
    return not _is_wordy(table, before) or mostly(ends_sentence, table.cells[before])


def _choose_context(table: SheetTable, layout: Layout, choices: list[str]) -> str | None:
    """Use a column headed "context" if its cells read like one. Otherwise, say it is unused."""
    columns, texts = table.finder, text_columns(table, layout)
    named = [name for name in table.cells if _role(table, name) == "context" and name not in texts]
    found = [name for name in named if _is_context(table.cells[name], table.cells[texts[0]])]
    if len(found) == 1 and not layout.word:
        choices.append(f"Context: column {columns.listed(found)}. For none, use --context none.")
        return found[0]
    if named:
        choices.append(f"Context: none. To use {columns.listed(named)}, name it with --context.")
    return None


def _is_context(cells: list[str], texts: list[str]) -> bool:
    """A column named context may instead hold labels, or repeat the start of the sentence."""
    filled = sample(cells)
    varied = len(set(filled)) > min(MOST_LEVELS, len(filled) / 2)
    punctuated = mostly(lambda cell: ends_sentence(cell) or cell.strip()[-1] in ",，:：", cells)
    pairs = [pair for pair in zip(cells[:200], texts, strict=False) if _letters(pair[0])]
    repeats = sum(_letters(context) in _letters(text) for context, text in pairs)
    return (punctuated or (varied and mostly(is_sentence, cells))) and 2 * repeats <= len(pairs)


def _letters(text: str) -> str:
    return regex.sub(r"[\W_]+", "", text)


def _choose_order(table: SheetTable, layout: Layout) -> str | None:
    """Pick the one column of whole numbers with a header such as "position"."""
    found = [
        name
        for name, cells in table.cells.items()
        if role(name) == "position"
        and name not in layout.sentence_id
        and mostly(str.isdigit, cells)
    ]
    return found[0] if len(found) == 1 else None
