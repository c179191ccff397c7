"""From adjusted counts to probabilities and back-off weights."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from psynorm.training.kneser_ney.arrays import group
from psynorm.training.kneser_ney.counting import Level
from psynorm.training.kneser_ney.parts import Mail, Parts
from psynorm.training.kneser_ney.vocabulary import START
from psynorm.training.kneser_ney.workspace import Stored, Workspace

Discounts = tuple[float, float, float]  # taken from a count of 1, of 2, and of 3 or more
FALLBACK_DISCOUNTS: Discounts = (0.5, 1.0, 1.5)


class Smoothed(NamedTuple):
    probability: Stored  # of each n-gram of a level
    # The weights of the level's contexts. A context is itself an n-gram, one word shorter, whose
    # line another part writes. Both parts sort it by its words from last to first, so the weights
    # arrive in the order of the lines, with no need of keys.
    backoffs: Mail


def estimate_discounts(counts_of_counts: np.ndarray) -> Discounts | None:
    """Apply Chen and Goodman's equation 26. None if the corpus is too small or odd for it."""
    n1, n2, n3, n4 = counts_of_counts.tolist()
    if not (n1 and n2 and n3):
        return None
    y = n1 / (n1 + 2 * n2)
    discounts = (1 - 2 * y * n2 / n1, 2 - 3 * y * n3 / n2, 3 - 4 * y * n4 / n3)
    # A discount of 0 could leave a context with nothing for the words that it has not seen.
    return discounts if min(discounts) > 1e-9 else None


def unigram_probabilities(count: np.ndarray, kept: np.ndarray, discounts: Discounts) -> np.ndarray:
    """Smooth the unigrams with a uniform distribution over the kept words, </s> and <unk>."""
    context = np.zeros(len(count), np.intp)
    uniform = np.float32(1 / (np.count_nonzero(kept) - 1))
    probability, _ = _interpolate(count, kept, context, uniform, discounts)
    probability[START] = 1  # never predicted; the ARPA convention
    return probability


def smooth_levels(
    levels: Sequence[Level],
    unigrams: np.ndarray,
    discounts: Sequence[Discounts],
    part: int,
    parts: Parts,
    space: Workspace,
) -> list[Smoothed]:
    """Work up from the bigrams, interpolating each level with the one below."""
    smoothed, probability = [], unigrams
    for length, level in enumerate(levels, start=2):
        first, suffix = level.first[:], level.suffix[:]
        if length == 2:
            context = first - np.uint32(parts.edges[part])
            owner = np.zeros(context.max(initial=0) + 1, np.uint32)
        else:
            contexts = group(context.take(suffix), first)
            context = np.empty(len(first), np.uint32)
            context[contexts.rows] = contexts.labels()
            # A context's last word but one says which part writes its line.
            owner = contexts.minor if length == 3 else owner.take(contexts.major)
            del contexts
        probability, backoff = _interpolate(
            level.adjusted[:],
            level.kept[:],
            context,
            probability.take(suffix),
            discounts[length - 1],
        )
        order, offsets = parts.route(owner[: len(backoff)])
        mail = Mail(space.store(backoff.take(order)), offsets)
        smoothed.append(Smoothed(space.store(probability), mail))
    return smoothed


def _interpolate(
    count: np.ndarray,
    kept: np.ndarray,
    context: np.ndarray,
    shorter: np.ndarray | np.float32,
    discounts: Discounts,
) -> tuple[np.ndarray, np.ndarray]:
    """Return each n-gram's probability, and each context's back-off weight.

    A context sets aside the discount of each n-gram that it keeps, and the whole count of each that
    is pruned. That mass is shared out in proportion to the `shorter` context's probabilities.
    """
    context = context.astype(np.intp, copy=False)
    freed = np.array([0.0, *discounts]).take(count, mode="clip")
    np.copyto(freed, count, where=~kept)
    total = np.bincount(context, count)
    backoff = np.bincount(context, freed)
    backoff = np.divide(backoff, total, out=np.ones(len(total)), where=total > 0).astype(np.float32)
    probability = np.subtract(count, freed, out=freed).astype(np.float32)
    probability /= total.astype(np.float32).take(context)
    probability += backoff.take(context) * shorter
    return probability, backoff
