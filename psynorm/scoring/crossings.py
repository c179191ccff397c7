"""Find the words that straddle an edge of the target, as 研究生 does in 研究【生命】.

A reader of Chinese may take such a word for the intended one, and have to segment again.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from psynorm.core.problems import Problem, ScoringKind
from psynorm.lexicon.lexicon import Lexicon
from psynorm.scoring.batch import Batch
from psynorm.text.script import HAN

_LONGEST_WORD = 4


class Crossings(NamedTuple):
    target: str
    target_zipf: float
    words: dict[str, float]  # the Zipf frequency of each crossing word, commonest first


def find_crossings(batch: Batch) -> dict[int, Crossings]:
    """Return the crossings of each stimulus that has some. Call it through `batch.once`."""
    units, lexicon = batch.units, batch.toolkit.lexicon
    if not (lexicon and batch.toolkit.language.has_hanzi):
        return {}
    zipf = batch.toolkit.word_frequencies["zipf"].zipf
    targets = units.without_outer_punctuation(units.targets)
    found = {}
    for i in np.flatnonzero(targets.exists).tolist():
        text = units.stimuli[i].context + units.stimuli[i].text
        start = int(units.start[targets.first[i]] - units.passage_start[i])
        end = int(units.end[targets.stop[i] - 1] - units.passage_start[i])
        if words := [word for edge in (start, end) for word in _across(text, edge, lexicon)]:
            own, *others = zipf([text[start:end], *words]).tolist()
            ranked = sorted(zip(words, others, strict=True), key=lambda pair: -pair[1])
            found[i] = Crossings(text[start:end], own, dict(ranked))
    return found


def crossing_problems(batch: Batch) -> Iterator[Problem]:
    for i, (target, own, words) in batch.once(find_crossings).items():
        rivals = " and ".join(_with_frequency(*each) for each in words.items())
        yield Problem(
            ScoringKind.CROSSING_WORD,
            "note",
            f"An edge of the target {_with_frequency(target, own)} falls inside {rivals}.",
            "Readers may divide the text there in another way, above all if that word is commoner.",
            "Unless you study such ambiguity, consider changing the character beside the target.",
            stimulus=i,
        )


def _across(text: str, edge: int, lexicon: Lexicon) -> Iterator[str]:
    """Yield the lexicon's words that have characters on both sides of a place in the text."""
    if not (edge and HAN.match(text, edge - 1) and HAN.match(text, edge)):
        return
    first = max(0, edge - _LONGEST_WORD + 1)
    near, cut = text[first : edge + _LONGEST_WORD - 1], edge - first
    spelt = [lexicon.spell(each) for each in near]  # far quicker than converting every stretch
    for start in range(cut):
        for end in range(cut + 1, min(len(near), start + _LONGEST_WORD) + 1):
            if near[start:end] in lexicon.words or "".join(spelt[start:end]) in lexicon.words:
                yield near[start:end]


def _with_frequency(word: str, zipf: float) -> str:
    return f"{word} ({'unattested' if np.isnan(zipf) else f'Zipf {zipf:.2f}'})"
