"""A condition a column: each cell is a stimulus, and a filler is typed once."""

from collections.abc import Iterator

import pandas as pd

from psynorm.sheets.detecting.header import unused_name
from psynorm.sheets.detecting.kinds import says_filler
from psynorm.sheets.grid import as_text
from psynorm.sheets.layout import Layout
from psynorm.sheets.reading.marks import OPEN, with_target_edges
from psynorm.sheets.reading.shapes import Draft, Part, Shaped, long_form
from psynorm.sheets.reading.table import SheetTable

_JOINERS = " _-.:：()（）"
_MOST_RUNS_LISTED = 10


def wide(table: SheetTable, layout: Layout, choices: list[str]) -> Shaped:
    drafts = [
        Draft([Part(table.cells[name][at], name, at)])
        for at in range(len(table.rows))
        for name in layout.wide
    ]
    levels = [table.labels.get(name, ()) for name in layout.wide]
    values = {"sentence": [draft.parts[0].text for draft in drafts]}
    shaped = long_form(table, drafts, layout.wide, levels, values, layout.wide)
    labels = [name for name in shaped.made[:-1] if shaped.frame[name].dtype == "str"]
    for stem, names in _column_sets(table, layout):
        if all(name in shaped.frame for name in names):
            stem = unused_name(stem, list(shaped.frame))
            choices.append(f"Column {stem}: each condition's own of {', '.join(names)}.")
            shaped.frame = _gathered(shaped.frame, names, stem)
    if len(positions := list(layout.target_position)) > 1:
        name = unused_name("target_position", list(shaped.frame))
        shaped.frame = _gathered(shaped.frame, positions, name)
    fillers = _fillers(table, layout)
    if not fillers:
        return shaped
    rows = _as_ranges([table.rows[at] for at in fillers])
    choices.append(f"Fillers, each one sentence with no condition: {rows}.")
    parts = [draft.parts[0] for draft in drafts]
    shaped.frame.loc[[part.at in fillers for part in parts], labels] = None
    kept = [n for n, part in enumerate(parts) if fillers.get(part.at, part.column) == part.column]
    return Shaped(
        shaped.frame.iloc[kept].reset_index(drop=True), [drafts[n] for n in kept], shaped.made
    )


def _column_sets(table: SheetTable, layout: Layout) -> Iterator[tuple[str, list[str]]]:
    """Such as cloze, for high_cloze and low_cloze beside the conditions high and low."""
    named = {layout.context, layout.target, *layout.item, *layout.by, *layout.pair}
    named.update(layout.target_position)
    for name in table.cells if len(layout.wide) > 1 else ():
        before, found, after = name.partition(layout.wide[0])
        names = [before + condition + after for condition in layout.wide]
        stem = "_".join(filter(None, (before.strip(_JOINERS), after.strip(_JOINERS))))
        if found and stem and named.isdisjoint(names):
            yield stem, names


def _gathered(frame: pd.DataFrame, names: list[str], stem: str) -> pd.DataFrame:
    """The rows of `frame` take the conditions in turn, as `names` do."""
    own = pd.concat([frame[name][n :: len(names)] for n, name in enumerate(names)]).sort_index()
    if own.dtype == object:
        own = own.map(lambda value: as_text(value) or None).astype("str")
    others = [name for name in names if name != names[0]]
    return frame.assign(**{names[0]: own}).rename(columns={names[0]: stem}).drop(columns=others)


def _fillers(table: SheetTable, layout: Layout) -> dict[int, str]:
    """The rows that are fillers, each with the column that holds its sentence."""
    others = [cells for name, cells in table.cells.items() if name not in layout.wide]
    labels = {cell for cells in others for cell in set(cells) if says_filler(cell)}
    sentences = [
        {text: name for name in reversed(layout.wide) if (text := table.cells[name][at].strip())}
        for at in range(len(table.rows))
    ]
    lone = {at: next(iter(own.values())) for at, own in enumerate(sentences) if len(own) == 1}
    if len(layout.wide) < 2 or len(lone) == len(sentences):
        return {}
    if said := {at: lone[at] for at in lone if any(cells[at] in labels for cells in others)}:
        return said
    first, *rest = (table.cells[name] for name in layout.wide)
    short = {at for at in lone if not any(cells[at].strip() for cells in rest)}
    marked = {at for at in short if OPEN in with_target_edges(first[at], layout)}
    apart = {at for at in short if short.isdisjoint((at - 1, at + 1))}
    # A row that is unlike most of the others is an item with a missing cell.
    found = short.difference(*(odd for odd in (marked, apart) if 2 * len(odd) < len(short)))
    several = len(found) > 2 or len(found - apart) == 2
    return dict.fromkeys(sorted(found), layout.wide[0]) if several else {}


def _as_ranges(rows: list[int]) -> str:
    held = set(rows)
    starts = [row for row in rows if row - 1 not in held]
    ends = [row for row in rows if row + 1 not in held]
    runs = [f"{a}-{b}" if a < b else str(a) for a, b in zip(starts, ends, strict=True)]
    more = ", ..." if len(runs) > _MOST_RUNS_LISTED else ""
    return f"row{'s' * (len(rows) > 1)} {', '.join(runs[:_MOST_RUNS_LISTED])}{more}"
