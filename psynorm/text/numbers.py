"""Read numbers as people type them, in any table. A doubtful cell is named, never guessed at.

One cell may not show what it means: 4,250 is 4.25 in Berlin and 4250 in Boston. So a table is
read column by column, and a cell is read only if its neighbours leave it one meaning.
"""

import math
import re
from collections import Counter
from collections.abc import Collection, Hashable
from typing import NamedTuple

import numpy as np
import pandas as pd

from psynorm.core.errors import PsynormError

# Not NFKC, which would read the footnote mark of 4.5¹ as a digit.
_TO_ASCII = str.maketrans(
    "０１２３４５６７８９．，％＋－−–’\u00a0\u2009\u202f",
    "0123456789.,%+---'   ",
    "\u200b\u200e\u200f\ufeff",
)
_MISSING = re.compile(r"n\.?/?a\.?|nan|null|none|#[\w/]+[!?]?|[-—_./?*\s]*", re.IGNORECASE)
_STARTS_LIKE_A_NUMBER = r"\W{0,4}[0-9０-９]"
_MARK_NAMES = {".": "point", ",": "comma"}
_CORRECT_IT = "Correct that cell or leave it empty."


def _number_pattern(decimal: str, thousands: str) -> re.Pattern[str]:
    grouped = rf"[1-9]\d{{0,2}}(?P<gap>[{thousands} '])\d{{3}}(?:(?P=gap)\d{{3}})*"
    return re.compile(
        rf"(?P<sign>[+-]?)(?=[{decimal}]?\d)(?P<whole>{grouped}|\d*)"
        rf"(?:[{decimal}](?P<fraction>\d*))?(?P<exponent>[eE][+-]?\d+)?(?P<percent> ?%)?",
        re.ASCII,
    )


_PATTERNS = {".": _number_pattern(".", ","), ",": _number_pattern(",", ".")}


class Doubt(NamedTuple):
    """A cell that keeps its column from being used as numbers."""

    row: Hashable  # its label in the table's index
    problem: str
    fix: str

    def message(self, source: str) -> str:
        return f"{source}, row {self.row}: {self.problem} {self.fix}"


class NumberColumn(NamedTuple):
    values: pd.Series  # floats; NaN where a cell is missing or doubtful
    doubts: list[Doubt]


def read_numbers(table: pd.DataFrame, counts: Collection[str] = ()) -> dict[str, NumberColumn]:
    """Read each column in which at least half of the filled cells are numbers.

    70% is 0.7. Blanks, NA, - and #N/A are missing. `counts` names the columns that should hold
    whole numbers, where 4,250 needs no further evidence to be 4250.
    """
    stored = {name: cells for name, cells in table.items() if cells.dtype.kind in "iuf"}
    texts = {name: cells.astype("str") for name, cells in table.items() if name not in stored}
    typed = {
        name: column
        for name, cells in texts.items()
        # This rules out a column of sentences without parsing each of them.
        if cells.str.match(_STARTS_LIKE_A_NUMBER).any()
        and (column := _TypedColumn(cells)).is_numeric
    }
    columns = {name: _read_stored(cells) for name, cells in stored.items()}
    marks = {column.mark for column in typed.values() if column.mark}
    marks |= {"." for column in columns.values() if (column.values.to_numpy() % 1 > 0).any()}
    table_mark = marks.pop() if len(marks) == 1 else None
    columns |= {name: column.read(table_mark, name in counts) for name, column in typed.items()}
    return {name: columns[name] for name in table if name in columns}


def require_numbers(
    table: pd.DataFrame, source: str, counts: Collection[str] = ()
) -> dict[str, pd.Series]:
    """Like `read_numbers`, but refuse the first doubtful cell. `source` names the table."""
    columns = read_numbers(table, counts)
    for column in columns.values():
        if column.doubts:
            raise PsynormError(column.doubts[0].message(source))
    return {name: column.values for name, column in columns.items()}


def read_number(cell: str) -> float | None:
    """Read a cell that stands alone, such as a word's position. None unless it is a clear number.

    3, ３, 3.0 and 3,0 all give 3. The results for 4,250, 4 5, inf and an empty cell are None.
    """
    readings = _readings(_plain(cell))
    if _is_ambiguous(readings) and "," in _plain(cell):
        return None
    return readings.get(".", readings.get(","))


def _plain(cell: str) -> str:
    # An apostrophe in front is a spreadsheet's way to keep a cell as text.
    return cell.translate(_TO_ASCII).strip().removeprefix("'")


def _readings(text: str) -> dict[str, float]:
    """Map each decimal mark that fits the text to the value it gives: 4,25 gives {",": 4.25}."""
    readings = {}
    for mark, pattern in _PATTERNS.items():
        if parts := pattern.fullmatch(text):
            whole = parts["whole"].replace(parts["gap"] or " ", "")
            digits = f"{parts['sign']}{whole}.{parts['fraction'] or 0}"
            exponent = parts["exponent"] or ""
            if parts["percent"] and exponent:
                continue
            if math.isfinite(value := float(digits + ("e-2" if parts["percent"] else exponent))):
                readings[mark] = value
    return readings


def _is_ambiguous(readings: dict[str, float]) -> bool:
    return len(set(readings.values())) > 1


def _not_a_number(text: str, column: Hashable) -> tuple[str, str]:
    return f"{text!r} is not a number, unlike most of the column {column!r}.", _CORRECT_IT


def _read_stored(cells: pd.Series) -> NumberColumn:
    values = cells.astype(float)
    infinite = np.isinf(values.to_numpy())
    if not infinite.any():
        return NumberColumn(values, [])
    doubts = [Doubt(row, *_not_a_number(str(v), cells.name)) for row, v in values[infinite].items()]
    return NumberColumn(values.mask(infinite), doubts)


class _TypedColumn:
    """A column of text. Each distinct cell is parsed once."""

    def __init__(self, cells: pd.Series) -> None:
        self._cells = cells
        self._codes, distinct = pd.factorize(cells.fillna(""))
        self._texts = [_plain(cell) for cell in distinct.tolist()]
        self._numbers = {text: found for text in self._texts if (found := _readings(text))}
        self._strays = {
            text
            for text in self._texts
            if text not in self._numbers and not _MISSING.fullmatch(text)
        }
        self._sizes: Counter[str] = Counter()
        for text, size in zip(self._texts, np.bincount(self._codes).tolist(), strict=True):
            self._sizes[text] += size
        self.is_numeric = self._count(self._numbers) >= max(1, self._count(self._strays))
        votes: Counter[str] = Counter()
        for text, readings in self._numbers.items():
            if len(readings) == 1:
                votes[next(iter(readings))] += self._sizes[text]
        # Take the decimal mark from the cells that allow only one, such as 4.5 but not 4,250.
        self.mark = votes.most_common(1)[0][0] if votes else None

    def read(self, table_mark: str | None, holds_counts: bool) -> NumberColumn:
        mark = self.mark or table_mark or "."
        faults = {text: _not_a_number(text, self._cells.name) for text in self._strays}
        faults |= self._mark_faults(mark, self._shows_thousands(mark, table_mark, holds_counts))
        values = {text: each[mark] for text, each in self._numbers.items() if text not in faults}
        faults |= self._percent_faults(values)
        numbers = [math.nan if text in faults else values.get(text) for text in self._texts]
        is_doubtful = np.array([text in faults for text in self._texts])[self._codes]
        doubts = [
            Doubt(self._cells.index[at], *faults[self._texts[self._codes[at]]])
            for at in np.flatnonzero(is_doubtful)
        ]
        column = np.array(numbers, float)[self._codes]
        return NumberColumn(pd.Series(column, self._cells.index, name=self._cells.name), doubts)

    def _count(self, texts: Collection[str]) -> int:
        return sum(self._sizes[text] for text in texts)

    def _shows_thousands(self, mark: str, table_mark: str | None, holds_counts: bool) -> bool:
        """Tell whether the mark that is not the decimal mark surely separates thousands."""
        other = "," if mark == "." else "."
        if any(other in text and list(each) == [mark] for text, each in self._numbers.items()):
            return True  # 1,234.5 or 1,234,567
        if any(mark in text for text in self._numbers):
            return False  # 4,250 beside 4.5 is likelier a slip than a thousand times as large
        plain = [each[mark] for text, each in self._numbers.items() if other not in text]
        return holds_counts or (table_mark is not None and max(plain, default=0) >= 10)

    def _mark_faults(self, mark: str, shows_thousands: bool) -> dict[str, tuple[str, str]]:
        other, column = "," if mark == "." else ".", self._cells.name
        name = _MARK_NAMES[other]
        faults = {}
        for text, readings in self._numbers.items():
            if mark not in readings:
                faults[text] = (
                    f"the {name} in {text} does not fit the column {column!r}, "
                    f"which has decimal {_MARK_NAMES[mark]}s.",
                    "Write the whole column in one way.",
                )
            elif other in text and _is_ambiguous(readings) and not shows_thousands:
                as_decimal = f"{readings[other]:g}".replace(".", mark)
                faults[text] = (
                    f"the {name} in {text} could mark decimals or thousands, "
                    f"in the column {column!r}.",
                    f"Write it as {as_decimal} or {readings[mark]:.0f}.",
                )
        return faults

    def _percent_faults(self, values: dict[str, float]) -> dict[str, tuple[str, str]]:
        """Find the doubtful cells of a column that mixes percentages with numbers above 1.

        Beside 0.85, 70% is 0.7. Beside 85, it could be 70 or 0.7, so the rarer kind is doubted.
        """
        percents = [text for text in values if text.endswith("%")]
        large = [text for text, value in values.items() if abs(value) > 1 and "%" not in text]
        if not (percents and large):
            return {}
        rarer, usual = sorted((percents, large), key=self._count)
        return {
            text: (
                f"{text} may not be on the same scale as {usual[0]}, "
                f"in the column {self._cells.name!r}.",
                "Write % in all of the column's cells, or in none.",
            )
            for text in rarer
        }
