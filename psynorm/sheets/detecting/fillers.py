"""In a --wide sheet, tell the fillers, which have one sentence, from items that lack a cell."""

from psynorm.sheets.detecting.kinds import says_filler
from psynorm.sheets.layout import Layout
from psynorm.sheets.reading.marks import OPEN, with_target_edges
from psynorm.sheets.reading.table import SheetTable


def filler_rows(table: SheetTable, layout: Layout) -> dict[int, str]:
    """Return the index of each filler's row, with the column that holds its sentence."""
    single = {}
    for at in range(len(table.rows)):
        filled = [name for name in layout.wide if table.cells[name][at].strip()]
        if len({table.cells[name][at].strip() for name in filled}) == 1:
            single[at] = filled[0]
    if len(layout.wide) < 2 or len(single) == len(table.rows):
        return {}
    others = [cells for name, cells in table.cells.items() if name not in layout.wide]
    labelled = [at for at in single if any(says_filler(cells[at]) for cells in others)]
    return {at: single[at] for at in labelled or _unlabelled_fillers(table, layout, set(single))}


def _unlabelled_fillers(table: SheetTable, layout: Layout, single: set[int]) -> list[int]:
    """Fillers fill only the first column, and there are three or more, or two side by side."""
    first, *rest = (table.cells[name] for name in layout.wide)
    short = {at for at in single if not any(cells[at].strip() for cells in rest)}
    with_target = {at for at in short if OPEN in with_target_edges(first[at], layout)}
    isolated = {at for at in short if short.isdisjoint((at - 1, at + 1))}
    # A short row that is unlike most of the others is an item with a missing cell.
    found = short.difference(*(odd for odd in (with_target, isolated) if 2 * len(odd) < len(short)))
    return sorted(found) if len(found) > 2 or len(found - isolated) == 2 else []
