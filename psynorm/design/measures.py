"""The numbers on which conditions can be compared: our columns, and the user's own."""

import copy
import difflib
from collections.abc import Collection, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from psynorm.core.columns import NORM, TARGET, Column
from psynorm.core.errors import PsynormError
from psynorm.core.tables import Tables, stimulus_columns
from psynorm.measures import measure_of
from psynorm.measures.human import CLOZE, RATING_MEAN
from psynorm.text.headers import (
    is_label_header,
)
from psynorm.text.numbers import Doubt, NumberColumn, read_numbers

# Two rows' values for the same words may differ by this much, through rounding in the model.
MODEL_PRECISION = 1e-3

SURPRISALS = ("surprisal", "pseudo_surprisal")

_POSITIONS = ("row", "sentence_index", "start", "end")  # numbers, but not measures
# What conditions are usually matched on, with targets and without them.
_MATCHED_TARGETS = [
    *(Column(measure, place=TARGET) for measure in ("zipf", "n_chars", "strokes")),
    Column("n_chars"),
]
_MATCHED_SENTENCES = [Column("mean_zipf"), Column("n_words"), Column("n_chars")]


def name_in_region(column: str, region: str) -> str:
    """Name a measure of one region, as in gpt2_surprisal_bits[verb]."""
    return f"{column}[{region}]"


class Measures:
    """The columns of numbers in a table that has a row for each stimulus, indexed by name."""

    def __init__(
        self,
        table: pd.DataFrame,
        design_columns: Collection[str],
        scored: Tables | None = None,
        source: str = "The table",  # its name in messages
    ) -> None:
        self._table, self._source = table, source
        self._rows = scored.scores["row"] if scored else table.index
        theirs = scored.user_columns if scored else table.columns
        labels = {*design_columns, *(stimulus_columns(scored.settings) if scored else ())}
        self._theirs = [name for name in theirs if name not in labels]
        # Each of our columns of numbers, and its name in the table, which may have a suffix.
        self._ours: dict[Column, str] = {}
        if scored:
            for name, stored in zip(scored.scores, table.columns[len(theirs) :], strict=True):
                # A column that the user has added to a result has no record, as a norm has none.
                column = scored.columns.get(name, Column(NORM, detail=name))
                has_numbers = table[stored].dtype.kind in "if" and table[stored].count()
                if has_numbers and column.measure not in _POSITIONS:
                    self._ours[column] = stored
        self._columns = {stored: column for column, stored in self._ours.items()}
        # Each model's label, and its surprisal (or pseudo-surprisal) in `words` and `regions`.
        self.models = {
            column.model: column._replace(measure=measure)
            for column in self._ours
            for measure in SURPRISALS
            if column.measure == f"mean_{measure}"
        }
        self._scored = scored
        self._added: dict[str, pd.Series] = {}  # values that `table` lacks, such as one region's
        self._region_of: dict[str, str] = {}
        self.unit = scored.settings.get("unit", "bits") if scored else "bits"

    def __getitem__(self, name: str) -> pd.Series:
        if name in self._added:
            return self._added[name]
        if name in self._columns:
            return self._table[name].astype(float)
        return self._usable[name]

    def __contains__(self, name: str) -> bool:
        return name in self._table

    def table(self, names: Sequence[str]) -> pd.DataFrame:
        values = np.array([self[name].to_numpy(float) for name in names]).T
        return pd.DataFrame(values, self._table.index, names)

    def with_rows(self, rows: pd.DataFrame) -> "Measures":
        """Return a copy in which some rows have new values, for the measures that `rows` has."""
        changed = copy.copy(self)
        changed._added = self._added | {name: self[name].copy() for name in rows}
        for name, values in rows.items():
            changed._added[name][rows.index] = values.astype(float)
        return changed

    def of_regions(self, name: str) -> list[Column]:
        """Return the columns of `regions` that a name means. `surprisal` means every model's."""
        if not self._scored:
            return []
        numbers = self._scored.regions.select_dtypes("number")
        ours = [column for each, column in self._scored.columns.items() if each in numbers]
        ours = [column for column in ours if column.measure not in _POSITIONS]
        named = [each for each in ours if name.lower() == each.name.lower() and each.place]
        own = [each for each in ours if not each.place]  # not those of --spillover
        return named or [each for each in own if name.lower() in (each.name.lower(), each.measure)]

    def add_region(self, column: Column, region: str, values: pd.Series) -> str:
        """Make one region's values a measure, and return its name."""
        name = name_in_region(column.name, region)
        self._added[name] = values.astype(float).reindex(self._table.index)
        self._columns[name], self._region_of[name] = column, region
        return name

    def column(self, name: str) -> Column | None:
        """Return what one of our measures holds, or None for a column of the user's."""
        return self._columns.get(name)

    def region(self, name: str) -> str:
        """Return the region that a measure describes, if it describes one."""
        return self._region_of.get(name, "")

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys([*self.headline, *self._ours.values()]))

    @property
    def headline(self) -> list[str]:
        """The measures that a paper's table of materials would show."""
        of_people = filter(None, (self.human(each.name) for each in (CLOZE, RATING_MEAN)))
        return [*self.surprisal.values(), *of_people, *self.lexical, *self.own]

    def human(self, measure: str) -> str | None:
        """Name the column in which `psynorm responses` put this measure, if it has."""
        return self._ours.get(Column(measure))

    @property
    def surprisal(self) -> dict[str, str]:
        """Each model's column: the target's surprisal, or else the mean over words."""
        columns = [
            each.at(TARGET) if self._has_targets else each._replace(measure=f"mean_{each.measure}")
            for each in self.models.values()
        ]
        return {column.model: self._ours[column] for column in columns if column in self._ours}

    @property
    def lexical(self) -> list[str]:
        """The measures on which conditions are usually matched."""
        usual = _MATCHED_TARGETS if self._has_targets else _MATCHED_SENTENCES
        return [self._ours[column] for column in usual if column in self._ours]

    @property
    def own(self) -> list[str]:
        """The user's columns of numbers, less those that only label items, lists or answers."""
        return [name for name in self._usable if not is_label_header(name)]

    @property
    def doubts(self) -> dict[str, list[Doubt]]:
        """The cells, such as "3-4", that keep each of the user's columns from being a measure."""
        return {
            name: column.doubts
            for name, column in self._typed.items()
            if column.doubts and not is_label_header(name)
        }

    @property
    def slips(self) -> list[str]:
        """For each column in `doubts`, a message about its first doubtful cell."""
        return [doubts[0].message(self._source) for doubts in self.doubts.values()]

    def precision(self, name: str) -> float:
        """Return the largest difference in this measure that may be mere rounding."""
        column = self._columns.get(name)
        if column and column.model in self.models:
            return MODEL_PRECISION * (self[name].min() if column.measure == "perplexity" else 1)
        return 1e-12 * np.fmax.reduce(np.abs(self[name].to_numpy()), initial=0)

    def label(self, name: str) -> str:
        """A column's name as a paper would print it."""
        column = self._columns.get(name)
        measure = column and measure_of(column)
        if not (column and measure and measure.label and column.place in ("", TARGET)):
            return name
        whole = "Target" if column.place else "Sentence"
        of = f"Region {self.region(name)}" if self.region(name) else whole
        label = measure.title(of, "en", column.character)
        model = f", {column.model}" if column.model else ""
        return label + model + (f" ({column.unit})" if column.unit else "")

    def find(self, name: str, option: str) -> str:
        """The measure that a user means. `target_surprisal` is that of the first model."""
        known = list(self._table.columns)
        wanted = name.strip()
        if wanted not in known:
            wanted = self._short_names.get(wanted, wanted)
        if wanted not in known:
            wanted = next((each for each in known if each.lower() == wanted.lower()), wanted)
        if wanted in self._usable or wanted in self._columns:
            return wanted
        if wanted in self._typed and (doubts := self._typed[wanted].doubts):
            raise PsynormError(doubts[0].message(self._source))
        fault = "holds no numbers to compare" if wanted in known else "is not a column"
        close = [each for each in self.names if wanted.lower() in each.lower()]
        close = close or difflib.get_close_matches(wanted, self.names) or self.headline
        fix = f"Try {', '.join(close[:8])}." if close else "Run psynorm score on the file first."
        raise PsynormError(f"{option}: {name!r} {fault}. {fix}")

    @property
    def _has_targets(self) -> bool:
        return Column("n_chars", place=TARGET) in self._ours

    @property
    def _short_names(self) -> dict[str, str]:
        """The first model's columns, under names that leave out the model and the unit."""
        first = next(iter(self.models), None)
        return {
            column._replace(model="", unit="").name: stored
            for column, stored in self._ours.items()
            if column.model == first
        }

    @cached_property
    def _typed(self) -> dict[str, NumberColumn]:
        """The user's columns of numbers, indexed by the rows of the sheet, which messages name."""
        return read_numbers(self._table[self._theirs].set_axis(self._rows))

    @cached_property
    def _usable(self) -> dict[str, pd.Series]:
        return {
            name: column.values.set_axis(self._table.index)
            for name, column in self._typed.items()
            if column.values.count() and not column.doubts
        }
