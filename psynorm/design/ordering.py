"""Random orders of trials, in which nothing comes too many times in a row."""

import math
import random
from collections import Counter
from collections.abc import Mapping

from psynorm.core.errors import PsynormError

FILLER = ""  # no condition has this name
_TRIAL = "trial"
# Fillers held to their shortest possible runs would make every third trial, say, experimental.
_FILLER_SLACK = 4 / 3


def trial_order(
    counts: Mapping[str, int], fillers: int, max_run: int, rng: random.Random
) -> list[str]:
    """A condition, or FILLER, for each position of one list.

    Where it can be done, a condition's runs are limited even with the fillers taken out, and the
    fillers then part the experimental trials. Otherwise the fillers break up the conditions' runs.
    """
    trials = sum(counts.values())
    limits = dict.fromkeys(counts, max_run)
    filler_run = max(max_run, math.ceil(_FILLER_SLACK * fillers / (trials + 1)))
    if _fits(counts, limits):
        conditions = iter(_shuffled(counts, limits, rng))
        runs = {FILLER: filler_run, _TRIAL: max(max_run, math.ceil(trials / (fillers + 1)))}
        slots = _shuffled({FILLER: fillers, _TRIAL: trials}, runs, rng)
        return [next(conditions) if slot == _TRIAL else FILLER for slot in slots]

    with_fillers = {**counts, FILLER: fillers}
    if _fits(with_fillers, limits := limits | {FILLER: filler_run}):
        return _shuffled(with_fillers, limits, rng)
    condition, count = Counter(counts).most_common(1)[0]
    others = trials + fillers - count
    raise PsynormError(
        f"No order has at most {max_run} in a row: a list has {count} trials of {condition} and "
        f"only {others} others. Add {math.ceil(count / max_run) - 1 - others} fillers, or use "
        f"--max-run {math.ceil(count / (others + 1))}."
    )


def _fits(
    counts: Mapping[str, int], limits: Mapping[str, int], last: str = "", run: int = 0
) -> bool:
    """Whether the trials can be ordered, after `run` of `last` in a row.

    The other trials leave gaps, each of which holds so many of a kind.
    """
    total = sum(counts.values())
    return all(
        count + run * (kind == last) <= limits[kind] * (total - count + 1)
        for kind, count in counts.items()
    )


def _shuffled(
    counts: Mapping[str, int], limits: Mapping[str, int], rng: random.Random
) -> list[str]:
    """Draw trial after trial, passing over any that would leave the rest impossible to order."""
    left = dict(counts)
    order: list[str] = []
    run = 0
    for _ in range(sum(counts.values())):
        kinds = sorted((k for k in left if left[k]), key=lambda k: rng.expovariate(left[k]))
        if not order:
            kinds.sort(key=lambda kind: kind != FILLER)  # people are slow on their first trial
        for kind in kinds:
            longer = run + 1 if order and order[-1] == kind else 1
            if longer <= limits[kind] and _fits(
                left | {kind: left[kind] - 1}, limits, kind, longer
            ):
                break
        left[kind] -= 1
        order.append(kind)
        run = longer
    return order
