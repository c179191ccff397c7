"""Orthographic neighbourhoods: how many words of the lexicon are spelt nearly like a word."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, compress

import numpy as np

from psynorm.lexicon.lexicon import Lexicon

NEAREST = 20
_WORDS_AT_ONCE = 512  # bounds the size of a table of distances


def count_neighbours(words: Sequence[str], lexicon: Lexicon) -> np.ndarray:
    """Count the entries that differ from each word in exactly one place: cat has cot and hat."""
    counts = _pattern_counts(lexicon)
    # A word of the lexicon matches all its own patterns, but is not its own neighbour.
    return np.array(
        [
            sum(counts[pattern] - (word in lexicon.words) for pattern in _with_one_gap(word))
            for word in words
        ],
        float,
    )


def old20(words: Sequence[str], lexicon: Lexicon, *, of_hanzi: bool) -> np.ndarray:
    """Return each word's mean Levenshtein distance to the 20 nearest other entries."""
    if len(lexicon.words) <= NEAREST:
        return np.full(len(words), np.nan)
    # A word with 20 neighbours needs no search, as each of them is one edit away.
    sparse = set(compress(words, count_neighbours(words, lexicon) < NEAREST))
    nearest = dict((_among_families if of_hanzi else _among_lengths)(sparse, lexicon))
    return np.array([nearest[word].sum() / NEAREST if word in sparse else 1.0 for word in words])


@lru_cache(maxsize=1)
def _pattern_counts(lexicon: Lexicon) -> Counter[str]:
    return Counter(chain.from_iterable(map(_with_one_gap, lexicon.words)))


def _with_one_gap(word: str) -> list[str]:
    """List a word's patterns: for cat, they are _at, c_t and ca_, with a line break for each _."""
    return [f"{word[:at]}\n{word[at + 1 :]}" for at in range(len(word))]


def _among_families(words: set[str], lexicon: Lexicon) -> Iterator[tuple[str, np.ndarray]]:
    """Compare a word only with the entries that share a character with it, which are few.

    Any other entry is as far away as the longer of the two is long, so the shortest stand for all.
    """
    shortest = sorted(lexicon.words, key=len)[: NEAREST + 1]
    for word in words:
        entries = set(shortest).union(*(lexicon.families.get(each, ()) for each in word))
        yield word, _nearest([word], list(entries))[0]


def _among_lengths(words: set[str], lexicon: Lexicon) -> Iterator[tuple[str, np.ndarray]]:
    """Compare words with the entries of their own length, then of one more or less, and so on.

    Two words differ by at least the difference in their lengths, so the search can soon stop.
    """
    entries, wanted = defaultdict(list), defaultdict(list)
    for entry in lexicon.words:
        entries[len(entry)].append(entry)
    for word in words:
        wanted[len(word)].append(word)
    for length, group in wanted.items():
        for start in range(0, len(group), _WORDS_AT_ONCE):
            chunk = np.array(group[start : start + _WORDS_AT_ONCE], object)
            best = np.full((len(chunk), NEAREST), np.inf)
            for other in sorted(entries, key=lambda each: abs(each - length)):
                unsure = best.max(axis=1) > abs(other - length)
                if not unsure.any():
                    break
                found = _nearest(chunk[unsure].tolist(), entries[other])
                best[unsure] = np.sort(np.hstack([best[unsure], found]))[:, :NEAREST]
            yield from zip(chunk, best, strict=True)


def _nearest(words: list[str], entries: list[str]) -> np.ndarray:
    """Return a row for each word: its distances to the 20 nearest entries other than itself."""
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import cdist

    distances = cdist(words, entries, scorer=Levenshtein.distance, dtype=np.int32)
    nearest = np.sort(distances)[:, : NEAREST + 1].astype(float)
    return np.sort(np.where(nearest == 0, np.inf, nearest))[:, :NEAREST]
