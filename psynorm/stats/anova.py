"""Main effects and interactions by items, for factors within items, between them, or both.

statsmodels has no mixed ANOVA, and its AnovaRM builds a column for each item. So each
within-items effect is reduced to contrast scores, which are regressed on the between factors.
"""

from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import chain, combinations, product
from math import prod
from typing import Any

import numpy as np
import pandas as pd
from scipy import linalg, stats

from psynorm.design.structure import Design

EFFECT_COLUMNS = ["effect", "n", "F", "df1", "df2", "p", "partial_eta_squared", "epsilon", "note"]


class Factorial:
    """The layout of a design that has every combination of its factors' levels."""

    def __init__(self, design: Design, within: list[str], between: list[str]) -> None:
        self._factors = list(design.levels)
        self._within, self._between = within, between
        levels = {factor: design.levels[factor].unique() for factor in [*between, *within]}
        self._sizes = {factor: len(each) for factor, each in levels.items()}
        names = {tuple(row): name for name, row in design.levels[list(levels)].iterrows()}
        cells = np.array([names[cell] for cell in product(*levels.values())], dtype=object)
        # A row for each group of items, and a column for each condition that its items have.
        self._grid = cells.reshape(prod(self._sizes[factor] for factor in between), -1)

    @classmethod
    def of(cls, design: Design) -> "Factorial | None":
        """Return None unless the factors are fully crossed, and each is within or between items."""
        sizes = design.levels.nunique()
        if sizes.prod() != len(design.conditions):
            return None
        spans = [design.levels.loc[family].nunique() for family in design.families]
        within = [f for f in sizes.index if sizes[f] > 1 and all(s[f] == sizes[f] for s in spans)]
        between = [f for f in sizes.index if sizes[f] > 1 and all(s[f] == 1 for s in spans)]
        if len(design.families) != sizes[between].prod():
            return None
        return cls(design, within, between)

    def effects(self, by_item: pd.DataFrame, precision: float = 0.0) -> list[dict[str, Any]]:
        """Type III tests, on the items that have a value in each of their conditions."""
        groups = [by_item[list(row)].dropna().to_numpy() for row in self._grid]
        if min(map(len, groups)) < 2:
            return []
        tests = []
        for within in _subsets(self._within):
            scores = [group @ self._contrasts(self._within, within).T for group in groups]
            for between in _subsets(self._between):
                if tested := [factor for factor in self._factors if factor in within + between]:
                    contrasts = self._contrasts(self._between, between)
                    tests.append((tested, _f_test(scores, contrasts, precision)))
        tests.sort(key=lambda test: len(test[0]))  # main effects first
        return [{"effect": " × ".join(tested)} | result for tested, result in tests]

    def _contrasts(self, factors: list[str], tested: tuple[str, ...]) -> np.ndarray:
        """Orthonormal contrasts of the tested factors, averaged over the other ones."""
        parts = (linalg.helmert(self._sizes[factor], full=True) for factor in factors)
        chosen = (h[1:] if f in tested else h[:1] for f, h in zip(factors, parts, strict=True))
        return reduce(np.kron, chosen, np.ones((1, 1)))


def _subsets(factors: Sequence[str]) -> Iterator[tuple[str, ...]]:
    return chain.from_iterable(combinations(factors, size) for size in range(len(factors) + 1))


def _f_test(scores: list[np.ndarray], contrasts: np.ndarray, precision: float) -> dict[str, Any]:
    """Test one effect.

    `scores` has an array for each group of items: a row an item, and a column a within-items
    contrast. `contrasts` compares the groups.
    """
    sizes = np.array([len(group) for group in scores])
    estimate = contrasts @ np.array([group.mean(axis=0) for group in scores])
    residuals = np.concatenate([group - group.mean(axis=0) for group in scores])
    width = residuals.shape[1]
    df1, df2 = len(contrasts) * width, (sizes.sum() - len(sizes)) * width
    row = {"n": sizes.sum(), "df1": df1, "df2": df2}
    if np.abs(residuals).max() <= 2 * precision:
        if np.abs(estimate).max() <= 2 * precision:
            return row | {"F": 0.0, "p": 1.0, "partial_eta_squared": 0.0, "note": "identical"}
        return row | {"p": 0.0, "partial_eta_squared": 1.0, "note": "constant difference"}

    effect = np.trace(estimate.T @ np.linalg.solve(contrasts / sizes @ contrasts.T, estimate))
    scatter = residuals.T @ residuals
    error = np.trace(scatter)
    epsilon = error**2 / (width * (scatter**2).sum())  # Greenhouse and Geisser's
    f = (effect / df1) / (error / df2)
    return row | {
        "F": f,
        "p": stats.f.sf(f, df1 * epsilon, df2 * epsilon),
        "partial_eta_squared": effect / (effect + error),
        "epsilon": epsilon,
    }
