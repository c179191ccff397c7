"""Our tables for a list of stimuli, before they meet the user's own columns."""

import ctypes
import sys
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa

from psynorm.core.columns import Column
from psynorm.core.ragged import expand, ranges_of, starts_of
from psynorm.core.tables import KEY


class Vectors(NamedTuple):
    stimulus: np.ndarray  # the stimulus to which each row of `values` belongs
    values: np.ndarray


@dataclass
class Scores:
    """Every table has the column KEY: the stimulus's place in the list, from 0, ascending."""

    tables: dict[str, pd.DataFrame]  # sentences, words, regions, tokens, problems
    vectors: dict[str, Vectors] = field(default_factory=dict)
    columns: dict[str, Column] = field(default_factory=dict)  # of all the tables, by name

    def __len__(self) -> int:
        return len(self.tables["sentences"])

    def select(self, chosen: np.ndarray) -> "Scores":
        """Return the scores of the chosen stimuli, in that order. A stimulus may be repeated."""
        tables = {name: table.copy(deep=False) for name, table in self.tables.items()}
        return gather([replace(self, tables=tables)], chosen)


def gather(parts: Sequence[Scores], chosen: np.ndarray) -> Scores:
    """Join the scores of several batches, and keep the chosen stimuli, in that order.

    This empties the parts a column at a time, so that a large run never holds its tables twice.
    """
    if len(parts) == 1 and np.array_equal(chosen, np.arange(len(parts[0]))):
        return parts[0]
    shifts = starts_of(np.array([len(part) for part in parts]))

    def rows_and_owners(owners: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
        shifted = np.concatenate([each + n for each, n in zip(owners, shifts, strict=True)])
        first, stop = ranges_of(shifted, chosen)
        return expand(first, stop), np.repeat(np.arange(len(chosen)), stop - first)

    whole = Scores({}, {}, {name: each for part in parts for name, each in part.columns.items()})
    for name in parts[0].tables:
        tables = [part.tables[name] for part in parts]
        # Only a part with targets has their columns.
        fullest = max(tables, key=lambda table: table.shape[1]).head(0).copy()
        rows, owners = rows_and_owners([table.pop(KEY).to_numpy() for table in tables])
        columns = {
            column: owners if column == KEY else _take(tables, empty, rows)
            for column, empty in fullest.items()
        }
        whole.tables[name] = pd.DataFrame(columns, copy=False)
        if len(parts) > 1:
            _return_freed_memory()
    for name in parts[0].vectors:
        rows, owners = rows_and_owners([part.vectors[name].stimulus for part in parts])
        values = np.concatenate([part.vectors[name].values for part in parts])
        whole.vectors[name] = Vectors(owners, values[rows])
    return whole


def _take(tables: Sequence[pd.DataFrame], empty: pd.Series, rows: np.ndarray) -> pd.Series:
    pieces = [
        table.pop(empty.name) if empty.name in table else empty.reindex(table.index)
        for table in tables
    ]
    return pd.Series(pd.concat(pieces, ignore_index=True).array.take(rows), copy=False)


def _return_freed_memory() -> None:
    """Make Arrow and glibc give back freed memory: nearly a gigabyte at 100,000 sentences."""
    pa.default_memory_pool().release_unused()
    if sys.platform == "linux" and hasattr(libc := ctypes.CDLL(None), "malloc_trim"):
        libc.malloc_trim(0)
