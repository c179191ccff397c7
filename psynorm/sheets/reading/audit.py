"""Slips in a table as a whole, which no single cell shows."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence

import pandas as pd
import regex

from psynorm.scoring.stimulus import Problem
from psynorm.sheets.layout import Layout
from psynorm.sheets.reading.table import Table, typed


def trim_labels(frame: pd.DataFrame, names: Sequence[str]) -> None:
    """A stray space or a full-width digit must not make a second item or condition."""
    for name in names:
        if name not in frame or frame[name].dtype != "str":
            continue
        usual: dict[str, str] = {}
        spellings = {
            label: usual.setdefault(_as_seen(label), label.strip())
            for label in frame[name].value_counts().index
        }
        if any(label != spelling for label, spelling in spellings.items()):
            frame[name] = typed(frame[name].map(spellings).fillna("").tolist())


def _as_seen(label: str) -> str:
    return regex.sub(r"\p{Cf}", "", unicodedata.normalize("NFKC", label)).strip()


def audit(table: Table, layout: Layout) -> Iterator[Problem]:
    for name in layout.by:
        if name in table.cells:
            yield from _spelled_two_ways(table, name)
    for column in (layout.item, layout.context):
        if column in table.cells and not layout.word:
            yield from _typed_once(table, column, layout)
    if table.grid and table.grid.has_formulas:
        effect = "None, if the workbook was calculated before it was saved."
        problem = "The sheet has formulas, and their stored values were read."
        yield Problem("", "note", problem, effect, "Score it again if their values change.")


def _spelled_two_ways(table: Table, name: str) -> Iterator[Problem]:
    spellings: dict[str, dict[str, int]] = defaultdict(dict)
    seen = {cell: _as_seen(cell) for cell in set(table.cells[name])}
    for at, cell in enumerate(table.cells[name]):
        spellings[seen[cell].casefold().rstrip(".。")].setdefault(seen[cell], at)
    for (first, _), *others in (spelling.items() for spelling in spellings.values()):
        for other, at in others:
            problem = f"The condition {other} is also spelled {first}."
            effect = "They count as two conditions."
            yield Problem(table.address(name, at), "warning", problem, effect, "Use one spelling.")


def _typed_once(table: Table, name: str, layout: Layout) -> Iterator[Problem]:
    """An item or a context that is typed on the first of its rows only, without merging."""
    cells = [cell.strip() for cell in table.cells[name]]
    gaps = [at for at in range(1, len(cells)) if cells[at - 1] and not cells[at]]
    if name == layout.context and layout.item in table.cells:
        items = table.cells[layout.item]
        gaps = [at for at in gaps if items[at] in ("", items[at - 1])]
    elif 2 * len(gaps) <= sum(map(bool, cells)):
        return
    effect = "The sentence has no context." if name == layout.context else "The row has no item."
    fix = "If the cell above applies here too, copy it down or merge the cells."
    for at in gaps:
        yield Problem(table.address(name, at), "warning", f"{name} is empty here.", effect, fix)
