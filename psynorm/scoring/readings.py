"""The reading of each word of a batch, in its sentence."""

from collections.abc import Iterator
from functools import cache
from itertools import chain
from typing import NamedTuple

import numpy as np
import pandas as pd

from psynorm.core.problems import Problem, ScoringKind
from psynorm.lexicon.readings import (
    Reading,
    has_context_rule,
    is_settled,
    junctions,
    read_between,
    read_word,
    spell,
)
from psynorm.scoring.batch import Batch
from psynorm.text.script import simplified


class Readings(NamedTuple):
    """The readings of a batch's words. Word `i` is `distinct[codes[i]]`, with its reading."""

    codes: np.ndarray
    distinct: list[tuple[str, Reading]]


def read_words(batch: Batch) -> Readings:
    """Read each distinct word once, and again in the few places where its context may matter."""
    units, table = batch.units, batch.toolkit.readings
    codes, found = pd.factorize(units.text)
    words = found.tolist()
    numbers = {(word, read_word(word)): code for code, word in enumerate(words)}
    if not words:
        return Readings(codes, [])
    # The numbers of each word's neighbours in `words`, or -1 at the edge of its sentence.
    before, after = np.roll(codes, 1), np.roll(codes, -1)
    whole = units.sentences.exists
    before[units.sentences.first[whole]] = after[units.sentences.stop[whole] - 1] = -1
    places = np.flatnonzero(_may_vary(words, codes))
    texts, read = np.array([*words, ""], object), cache(read_between)
    contexts = (texts[each[places]] for each in (before, codes, after))
    for at, earlier, word, later in zip(places.tolist(), *contexts, strict=True):
        reading = read(earlier, word, units.pos[at], later)
        codes[at] = numbers.setdefault((word, reading), len(numbers))
    if table:
        distinct = list(numbers)
        for run in map(slice, units.sentences.first[whole], units.sentences.stop[whole]):
            own, readings = zip(*(distinct[code] for code in codes[run]), strict=True)
            settled = zip(own, table.settle(own, readings), strict=True)
            codes[run] = [numbers.setdefault(each, len(numbers)) for each in settled]
    return Readings(codes, list(numbers))


def word_readings(batch: Batch) -> list[Reading]:
    """Return each word's reading. Call it as `batch.once(word_readings)`."""
    codes, distinct = batch.once(read_words)
    return [distinct[code][1] for code in codes.tolist()]


def target_readings(batch: Batch) -> list[tuple[str, Reading]]:
    """Return each stimulus's target, without its outer punctuation, and the target's reading."""
    codes, distinct = batch.once(read_words)
    bare = batch.units.without_outer_punctuation(batch.units.targets)
    targets: list[tuple[str, Reading]] = [("", ())] * len(bare.first)
    for i in np.flatnonzero(bare.exists).tolist():
        parts = [distinct[code] for code in codes[bare.first[i] : bare.stop[i]].tolist()]
        reading = tuple(chain.from_iterable(reading for _, reading in parts))
        targets[i] = "".join(word for word, _ in parts), reading
    return targets


def reading_problems(batch: Batch) -> Iterator[Problem]:
    if not batch.toolkit.language.has_hanzi:
        return
    for i, (target, reading) in enumerate(batch.once(target_readings)):
        if reading and not is_settled(reading):
            yield Problem(
                ScoringKind.SEVERAL_READINGS,
                "note",
                f"The target {target} has several readings: {spell(reading, target)}.",
                "Its pinyin lists them all, and what depends on the reading is empty.",
                "If its sound matters, settle it in a table of words and pinyin: --readings FILE.",
                stimulus=i,
            )


def _may_vary(words: list[str], codes: np.ndarray) -> np.ndarray:
    """Mark the words that may be read otherwise in their sentence than alone."""
    spelt = [simplified(word) for word in words]
    first, last = (np.array([ord(word[end]) for word in spelt])[codes] for end in (0, -1))
    # A pair of characters is compared as one number. A code point takes 21 bits.
    known = [ord(pair[0]) << 21 | ord(pair[1]) for pair in junctions()]
    joins = np.isin(last[:-1] << 21 | first[1:], known)
    is_lone = np.array([len(word) == 1 for word in words])[codes]
    beside_junction = np.append(joins, False) | np.append(False, joins)
    return np.array([has_context_rule(word) for word in words])[codes] | (is_lone & beside_junction)
