"""The stimuli of one sheet, with where they came from."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from psynorm.core.problems import Cell, Problem
from psynorm.scoring.keys import stimulus_key
from psynorm.scoring.stimulus import Stimulus
from psynorm.sheets.grid import as_text
from psynorm.sheets.layout import Layout
from psynorm.sheets.normed.earlier import Earlier
from psynorm.sheets.reading.books import Book
from psynorm.sheets.reading.table import SheetTable


class Origin(NamedTuple):
    """Where a table came from, so that results can be put beside it."""

    table: SheetTable
    book: Book | None = None
    sheet: str = ""
    earlier: Earlier | None = None


@dataclass(repr=False, eq=False)
class StimulusTable:
    """One sheet's stimuli. `frame`, `stimuli`, `rows` and `cells` match row for row."""

    name: str  # the file and sheet, for messages
    frame: pd.DataFrame  # the user's own columns
    stimuli: list[Stimulus]
    rows: list[int]  # as numbered in the sheet
    cells: list[Cell]
    problems: list[Problem]
    layout: Layout  # with every automatic choice filled in
    choices: list[str]  # those choices, as lines to print
    origin: Origin
    asked: Layout  # before those choices: the user's options, added to an earlier run's
    # One word a row: for each row of the user's table, its sentence (from 1), start and end.
    word_places: dict[int, tuple[int, int, int]] = field(default_factory=dict)
    is_copy: bool = False  # read from a `sentences` table that stands without its own sheet

    @cached_property
    def keys(self) -> list[str]:
        """Each stimulus's key. The cells of --pair and --also count too: scores depend on them."""
        pairs = (
            self.frame[[*self.layout.pair, *self.layout.also]].astype(object).to_numpy().tolist()
        )
        return [
            stimulus_key(stimulus, *(as_text(cell).strip() for cell in pair))
            for stimulus, pair in zip(self.stimuli, pairs, strict=True)
        ]

    @property
    def notes(self) -> list[str]:
        """The choices and the errors as lines to print, for a command with no `problems` table."""
        errors = [each for each in self.problems if each.severity == "error"]
        return [*self.choices, *(f"{each.cell}: {each.problem}" for each in errors)]

    @property
    def index(self) -> pd.Index:
        """The index for results: the user's own if each row is a stimulus, else 0, 1, 2..."""
        table = self.origin.table
        is_row_for_row = self.rows == table.rows and not self.layout.word
        return table.index if is_row_for_row else pd.RangeIndex(len(self.rows))

    @property
    def item_versions(self) -> pd.Series:
        """Each stimulus's `item_version` from an earlier run, if any."""
        earlier = self.origin.earlier.item_versions if self.origin.earlier else {}
        return pd.Series(self.rows).map(earlier).astype("str")

    def word_rows(self, sentence_index: Iterable[int], start: Iterable[int]) -> list[int]:
        """The sheet row of each word or character: its word's own if any, else its sentence's."""
        rows = self.origin.table.rows
        # With a row for each participant, a word has many rows. The first one stands for it.
        first = {place: rows[at] for at, place in reversed(self.word_places.items())}
        own = {
            (sentence, offset): row
            for (sentence, begin, end), row in first.items()
            for offset in range(begin, end)
        }
        return [
            own.get(key, self.rows[key[0] - 1]) for key in zip(sentence_index, start, strict=True)
        ]
