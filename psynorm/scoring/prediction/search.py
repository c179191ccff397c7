"""Join a model's tokens into whole words, following the likeliest unfinished ones."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from psynorm.scoring.prediction.readers import LONGEST_WORD, Ids, NextTokenReader
from psynorm.scoring.prediction.spelling import Speller

_NEGLIGIBLE = 1e-8  # a path below this is forgotten
_NOT_WORTH_A_STEP = 1e-6  # a path below this is not followed, but counts as unfinished
_DISTRIBUTIONS_AT_ONCE = 256


class Query(NamedTuple):
    text: str
    history: Ids  # the text in tokens
    next_token: np.ndarray  # the probability of each token coming next
    beam: int  # how many unfinished words to follow at once


class _Path(NamedTuple):
    """The beginning of a word."""

    tokens: Ids
    spelt: bytes
    probability: float


def search_words(
    reader: NextTokenReader, speller: Speller, query: Query
) -> tuple[dict[str, float], np.ndarray]:
    """Return the probability of each word found, and of each path that was left unfinished.

    A word's probability is summed over its spellings in tokens. An unfinished path counts for
    no word, so a probability is never too high.
    """
    words: dict[str, float] = defaultdict(float)
    paths = [_Path(query.history, speller.start(query.text), 1.0)]
    distributions = iter([query.next_token])
    floor, unfinished = _NOT_WORTH_A_STEP, []
    for steps_left in reversed(range(LONGEST_WORD)):
        tokens, masses = [], []
        for path, probabilities in zip(paths, distributions, strict=True):
            settled, unsettled = speller.settle(path.spelt, probabilities)
            for word, probability in settled:
                words[word] += path.probability * probability
            likely = unsettled[probabilities[unsettled] >= _NEGLIGIBLE / path.probability]
            tokens.append(likely)
            masses.append(path.probability * probabilities[likely].astype(float))
        # Keep the likeliest continuations of all the paths together.
        parent = np.repeat(np.arange(len(paths)), [len(each) for each in tokens])
        token, mass = np.concatenate(tokens), np.concatenate(masses)
        kept = highest(np.where(mass >= floor, mass, 0), query.beam if steps_left else 0)
        unfinished.append(np.delete(mass, kept))
        if not kept:
            break
        if len(kept) == query.beam:  # no later path is worth more than one that was dropped
            floor = mass[kept[-1]]
        paths = [_extended(paths[parent[i]], int(token[i]), float(mass[i]), speller) for i in kept]
        distributions = _distributions_after(reader, paths)
    return words, np.concatenate(unfinished)


def highest(probabilities: np.ndarray, count: int) -> list[int]:
    """Return the indices of the `count` highest probabilities, highest first, without zeros."""
    least = np.partition(probabilities, -count)[-count] if count < len(probabilities) else 0
    places = np.flatnonzero((probabilities >= least) & (probabilities > 0))
    return places[np.argsort(-probabilities[places], kind="stable")][:count].tolist()


def _extended(path: _Path, token: int, probability: float, speller: Speller) -> _Path:
    return _Path((*path.tokens, token), speller.extend(path.spelt, token), probability)


def _distributions_after(reader: NextTokenReader, paths: Sequence[_Path]) -> Iterator[np.ndarray]:
    for start in range(0, len(paths), _DISTRIBUTIONS_AT_ONCE):
        yield from reader.after(
            [path.tokens for path in paths[start : start + _DISTRIBUTIONS_AT_ONCE]]
        )
