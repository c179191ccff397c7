"""Choose the items that best match the conditions, as a mixed-integer linear programme.

There is a 0 or 1 for each item. Since the number of items is fixed, each condition's mean is linear
in them. A gap is the highest mean less the lowest, among conditions that must match on a measure,
in standard deviations. The programme minimises the widest gap plus the mean gap.
"""

import time
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.optimize import Bounds, LinearConstraint, OptimizeResult, milp

from psynorm.core.errors import PsynormError
from psynorm.core.wording import counted
from psynorm.design.claims import Claims
from psynorm.design.contrasts import Manipulation
from psynorm.design.measures import Measures
from psynorm.design.structure import Design
from psynorm.design.value_checks import going_against

# Gaps this small count as none. Without a floor, the search would chase the last decimal for ever.
CLOSE_ENOUGH = 0.02
# The search is limited by its steps, which are the same on every computer, before the clock.
_NODES_A_SECOND = 40
_OPEN_CHOICES = 300  # the most items that the exact search decides


class Selection(NamedTuple):
    items: pd.DataFrame  # item, chosen, reason
    notes: list[str]


class SelectionLimits(NamedTuple):
    n: int  # items from each family of conditions; in a split, 0 for as many as go round
    keep: float  # the share of each manipulation's size in the pool that must remain
    seed: int
    time_limit: float
    sds: bool = False  # match the standard deviations as well as the means


def select_items(
    design: Design, measures: Measures, claims: Claims, limits: SelectionLimits
) -> Selection:
    pool = _ItemPool(design, measures, claims, limits)
    started = time.monotonic()
    result = pool.solve()
    timed_out = time.monotonic() - started >= limits.time_limit
    if result.x is None:
        raise PsynormError(
            f"No set was found in {limits.time_limit:g} s. Raise --time-limit."
            if timed_out
            else f"No {limits.n} items keep every manipulation at {limits.keep:.0%} of its size in "
            "the pool. Lower --keep or --n, or drop a --differ."
        )
    chosen = design.counts.index.isin(pool.items[result.x[: len(pool.items)] > 0.5])
    reason = pd.Series("", design.counts.index)
    reason[pool.items[pool.against]] = "against the manipulation"
    reason[reason.index.difference(pool.items)] = "a value is missing"
    items = pd.DataFrame({"chosen": chosen, "reason": reason}).reset_index()

    notes = [_outcome(result, pool.searches_all, timed_out, limits.time_limit)]
    for (taken, why), rows in items[items["reason"] != ""].groupby(["chosen", "reason"]):
        listed = ", ".join(rows["item"][:8]) + ", …" * (len(rows) > 8)
        verb = "Taken for want of others, though" if taken else "Left out:"
        notes.append(f"{verb} {why} ({counted(len(rows), 'item')}: {listed}).")
    return Selection(items, notes)


class _ItemPool:
    """The items that can be chosen, in a seeded order, and the programme over them."""

    def __init__(
        self, design: Design, measures: Measures, claims: Claims, limits: SelectionLimits
    ) -> None:
        self._claims, self._limits, self._measures = claims, limits, measures
        self._rng = np.random.default_rng(limits.seed)
        names = [*claims.measures, *(name for each in claims.differ for name, _ in each.weights)]
        values = {name: design.by_item(measures[name]) for name in dict.fromkeys(names)}
        known = pd.DataFrame(
            np.all([v.notna() for v in values.values()], axis=0), *design.counts.axes
        )
        member = pd.concat([known[family].all(axis=1) for family in design.families], axis=1)
        for family, size in zip(design.families, member.sum(), strict=True):
            if size < limits.n:
                raise PsynormError(
                    f"--n {limits.n} is more than the {counted(size, 'item')} with every value in "
                    f"{', '.join(family)}. Lower --n, or add items to the pool."
                )
        usable = member.index[member.sum(axis=1) == 1]
        self.items = usable[self._rng.permutation(len(usable))]
        self._member = member.loc[self.items].to_numpy(float).T  # families x items
        own = np.zeros((len(self.items), len(design.conditions)), bool)
        for family, members in zip(design.families, self._member, strict=True):
            own[np.ix_(members > 0, design.levels.index.isin(family))] = True
        self._values = {name: v.loc[self.items].where(own) for name, v in values.items()}
        self.against = np.zeros(len(self.items), bool)
        for claim in claims.differ:
            self.against[going_against(claim, self._values, measures).index] = True
        self._to_match = list(self._standardised(design))
        self.searches_all = len(self.items) <= _OPEN_CHOICES

    def _standardised(self, design: Design) -> Iterator[np.ndarray]:
        """Yield an array of conditions by items for each set of means that must match."""
        for claim in self._claims.equal:
            for experiment in design.experiments.values():
                for group in claim.groups(experiment):
                    values = self._values[claim.measure][group]
                    sd = values.var().mean() ** 0.5
                    varies = sd > self._measures.precision(claim.measure)
                    z = (values - values.mean().mean()) / (sd if varies else np.inf)
                    for each in matched_moments(z.to_numpy(), self._limits.sds):
                        yield np.nan_to_num(each).T

    def solve(self) -> OptimizeResult:
        """Solve the programme.

        Its variables, in order, are a 0 or 1 for each item, the lowest of each set of means
        that must match, the gap of each set, and the widest gap.
        """
        deadline = time.monotonic() + self._limits.time_limit
        items, equal = len(self.items), len(self._to_match)
        cost = np.concatenate([np.zeros(items + equal), np.full(equal, 1 / equal), [1]])
        lower = np.repeat([0, -np.inf, CLOSE_ENOUGH], [items, equal, equal + 1])
        upper = np.repeat([1, np.inf], [items, 2 * equal + 1])
        constraints = [*self._gap_constraints(), *self._design_constraints(len(cost))]

        def run(whole: bool) -> OptimizeResult:
            options = {
                "time_limit": max(deadline - time.monotonic(), 1e-3),
                "node_limit": max(int(_NODES_A_SECOND * self._limits.time_limit), 1),
                "presolve": whole,
            }
            integers = whole * (np.arange(len(cost)) < items)
            bounds = Bounds(lower, upper)
            return milp(
                cost, integrality=integers, bounds=bounds, constraints=constraints, options=options
            )

        if not self.searches_all:
            relaxed = run(whole=False)
            if relaxed.x is None:
                return relaxed
            settled = self._settled(relaxed.x[:items])
            lower[settled] = upper[settled] = relaxed.x[settled].round()
        return run(whole=True)

    def _settled(self, relaxed: np.ndarray) -> np.ndarray:
        """Choose the items whose fate is fixed before the exact search, to keep that search small.

        `relaxed` is a solution that may take fractions of items. Those that it takes whole or
        leaves out are fixed, apart from a sample that stays open.
        """
        taken, left = np.flatnonzero(relaxed > 1 - 1e-6), np.flatnonzero(relaxed < 1e-6)
        left = left[np.argsort(self.against[left], kind="stable")]
        reopened = min(len(taken), _OPEN_CHOICES // 3)
        return np.concatenate([taken[reopened:], left[_OPEN_CHOICES - reopened :]])

    def _gap_constraints(self) -> list[LinearConstraint]:
        """Keep each condition's mean between the lowest of its set, and that plus the gap."""
        constraints = []
        count = len(self._to_match)
        for own, z in zip(np.eye(count), self._to_match, strict=True):
            means = z / self._limits.n
            for gap, low, high in ((0 * own, 0, np.inf), (-own, -np.inf, 0)):
                others = np.tile([*-own, *gap, 0], (len(means), 1))
                constraints.append(
                    LinearConstraint(sparse.csr_array(np.hstack([means, others])), low, high)
                )
            widest = np.concatenate([np.zeros(len(self.items) + count), own, [-1]])
            constraints.append(LinearConstraint(widest, -np.inf, 0))
        return constraints

    def _design_constraints(self, width: int) -> list[LinearConstraint]:
        """Take n items of each family, as few as possible of them against a manipulation."""
        n = self._limits.n
        unavoidable = np.maximum(n - self._member @ ~self.against, 0)
        rows = [
            (self._member, n, n),
            (self._member * self.against, 0, unavoidable),
            *map(self._manipulation, self._claims.differ),
        ]
        padding = ((0, 0), (0, width - len(self.items)))
        return [LinearConstraint(np.pad(matrix, padding), low, high) for matrix, low, high in rows]

    def _manipulation(self, claim: Manipulation) -> tuple[np.ndarray, float, float]:
        """Return the item weights and bounds that keep a manipulation at --keep of its size."""
        weights, size = np.zeros(len(self.items)), claim.constant
        for sample in claim.samples(self._values):
            families = self._member[:, sample.items].any(axis=1).sum()
            weights[sample.items] = sample.margins / (self._limits.n * families)
            size += sample.margins.mean()
        if not size > claim.precision(self._measures):
            raise PsynormError(
                f"The pool does not show {claim}: the mean difference is {size:.3g}. "
                "Check the direction of --differ."
            )
        return weights[None] / size, self._limits.keep - claim.constant / size - 1e-9, np.inf


def matched_moments(z: np.ndarray, sds: bool) -> list[np.ndarray]:
    """Return what each standardised value adds to the means that are to be matched.

    Sets with equal means have equal SDs if their mean squares are equal too. Near an SD of 1, half
    the difference in mean squares is the difference in SDs, so both gaps are on one scale.
    """
    return [z, z**2 / 2] if sds else [z]


def _outcome(result: OptimizeResult, searched_all: bool, timed_out: bool, limit: float) -> str:
    if result.fun <= 2 * CLOSE_ENOUGH + 1e-6:
        return f"Every gap is within {CLOSE_ENOUGH} of the pool's SD, so the search stopped."
    if result.success and searched_all:
        return "No other set matches better."
    if timed_out:
        return f"The best set found in {limit:g} s. Another run may differ: raise --time-limit."
    return "The best set found. Another --seed, or a longer --time-limit, may find a better one."
