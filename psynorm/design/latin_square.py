"""Lists in which each participant reads each item once, and every condition equally often."""

import math
import random

import numpy as np
import pandas as pd

from psynorm.design.checks import cell_findings
from psynorm.design.ordering import FILLER, trial_order
from psynorm.design.structure import Design
from psynorm.errors import PsynormError

_MAX_LISTS = 120


def make_lists(design: Design, max_run: int, seed: int) -> pd.DataFrame:
    """`list` and `position`, from 1, indexed by the table's rows, which recur."""
    _require_complete(design)
    rng = random.Random(seed)
    once = design.rows[~design.rows["repeat"]]
    fillers, practice = (
        once.index[once["role"] == role].tolist() for role in ("filler", "practice")
    )
    lists = []
    for number, rows in enumerate(_assign(design), start=1):
        counts = {condition: len(each) for condition, each in rows.items()}
        piles = {
            kind: rng.sample(each, len(each)) for kind, each in {**rows, FILLER: fillers}.items()
        }
        order = [piles[kind].pop() for kind in trial_order(counts, len(fillers), max_run, rng)]
        positions = range(1, len(practice) + len(order) + 1)
        lists.append(pd.DataFrame({"list": number, "position": positions}, index=practice + order))
    return pd.concat(lists)


def imbalances(design: Design) -> list[str]:
    """Why the lists do not each have every condition equally often, if they do not."""
    notes = []
    for family in design.families:
        items = len(design.counts_in(family))
        each, extra = divmod(items, len(family))
        if extra:
            fewer = f", or keep {items - extra} with psynorm match" * (each > 0)
            notes.append(
                f"{items} items do not divide among {len(family)} conditions, so a list has "
                f"{each} or {each + 1} of each. Over all the lists, every item is still read "
                f"equally often in each condition. To balance each list, add "
                f"{len(family) - extra} more{fewer}."
            )
    return notes


def contrast_codes(design: Design) -> pd.DataFrame:
    """A row a condition. Each column compares one level with its factor's first, and sums to 0
    over the levels: -0.5 and 0.5 where there are two."""
    codes = {}
    for factor, column in design.levels.items():
        levels = column.unique()
        for level in levels[1:]:
            name = f"{factor}_c" if len(levels) == 2 else f"{factor}_{level or 'blank'}_c"
            codes[name] = (column == level) - 1 / len(levels)
    return pd.DataFrame(codes, index=design.levels.index)


def _assign(design: Design) -> list[dict[str, list[int]]]:
    """Each list's rows by condition. Item i takes condition i + l in list l, so that the seed
    changes the order of a list, and never what is in it."""
    count = math.lcm(*map(len, design.families))
    if count > _MAX_LISTS:
        raise PsynormError(
            f"These sets of items have different numbers of conditions, and would need {count} "
            f"lists; the limit is {_MAX_LISTS}. Make some of them fillers, with --fillers."
        )
    labels = design.rows.index
    places = design.by_item(
        pd.Series(np.arange(len(labels)), labels)[design.experimental.index].reindex(labels)
    )
    lists: list[dict[str, list[int]]] = [{} for _ in range(count)]
    for family in design.families:
        square = places[family].dropna().to_numpy(int)
        for shift, rows in enumerate(lists):
            for i, condition in enumerate(family):
                rows[condition] = labels[
                    square[(i - shift) % len(family) :: len(family), i]
                ].tolist()
    return lists


def _require_complete(design: Design) -> None:
    faults = [finding.problem for finding in cell_findings(design)]
    if faults:
        more = f" And {len(faults) - 3} more." if len(faults) > 3 else ""
        raise PsynormError(
            "A Latin square needs each item once in each of its conditions. "
            f"{' '.join(faults[:3])}{more} Mend those rows, add any column that tells them apart "
            "to --by, or make them fillers with --fillers COL=VALUE."
        )
