"""What each Chinese character looks like (--add characters)."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from psynorm.core.phrases import Phrase
from psynorm.lexicon.hanzi import hanzi
from psynorm.scoring.characters import CharacterMeasure
from psynorm.scoring.toolkit import Toolkit


def _radicals(characters: Sequence[str], toolkit: Toolkit) -> Any:
    return pd.array([hanzi(each).radical for each in characters], "str")


def _structures(characters: Sequence[str], toolkit: Toolkit) -> Any:
    return pd.array([hanzi(each).structure for each in characters], "str")


RADICAL = CharacterMeasure(
    name="radical",
    meaning="The character's dictionary radical, as it is written there: 氵 for 清",
    source="Unihan 15.0",
    methods=Phrase(
        "Radicals are from Unicode's Unihan database (version 15.0).",
        "部首取自Unicode的Unihan数据库（15.0版）。",
    ),
    rank=35,
    compute=_radicals,
)
STRUCTURE = CharacterMeasure(
    name="structure",
    meaning="single, left-right, top-bottom, half-enclosed, enclosed or overlaid",
    source="BabelStone's Ideographic Description Sequences",
    methods=Phrase(
        "The structure of characters is from BabelStone's Ideographic Description Sequences.",
        "汉字结构依据BabelStone的表意文字描述序列确定。",
    ),
    rank=35,
    compute=_structures,
)
