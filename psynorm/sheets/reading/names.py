"""Name a table's columns from its header, so that no two have the same name."""

from collections import Counter
from collections.abc import Collection

from psynorm.sheets.grid import Grid, letter


def header_labels(grid: Grid, header: range) -> list[tuple[str, ...]]:
    """List each column's labels, from the top row of the header down.

    A merged label belongs to every column that it covers.
    """
    tiers = [[" ".join(cell.split()) for cell in grid.cells[row]] for row in header]
    merges = [
        merge for merge in grid.merges if merge.top < header.stop and merge.bottom >= header.start
    ]
    for top, left, bottom, right in merges:
        label = " ".join(grid.cells[top][left].split()) if left < grid.width else ""
        for row in range(max(top, header.start), min(bottom + 1, header.stop)):
            for column in range(left, min(right + 1, grid.width)):
                tiers[row - header.start][column] = label
    for upper in tiers[:-1] if not merges else ():
        # Saved as CSV, a merged label stands only over the first of its columns.
        for column in range(1, grid.width):
            if not upper[column] and tiers[-1][column] and tiers[-1][column - 1]:
                upper[column] = upper[column - 1]
    return [
        tuple(dict.fromkeys(tier[column] for tier in tiers if tier[column]))
        for column in range(grid.width)
    ]


def column_names(labels: dict[int, str]) -> list[str]:
    """Name each column by its label, or by its letter if it has none.

    Repeated labels gain their letters: two columns headed cloze become cloze_C and cloze_E.
    """
    counts = Counter(labels.values())
    taken = {label for label, count in counts.items() if count == 1}
    names = []
    for column, label in labels.items():
        name = label
        if not label or counts[label] > 1:
            name = unused_name(f"{label}_{letter(column)}" if label else letter(column), taken)
            taken.add(name)
        names.append(name)
    return names


def unused_name(name: str, taken: Collection[str]) -> str:
    """Return `name`, or if that is taken, the first free one of name_2, name_3..."""
    numbered = (f"{name}_{number}" for number in range(2, len(taken) + 3))
    return name if name not in taken else next(new for new in numbered if new not in taken)
