"""A sheet as a rectangle of text, whatever file it came from."""

import datetime
import re
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import pandas as pd


class Block(NamedTuple):
    """A rectangle of cells, counted from 0, edges included."""

    top: int
    left: int
    bottom: int
    right: int

    @property
    def address(self) -> str:
        return f"{address(self.top, self.left)}:{address(self.bottom, self.right)}"

    def overlaps(self, other: "Block") -> bool:
        across = self.left <= other.right and other.left <= self.right
        return across and self.top <= other.bottom and other.top <= self.bottom


Merge = Block  # cells that are merged into one


@dataclass
class Grid:
    cells: list[list[str]]  # rows of one length, from A1; an empty cell is ""
    merges: list[Merge] = field(default_factory=list)
    formulas: set[tuple[int, int]] = field(default_factory=set)  # by row and column, from 0
    uncalculated: set[tuple[int, int]] = field(default_factory=set)  # formulas with no value
    lengths: list[int] | None = None  # in a text file, how many cells each line really had
    quoted_header: bool = False  # the text file starts with a quotation mark, as R's do

    @property
    def has_formulas(self) -> bool:
        return bool(self.formulas)

    @property
    def width(self) -> int:
        return len(self.cells[0]) if self.cells else 0


@cache
def letter(column: int) -> str:
    """0 is A, and 26 is AA."""
    lead, last = divmod(column, 26)
    return (letter(lead - 1) if lead else "") + chr(ord("A") + last)


@cache
def column_number(letters: str) -> int:
    """A is 0, and AA is 26."""
    lead = column_number(letters[:-1]) + 1 if len(letters) > 1 else 0
    return lead * 26 + ord(letters[-1]) - ord("A")


def address(row: int, column: int) -> str:
    """Row 0 and column 1 are B1."""
    return f"{letter(column)}{row + 1}"


def parse_block(text: str) -> Block | None:
    """Read an address such as B2:D9 or B2."""
    corners = re.findall(r"([A-Z]{1,3})(\d+)", text)
    if not corners:
        return None
    (left, top), (right, bottom) = corners[0], corners[-1]
    return Block(int(top) - 1, column_number(left), int(bottom) - 1, column_number(right))


def as_text(value: object) -> str:
    """A cell as its owner would type it: 3 rather than 3.0, and nothing for a missing value."""
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return "" if value != value else str(value).removesuffix(".0")
    if isinstance(value, bool):
        return str(value).upper()
    if value is None or value is pd.NA or value is pd.NaT:
        return ""
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value)


def as_valid_text(value: object) -> str:
    """Like `as_text`, but half of a surrogate pair, which no file can hold, becomes "?"."""
    return as_text(value).encode(errors="replace").decode()
