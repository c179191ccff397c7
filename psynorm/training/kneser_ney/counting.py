"""Count the n-grams of one part."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from psynorm.training.kneser_ney.arrays import group
from psynorm.training.kneser_ney.parts import Mail, Parts
from psynorm.training.kneser_ney.vocabulary import BOUNDARY
from psynorm.training.kneser_ney.workspace import Stored, Workspace


class Level(NamedTuple):
    """A part's distinct n-grams of one length, sorted by their words from last to first."""

    first: Stored  # the first word
    suffix: Stored  # the other words: a row of the level below or, for a bigram, a word
    adjusted: Stored  # Kneser-Ney's adjusted count
    kept: Stored  # False if pruned


def send_windows(chunk: Stored, order: int, parts: Parts, space: Workspace) -> Mail:
    """Make a row for each token, and address it to the part of the word before that token.

    A row holds the token and then its context, nearest word first: "a b c" gives [c, b, a].
    """
    padded = np.concatenate([np.full(order - 1, BOUNDARY, np.uint32), chunk[:]])
    positions, offsets = parts.route(padded[order - 2 : -1])
    windows = np.empty((len(positions), order), np.uint32)
    for distance in range(order):
        windows[:, distance] = padded[order - 1 - distance :].take(positions)
    return Mail(space.store(windows), offsets)


def count_levels(windows: np.ndarray, prune: Sequence[int], space: Workspace) -> list[Level]:
    """Count one part's bigrams, then its trigrams, and so on, adding a word on the left."""
    levels: list[Level] = []
    rows, suffix = np.arange(len(windows), dtype=np.uint32), windows[:, 0]
    grams = group(suffix, windows[:, 1])
    for length in range(2, len(prune) + 1):
        suffix, first, count = grams[:3]
        kept = count > prune[length - 1]
        if length < len(prune):
            extends = first != BOUNDARY
            goes_on = np.repeat(extends, count)
            rows, labels = rows.take(grams.rows[goes_on]), grams.labels()[goes_on]
            del grams, goes_on
            grams = group(labels, windows[:, length][rows])
            # Below the top order, Kneser-Ney counts the distinct words that precede an n-gram.
            # Nothing precedes <s>, so an n-gram that starts a sentence keeps its raw count.
            followed = np.bincount(grams.major, minlength=len(first)).astype(np.uint32)
            count = np.where(extends, followed, count)
        levels.append(Level(*map(space.store, (first, suffix, count, kept))))
    return levels


def counts_of_counts(count: np.ndarray) -> np.ndarray:
    """How many n-grams have a count of 1, 2, 3 and 4."""
    return np.array([np.count_nonzero(count == times) for times in range(1, 5)])
