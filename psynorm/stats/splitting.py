"""Split a pool of items into sets that match one another, by swapping items between the sets.

The sets are interchangeable, which makes an exact search like that of `selection` very slow. But
a swap changes only two sets' means, so thousands of swaps can be weighed at once.
"""

import time
from collections.abc import Sequence

import numpy as np
import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.core.wording import counted
from psynorm.design.measures import Measures
from psynorm.design.structure import Design
from psynorm.stats.grid import ValueGrid
from psynorm.stats.selection import CLOSE_ENOUGH, Selection, SelectionLimits, matched_moments

# The search is limited by its steps, which are the same on every computer, before the clock.
_STEPS_A_SECOND = 150
# Each step weighs the swaps of so many of one set's items with so many other items.
_LEAVING, _ENTERING = 64, 1000


def split_items(
    design: Design, measures: Measures, names: Sequence[str], count: int, limits: SelectionLimits
) -> Selection:
    """Deal the items into `count` sets of `limits.n`, or of as many as will go round.

    If the items have conditions, the sets are matched in each condition.
    """
    grid = ValueGrid(design, measures, names)
    items = pd.DataFrame({"set": "", "reason": "a value is missing"}, design.counts.index)
    deadline = time.monotonic() + limits.time_limit
    rng, widest = np.random.default_rng(limits.seed), 0.0
    for own, values in zip(grid.items, grid.arrays, strict=True):
        complete = ~np.isnan(values).any(axis=(1, 2))
        own, values = own[complete], values[complete]
        size = limits.n or max(len(own) // count, 2)
        if size * count > len(own):
            raise PsynormError(
                f"{count} sets of {size} need {size * count:,} items, and {len(own):,} have every "
                "value. Lower --split or --n, or add items to the pool."
            )
        sd = values.std(axis=0, ddof=1)
        z = (values - values.mean(axis=0)) / np.where(sd > grid.precision, sd, np.inf)
        features = np.hstack(matched_moments(z.reshape(len(own), -1), limits.sds))
        steps = int(_STEPS_A_SECOND * limits.time_limit / len(grid.arrays))
        sets, gap = _Sets(features, count, size, rng).improve(steps, deadline)
        items.loc[own, "set"] = [f"set{at + 1}" if at < count else "" for at in sets.tolist()]
        items.loc[own, "reason"] = ""
        widest = max(widest, gap)
    note = "The best split found. Another --seed, or a longer --time-limit, may find a better one."
    if widest <= CLOSE_ENOUGH:
        note = f"Every gap is within {CLOSE_ENOUGH} of the pool's SD, so the search stopped."
    elif time.monotonic() > deadline:
        note = f"The best split found in {limits.time_limit:g} s. Another run may differ."
    lacking = (items["reason"] != "").sum()
    notes = [note, *[f"Left out: a value is missing ({counted(lacking, 'item')})."] * bool(lacking)]
    items.insert(0, "chosen", items["set"] != "")
    return Selection(items.reset_index(), notes)


class _Sets:
    """An assignment of items to sets, at first a random one. The number `count` means no set.

    `features` has a row for each item, and a column for each mean that the sets must share.
    """

    def __init__(
        self, features: np.ndarray, count: int, size: int, rng: np.random.Generator
    ) -> None:
        self._shares, self._count, self._rng = features / size, count, rng
        self._set_of = rng.permutation(np.minimum(np.arange(len(features)) // size, count))
        self._means = np.zeros((count + 1, features.shape[1]))
        np.add.at(self._means, self._set_of, self._shares)

    def improve(self, steps: int, deadline: float) -> tuple[np.ndarray, float]:
        """Return the best assignment found, and its widest gap."""
        best, best_gaps = self._set_of.copy(), self._gaps()
        idle = 0
        for step in range(steps):
            if best_gaps.max() <= CLOSE_ENOUGH or time.monotonic() > deadline:
                break
            idle = 0 if self._make_best_swap(step % self._count) else idle + 1
            gaps = self._gaps()
            if gaps.max() + gaps.mean() < best_gaps.max() + best_gaps.mean():
                best, best_gaps = self._set_of.copy(), gaps
            if idle == self._count:  # no single swap helps, so shake the sets up and go on
                for other in self._rng.integers(len(self._set_of), size=3):
                    self._swap(self._rng.choice(self._members(step % self._count)), other)
                idle = 0
        return best, best_gaps.max()

    def _gaps(self) -> np.ndarray:
        return np.ptp(self._means[: self._count], axis=0)

    def _members(self, which: int) -> np.ndarray:
        return np.flatnonzero(self._set_of == which)

    def _make_best_swap(self, which: int) -> bool:
        """Make the swap that most lowers the sum of squares of the sets' means, if any does."""
        leaving = self._sample(self._members(which), _LEAVING)
        entering = self._sample(np.flatnonzero(self._set_of != which), _ENTERING)
        offsets = self._means - self._means[: self._count].mean(axis=0)
        offsets[self._count] = 0
        theirs = self._set_of[entering]
        out, into = self._shares[leaving], self._shares[entering]
        # A swap adds δ = into - out to this set's means, and takes it from the other set's. That
        # changes the sum of squares by 2 δ·pull + weight |δ|².
        pull = offsets[which] - offsets[theirs]
        weight = np.where(theirs < self._count, 2, 1 - 1 / self._count)
        lengths = (into**2).sum(axis=1) + (out**2).sum(axis=1)[:, None] - 2 * out @ into.T
        change = 2 * ((into * pull).sum(axis=1) - out @ pull.T) + weight * lengths
        first, second = np.unravel_index(change.argmin(), change.shape)
        if helps := change[first, second] < -1e-12:
            self._swap(leaving[first], entering[second])
        return bool(helps)

    def _sample(self, items: np.ndarray, most: int) -> np.ndarray:
        return items if len(items) <= most else self._rng.choice(items, most, replace=False)

    def _swap(self, a: int, b: int) -> None:
        moved = self._shares[b] - self._shares[a]
        self._means[self._set_of[a]] += moved
        self._means[self._set_of[b]] -= moved
        self._set_of[[a, b]] = self._set_of[[b, a]]
