"""Gather the cells that make up each stimulus. There is one function for each shape of sheet."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

import pandas as pd
import regex

from psynorm.core.problems import Problem, ReadingKind
from psynorm.sheets import limits
from psynorm.sheets.layout import Layout
from psynorm.sheets.reading.columns import ColumnFinder
from psynorm.sheets.reading.faults import unscored
from psynorm.sheets.reading.marks import CLOSE, OPEN
from psynorm.sheets.reading.names import unused_name
from psynorm.sheets.reading.table import SheetTable
from psynorm.text.headers import role
from psynorm.text.typography import separator

_BLANK = regex.compile(r"[_＿]+|[(（\[【{]\s*[_＿]*\s*[)）\]】}]|\[MASK\]|<(?:mask|blank)>")


class Part(NamedTuple):
    """One cell of a stimulus: all of its sentence, or a region or a word of it."""

    text: str
    column: str
    at: int  # the index of its row in the table
    region: str = ""  # the name of the region that the cell is, if it is one


class Draft(NamedTuple):
    """A stimulus as it was typed: its cells in reading order, with their marks still in them."""

    parts: list[Part]
    fault: Problem | None = None  # found while the parts were gathered
    # --word with --text: `parts` is the full sentence, and these words are to be found in it.
    words: Sequence[Part] = ()
    positions: Sequence[float] = ()  # of those words, if the sheet gives them


@dataclass
class Shaped:
    """A table that has been reshaped to have one stimulus a row."""

    frame: pd.DataFrame  # a row for each draft
    drafts: list[Draft]
    made: list[str] = field(default_factory=list)  # columns that the user's table does not have


class RegionSlot(NamedTuple):
    """One region of --regions: a column (C), alternatives (C|D) or an optional column (E?)."""

    columns: tuple[str, ...]
    optional: bool = False

    @property
    def name(self) -> str:
        return "|".join(self.columns)

    @property
    def spec(self) -> str:
        return f"{self.name}?" if self.optional else self.name

    @property
    def options(self) -> tuple[str | None, ...]:
        return (*self.columns, None) if self.optional else self.columns


def region_slots(specs: Sequence[str], columns: ColumnFinder) -> list[RegionSlot]:
    slots = []
    for spec in columns.rejoined(specs):
        if columns.get(spec) or not regex.search(r"\||[?？]$", spec):
            slots += [RegionSlot((name,)) for name in columns.many([spec], "--regions")]
        else:
            names = columns.many(spec.rstrip("?？").split("|"), "--regions")
            slots.append(RegionSlot(tuple(names), optional=spec.endswith(("?", "？"))))
    return slots


def one_a_row(table: SheetTable, column: str) -> Shaped:
    """--text: each row holds one sentence."""
    drafts = [Draft([Part(text, column, at)]) for at, text in enumerate(table.cells[column])]
    return Shaped(table.frame(), drafts)


def frames(table: SheetTable, layout: Layout) -> Shaped:
    """--frame with --fill: each row gives a sentence for each word that can fill its blank."""
    column = str(layout.frame)
    has_blanks = any(map(_BLANK.search, table.cells[column]))
    drafts, fillers = [], []
    for at, frame in enumerate(table.cells[column]):
        for name in layout.fill:
            fillers.append(table.cells[name][at])
            filler = fillers[-1].strip()
            # Cloze frames often just stop where the word would come.
            around = _BLANK.split(frame) if has_blanks else [frame + separator(frame, filler), ""]
            fault = None
            if len(around) != 2:
                problem = f"The frame has {len(around) - 1} blanks."
                fault = unscored(table.address(column, at), problem, "Give it one blank: ___.")
            elif not filler or not frame.strip():
                cell = table.address(column if filler else name, at)
                fault = unscored(cell, "The cell is empty.", "Fill it in.")
            text = f"{OPEN}{filler}{CLOSE}".join(around)
            drafts.append(Draft([Part(text, name, at)], fault))
    return long_form(table, drafts, layout.fill, [], {"fill": fillers}, ())


def regions(table: SheetTable, layout: Layout) -> Shaped:
    """--regions: each row gives a sentence for each combination of its alternative columns."""
    slots = region_slots(layout.regions, table.finder)
    count = math.prod(len(slot.options) for slot in slots)
    fix = "Use fewer alternative and optional columns."
    limits.require_within(limits.CONDITIONS, count, "--regions", "conditions", fix)
    versions = [
        list(zip(slots, names, strict=True)) for names in product(*(s.options for s in slots))
    ]
    drafts = [_version(table, at, version) for at in range(len(table.rows)) for version in versions]
    if count == 1:
        return Shaped(table.frame(), drafts)
    levels = [
        tuple(name or f"no {slot.name}" for slot, name in version if len(slot.options) > 1)
        for version in versions
    ]
    conditions = [" + ".join(level) for level in levels]
    return long_form(table, drafts, conditions, levels, {}, ())


def _version(table: SheetTable, at: int, version: list[tuple[RegionSlot, str | None]]) -> Draft:
    """Draft one condition of a row. `version` gives each slot's column, or None to skip it."""
    parts = [Part(table.cells[name][at], name, at, slot.name) for slot, name in version if name]
    if table.merged_across:  # a cell merged across two regions is read once
        blocks = [table.merged_across.get((table.rows[at], table.columns[p.column])) for p in parts]
        parts = [p for n, p in enumerate(parts) if not blocks[n] or blocks[n] not in blocks[:n]]
    for slot, name in version:
        if name and len(slot.options) > 1 and not table.cells[name][at].strip():
            problem = "The cell that makes this condition is empty."
            effect, fix = "The sentence is scored without that region.", "Fill it in, if need be."
            cell = table.address(name, at)
            fault = Problem(ReadingKind.EMPTY_REGION, "warning", problem, effect, fix, cell)
            return Draft(parts, fault)
    return Draft(parts)


def long_form(
    table: SheetTable,
    drafts: list[Draft],
    conditions: Sequence[str],
    levels: Sequence[tuple[str, ...]],
    values: dict[str, list[str]],
    dropped: Sequence[str],
) -> Shaped:
    """Repeat each row of the table once for each condition, and add columns that label the rows.

    `levels` has each condition's level of every factor, and `values` any further columns. The
    columns in `dropped` are left out. Items are numbered if the table does not number them.
    """
    size = len(table.rows)
    frame = table.frame().drop(columns=list(dict.fromkeys(dropped)))
    frame = frame.loc[frame.index.repeat(len(conditions))].reset_index(drop=True)
    new: dict[str, pd.Series] = {}
    if not any(role(name) in ("item", "id") for name in frame):
        new["item"] = pd.Series(range(1, size + 1)).repeat(len(conditions)).reset_index(drop=True)
    texts = {"condition": list(conditions) * size}
    if len({len(level) for level in levels}) == 1 and len(levels[0]) > 1:
        for number, factor in enumerate(zip(*levels, strict=True), 1):
            texts[f"factor{number}"] = list(factor) * size
    for name, cells in (texts | values).items():
        plain = [cell.replace(OPEN, "").replace(CLOSE, "") or None for cell in cells]
        new[name] = pd.Series(plain, dtype="str")
    made = {unused_name(name, list(frame)): column for name, column in new.items()}
    return Shaped(frame.assign(**made), drafts, list(made))
