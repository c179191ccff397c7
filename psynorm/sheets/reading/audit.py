"""Slips in a table as a whole, which no single cell shows."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from difflib import get_close_matches

import pandas as pd
import regex

from psynorm.core.problems import Problem, ReadingKind
from psynorm.sheets.detecting.choose import text_columns
from psynorm.sheets.detecting.kinds import says_filler
from psynorm.sheets.layout import Layout
from psynorm.sheets.reading.books import Book
from psynorm.sheets.reading.hidden import hidden_rows, hidden_sentence
from psynorm.sheets.reading.table import SheetTable, typed
from psynorm.text.headers import role

_RARE, _FREQUENT = 2, 6  # rows in a condition


def trim_labels(frame: pd.DataFrame, names: Sequence[str]) -> None:
    """Unify labels in place, so that a stray space or a full-width digit makes no new condition."""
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


def audit(table: SheetTable, layout: Layout, book: Book | None, sheet: str) -> Iterator[Problem]:
    if hidden := hidden_rows(book, sheet, table.rows):
        effect = "Hidden rows are scored and compared, and go into lists, like any other."
        yield Problem(
            ReadingKind.HIDDEN_ROWS,
            "warning",
            hidden_sentence(hidden),
            effect,
            "To leave a row out, delete it.",
        )
    for name in layout.by:
        if name in table.cells:
            yield from _spelled_two_ways(table, name)
            yield from _rare_levels(table, name)
    for column in (*layout.item, layout.context):
        if column in table.cells and not layout.word:
            yield from _typed_once(table, column, layout)
    for name in table.cells if layout.context is None else ():
        if role(name) == "context" and name not in (*text_columns(table, layout), *layout.by):
            problem = f"The column {name} is not used as the context."
            fix = f"If it is one, use --context {name}. If not, --context none drops this note."
            yield Problem(
                ReadingKind.UNUSED_CONTEXT, "note", problem, "The sentences are scored alone.", fix
            )
    if table.grid and table.grid.has_formulas:
        effect = "None, if the workbook was calculated before it was saved."
        problem = "The sheet has formulas, and their stored values were read."
        yield Problem(
            ReadingKind.FORMULAS, "note", problem, effect, "Score it again if their values change."
        )


def _spelled_two_ways(table: SheetTable, name: str) -> Iterator[Problem]:
    spellings: dict[str, dict[str, int]] = defaultdict(dict)
    seen = {cell: _as_seen(cell) for cell in set(table.cells[name])}
    for at, cell in enumerate(table.cells[name]):
        spellings[_loosely(seen[cell])].setdefault(seen[cell], at)
    for (first, _), *others in (spelling.items() for spelling in spellings.values()):
        for other, at in others:
            problem = f"The condition {other} is also spelled {first}."
            effect = "Both spellings are kept, and programs such as R count them as two."
            yield Problem(
                ReadingKind.SPELLED_TWO_WAYS,
                "warning",
                problem,
                effect,
                "Use one spelling.",
                table.address(name, at),
            )


def _loosely(label: str) -> str:
    return label.casefold().rstrip(".。")


def _rare_levels(table: SheetTable, name: str) -> Iterator[Problem]:
    """Find a condition that only one or two rows have, among frequent ones: a likely typo."""
    cells = table.cells[name]
    levels = {cell: _loosely(_as_seen(cell)) for cell in set(cells) if not says_filler(cell)}
    counts = Counter(level for cell in cells if (level := levels.get(cell)))
    frequent = [level for level, count in counts.items() if count >= _FREQUENT]
    if sum(counts[level] for level in frequent) < 0.8 * counts.total():
        return
    spelled = {level: cell.strip() for cell, level in sorted(levels.items())}
    for at, cell in enumerate(cells):
        if 0 < (count := counts[levels.get(cell, "")]) <= _RARE:
            near = get_close_matches(levels[cell], frequent, 1, cutoff=0.5)
            problem = f"Only {count} of {len(cells):,} rows {'has' if count == 1 else 'have'} "
            problem += f"{cell.strip()} in {name}."
            fix = f"Did you mean {spelled[near[0]]}?" if near else "Check its spelling."
            effect = "It counts as a condition of its own."
            yield Problem(
                ReadingKind.RARE_CONDITION, "warning", problem, effect, fix, table.address(name, at)
            )


def _typed_once(table: SheetTable, name: str, layout: Layout) -> Iterator[Problem]:
    """Find an item or a context that was typed on the first of its rows only, and not merged."""
    cells = [cell.strip() for cell in table.cells[name]]
    gaps = [at for at in range(1, len(cells)) if cells[at - 1] and not cells[at]]
    if name == layout.context and layout.item and layout.item[-1] in table.cells:
        items = table.cells[layout.item[-1]]
        gaps = [at for at in gaps if items[at] in ("", items[at - 1])]
    elif 2 * len(gaps) <= sum(map(bool, cells)):
        return
    effect = "The sentence has no context." if name == layout.context else "The row has no item."
    fix = "If the cell above applies here too, copy it down or merge the cells."
    for at in gaps:
        yield Problem(
            ReadingKind.TYPED_ONCE,
            "warning",
            f"{name} is empty here.",
            effect,
            fix,
            table.address(name, at),
        )
