"""How the word of an --also column, such as a preview or a prime, relates to the target.

Those cells belong to the sheet and not to a stimulus, so `score` calls `relation_columns`.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import pandas as pd

from psynorm.core.columns import Column
from psynorm.lexicon import relations
from psynorm.lexicon.readings import Reading, is_dictionary_word
from psynorm.scoring.measure import Columns, Measure
from psynorm.scoring.toolkit import Toolkit

ALSO = "`--also`"  # where the docs say that these columns are


class ReadWord(NamedTuple):
    text: str  # empty where the row has no such word
    reading: Reading


def relation_columns(
    words: Sequence[ReadWord], targets: Sequence[ReadWord], toolkit: Toolkit
) -> Columns:
    """Answer each question with 1 or 0, so that a condition's mean is the share of its items."""
    answers: dict[Measure, list[Any]] = {IS_WORD: [_is_word(each.text, toolkit) for each in words]}
    if toolkit.language.has_hanzi:
        pairs = list(zip(words, targets, strict=True))
        answers |= {
            SAME_SYLLABLE: [relations.same_syllables(a.reading, b.reading) for a, b in pairs],
            SAME_TONE: [relations.same_tones(a.reading, b.reading) for a, b in pairs],
            SHARED_RADICAL: [relations.share_radicals(a.text, b.text) for a, b in pairs],
            SHARED_COMPONENT: [relations.share_components(a.text, b.text) for a, b in pairs],
        }
    return {
        Column(measure.name): pd.array(values, "boolean").astype("Int64")
        for measure, values in answers.items()
    }


def _is_word(text: str, toolkit: Toolkit) -> bool | None:
    if not text or toolkit.lexicon is None:
        return None
    # The lexicon stops at the commonest words, and a rarer dictionary word is no non-word.
    return text in toolkit.lexicon or (toolkit.language.has_hanzi and is_dictionary_word(text))


def _of_hanzi(name: str, meaning: str) -> Measure:
    return Measure(
        name=name,
        meaning=meaning,
        fits=lambda language: language.has_hanzi,
        fills=(ALSO,),
        rank=65,
    )


IS_WORD = Measure(
    name="is_word",
    meaning="1 if it is in the lexicon or, for Chinese, anywhere in CC-CEDICT; else 0",
    fills=(ALSO,),
    rank=65,
)
SAME_SYLLABLE = _of_hanzi(
    "same_syllable", "1 if it has the target's syllables, whatever their tones; else 0"
)
SAME_TONE = _of_hanzi("same_tone", "1 if it has the target's tones; else 0")
SHARED_RADICAL = _of_hanzi(
    "shared_radical", "1 if each character that differs from the target's has its radical"
)
SHARED_COMPONENT = _of_hanzi(
    "shared_component",
    "1 if each character that differs from the target's shares a component with it",
)
