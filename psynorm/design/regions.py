"""Line up the regions of a scored sheet's sentences, so that each can be compared across them."""

from collections.abc import Sequence
from functools import cached_property

import pandas as pd

from psynorm.core.columns import TARGET
from psynorm.core.errors import PsynormError
from psynorm.core.tables import KEY, Tables
from psynorm.design.structure import Design

ALL = "all"
_MOST_REGIONS = 200


class Regions:
    """The regions of the experimental sentences, each under a name that they have in common.

    Regions that were marked with / are numbered. If the target is region 4 in one sentence and
    region 5 in another, the numbers do not line up, so they are renamed target-1, target, target+1.
    """

    def __init__(self, tables: Tables, design: Design) -> None:
        self._tables, self._design = tables, design
        keys = tables.scores.loc[design.rows.index[design.rows["role"] == "experimental"], KEY]
        self._stimulus = pd.Series(keys.index, keys)  # each sentence's row in the design

    @cached_property
    def names(self) -> list[str]:
        """The names of the regions, in the order in which they are read."""
        order = self._rows.groupby("name", sort=False)["order"].mean()
        return order.sort_values(kind="stable").index.tolist()

    @cached_property
    def notes(self) -> list[str]:
        """Warn if the numbers may stand for different things in the versions of one item."""
        if not all(name.isdecimal() for name in self.names):
            return []
        sizes = self._rows.groupby("stimulus").size()
        uneven = sizes.groupby(self._design.rows["item"]).nunique() > 1
        if not uneven.any():
            return []
        return [
            f"The versions of item {uneven.idxmax()} have different numbers of regions, which are "
            "compared by number. To line them up, mark the target, or give each region a column."
        ]

    def chosen(self, asked: Sequence[str]) -> list[str]:
        """Return the regions that --region names."""
        if not self.names:
            raise PsynormError(
                "--region: the sentences have no regions. Mark them with / or score the sheet with "
                "--regions; or compare target_surprisal and spill1_surprisal."
            )
        names = self.names if ALL in asked and ALL not in self.names else map(self._find, asked)
        names = list(dict.fromkeys(names))
        if len(names) > _MOST_REGIONS:
            raise PsynormError(
                f"--region: there are {len(names):,} regions, and the limit is {_MOST_REGIONS}. "
                "Name those to be tested."
            )
        return names

    def values(self, column: str, region: str) -> pd.Series:
        """Return a column of the `regions` table for one region, by the rows of the design."""
        rows = self._rows[self._rows["name"] == region].drop_duplicates("stimulus")
        return self._tables.regions.loc[rows.index, column].set_axis(rows["stimulus"])

    def example(self, region: str, design: Design) -> str:
        """Return the region's text in the first sentence of an experiment that has it."""
        texts = self.values("text", region)
        return next(iter(texts[texts.index.isin(design.rows.index)]), "")

    def _find(self, name: str) -> str:
        if name == TARGET and name not in self.names:
            of_target = self._rows["name"][self._rows["is_target"]].unique()
            name = of_target[0] if len(of_target) == 1 else name
        alike = [each for each in self.names if each.lower() == name.lower()]
        if not alike:
            known = ", ".join(self.names[:30])
            raise PsynormError(
                f"--region: there is no region {name!r}. Use {ALL}, or any of {known}."
            )
        return name if name in alike else alike[0]

    @cached_property
    def _rows(self) -> pd.DataFrame:
        """Give each row of the `regions` table its stimulus, name, order and `is_target`."""
        regions, words = self._tables.regions, self._tables.words
        regions = regions[regions[KEY].isin(self._stimulus.index)]
        names, order = regions["region"].astype(str), regions.groupby(KEY).cumcount()
        targets = words[words["target_offset"].eq(0).fillna(False)].drop_duplicates(KEY)
        is_target = names == regions[KEY].map(targets.set_index(KEY)["region"].astype(str))
        if names[is_target].nunique() > 1 and names.str.isdecimal().all():
            order = counted_from_target(is_target, regions[KEY]).dropna()
            names = order.map(lambda offset: f"{TARGET}{offset:+.0f}" if offset else TARGET)
        elif set(names) <= set(listed := self._tables.settings.get("regions", ())):
            order = names.map(list(listed).index)  # the columns' order, whichever of them are empty
        stimulus = regions[KEY].map(self._stimulus)
        rows = {"stimulus": stimulus, "name": names, "is_target": is_target}
        return pd.DataFrame(rows | {"order": order.astype(float)}).dropna(subset="name")


def counted_from_target(is_target: pd.Series, sentence: pd.Series) -> pd.Series:
    """Number each region from its sentence's target: -1, 0, 1. Without a target it is missing."""
    number = sentence.groupby(sentence).cumcount()
    return number - number.where(is_target).groupby(sentence).transform("max")
