"""Tell versions of one sentence from sentences that only share an item number."""

import math
from collections import Counter
from collections.abc import Sequence
from enum import Enum
from itertools import pairwise
from statistics import mean, median

import regex

from psynorm.text.script import UNSPACED

_WORD_OR_HANZI = regex.compile(rf"[{UNSPACED}]|[^\W_{UNSPACED}]+")
_SAMPLE = 40  # pairs
_RIVALS = 9  # how many sentences of other items each sentence is compared with
_MARGIN = 0.02  # by how much a sentence must be closer to its partner than to any rival
_NEAR_COPY, _UNLIKE = 0.75, 0.4  # shares of words in common
_NEARBY = 3  # items
_SHORTEST_SENTENCE = 4  # words or hanzi


class Likeness(Enum):
    VERSIONS = "versions"
    UNRELATED = "unrelated"
    UNCLEAR = "unclear"  # single words, one frame for every item, or only a target in common


def likeness(pairs: Sequence[Sequence[str]]) -> Likeness:
    """Judge a set of pairs as a whole, such as each item's sentences in two conditions.

    Versions share many words, and are more like each other than like the other items' sentences.
    Unrelated sentences share few words, and are paired no better than by chance.
    """
    sample = pairs[:: len(pairs) // _SAMPLE + 1]
    firsts, seconds = ([_words(pair[side]) for pair in sample] for side in (0, 1))
    if len(sample) < 2:
        return Likeness.UNCLEAR
    shared = mean(_shared(set(a), set(b)) for a, b in zip(firsts, seconds, strict=True))
    closest = _share_closest_to_own(firsts, seconds)
    if closest >= 0.75 and shared >= 0.3:
        return Likeness.VERSIONS
    chance = 1 / min(len(sample), _RIVALS + 1)
    are_sentences = min(median(map(len, side)) for side in (firsts, seconds)) >= _SHORTEST_SENTENCE
    if are_sentences and shared < 0.5 and closest < min(chance + 0.25, 0.5):
        return Likeness.UNRELATED
    return Likeness.UNCLEAR


def misplaced_version(items: Sequence[Sequence[str]]) -> tuple[str, str] | None:
    """Find a sentence that is unlike the rest of its item, but nearly a copy of one close by.

    `items` holds each item's sentences, in the sheet's order. This is what a column that has
    slipped by a row looks like. Return the two sentences, or None.
    """
    words = [[set(_words(text)) for text in item] for item in items]
    own = {
        (number, at): max(_shared(each, other) for other in item if other is not each)
        for number, item in enumerate(words)
        if len(item) > 1
        for at, each in enumerate(item)
    }
    if not own or median(own.values()) < _NEAR_COPY - 0.1:
        return None  # in this design, versions are not alike
    for (number, at), closest in own.items():
        if closest > _UNLIKE or len(words[number][at]) < _SHORTEST_SENTENCE:
            continue
        for near in range(max(0, number - _NEARBY), min(len(items), number + _NEARBY + 1)):
            for text, other in zip(items[near], words[near], strict=True):
                if near != number and _shared(words[number][at], other) >= _NEAR_COPY:
                    return items[number][at], text
    return None


def _shared(first: set[str], second: set[str]) -> float:
    """The share of two sentences' words that they have in common, from 0 to 1."""
    return 2 * len(first & second) / (len(first) + len(second) or 1)


def _words(text: str) -> list[str]:
    return _WORD_OR_HANZI.findall(text[-1000:].casefold())


def _share_closest_to_own(firsts: list[list[str]], seconds: list[list[str]]) -> float:
    """Return the share of pairs whose first sentence is closer to its partner than to any rival."""
    left, right = ([{*words, *pairwise(words)} for words in side] for side in (firsts, seconds))
    # A rare word in common says more than "the" does.
    counts = Counter(feature for features in left + right for feature in features)
    weight = {feature: math.log(2 * len(left) / count) for feature, count in counts.items()}

    def closeness(a: set[Sequence[str]], b: set[Sequence[str]]) -> float:
        in_common, in_first = (math.fsum(weight[each] for each in part) for part in (a & b, a))
        return in_common / (in_first or 1)

    wins = 0
    for at, features in enumerate(left):
        rivals = (right[at + 1 :] + right[:at])[:_RIVALS]
        best = max(closeness(features, rival) for rival in rivals)
        wins += closeness(features, right[at]) > best + _MARGIN
    return wins / len(left)
