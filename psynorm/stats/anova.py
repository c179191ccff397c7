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
from scipy import linalg, special

from psynorm.design.structure import Design
from psynorm.stats.grid import ValueGrid
from psynorm.stats.pairs import critical_t

EFFECT_COLUMNS = [
    "measure", "effect", "n", "F", "df1", "df2", "p", "partial_eta_squared", "epsilon", "note",
    "contrast", "estimate", "ci_low", "ci_high", "t",
]  # fmt: skip


class Factorial:
    """The layout of a design that has every combination of its factors' levels."""

    def __init__(self, design: Design, within: list[str], between: list[str]) -> None:
        self._within, self._between = within, between
        self.levels = {
            factor: list(design.levels[factor].unique())
            for factor in design.levels
            if factor in within + between
        }
        order = [*between, *within]
        names = {tuple(row): name for name, *row in design.levels[order].itertuples(name=None)}
        cells = [names[cell] for cell in product(*(self.levels[factor] for factor in order))]
        groups = prod(len(self.levels[factor]) for factor in between)
        # A row for each group of items, and a column for each condition that its items have.
        self._grid = np.array(cells, dtype=object).reshape(groups, -1)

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

    def effects(self, grid: ValueGrid) -> pd.DataFrame:
        """Type III tests of each measure, on the items that have a value in every condition."""
        groups = [grid.of(row).transpose(2, 0, 1) for row in self._grid]  # measures come first
        complete = [~np.isnan(group).any(axis=2, keepdims=True) for group in groups]
        usable = np.min([each.sum(axis=(1, 2)) for each in complete], axis=0) >= 2
        if not usable.any():
            return pd.DataFrame(columns=EFFECT_COLUMNS)
        complete = [each[usable] for each in complete]
        groups = [np.where(c, g[usable], 0) for g, c in zip(groups, complete, strict=True)]
        names = np.array(grid.names, dtype=object)[usable]
        tests = []
        for within in subsets(self._within):
            scores = [group @ self._contrasts(self._within, within).T for group in groups]
            error = _Error(scores, complete)
            for between in subsets(self._between):
                if tested := [factor for factor in self.levels if factor in within + between]:
                    test = error.test(
                        self._contrasts(self._between, between), grid.precision[usable]
                    )
                    labels = {"measure": names, "effect": " × ".join(tested)}
                    tests.append((tested, labels | test | self._signed(tested, test)))
        tests.sort(key=lambda test: len(test[0]))  # main effects first
        table = pd.concat(pd.DataFrame(test, columns=EFFECT_COLUMNS) for _, test in tests)
        return table.sort_index(kind="stable").reset_index(drop=True).infer_objects()

    def contrast_name(self, tested: Sequence[str]) -> str:
        """Name an effect of two-level factors by its subtraction, as in (b − a) × (y − x)."""
        named = []
        for factor in tested:
            first, second = self.levels[factor]
            shared = sum(first in levels for levels in self.levels.values()) > 1
            named.append(f"{factor}: " * shared + f"{second} − {first}")
        return named[0] if len(named) == 1 else " × ".join(f"({each})" for each in named)

    def _signed(self, tested: list[str], test: dict[str, np.ndarray]) -> dict[str, object]:
        """Give an effect with one degree of freedom a size and a sign, in the measure's units.

        A main effect is the second level less the first, and an interaction is a difference of
        such differences. These are the slopes of a regression on codes of -0.5 and 0.5.
        """
        if any(len(self.levels[factor]) > 2 for factor in tested):
            return {}
        # An orthonormal contrast gives each of the cells the weight ±1/√cells, first level first.
        scale = (-2) ** len(tested) / np.sqrt(self._grid.size)
        estimate, error = scale * test["score"], abs(scale) * test["error"]
        half_width = critical_t(test["df2"]) * error
        return {
            "contrast": self.contrast_name(tested),
            "estimate": estimate + 0.0,  # so that no effect is -0.0
            "ci_low": estimate - half_width,
            "ci_high": estimate + half_width,
            "t": np.sign(estimate) * np.sqrt(test["F"]),
        }

    def _contrasts(self, factors: list[str], tested: tuple[str, ...]) -> np.ndarray:
        """Orthonormal contrasts of the tested factors, averaged over the other ones."""
        parts = (linalg.helmert(len(self.levels[factor]), full=True) for factor in factors)
        chosen = (h[1:] if f in tested else h[:1] for f, h in zip(factors, parts, strict=True))
        return reduce(np.kron, chosen, np.ones((1, 1)))


def subsets(factors: Sequence[str]) -> Iterator[tuple[str, ...]]:
    return chain.from_iterable(combinations(factors, size) for size in range(len(factors) + 1))


class _Error:
    """The error term of one within-items effect, and of its interactions with the groups.

    `scores` has an array for each group of items: measures by items by within-items contrasts.
    `complete` marks the items that count; the others have scores of 0.
    """

    def __init__(self, scores: list[np.ndarray], complete: list[np.ndarray]) -> None:
        self._sizes = np.stack([each.sum(axis=(1, 2)) for each in complete], axis=1)
        self._means = np.stack([each.sum(axis=1) for each in scores], axis=1)
        self._means /= self._sizes[:, :, None]
        residuals = np.concatenate(
            [(scores[at] - self._means[:, [at]]) * complete[at] for at in range(len(scores))],
            axis=1,
        )
        self._largest = np.abs(residuals).max(axis=(1, 2))
        self._scatter = residuals.mT @ residuals

    @np.errstate(all="ignore")  # 0/0 arises only in tests whose results are then replaced
    def test(self, contrasts: np.ndarray, precision: np.ndarray) -> dict[str, np.ndarray]:
        """Test one effect on each measure. `contrasts` compares the groups of items."""
        n, width = self._sizes.sum(axis=1), self._means.shape[2]
        df1, df2 = len(contrasts) * width, (n - self._sizes.shape[1]) * width
        estimate = contrasts @ self._means
        covariance = contrasts / self._sizes[:, None] @ contrasts.T
        effect = (estimate * np.linalg.solve(covariance, estimate)).sum(axis=(1, 2))
        error = np.trace(self._scatter, axis1=1, axis2=2)
        epsilon = error**2 / (width * (self._scatter**2).sum(axis=(1, 2)))  # Greenhouse-Geisser
        f = (effect / df1) / (error / df2)

        constant = self._largest <= 2 * precision
        identical = constant & (np.abs(estimate).max(axis=(1, 2)) <= 2 * precision)

        def unless(if_identical: Any, if_constant: Any, usual: Any) -> np.ndarray:
            return np.where(identical, if_identical, np.where(constant, if_constant, usual))

        return {
            "n": n,
            "df1": np.full_like(n, df1),
            "df2": df2,
            "F": unless(0.0, np.nan, f),
            "p": unless(1.0, 0.0, special.fdtrc(df1 * epsilon, df2 * epsilon, f)),
            "partial_eta_squared": unless(0.0, 1.0, effect / (effect + error)),
            "epsilon": unless(np.nan, np.nan, epsilon),
            "note": unless("identical", "constant difference", None),
            # For an effect with one degree of freedom: its value, and its standard error.
            "score": np.where(identical, 0.0, estimate[:, 0, 0]),
            "error": unless(0.0, 0.0, np.sqrt(covariance[:, 0, 0] * error / df2)),
        }
