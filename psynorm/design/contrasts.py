"""A contrast: the claim that one weighted sum of conditions is greater than another."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np
import pandas as pd

from psynorm.design.measures import Measures
from psynorm.design.structure import JOINER, Design

Cell = tuple[str, str]  # a measure, and a condition
ByItem = Mapping[str, pd.DataFrame]  # for each measure, a table of items by conditions


class ItemValues(dict[str, pd.DataFrame]):
    """Each measure as a table of items by conditions, arranged when it is first asked for."""

    def __init__(self, design: Design, measures: Measures) -> None:
        self._design, self._measures = design, measures

    def __missing__(self, name: str) -> pd.DataFrame:
        self[name] = self._design.by_item(self._measures[name])
        return self[name]


class Term(NamedTuple):
    """So many times a measure's mean over one condition, or over those at one level of a factor."""

    weight: float
    measure: str
    conditions: Collection[str]


class Side(NamedTuple):
    """What stands on one side of the > sign."""

    name: str
    terms: Sequence[Term]
    constant: float = 0.0

    @classmethod
    def mean_of(cls, name: str, measure: str, conditions: Collection[str]) -> "Side":
        return cls(name, [Term(1, measure, conditions)])

    @property
    def is_plain(self) -> bool:
        """Tell whether this is simply one condition or level, and no sum."""
        return [term.weight for term in self.terms] == [1] and not self.constant

    @property
    def is_bracketed(self) -> bool:
        return bool(re.fullmatch(r"\([^()]*\)|[\d.]+", self.name))

    def of(self, measure: str) -> "Side":
        """Return the same sum of conditions, of another measure."""
        return self._replace(terms=[term._replace(measure=measure) for term in self.terms])


class Sample(NamedTuple):
    """The items that a contrast treats as one group, and each item's value on the two sides."""

    items: np.ndarray  # positions among the design's items
    higher: np.ndarray
    lower: np.ndarray

    @property
    def margins(self) -> np.ndarray:
        return self.higher - self.lower


class Manipulation:
    """The claim that a measure is greater on one side than on the other.

    Within items, there is one sample, and each item gives a value to both sides. Between items,
    each set of items is a sample, and the samples' mean margins add up to the estimate.
    """

    def __init__(
        self, design: Design, measure: str, higher: Side, lower: Side, experiment: str = ""
    ) -> None:
        self.measure, self.experiment = measure, experiment
        self.is_plain = higher.is_plain and lower.is_plain
        if experiment and self.is_plain:  # good becomes npi/good
            prefix = experiment + JOINER
            higher, lower = (
                side._replace(name=prefix + side.name.removeprefix(prefix))
                for side in (higher, lower)
            )
        self.higher, self.lower = higher, lower
        self._samples = _weights_by_sample(design.families, higher, lower)

    def __str__(self) -> str:
        where = f" in {self.experiment}" if self.experiment and not self.is_plain else ""
        return f"{self.measure}: {self.higher.name} > {self.lower.name}{where}"

    @property
    def weights(self) -> dict[Cell, float]:
        """Each cell's weight in an item's margin. It is 0 where the two sides cancel."""
        families = (family for sample in self._samples for family in sample)
        return {cell: high - low for family in families for cell, (high, low) in family.items()}

    @property
    def conditions(self) -> list[str]:
        return list(dict.fromkeys(condition for _, condition in self.weights))

    @property
    def constant(self) -> float:
        return self.higher.constant - self.lower.constant

    def precision(self, measures: Measures) -> float:
        """Return the largest margin that may be mere rounding. A longer sum rounds more."""
        size = sum(abs(term.weight) for term in (*self.higher.terms, *self.lower.terms))
        return measures.precision(self.measure) * size / 2

    def samples(self, by_item: ByItem) -> list[Sample]:
        """Work out the two sides, less any constant, for the items that have every value."""
        samples = []
        for families in self._samples:
            items, sides = [], []
            for weights in families:
                values = np.column_stack([_column(by_item[m], name) for m, name in weights])
                items.append(np.flatnonzero(~np.isnan(values).any(axis=1)))
                sides.append(values[items[-1]] @ np.array(list(weights.values())))
            # An item number that strays into a second family is counted once.
            positions, first = np.unique(np.concatenate(items), return_index=True)
            samples.append(Sample(positions, *np.concatenate(sides)[first].T))
        return samples

    def margins(self, by_item: ByItem) -> pd.Series:
        """Return how far each item bears the claim out, by its position among the items.

        Within items, this is the higher side less the lower. Between items, it is the estimate
        with the item standing in for its whole sample: for a > b, its value less the mean of b.
        """
        samples = self.samples(by_item)
        means = [sample.margins.mean() if len(sample.items) else np.nan for sample in samples]
        margins = [
            sample.margins + self.constant + sum(means[:at] + means[at + 1 :])
            for at, sample in enumerate(samples)
        ]
        return pd.Series(np.concatenate(margins), np.concatenate([s.items for s in samples]))

    @property
    def is_within_items(self) -> bool:
        return len(self._samples) == 1

    @property
    def is_between_items(self) -> bool:
        """Tell whether each side is one sample, of items that the other side does not have."""
        sides_in = [
            {at for family in sample for weights in family.values() for at in (0, 1) if weights[at]}
            for sample in self._samples
        ]
        return sides_in == [{0}, {1}]


def levels_of(design: Design, factor: str) -> dict[str, list[str]]:
    """Return each level of a factor, with its conditions."""
    found = defaultdict(list)
    for condition, level in design.levels[factor].items():
        if level:
            found[level].append(condition)
    return dict(found)


def differences_of_levels(design: Design, measure: str) -> Iterator[tuple[Side, Side]]:
    """Yield every two levels of each factor, as the sides of a contrast."""
    for factor in design.levels:
        levels = levels_of(design, factor).items()
        yield from combinations([Side.mean_of(name, measure, its) for name, its in levels], 2)


def _column(by_item: pd.DataFrame, condition: str) -> np.ndarray:
    return by_item.to_numpy()[:, by_item.columns.get_loc(condition)]


def _weights_by_sample(
    families: list[list[str]], higher: Side, lower: Side
) -> list[list[dict[Cell, list[float]]]]:
    """For each family of each sample, give each cell its weight on the higher and the lower side.

    A level that spans several families pools their items into one sample. If another term lies in
    only some of those families, pooling would count items twice; then each family is a sample.
    """
    family_of = {condition: at for at, family in enumerate(families) for condition in family}
    terms = [(at, term) for at, side in enumerate((higher, lower)) for term in side.terms]
    spans = [frozenset(family_of[name] for name in term.conditions) for _, term in terms]
    samples = list(dict.fromkeys(spans))
    pooled = not any(a & b for a, b in combinations(samples, 2))
    if not pooled:
        samples = [frozenset([family]) for family in sorted(frozenset.union(*samples))]
    weights: list[dict[Cell, list[float]]] = [{} for _ in families]
    for (side, term), span in zip(terms, spans, strict=True):
        own = [family_of[name] for name in term.conditions]
        for condition, family in zip(term.conditions, own, strict=True):
            share = term.weight / own.count(family) / (1 if pooled else len(span))
            weights[family].setdefault((term.measure, condition), [0.0, 0.0])[side] += share
    return [[weights[family] for family in sorted(sample)] for sample in samples]
