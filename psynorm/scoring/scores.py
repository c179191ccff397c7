"""Our tables for a list of stimuli, before they meet the user's own columns."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pandas as pd

from psynorm.ragged import expand, ranges_of

KEY = "sentence_index"


class Vectors(NamedTuple):
    stimulus: np.ndarray  # the owner of each row
    values: np.ndarray


@dataclass
class Scores:
    """Every table has the column KEY: the stimulus's place in the list, from 0, ascending."""

    tables: dict[str, pd.DataFrame]  # sentences, words, regions, tokens, problems
    vectors: dict[str, Vectors] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.tables["sentences"])

    def select(self, chosen: np.ndarray) -> "Scores":
        """The scores of these stimuli, in this order, repeats and all."""
        if np.array_equal(chosen, np.arange(len(self))):
            return self

        def rows_and_owners(owners: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            first, stop = ranges_of(owners, chosen)
            return expand(first, stop), np.repeat(np.arange(len(chosen)), stop - first)

        selected = Scores({})
        for name, table in self.tables.items():
            rows, owners = rows_and_owners(table[KEY].to_numpy())
            selected.tables[name] = table.take(rows).reset_index(drop=True).assign(**{KEY: owners})
        for name, vectors in self.vectors.items():
            rows, owners = rows_and_owners(vectors.stimulus)
            selected.vectors[name] = Vectors(owners, vectors.values[rows])
        return selected

    @classmethod
    def concat(cls, parts: Sequence["Scores"]) -> "Scores":
        if len(parts) == 1:
            return parts[0]
        shifted = list(zip(parts, np.cumsum([0, *map(len, parts[:-1])]), strict=True))
        whole = cls({})
        for name in parts[0].tables:
            tables = [p.tables[name].assign(**{KEY: p.tables[name][KEY] + n}) for p, n in shifted]
            whole.tables[name] = pd.concat(tables, ignore_index=True)
        for name in parts[0].vectors:
            whole.vectors[name] = Vectors(
                np.concatenate([part.vectors[name].stimulus + n for part, n in shifted]),
                np.concatenate([part.vectors[name].values for part in parts]),
            )
        return whole
