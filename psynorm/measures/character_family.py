"""The words that each Chinese character forms (--add characters)."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from psynorm.core.phrases import Phrase
from psynorm.scoring.characters import CharacterMeasure, Counted
from psynorm.scoring.toolkit import Toolkit

_POSITION_METHODS = Phrase(
    "A character's positional probabilities are the shares of the words of two or more characters "
    "in {sources} that hold it in which it comes first, and last.",
    "词首和词尾位置概率分别为{sources}中含该字的多字词里，该字位于词首和词尾的比例。",
)


def _families(characters: Sequence[Counted], toolkit: Toolkit) -> Iterator[tuple[str, list[str]]]:
    """Give each character as the lexicon spells it, with the words that hold it."""
    lexicon = toolkit.lexicon
    assert lexicon is not None, "Chinese always has one"
    spelt = (each.hanzi if each.is_kept else lexicon.spell(each.hanzi) for each in characters)
    return ((each, lexicon.families.get(each, [])) for each in spelt)


def _family_sizes(characters: Sequence[Counted], toolkit: Toolkit) -> Any:
    return pd.array([len(family) for _, family in _families(characters, toolkit)], "Int64")


def _share_of_family(
    test: Callable[[str, str], bool], characters: Sequence[Counted], toolkit: Toolkit
) -> np.ndarray:
    shares = []
    for character, family in _families(characters, toolkit):
        passed = [test(word, character) for word in family if word != character]
        shares.append(sum(passed) / len(passed) if passed else np.nan)
    return np.array(shares, float)


FAMILY_SIZE = CharacterMeasure(
    name="family_size",
    meaning="The lexicon's words that hold the character, in any position",
    label="{of} family size",
    label_zh="{of}构词数",
    unit="words",
    methods=Phrase(
        "A character's family size is the number of words in {sources} that hold it.",
        "构词数为{sources}中含有该字的词的个数。",
    ),
    card="lexicon",
    rank=36,
    is_counted=True,
    compute=_family_sizes,
)
BEGINS_WORD = CharacterMeasure(
    name="begins_word",
    meaning="Of the lexicon's longer words that hold the character, the share that it begins",
    label="{of} word-initial probability",
    label_zh="{of}词首位置概率",
    unit="probability",
    methods=_POSITION_METHODS,
    card="lexicon",
    rank=36,
    is_counted=True,
    compute=partial(_share_of_family, str.startswith),
)
ENDS_WORD = CharacterMeasure(
    name="ends_word",
    meaning="Of the lexicon's longer words that hold the character, the share that it ends",
    label="{of} word-final probability",
    label_zh="{of}词尾位置概率",
    unit="probability",
    methods=_POSITION_METHODS,
    card="lexicon",
    rank=36,
    is_counted=True,
    compute=partial(_share_of_family, str.endswith),
)
