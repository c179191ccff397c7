"""Find the header of a table, under any title rows."""

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import islice
from statistics import median_high
from typing import Literal, NamedTuple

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

# What a cell of a possible header looks like. A phrase is a sentence with no full stop.
_Vote = Literal["known name", "name", "value", "sentence", "phrase"]


class _Votes(NamedTuple):
    """How many cells of a row look like the name of their column, and how many like its values."""

    header: int
    data: int


def find_header(grid: Grid, wanted: Collection[str]) -> range:
    """The header's rows, from 0. With no header, an empty range that stops where the data start.

    `wanted` holds the column names that the user gave, which are the best evidence.
    """
    return _HeaderFinder(grid, wanted).header()


def is_doubtful(grid: Grid, header: range, wanted: Collection[str]) -> bool:
    """True if nothing tells the header from the rows under it, as when every cell is one word."""
    return len(header) == 1 and _HeaderFinder(grid, wanted).votes(header.start) == _Votes(0, 0)


def is_comment(row: Sequence[str]) -> bool:
    """True for a row such as "# List 1" or "// old items".

    Not every # starts a comment: linguists put one before an odd sentence, and Excel writes #N/A.
    """
    first = row[0]
    if first.startswith(("# ", "##", "//")):
        return True
    return first.startswith("#") and not (any(row[1:]) or ends_sentence(first) or first == "#N/A")


class _HeaderFinder:
    """Looks at the first filled rows of a sheet. Rows are counted from 0."""

    def __init__(self, grid: Grid, wanted: Collection[str]) -> None:
        self.grid = grid
        self.wanted = {folded(name) for name in wanted if not _may_be_letter(name)}
        filled = (at for at, row in enumerate(grid.cells) if any(map(str.strip, row)))
        self.rows = list(islice(filled, _ROWS_SEEN))
        sizes = [self._size(row) for row in self.rows[len(self.rows) // 2 :]]
        self.usual_size = median_high(sizes) if sizes else 0

    def header(self) -> range:
        rows = [
            row for row in self.rows if not is_comment(self._cells(row)) or self._known(row) > 1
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
        """Count the filled cells of a row."""
        return sum(map(bool, self._cells(row)))

    def _is_known(self, cell: str) -> bool:
        return bool(cell) and (role(cell) is not None or folded(cell[:200]) in self.wanted)

    def _known(self, row: int) -> int:
        """Count the cells of a row that are usual headers, or that the user named."""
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
        """In a sheet of one column, only a usual name such as "sentence" can be the header.

        Anything else may be a stimulus, or a word of a list.
        """
        cell = "".join(self._cells(row))
        if folded(cell) in self.wanted:
            return True
        below = ["".join(self._cells(other)) for other in rows if other > row]
        on_top = row == rows[0] or row - 1 not in rows
        return role(cell) in ("text", "word", "item") and (on_top or mostly(is_sentence, below))

    def _is_title(self, row: int) -> bool:
        """True for a title or a note that stands above the table."""
        size, known = self._size(row), self._known(row)
        later = self._below(row)[:8]
        if any(self._outranks(other, row) for other in later) or self._is_set_apart(row, later):
            return True
        if size == 1 and self.usual_size > 1:
            # Beside an empty corner cell, one known name is the header of a two-column table.
            if known and not self._cells(row)[0] and self.usual_size == 2:
                return False
            return any(map(self._is_header, later)) or not self.votes(row).data
        return known < 2 and 2 * size <= self.usual_size and any(map(self._is_header, later[:3]))

    def _outranks(self, row: int, other: int) -> bool:
        """True if `row` is a header with more cells than `other`, and more known names."""
        return (
            self._known(row) > max(1, self._known(other))
            and self._size(row) > self._size(other)
            and self._is_header(row)
        )

    def _is_set_apart(self, row: int, later: list[int]) -> bool:
        """True for short notes such as "Date: ...", followed by an empty row and then a header."""
        after_gap = next((other for other in later if other - 1 not in self.rows), None)
        if after_gap is None:
            return False
        widest_note = max(self._size(other) for other in (row, *later) if other < after_gap)
        return (
            widest_note < self._size(after_gap)
            and self.votes(after_gap).header > 0
            and self._is_header(after_gap)
        )

    def _is_header(self, row: int) -> bool:
        header, data = self.votes(row)
        return header > data or not data

    def votes(self, row: int) -> _Votes:
        """Compare each cell of a row with the values under it."""
        cells = self._cells(row)
        below = [other for other in map(self._cells, self._below(row)) if other != cells]
        columns = {at: [other[at] for other in below] for at, cell in enumerate(cells) if cell}
        votes = Counter(self._vote(cells[at], at, values) for at, values in columns.items())
        header, data = 2 * votes["known name"] + votes["name"], votes["value"]
        # A long heading can look like a sentence, so a clear heading beside it overrules that.
        if any(_names_labels(cells[at], values) for at, values in columns.items()):
            return _Votes(header, data)
        if any(_names_numbers(cells[at], values) for at, values in columns.items()):
            return _Votes(header, data + votes["sentence"])
        return _Votes(header, data + votes["sentence"] + votes["phrase"])

    def _vote(self, cell: str, column: int, values: list[str]) -> _Vote | None:
        """Say what one cell looks like, given the values under it. None if nothing shows."""
        if cell in values and folded(cell) not in self.wanted:
            return "value"
        if self._is_known(cell) or cell == letter(column):
            return "known name"
        if mostly(is_number, values):
            return "value" if is_number(cell) else "name"
        if mostly(is_sentence, values):
            if not is_sentence(cell):
                return "name"
            if ends_sentence(cell):
                return "sentence"
            return None if mostly(ends_sentence, values) else "phrase"
        if mostly(ends_sentence, values):
            return "value" if ends_sentence(cell) else "name"
        over_other_script = cell.isascii() and mostly(lambda value: not value.isascii(), values)
        return "name" if over_other_script else None

    def _are_tiers(self, upper: int, lower: int) -> bool:
        """True for a header of two rows, such as "high" and "low" each over "short" and "long"."""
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
        return bool(spans or (gaps and (repeats or corner))) and self.votes(lower).header > 0


def _names_labels(cell: str, values: Sequence[str]) -> bool:
    """True for a header such as item or condition that is not also one of the values under it."""
    return role(cell) in ("item", "condition") and cell not in values


def _names_numbers(cell: str, values: Sequence[str]) -> bool:
    """True for a word, such as item, with nothing but numbers (or labels of fillers) under it."""
    is_word = not (any(map(str.isdigit, cell)) or says_filler(cell) or cell.upper() == "NA")
    numbers = [value for value in values if value and not says_filler(value)]
    return (
        is_word and any(map(str.isalpha, cell)) and bool(numbers) and all(map(is_number, numbers))
    )


def _may_be_letter(name: str) -> bool:
    """In --text B, the B may be a column's letter, so a cell that holds B proves nothing."""
    return len(name) <= 2 and name.isascii() and name.isupper()
