"""Every measure by condition: means, tests of each pair, factorial effects and verdicts."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from psynorm.design.claims import Claims, Manipulation, Side, side_of
from psynorm.design.measures import Measures
from psynorm.design.structure import Design
from psynorm.design.value_checks import going_against
from psynorm.stats.anova import EFFECT_COLUMNS, Factorial
from psynorm.stats.pairs import ALPHA, TEST_COLUMNS, compare_two, summarise

_UNLIKENESS = ["identical", "equivalent", "inconclusive", "too few items", "different"]


def _for_each_experiment(
    table: Callable[["Analysis"], pd.DataFrame],
) -> cached_property[pd.DataFrame]:
    """Turn a method that makes one experiment's table into a property that has them all."""
    return cached_property(lambda analysis: analysis.stacked(table))


class Analysis:
    """The statistics of one design. Each table is worked out when it is first asked for."""

    def __init__(
        self, design: Design, measures: Measures, names: Sequence[str], claims: Claims, bound: float
    ) -> None:
        self.design, self.measures, self.claims, self.bound = design, measures, claims, bound
        self.by_item = {name: design.by_item(measures[name]) for name in names}
        self._precision = {name: measures.precision(name) for name in names}

    @cached_property
    def experiments(self) -> dict[str, "Analysis"]:
        """The analysis of each experiment on its own. No test reaches across two of them."""
        if len(self.design.experiments) == 1:
            return {"": self}
        found = {}
        for name, design in self.design.experiments.items():
            own = [c for c in self.claims.differ if c.higher.conditions[0] in design.conditions]
            claims = self.claims._replace(differ=own)
            found[name] = Analysis(design, self.measures, list(self.by_item), claims, self.bound)
        return found

    def stacked(self, table: Callable[["Analysis"], pd.DataFrame]) -> pd.DataFrame:
        """Stack each experiment's table. If there are several, a column `experiment` is added."""
        tables = {name: table(each) for name, each in self.experiments.items()}
        if len(tables) == 1:
            return tables[""]
        filled = {name: each for name, each in tables.items() if len(each)} or tables
        return pd.concat(filled, names=["experiment"]).reset_index(0).reset_index(drop=True)

    @_for_each_experiment
    def means(self) -> pd.DataFrame:
        summaries = {name: summarise(values) for name, values in self.by_item.items()}
        return pd.concat(summaries, names=["measure", "condition"]).reset_index()

    @_for_each_experiment
    def pairs(self) -> pd.DataFrame:
        sides = {each: side_of(self.design, each, [each]) for each in self.design.conditions}
        rows = [
            {"measure": name, "a": a, "b": b} | self._test(name, sides[a], sides[b])
            for name in self.by_item
            for a, b in self.design.pairs
        ]
        table = pd.DataFrame(rows, columns=["measure", "a", "b", *TEST_COLUMNS])
        return table.assign(p_holm=table["p"].dropna().groupby(table["measure"]).transform(_holm))

    @_for_each_experiment
    def effects(self) -> pd.DataFrame:
        factorial = Factorial.of(self.design) if len(self.design.conditions) > 2 else None
        rows = [
            {"measure": name} | effect
            for name, values in self.by_item.items()
            for effect in (factorial.effects(values, self._precision[name]) if factorial else ())
        ]
        return pd.DataFrame(rows, columns=["measure", *EFFECT_COLUMNS])

    @_for_each_experiment
    def verdicts(self) -> pd.DataFrame:
        """Whether each claim holds, with the test that decides it."""
        rows = [*map(self._manipulation, self.claims.differ), *self._equalities()]
        columns = ["claim", "holds", "measure", "a", "b", "items_against", *TEST_COLUMNS]
        return pd.DataFrame(rows, columns=columns).astype({"items_against": "Int64"})

    def least_alike(self, name: str) -> pd.Series:
        """Find the pair of conditions that is furthest from a match. It decides the verdict."""
        pairs = self.pairs[self.pairs["measure"] == name]
        order = pairs.assign(rank=pairs["result"].map(_UNLIKENESS.index), size=pairs["d"].abs())
        order = order.round(9).sort_values(["rank", "p_equivalence", "size"], ascending=False)
        return pairs.loc[order.index[0]]

    def as_tested(self, name: str) -> pd.DataFrame:
        """Return `by_item`, emptied for the items that the least alike pair's test leaves out."""
        values, pair = self.by_item[name].copy(), self.least_alike(name)
        family = next(family for family in self.design.families if pair["a"] in family)
        if pair["b"] in family and pair["result"] != "too few items":
            # Where the pair is identical, so is every other, and it stands for them all.
            tested = family if pair["result"] == "identical" else [pair["a"], pair["b"]]
            values.loc[values[tested].isna().any(axis=1), family] = np.nan
        return values

    def _test(self, name: str, a: Side, b: Side) -> dict[str, Any]:
        return compare_two(
            a.values(self.by_item[name]),
            b.values(self.by_item[name]),
            paired=a.shares_items(b),
            bound=self.bound,
            raw_bound=self.claims.equal.get(name),
            precision=self._precision[name],
        )

    def _manipulation(self, claim: Manipulation) -> dict[str, Any]:
        name, higher, lower = claim
        test = self._test(name, higher, lower)
        return test | {
            "claim": str(claim),
            "holds": bool(test.get("p", 1) < ALPHA and test["difference"] > 0),
            "measure": name,
            "a": higher.name,
            "b": lower.name,
            "items_against": len(going_against(claim, self.by_item[name], self._precision[name])),
        }

    def _equalities(self) -> Iterator[dict[str, Any]]:
        for name in self.claims.equal:
            pair = self.least_alike(name).to_dict()
            holds = pair["result"] in ("identical", "equivalent")
            yield pair | {"claim": f"{name}: equal", "holds": holds}


def _holm(p: pd.Series) -> pd.Series:
    """Correct p values for multiple comparisons by Holm's step-down method."""
    ascending = p.sort_values()
    return (ascending * np.arange(len(p), 0, -1)).cummax().clip(upper=1)[p.index]
