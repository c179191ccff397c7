"""Lists in which each participant reads each item once, and every condition equally often."""

import math
import random
from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.design.checks import cell_findings
from psynorm.design.ordering import FILLER, interleaved, one_version_each
from psynorm.design.structure import Design
from psynorm.design.versions import filler_sets
from psynorm.text.likeness import Likeness, likeness

_MAX_LISTS = 120


def make_lists(design: Design, max_run: int, seed: int) -> pd.DataFrame:
    """Give each trial its `list` and `position`, from 1. The index is the trial's table row."""
    _require_complete(design)
    require_fillers_apart(design)
    rng = random.Random(seed)
    extras = {role: filler_sets(design.with_role(role)) for role in ("filler", "practice")}
    lists = []
    for shift, rows in enumerate(_assign(design, list_count(design))):
        number = shift + 1
        fillers, practice = (_filler_rows(sets, shift, design) for sets in extras.values())
        piles = {
            kind: rng.sample(each, len(each)) for kind, each in {**rows, FILLER: fillers}.items()
        }
        order = interleaved(piles, max_run, rng)
        positions = range(1, len(practice) + len(order) + 1)
        lists.append(pd.DataFrame({"list": number, "position": positions}, index=practice + order))
    return pd.concat(lists)


def imbalances(design: Design) -> list[str]:
    """Explain each set of items that does not divide evenly among its conditions."""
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
    return list(dict.fromkeys(notes))


def list_count(design: Design) -> int:
    """The fewest lists over which every version of every item is read equally often."""
    versions = [len(family) for family in design.families]
    for role in ("filler", "practice"):
        versions += [table.shape[1] for table in filler_sets(design.with_role(role))]
    if (count := math.lcm(*versions)) > _MAX_LISTS:
        raise PsynormError(
            f"These sets of items have different numbers of conditions, and would need {count} "
            f"lists; the limit is {_MAX_LISTS}. Leave out a set, or give it fewer conditions."
        )
    return count


def rotation_notes(design: Design) -> list[str]:
    """Tell the user about fillers with several versions, which differ from list to list."""
    sets = [table for table in filler_sets(design.with_role("filler")) if table.shape[1] > 1]
    if not sets:
        return []
    first = design.rows.loc[sets[0][0, 0], "item"]
    return [
        f"Fillers with several versions: {sum(map(len, sets)):,}, such as item {first}. "
        "Each list has one version of each."
    ]


def contrast_codes(design: Design, orders: Mapping[str, Sequence[str]]) -> pd.DataFrame:
    """Make the contrast codes for a regression, with a row for each condition.

    Each column compares one level with its factor's first, and sums to 0 over the levels: -0.5
    and 0.5 where there are two. Each experiment is coded on its own. `orders` has all the levels
    of any factor that is not to go in the order of the sheet.
    """
    tables = []
    for experiment in design.experiments.values():
        codes = {}
        for factor, column in experiment.levels.items():
            # Levels go in the order of the whole sheet, so that a code means one thing throughout.
            order = orders.get(factor, design.levels[factor].unique())
            levels = [each for each in order if each in column.array]
            for level in levels[1:]:
                name = f"{factor}_c" if len(levels) == 2 else f"{factor}_{level or 'blank'}_c"
                codes[name] = (column == level) - 1 / len(levels)
        tables.append(pd.DataFrame(codes, index=experiment.levels.index))
    return pd.concat(tables).reindex(design.levels.index)


def _filler_rows(sets: list[np.ndarray], shift: int, design: Design) -> list[int]:
    """Choose one list's version of each filler, in sheet order."""
    chosen = [row for table in sets for row in one_version_each(table, shift)]
    return design.rows.index[design.rows.index.isin(chosen)].tolist()


def _assign(design: Design, count: int) -> list[dict[str, list[int]]]:
    """Choose the rows of each list, by condition.

    Item i takes condition i + l in list l. So the seed changes a list's order, never its contents.
    """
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


def require_fillers_apart(design: Design) -> None:
    """A filler is in every list, so it must not be a version of an experimental item."""
    fillers, items = (
        rows[rows["numbered"]].drop_duplicates("item")
        for rows in (design.with_role("filler"), design.experimental)
    )
    both = fillers.merge(items, on="item")
    if likeness(both[["text_x", "text_y"]].to_numpy().tolist()) == Likeness.VERSIONS:
        raise PsynormError(
            f"{len(both):,} fillers are versions of experimental items, such as item "
            f"{both['item'][0]}, so a list would hold two versions of those. Make them a "
            "condition, or delete them. If they are separate items, give them numbers of their own."
        )
