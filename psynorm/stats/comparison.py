"""Every measure by condition: means, tests of each pair, factorial effects and verdicts."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property, partial

import numpy as np
import pandas as pd

from psynorm.core.tables import Frames
from psynorm.design.claims import Claims, Equality
from psynorm.design.contrasts import ItemValues
from psynorm.design.measures import Measures
from psynorm.design.structure import Design
from psynorm.stats.anova import EFFECT_COLUMNS, Factorial
from psynorm.stats.grid import ValueGrid
from psynorm.stats.outcomes import (
    ClaimOutcome,
    contrast_outcome,
    equality_outcome,
    least_alike_first,
    outcome_table,
    prediction_outcome,
)
from psynorm.stats.pairs import TEST_COLUMNS, Moments, holm, run_tests, with_interval
from psynorm.stats.region_tests import region_table


def _for_each_experiment(
    table: Callable[["Analysis"], pd.DataFrame],
) -> cached_property[pd.DataFrame]:
    """Turn a method that makes one experiment's table into a property that has them all."""
    return cached_property(lambda analysis: analysis.stacked(table))


class Analysis:
    """The statistics of one design. Each table is worked out when it is first asked for."""

    def __init__(
        self,
        design: Design,
        measures: Measures,
        names: Sequence[str],
        claims: Claims,
        bound: float,
        experiment: str = "",  # the name of this design, if it is one of several
    ) -> None:
        self.design, self.measures, self.claims, self.bound = design, measures, claims, bound
        self.experiment = experiment
        self._values = ItemValues(design, measures)
        # Each of the measures, as a table of items by conditions.
        self.by_item = Frames({name: partial(self._values.__getitem__, name) for name in names})

    @cached_property
    def experiments(self) -> dict[str, "Analysis"]:
        """The analysis of each experiment on its own. No test reaches across two of them."""
        if len(self.design.experiments) == 1:
            return {"": self}
        found = {}
        for name, design in self.design.experiments.items():
            own = replace(
                self.claims,
                differ=[claim for claim in self.claims.differ if claim.experiment == name],
                scans=[claim for claim in self.claims.scans if claim.experiment == name],
                equal=[claim for claim in self.claims.equal if claim.groups(design)],
                predictions=[each for each in self.claims.predictions if each.experiment == name],
            )
            found[name] = Analysis(design, self.measures, list(self.by_item), own, self.bound, name)
        return found

    def stacked(self, table: Callable[["Analysis"], pd.DataFrame]) -> pd.DataFrame:
        """Stack each experiment's table. If there are several, a column `experiment` is added."""
        tables = {name: table(each) for name, each in self.experiments.items()}
        if len(tables) == 1:
            return tables[""]
        filled = {name: each for name, each in tables.items() if len(each)} or tables
        return pd.concat(filled, names=["experiment"]).reset_index(0).reset_index(drop=True)

    @cached_property
    def outcomes(self) -> list[ClaimOutcome]:
        """The outcome of each claim, experiment by experiment."""
        if len(self.experiments) > 1:
            return [outcome for each in self.experiments.values() for outcome in each.outcomes]
        shared = (self._values, self.measures, self.bound)
        return [
            *(contrast_outcome(claim, *shared) for claim in self.claims.differ),
            *map(self._equality, self.claims.equal),
            *(prediction_outcome(each, *shared) for each in self.claims.predictions),
        ]

    @_for_each_experiment
    def verdicts(self) -> pd.DataFrame:
        return outcome_table(self.outcomes)

    @_for_each_experiment
    def regions(self) -> pd.DataFrame:
        return region_table(self.design, self.measures, self.claims, self._values, self.bound)

    @_for_each_experiment
    def means(self) -> pd.DataFrame:
        n, mean, variance, low, high = (field.T.ravel() for field in self.grid.summary)
        index = pd.MultiIndex.from_product(
            [self.grid.names, self.design.conditions], names=["measure", "condition"]
        )
        columns = {"n": n, "mean": mean, "sd": np.sqrt(variance), "min": low, "max": high}
        return with_interval(pd.DataFrame(columns, index)).reset_index()

    @_for_each_experiment
    def pairs(self) -> pd.DataFrame:
        grid = self.grid
        raw_bounds = np.full(grid.moments.n_a.shape, np.nan)
        for claim in self.claims.equal:
            if claim.bound:
                raw_bounds[self._rows_of(claim), grid.position[claim.measure]] = claim.bound
        tests = run_tests(grid.moments, self.bound, raw_bounds, grid.precision)
        a, b = np.tile(np.array(self.design.pairs, dtype=object).T, len(grid.names))
        measure = np.repeat(np.array(grid.names, dtype=object), len(self.design.pairs))
        columns = {name: tests[name].T.ravel() for name in TEST_COLUMNS}
        return pd.DataFrame(
            {"measure": measure, "a": a, "b": b, **columns, "p_holm": holm(tests["p"].T).ravel()}
        )

    @_for_each_experiment
    def effects(self) -> pd.DataFrame:
        factorial = Factorial.of(self.design) if len(self.design.conditions) > 2 else None
        return factorial.effects(self.grid) if factorial else pd.DataFrame(columns=EFFECT_COLUMNS)

    # The rest is for one experiment at a time.

    @cached_property
    def grid(self) -> ValueGrid:
        return ValueGrid(self.design, self.measures, list(self.by_item))

    def matched_across(self, name: str) -> list[str]:
        """Return the factors across which a measure must match; none if all conditions must."""
        factors = [claim.factor for claim in self.claims.equal if claim.measure == name]
        return factors if all(factors) else []

    @cached_property
    def least_alike_pairs(self) -> pd.DataFrame:
        """For each measure, the pair that is furthest from a match, of those that should match."""
        counted = np.ones((len(self.grid.names), len(self.design.pairs)), bool)
        across = [claim for claim in self.claims.equal if self.matched_across(claim.measure)]
        counted[[self.grid.position[claim.measure] for claim in across]] = False
        for claim in across:
            counted[self.grid.position[claim.measure], self._rows_of(claim)] = True
        worst = least_alike_first(self.pairs[counted.ravel()]).drop_duplicates("measure")
        return worst.set_index("measure", drop=False).loc[self.grid.names]

    def least_alike(self, name: str) -> pd.Series:
        return self.least_alike_pairs.loc[name]

    @cached_property
    def as_tested(self) -> list[np.ndarray]:
        """The grid's arrays, emptied for the items that the least alike pair's test leaves out."""
        arrays = [array.copy() for array in self.grid.arrays]
        pairs = self.least_alike_pairs[["a", "b", "result"]].itertuples(index=False)
        for at, (a, b, result) in enumerate(pairs):
            (family, first), (other, second) = self.grid.place[a], self.grid.place[b]
            if family == other and result != "too few items":
                values = arrays[family][:, :, at]
                # Where the pair is identical, so is every other, and it stands for them all.
                tested = values if result == "identical" else values[:, [first, second]]
                values[np.isnan(tested).any(axis=1)] = np.nan
        return arrays

    def tested_means(self, name: str) -> pd.DataFrame:
        """Return each condition's n, mean and sd, over the items of the least alike pair."""
        at = self.grid.position[name]
        n, mean, variance, *_ = self.grid.summarise([array[:, :, at] for array in self.as_tested])
        return pd.DataFrame({"n": n, "mean": mean, "sd": np.sqrt(variance)}, self.design.conditions)

    def _rows_of(self, claim: Equality) -> list[int]:
        """Return the places, among the design's pairs, of the pairs that a claim is about."""
        own = set(claim.pairs(self.design))
        return [row for row, pair in enumerate(self.design.pairs) if pair in own]

    def _equality(self, claim: Equality) -> ClaimOutcome:
        rows, at = self._rows_of(claim), self.grid.position[claim.measure]
        moments = Moments(*(field[rows, at] for field in self.grid.moments))
        tests = run_tests(moments, self.bound, claim.bound or np.nan, self.grid.precision[at])
        a, b = np.array(self.design.pairs, dtype=object)[rows].T
        return equality_outcome(claim, self.experiment, pd.DataFrame({"a": a, "b": b, **tests}))
