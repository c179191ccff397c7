"""What a design is: experiments, then items, then conditions; and the fillers beside them."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import combinations
from typing import Any
from unicodedata import normalize

import numpy as np
import pandas as pd

from psynorm.core.tables import Tables, item_columns, stimulus_columns

JOINER = "/"  # between the levels in a condition's name, as in match/high


@dataclass(frozen=True)
class DesignColumns:
    """Where a table holds its design."""

    item: tuple[str, ...] = ()  # the experiment's columns, if any, and then the item's
    by: tuple[str, ...] = ()
    item_rows: int | None = None  # so many rows form an item; `item` then names the experiment
    # Whether the user says that an item's rows are its versions: True for --paired, and False for
    # --item none. With None, the design check judges from the sentences.
    paired: bool | None = None
    stimulus: tuple[str, ...] = ()  # columns that hold what is read, and so hold no labels

    @classmethod
    def of(cls, settings: Mapping[str, Any]) -> "DesignColumns":
        """Read the columns from the settings of a run, or of a layout."""
        return cls(
            tuple(item_columns(settings)),
            tuple(settings.get("by", ())),
            settings.get("item_rows"),
            False if settings.get("item") == "" else settings.get("paired") or None,
            tuple(stimulus_columns(settings)),
        )

    @property
    def has_items(self) -> bool:
        return bool(self.item or self.item_rows)


@dataclass(frozen=True, eq=False)
class Design:
    """`rows` has the index of the table, and the columns:

    experiment       text; empty if no column names one
    item, condition  text, such as npi/3 and npi/good where there are several experiments; a row
                     with no item is an item of its own
    role             experimental, filler or practice
    text             all that is read, or empty if the table has no sentences
    numbered         false for a row with no item
    unlabelled       true for a filler that nothing but an empty condition makes one
    stimulus         a number that rows share if they are one stimulus repeated across lists
    repeat           true for all but the first of those rows
    """

    rows: pd.DataFrame
    levels: pd.DataFrame  # a row a condition, in the order of the sheet; a column a factor
    columns: DesignColumns
    identity: pd.DataFrame  # what two rows must share to be one stimulus
    typed_names: dict[str, str]  # each condition's name without its experiment's

    @cached_property
    def experiments(self) -> dict[str, "Design"]:
        """Each experiment as a design of its own. A lone experiment has the name ""."""
        if self.experimental["experiment"].nunique() < 2:
            return {"": self}
        found = {}
        counted = self.rows[self.rows["role"] == "experimental"]
        for name, rows in counted.groupby("experiment", sort=False):
            levels = self.levels[self.levels.index.isin(rows["condition"])]
            found[name] = replace(self, rows=rows, levels=levels.loc[:, (levels != "").any()])
        return found

    @property
    def pairs(self) -> list[tuple[str, str]]:
        """The pairs of conditions that are compared: those of one experiment."""
        own = (each.conditions for each in self.experiments.values())
        return [pair for conditions in own for pair in combinations(conditions, 2)]

    def as_typed(self, condition: str) -> str:
        """Return a condition's name without its experiment's: `good` for `npi/good`."""
        return self.typed_names[condition]

    def with_role(self, role: str) -> pd.DataFrame:
        """The rows of one role, each stimulus once."""
        return self.rows[(self.rows["role"] == role) & ~self.rows["repeat"]]

    @property
    def conditions(self) -> list[str]:
        return list(self.levels.index)

    @cached_property
    def experimental(self) -> pd.DataFrame:
        """The rows that count: no fillers, and each stimulus once."""
        return self.with_role("experimental")

    @cached_property
    def counts(self) -> pd.DataFrame:
        """How many stimuli each item (row) has in each condition (column)."""
        ones = pd.Series(1.0, self.experimental.index)
        return self._spread(ones, "sum").fillna(0).astype(int)

    @cached_property
    def families(self) -> list[list[str]]:
        """Group the conditions that share their items. Each group is called a family.

        A within-items design has one family. If items 1 to 20 occur in a and b, and items 21 to 40
        in c and d, the families are [a, b] and [c, d].
        """
        present = (self.counts > 0).to_numpy(float)
        shared = present.T @ present
        sizes = shared.diagonal()
        # A few item numbers in common are a slip of the pen, and do not join two conditions.
        linked = 2 * shared >= np.minimum.outer(sizes, sizes)
        reachable = np.linalg.matrix_power(linked, len(linked))
        groups = dict.fromkeys(tuple(self.levels.index[row]) for row in reachable)
        return [list(group) for group in groups]

    def counts_in(self, family: list[str]) -> pd.DataFrame:
        """Return `counts` for the conditions of one family, and the items that occur in them."""
        counts = self.counts[family]
        return counts[counts.any(axis=1)]

    def by_item(self, values: pd.Series) -> pd.DataFrame:
        """Arrange a column as items by conditions. A cell is the mean of its distinct stimuli."""
        per_stimulus = (
            values.reindex(self.rows.index).groupby(self.rows["stimulus"]).transform("mean")
        )
        return self._spread(per_stimulus[self.experimental.index], "mean")

    @cached_property
    def _cells(self) -> tuple[np.ndarray, pd.Index]:
        """Each stimulus's flat position in the grid of items by conditions, and the items."""
        numbers, items = pd.factorize(self.experimental["item"])
        columns = self.levels.index.get_indexer(self.experimental["condition"])
        return numbers * len(self.levels) + columns, items

    def _spread(self, values: pd.Series, how: str) -> pd.DataFrame:
        cells, items = self._cells
        combined = values.groupby(cells).agg(how)
        grid = np.full((len(items), len(self.levels)), np.nan)
        grid.flat[combined.index] = combined
        return pd.DataFrame(grid, index=items.rename("item"), columns=self.levels.index)


def stimulus_identity(tables: Tables) -> pd.DataFrame:
    """Return the columns that two scored rows must share to be the same stimulus."""
    identity = tables.scores.filter(["scored_text", "target_start", "target_end"])
    context = tables.settings.get("context")
    if context in tables.user_columns:
        return identity.assign(context=as_text(tables.sentences[context]))
    return identity


def around_targets(identity: pd.DataFrame) -> pd.DataFrame:
    """Cut each text that has a target into `before` (with its context), `target` and `after`."""
    rows = identity.dropna(subset="target_start")
    columns = (rows[name].tolist() for name in ("scored_text", "target_start", "target_end"))
    parts = [
        (text[: int(start)], text[int(start) : int(end)], text[int(end) :])
        for text, start, end in zip(*columns, strict=True)
    ]
    cut = pd.DataFrame(parts, rows.index, ["before", "target", "after"], dtype="str")
    return cut.assign(before=rows.get("context", "") + cut["before"])


def read_texts(identity: pd.DataFrame) -> pd.Series:
    """Return all that a participant reads in each row: the context, and then the sentence."""
    texts = identity.reindex(columns=["context", "scored_text"]).astype("str").fillna("")
    return (texts["context"] + " " + texts["scored_text"]).str.strip()


def as_text(column: pd.Series) -> pd.Series:
    """Turn cells into labels: 1, 1.0 and " 1" all become "1", and an empty cell becomes ""."""
    codes, values = pd.factorize(column)
    labels = [
        str(int(value) if isinstance(value, float) and value.is_integer() else value).strip()
        for value in values.tolist()
    ]
    labels = [normalize("NFKC", label) if label.isdecimal() else label for label in labels]
    return pd.Series(np.array([*labels, ""], dtype=object)[codes], column.index, dtype=str)
