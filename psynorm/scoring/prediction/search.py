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


class Found(NamedTuple):
    words: dict[str, float]  # each word's probability, summed over its spellings in tokens
    unfinished: np.ndarray  # the probability of each path that was not followed to its end


def search_words(
    reader: NextTokenReader, speller: Speller, queries: Sequence[Query]
) -> list[Found]:
    """Find the next words for each query.

    An unfinished path counts for no word, so a probability is never too high. The searches advance
    together, because after its second step each has too few paths to keep a model busy.
    """
    searches = [_Search(query, speller) for query in queries]
    distributions = iter([query.next_token for query in queries])
    for steps_left in reversed(range(LONGEST_WORD)):
        for search in searches:
            if search.paths:
                search.advance(distributions, is_last=not steps_left)
        paths = [path for search in searches for path in search.paths]
        distributions = _distributions_after(reader, paths)
    return [Found(search.words, np.concatenate(search.unfinished)) for search in searches]


class _Search:
    """The state of one query's search."""

    def __init__(self, query: Query, speller: Speller) -> None:
        self._speller, self._beam, self._floor = speller, query.beam, _NOT_WORTH_A_STEP
        self.paths = [_Path(query.history, speller.start(query.text), 1.0)]
        self.words: dict[str, float] = defaultdict(float)
        self.unfinished: list[np.ndarray] = []

    def advance(self, distributions: Iterator[np.ndarray], is_last: bool) -> None:
        """Take one distribution for each path, note the words that end, and extend the rest."""
        paths, speller = self.paths, self._speller
        tokens, masses = [], []
        for path in paths:
            probabilities = next(distributions)
            settled, unsettled = speller.settle(path.spelt, probabilities)
            for word, probability in settled:
                self.words[word] += path.probability * probability
            likely = unsettled[probabilities[unsettled] >= _NEGLIGIBLE / path.probability]
            tokens.append(likely)
            masses.append(path.probability * probabilities[likely].astype(float))
        # Keep the likeliest continuations of all the paths together.
        parent = np.repeat(np.arange(len(paths)), [len(each) for each in tokens])
        token, mass = np.concatenate(tokens), np.concatenate(masses)
        kept = highest(np.where(mass >= self._floor, mass, 0), 0 if is_last else self._beam)
        self.unfinished.append(np.delete(mass, kept))
        if len(kept) == self._beam:  # no later path is worth more than one that was dropped
            self._floor = mass[kept[-1]]
        self.paths = [
            _extended(paths[parent[i]], int(token[i]), float(mass[i]), speller) for i in kept
        ]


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
