"""Find the header under any title rows, and name the columns."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import islice
from statistics import median_high

from psynorm.sheets.detecting.kinds import (
    ends_sentence,
    is_number,
    is_sentence,
    mostly,
    says_filler,
)
from psynorm.sheets.grid import Grid, letter
from psynorm.text.headers import folded, role

_ROWS_SEEN = 80
_MOST_TITLES = 30


def find_header(grid: Grid, wanted: Collection[str]) -> range:
    """The header's rows, from 0. With no header, an empty range that stops where the data start.

    `wanted` holds the column names that the user gave, which are the best evidence.
    """
    return _Finder(grid, wanted).header()


def is_doubtful(grid: Grid, header: range, wanted: Collection[str]) -> bool:
    """True where nothing tells the header from the rows under it, as among regions of one word."""
    return len(header) == 1 and _Finder(grid, wanted).votes(header.start) == (0, 0)


def header_labels(grid: Grid, header: range) -> list[tuple[str, ...]]:
    """Each column's labels, from the top row of the header down."""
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
    """Unique names: a column with no label is named by its letter, and repeats gain theirs."""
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
    numbered = (f"{name}_{number}" for number in range(2, len(taken) + 3))
    return name if name not in taken else next(new for new in numbered if new not in taken)


def is_comment(row: Sequence[str]) -> bool:
    """Linguists also put # before an odd sentence, and Excel before an error."""
    first = row[0]
    if first.startswith(("# ", "##", "//")):
        return True
    return first.startswith("#") and not (any(row[1:]) or ends_sentence(first) or first == "#N/A")


class _Finder:
    def __init__(self, grid: Grid, wanted: Collection[str]) -> None:
        self.grid = grid
        self.wanted = {folded(name) for name in wanted if not _may_be_letter(name)}
        filled = (at for at, row in enumerate(grid.cells) if any(map(str.strip, row)))
        self.rows = list(islice(filled, _ROWS_SEEN))
        sizes = [self._size(row) for row in self.rows[len(self.rows) // 2 :]]
        self.usual_size = median_high(sizes) if sizes else 0

    def header(self) -> range:
        rows = [
            row for row in self.rows if self._known(row) > 1 or not is_comment(self._cells(row))
        ]
        if not rows:
            return range(0)
        if self._numbers_the_columns(rows[0]):
            return range(rows[0], rows[0] + 1)
        if max(map(self._size, rows)) == 1:
            named = next((row for row in rows[:10] if self._heads_lone_column(row, rows)), None)
            return range(rows[0], rows[0]) if named is None else range(named, named + 1)
        first = next((row for row in rows[:_MOST_TITLES] if not self._is_title(row)), rows[0])
        if self._are_tiers(first, first + 1):
            return range(first, first + 2)
        if not self._is_header(first):
            return range(first, first)
        return range(first - 1 if self._are_tiers(first - 1, first) else first, first + 1)

    def _cells(self, row: int) -> list[str]:
        return [cell.strip() for cell in self.grid.cells[row]]

    def _size(self, row: int) -> int:
        return sum(map(bool, self._cells(row)))

    def _is_known(self, cell: str) -> bool:
        return bool(cell) and (role(cell) is not None or folded(cell[:200]) in self.wanted)

    def _known(self, row: int) -> int:
        return sum(map(self._is_known, self._cells(row)))

    def _below(self, row: int) -> list[int]:
        return [other for other in self.rows if other > row]

    def _numbers_the_columns(self, row: int) -> bool:
        """True for 0, 1, 2... over text: what pandas writes for columns that have no names."""
        cells = self._cells(row)
        numbers = [cell for cell in cells if cell]
        if numbers != [str(number) for number in range(len(numbers))]:
            return False
        below = [self._cells(other) for other in self._below(row)]
        columns = ([other[at] for other in below] for at, cell in enumerate(cells) if cell)
        return any(mostly(is_sentence, values) for values in columns)

    def _heads_lone_column(self, row: int, rows: list[int]) -> bool:
        """Only a usual name will do, since anything else may be a stimulus or a listed word."""
        cell = "".join(self._cells(row))
        if folded(cell) in self.wanted:
            return True
        below = ["".join(self._cells(other)) for other in rows if other > row]
        on_top = row == rows[0] or row - 1 not in rows
        return role(cell) in ("text", "word", "item") and (on_top or mostly(is_sentence, below))

    def _is_title(self, row: int) -> bool:
        size, known = self._size(row), self._known(row)
        later = self._below(row)[:8]
        if any(
            self._known(other) > known and self._size(other) > size and self._is_header(other)
            for other in later
            if self._known(other) > 1
        ):
            return True
        after_gap = next((other for other in later if other - 1 not in self.rows), None)
        block = [other for other in (row, *later) if after_gap and other < after_gap]
        narrow = block and max(map(self._size, block)) < self._size(after_gap or 0)
        if after_gap and narrow and self.votes(after_gap)[0] and self._is_header(after_gap):
            return True  # notes such as "Date: ...", and then an empty row
        if size == 1 and self.usual_size > 1:
            # Under a blank corner cell, one known name is a header; a sentence may be data.
            column = next(at for at, cell in enumerate(self._cells(row)) if cell)
            if known and column > 0 and self.usual_size == 2:
                return False
            return any(self._is_header(other) for other in later) or not self.votes(row)[1]
        return known < 2 and 2 * size <= self.usual_size and any(map(self._is_header, later[:3]))

    def _is_header(self, row: int) -> bool:
        header, data = self.votes(row)
        return header > data or not data

    def votes(self, row: int) -> tuple[int, int]:
        """How many cells look like the name of their column, and how many like its values."""
        cells = self._cells(row)
        below = [other for other in map(self._cells, self._below(row)) if other != cells]
        header = data = stopped = unstopped = 0
        names_numbers = names_labels = False
        for column, cell in enumerate(cells):
            values = [other[column] for other in below]
            if not cell:
                continue
            names_numbers |= _names_numbers(cell, values)
            names_labels |= role(cell) in ("item", "condition") and cell not in values
            if cell in values and (folded(cell) not in self.wanted):
                data += 1
            elif self._is_known(cell) or cell == letter(column):
                header += 2
            elif mostly(is_number, values):
                data += is_number(cell)
                header += not is_number(cell)
            elif mostly(is_sentence, values):
                # A long header differs from the sentences under it in having no full stop.
                stopped += is_sentence(cell) and ends_sentence(cell)
                unstopped += is_sentence(cell) and not (
                    ends_sentence(cell) or mostly(ends_sentence, values)
                )
                header += not is_sentence(cell)
            elif mostly(ends_sentence, values):
                data += ends_sentence(cell)
                header += not ends_sentence(cell)
            else:
                header += cell.isascii() and mostly(lambda value: not value.isascii(), values)
        # A long heading looks like a sentence, so a plain heading beside it outweighs any number.
        if names_labels:
            return header, data
        return header, data + stopped + (0 if names_numbers else unstopped)

    def _are_tiers(self, upper: int, lower: int) -> bool:
        """True if labels in `upper` each stand over several labels in `lower`."""
        if upper not in self.rows or lower not in self.rows or not self._is_header(lower):
            return False
        top, bottom = self._cells(upper), self._cells(lower)
        spans = [
            merge
            for merge in self.grid.merges
            if merge.top == merge.bottom == upper and all(bottom[merge.left : merge.right + 1])
        ]
        if self._size(upper) == 1:  # a title, unless it covers only some later columns
            return any(merge.left > 0 and bottom[merge.left - 1] for merge in spans)
        if any(map(is_sentence, bottom)) or is_comment(top):
            return False
        labels = [cell for cell in bottom if cell]
        gaps = any(low and not high for high, low in zip(top, bottom, strict=True))
        repeats = len(set(labels)) < len(labels)
        corner = not bottom[next(at for at, cell in enumerate(top) if cell)]
        return bool(spans or (gaps and (repeats or corner))) and self.votes(lower)[0] > 0


def _names_numbers(cell: str, values: Sequence[str]) -> bool:
    """True for a word, such as item, with nothing but numbers (or labels of fillers) under it."""
    is_word = not (any(map(str.isdigit, cell)) or says_filler(cell) or cell.upper() == "NA")
    numbers = [value for value in values if value and not says_filler(value)]
    return (
        is_word and any(map(str.isalpha, cell)) and bool(numbers) and all(map(is_number, numbers))
    )


def _may_be_letter(name: str) -> bool:
    return len(name) <= 2 and name.isascii() and name.isupper()
