"""Join a model's tokens into whole words, following the likeliest unfinished ones."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from psynorm.scoring.prediction.readers import LONGEST_WORD, Ids, Reader
from psynorm.scoring.prediction.spelling import Speller

BEAM = 256
_NEGLIGIBLE = 1e-8  # a path below this is forgotten
_NOT_WORTH_A_STEP = 1e-6
_DISTRIBUTIONS_AT_ONCE = 256


class Query(NamedTuple):
    text: str
    history: Ids  # the text in tokens
    first: np.ndarray  # the distribution of the next token
    beam: int


class _Path(NamedTuple):
    tokens: Ids
    spelt: bytes
    probability: float


def search_words(
    reader: Reader, speller: Speller, query: Query
) -> tuple[dict[str, float], np.ndarray]:
    """The probability of each word found, and of each path that was left unfinished.

    A word's probability is summed over its spellings in tokens. An unfinished path counts for
    no word, so a probability is never too high.
    """
    words: dict[str, float] = defaultdict(float)
    paths, distributions = (
        [_Path(query.history, speller.start(query.text), 1.0)],
        iter([query.first]),
    )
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
        parent = np.repeat(np.arange(len(paths)), [len(each) for each in tokens])
        token, mass = np.concatenate(tokens), np.concatenate(masses)
        kept = highest(np.where(mass >= floor, mass, 0), query.beam if steps_left else 0)
        unfinished.append(np.delete(mass, kept))
        if not kept:
            break
        if len(kept) == query.beam:  # no later path is worth more than one that was dropped
            floor = mass[kept[-1]]
        paths = [_extended(paths[parent[i]], int(token[i]), float(mass[i]), speller) for i in kept]
        distributions = _after(reader, paths)
    return words, np.concatenate(unfinished)


def highest(probabilities: np.ndarray, count: int) -> list[int]:
    """The places of the highest probabilities, in descending order, leaving out zeros."""
    least = np.partition(probabilities, -count)[-count] if count < len(probabilities) else 0
    places = np.flatnonzero((probabilities >= least) & (probabilities > 0))
    return places[np.argsort(-probabilities[places], kind="stable")][:count].tolist()


def _extended(path: _Path, token: int, probability: float, speller: Speller) -> _Path:
    return _Path((*path.tokens, token), speller.extend(path.spelt, token), probability)


def _after(reader: Reader, paths: Sequence[_Path]) -> Iterator[np.ndarray]:
    for start in range(0, len(paths), _DISTRIBUTIONS_AT_ONCE):
        yield from reader.after(
            [path.tokens for path in paths[start : start + _DISTRIBUTIONS_AT_ONCE]]
        )
