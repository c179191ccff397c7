"""Random orders of trials, in which nothing comes too many times in a row."""

import math
import random
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from psynorm.core.errors import PsynormError

FILLER = ""  # no condition has this name
_TRIAL = "trial"
# Runs of fillers may be a third longer than they must be. With no slack, the order would be
# predictable: every third trial, say, would be experimental.
_FILLER_SLACK = 4 / 3

_Trial = TypeVar("_Trial")


def one_version_each(sets: Iterable[Sequence[_Trial]], shift: int) -> list[_Trial]:
    """Choose one list's version of each filler. As in a Latin square, the versions rotate."""
    return [versions[(at + shift) % len(versions)] for at, versions in enumerate(sets)]


def interleaved(
    piles: Mapping[str, list[_Trial]], max_run: int, rng: random.Random
) -> list[_Trial]:
    """Empty shuffled piles of trials, one for each condition and one for FILLER, into one list."""
    counts = {condition: len(pile) for condition, pile in piles.items() if condition != FILLER}
    return [piles[kind].pop() for kind in trial_order(counts, len(piles[FILLER]), max_run, rng)]


def trial_order(
    counts: Mapping[str, int], fillers: int, max_run: int, rng: random.Random
) -> list[str]:
    """Choose a condition, or FILLER, for each position of one list.

    If possible, the experimental trials are ordered first, with at most `max_run` of a condition in
    a row, and the fillers are spread among them. Otherwise fillers are used to break up the runs.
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
    """Tell whether the remaining trials can be ordered, after `run` trials of the kind `last`.

    For each kind, n other trials leave n + 1 gaps, and each gap holds at most the kind's limit.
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
