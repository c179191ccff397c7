"""What a replacement target must be like: its lexical match, and its surprisal in each row."""

import math
import re
from collections.abc import Collection, Sequence
from typing import NamedTuple

import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.design.condition_names import ConditionNames
from psynorm.design.structure import Design
from psynorm.scoring.options import PER_NAT

# How far a replacement may lie from the word that it matches.
_TOLERANCES = {"n_chars": 0.0, "strokes": 2.0, "zipf": 0.3}
_ALIASES = {"length": "n_chars", "frequency": "zipf"}
_NUMBER = r"(\d+\.?\d*|\.\d+)"
_RANGE = re.compile(rf"{_NUMBER}?(?:[:–-]|\.\.){_NUMBER}?")


class Wanted(NamedTuple):
    low: float
    high: float
    named: bool  # by the user, and not merely what is usual for the condition


class Matching(NamedTuple):
    tolerances: dict[str, float]
    pos: bool = True
    tag: str | None = None  # in place of the word's own, which a tagger may have got wrong

    def loosened(self) -> "Matching":
        """A matching that nearly any word passes, but that still puts the closest words first."""
        return Matching({name: 20 * size for name, size in self.tolerances.items() if size}, False)


def read_matching(specs: Sequence[str], columns: Collection[str]) -> Matching:
    """Apply --match to the default matching. `columns` names the numeric measures of words."""
    usual = Matching({name: size for name, size in _TOLERANCES.items() if name in columns})
    for spec in specs:
        name, _, value = (part.strip() for part in spec.partition(":"))
        name = _ALIASES.get(name.lower(), name.removeprefix("target_"))
        if name == "none":
            usual = Matching({}, pos=False)
        elif name.lower() == "pos":
            usual = usual._replace(pos=value != "any", tag=value or None)
        elif name in columns and value == "any":
            usual.tolerances.pop(name, None)
        elif name in columns and (re.fullmatch(_NUMBER, value) if value else name in _TOLERANCES):
            usual.tolerances[name] = float(value or _TOLERANCES[name])
        else:
            raise PsynormError(
                f"--match cannot be {spec!r}. Write pos:TAG, or a measure ({', '.join(columns)}) "
                "with a tolerance, as in zipf:0.5 or strokes:any."
            )
    return usual


def rows_in(design: Design, conditions: pd.Series, name: str, option: str) -> pd.Series:
    """Which rows are in a condition, or in a level of one of its factors."""
    found = is_in(design, conditions, name)
    if not found.any():
        raise PsynormError(
            f"{option}: the item has no condition {name!r}. "
            f"Use one of: {', '.join(conditions.unique())}."
        )
    return found


def is_in(design: Design, conditions: pd.Series, name: str) -> pd.Series:
    """Mark the `conditions` that a name stands for, as it would in --differ."""
    name = str(name).strip()
    meant = {each for group in ConditionNames(design, "").meanings(name) for each in group}
    # A filler's label is no condition of the design.
    return conditions.isin(meant) if meant else conditions.str.casefold() == name.casefold()


def wanted_surprisal(
    specs: Sequence[str], focus: pd.Series, design: Design, values: pd.Series, unit: str
) -> dict[int, Wanted]:
    """Return the wanted range for each row of the item. A spec with no COND= is for `focus`.

    A row that no spec names should be like the other items of its condition.
    """
    rows = design.rows.loc[focus.index]
    one_bit = PER_NAT[unit] / PER_NAT["bits"]
    others = design.by_item(values).drop(index=rows["item"].iloc[0], errors="ignore")
    wanted = {}
    for row, condition in rows["condition"].items():
        usual = others.get(condition, pd.Series(dtype=float)).dropna()
        centre = usual.mean() if len(usual) else values[row]
        slack = max(one_bit, usual.std() / 2) if len(usual) > 1 else one_bit
        low, high = (0, math.inf) if math.isnan(centre) else (centre - slack, centre + slack)
        wanted[row] = Wanted(max(low, 0), high, named=False)
    for spec in specs:
        condition, _, value = re.sub("([<>])=", r"\1", spec).rpartition("=")
        chosen = (
            rows_in(design, rows["condition"], condition, "--surprisal") if condition else focus
        )
        wanted |= dict.fromkeys(chosen.index[chosen], _read_range(value, one_bit))
    return wanted


def _read_range(text: str, one_bit: float) -> Wanted:
    value = text.replace(" ", "")
    if re.fullmatch(_NUMBER, value):
        return Wanted(max(float(value) - one_bit, 0), float(value) + one_bit, named=True)
    value = re.sub(r"^>(.*)", r"\1:", value.replace("<", ":"))
    if (ends := _RANGE.fullmatch(value)) and any(ends.groups()):
        low, high = float(ends[1] or 0), float(ends[2] or math.inf)
        if low <= high:
            return Wanted(low, high, named=True)
    raise PsynormError(
        f"--surprisal cannot be {text!r}. Use a value (12), a range (10:14), an upper limit (:8) "
        "or a lower one (15:), with CONDITION= before it if need be."
    )
