"""--wide: each condition has a column of its own, so each cell is a stimulus."""

from collections.abc import Iterator

import pandas as pd

from psynorm.sheets.detecting.fillers import filler_rows
from psynorm.sheets.grid import as_text
from psynorm.sheets.layout import Layout
from psynorm.sheets.reading.names import unused_name
from psynorm.sheets.reading.shapes import Draft, Part, Shaped, long_form
from psynorm.sheets.reading.table import SheetTable

_JOINERS = " _-.:：()（）"
_MOST_RUNS_LISTED = 10


def wide(table: SheetTable, layout: Layout, choices: list[str]) -> Shaped:
    """Make a draft of each cell. A filler is typed once, and gives one draft with no condition."""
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
    fillers = filler_rows(table, layout)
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
    """Find the columns that come once for each condition, with the name that they share.

    Beside the conditions high and low, high_cloze and low_cloze give cloze.
    """
    named = {layout.context, layout.target, *layout.item, *layout.by, *layout.pair}
    named.update(layout.target_position, layout.also)
    for name in table.cells if len(layout.wide) > 1 else ():
        before, found, after = name.partition(layout.wide[0])
        names = [before + condition + after for condition in layout.wide]
        stem = "_".join(filter(None, (before.strip(_JOINERS), after.strip(_JOINERS))))
        if found and stem and named.isdisjoint(names):
            yield stem, names


def _gathered(frame: pd.DataFrame, names: list[str], stem: str) -> pd.DataFrame:
    """Replace the columns `names` with one column, in which each row has its own condition's value.

    The rows of `frame` take the conditions in turn, in the order of `names`.
    """
    own = pd.concat([frame[name][n :: len(names)] for n, name in enumerate(names)]).sort_index()
    if own.dtype == object:
        own = own.map(lambda value: as_text(value) or None).astype("str")
    others = [name for name in names if name != names[0]]
    return frame.assign(**{names[0]: own}).rename(columns={names[0]: stem}).drop(columns=others)


def _as_ranges(rows: list[int]) -> str:
    """Write rows for a message: "rows 2-5, 9"."""
    held = set(rows)
    starts = [row for row in rows if row - 1 not in held]
    ends = [row for row in rows if row + 1 not in held]
    runs = [f"{a}-{b}" if a < b else str(a) for a, b in zip(starts, ends, strict=True)]
    more = ", ..." if len(runs) > _MOST_RUNS_LISTED else ""
    return f"{'rows' if len(rows) > 1 else 'row'} {', '.join(runs[:_MOST_RUNS_LISTED])}{more}"
