"""What the researcher says of the design: where conditions differ, and where they match."""

import math
import re
from collections.abc import Collection
from functools import reduce
from typing import NamedTuple

import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.design.measures import Measures
from psynorm.design.structure import JOINER, Design

_FORM = "Write it as MEASURE:A>B, in quotes, such as 'target_surprisal:low>high'."


class Side(NamedTuple):
    """One condition, or all the conditions at one level of a factor."""

    name: str
    groups: list[list[str]]  # its conditions in each of the design's families

    @property
    def conditions(self) -> list[str]:
        return [condition for group in self.groups for condition in group]

    def values(self, by_item: pd.DataFrame) -> pd.Series:
        """Average each item over these conditions. An item that lacks one of them gets NaN."""
        means = [by_item[group].mean(axis=1, skipna=False) for group in self.groups if group]
        return reduce(pd.Series.fillna, means)

    def shares_items(self, other: "Side") -> bool:
        """Tell whether both sides lie in the same families, so that a test of them is paired."""
        return list(map(bool, self.groups)) == list(map(bool, other.groups))


def side_of(design: Design, name: str, conditions: Collection[str]) -> Side:
    return Side(name, [[c for c in family if c in conditions] for family in design.families])


class Manipulation(NamedTuple):
    """The claim that a measure is greater on one side than on the other."""

    measure: str
    higher: Side
    lower: Side

    def __str__(self) -> str:
        return f"{self.measure}: {self.higher.name} > {self.lower.name}"

    def margins(self, by_item: pd.DataFrame) -> pd.Series:
        """Subtract the lower side from the higher, for each item that has both."""
        return (self.higher.values(by_item) - self.lower.values(by_item)).dropna()


class Claims(NamedTuple):
    differ: list[Manipulation]
    equal: dict[str, float | None]  # measure: a bound in its own units, if one was given

    @property
    def measures(self) -> list[str]:
        return list(dict.fromkeys([*(claim.measure for claim in self.differ), *self.equal]))


def read_claims(differ: list[str], equal: list[str], design: Design, measures: Measures) -> Claims:
    return Claims(
        [claim for text in differ for claim in _in_each_experiment(text, design, measures)],
        dict(_equality(text, measures) for text in equal),
    )


def _in_each_experiment(text: str, design: Design, measures: Measures) -> list[Manipulation]:
    """Apply one --differ to every experiment that has the two conditions or levels it names."""
    claims, errors = [], []
    for name, experiment in design.experiments.items():
        try:
            measure, *sides = _manipulation(text, experiment, measures)
        except PsynormError as error:
            errors.append(error)
        else:
            claims.append(Manipulation(measure, *(in_whole(design, name, s) for s in sides)))
    if not claims:
        raise errors[0]
    return claims


def in_whole(design: Design, experiment: str, side: Side) -> Side:
    """Restate a side of one experiment as a side of the whole design: good becomes npi/good."""
    prefix = f"{experiment}{JOINER}" if experiment else ""
    return side_of(design, prefix + side.name.removeprefix(prefix), side.conditions)


def _manipulation(text: str, design: Design, measures: Measures) -> Manipulation:
    parts = re.fullmatch(r"([^<>]+?)[:：](.+?)([<>＜＞])(.+)", text)
    if not parts:
        # An unquoted > sends the rest of the command to a file, and leaves us the first half.
        raise PsynormError(f"--differ cannot be {text!r}. {_FORM}")
    measure, first, sign, second = parts.groups()
    higher, lower = _side(first.strip(), design), _side(second.strip(), design)
    if set(higher.conditions) & set(lower.conditions):
        raise PsynormError(
            f"--differ {text}: {higher.name} and {lower.name} share a condition. "
            "Compare two conditions, or two levels of one factor."
        )
    if sign in "<＜":
        higher, lower = lower, higher
    return Manipulation(measures.find(measure, "--differ"), higher, lower)


def sides_of(design: Design, factor: str) -> list[Side]:
    levels = design.levels[factor]
    return [side_of(design, each, levels.index[levels == each]) for each in levels.unique() if each]


def _side(name: str, design: Design) -> Side:
    """Find what a claim means by `name`: a condition, its levels as in a/b, or one level.

    Where two factors have a level of the same name, it must be written FACTOR=LEVEL.
    """
    spellings = []
    for condition, own_levels in design.levels.iterrows():
        side = side_of(design, condition, [condition])
        names = (condition, design.as_typed(condition), JOINER.join(own_levels).strip(JOINER))
        spellings += [(side, each) for each in names]
    for factor in design.levels:
        for side in sides_of(design, factor):
            full_name = f"{factor}={side.name}"
            spellings += [(side, side.name), (side._replace(name=full_name), full_name)]
    for folded in (str, str.lower):  # an exact match wins over one in another case
        found = {
            tuple(s.conditions): s for s, spelling in spellings if folded(spelling) == folded(name)
        }
        if len(found) == 1:
            return next(iter(found.values()))
        if found:
            raise PsynormError(
                f"--differ: {name!r} is a level of more than one factor. "
                f"Write FACTOR={name}, with one of {', '.join(design.levels)}."
            )
    levels = " or one level of a factor" if len(design.levels.columns) > 1 else ""
    raise PsynormError(
        f"--differ: there is no condition {name!r}. "
        f"Use one of {', '.join(design.conditions)}{levels}."
    )


def _equality(text: str, measures: Measures) -> tuple[str, float | None]:
    parts = re.fullmatch(r"(.+):\s*(-?\d*\.?\d+)", text)
    if not parts:
        return measures.find(text, "--equal"), None
    return measures.find(parts[1], "--equal"), require_bound(float(parts[2]), f"--equal {parts[1]}")


def require_bound(bound: float, option: str) -> float:
    if not isinstance(bound, int | float) or not 0 < bound < math.inf:
        raise PsynormError(f"{option}: the bound cannot be {bound!r}. Use a number above 0.")
    return bound
