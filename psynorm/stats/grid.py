"""One experiment's values as arrays of items by conditions by measures, to be tested at once."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from psynorm.design.measures import Measures
from psynorm.design.structure import Design
from psynorm.stats.pairs import Moments, Summary


class ValueGrid:
    """There is an array for each family of conditions, since families have their own items."""

    def __init__(self, design: Design, measures: Measures, names: Sequence[str]) -> None:
        self.design, self.names = design, list(names)
        self.position = {name: at for at, name in enumerate(names)}
        self.precision = np.array([measures.precision(name) for name in names])
        stimuli, rows = design.experimental, design.rows
        # As in `Design.by_item`: average a stimulus's repeats, and then the stimuli of a cell.
        table = measures.table(names).reindex(rows.index).groupby(rows["stimulus"]).mean()
        cells = table.loc[stimuli["stimulus"]].set_axis(stimuli.index)
        cells = cells.groupby([stimuli["item"], stimuli["condition"]], sort=False).mean()
        self.items = [design.counts_in(family).index for family in design.families]
        self.arrays = [
            cells.reindex(pd.MultiIndex.from_product([items, family]))
            .to_numpy()
            .reshape(len(items), len(family), len(names))
            for items, family in zip(self.items, design.families, strict=True)
        ]
        # Each condition's family, and its place in that family.
        self.place = {
            condition: (at, place)
            for at, family in enumerate(design.families)
            for place, condition in enumerate(family)
        }

    def of(self, conditions: Sequence[str]) -> np.ndarray:
        """Return the values of some conditions of one family."""
        family = self.place[conditions[0]][0]
        return self.arrays[family][:, [self.place[name][1] for name in conditions]]

    @cached_property
    def summary(self) -> Summary:
        """Each condition (row) on each measure (column), over every value that it has."""
        return self.summarise(self.arrays)

    def summarise(self, arrays: Sequence[np.ndarray]) -> Summary:
        """Sum up arrays shaped like `arrays`, with the conditions in the design's order."""
        order = pd.Index(list(self.place)).get_indexer(self.design.conditions)
        fields = zip(*map(Summary.of, arrays), strict=True)
        return Summary(*(np.concatenate(field)[order] for field in fields))

    @cached_property
    def moments(self) -> Moments:
        """Each of the design's pairs (row) on each measure (column)."""
        pairs = self.design.pairs
        sides = (self.design.levels.index.get_indexer(side) for side in zip(*pairs, strict=True))
        moments = Moments.unpaired(*(Summary(*(f[side] for f in self.summary)) for side in sides))
        row_of = {pair: row for row, pair in enumerate(pairs)}
        for family, values in zip(self.design.families, self.arrays, strict=True):
            for at, first in enumerate(family[:-1]):
                paired = Moments.paired(values[:, [at]], values[:, at + 1 :])
                rows = [row_of[first, second] for second in family[at + 1 :]]
                for field, own in zip(moments, paired, strict=True):
                    field[rows] = own
        return moments
