"""The reading of each word of a batch, in its sentence."""

from collections.abc import Iterator
from functools import cache
from itertools import chain

import numpy as np

from psynorm.core.problems import Problem, ScoringKind
from psynorm.lexicon.readings import Reading, is_settled, read_between, spell
from psynorm.scoring.batch import Batch


def word_readings(batch: Batch) -> list[Reading]:
    """Return each word's reading. Call it as `batch.once(word_readings)`."""
    units, table = batch.units, batch.toolkit.readings
    words = units.text.tolist()
    first, stop = units.sentences.first, units.sentences.stop
    before, after = (np.roll(np.array(words, object), shift) for shift in (1, -1))
    before[first[stop > first]] = after[stop[stop > first] - 1] = ""
    readings = list(map(cache(read_between), before, words, units.pos, after))
    if table:
        for sentence in map(slice, first, stop):
            readings[sentence] = table.settle(words[sentence], readings[sentence])
    return readings


def target_readings(batch: Batch) -> list[tuple[str, Reading]]:
    """Return each stimulus's target, without its outer punctuation, and the target's reading."""
    units, readings = batch.units, batch.once(word_readings)
    words, bare = units.text.tolist(), units.without_outer_punctuation(units.targets)
    return [
        ("".join(words[run]), tuple(chain.from_iterable(readings[run])))
        for run in map(slice, bare.first.tolist(), bare.stop.tolist())
    ]


def reading_problems(batch: Batch) -> Iterator[Problem]:
    if not batch.toolkit.language.has_hanzi:
        return
    for i, (target, reading) in enumerate(batch.once(target_readings)):
        if not is_settled(reading):
            yield Problem(
                ScoringKind.SEVERAL_READINGS,
                "note",
                f"The target {target} has several readings: {spell(reading, target)}.",
                "Its pinyin lists them all, and what depends on the reading is empty.",
                "If its sound matters, settle it in a table of words and pinyin: --readings FILE.",
                stimulus=i,
            )
