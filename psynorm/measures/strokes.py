"""The visual complexity of a Chinese word, and of each of its characters."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from psynorm.core.columns import CHARACTERS, TARGET
from psynorm.core.phrases import Phrase
from psynorm.lexicon.hanzi import stroke_count
from psynorm.scoring.characters import CharacterMeasure
from psynorm.scoring.measure import WordMeasure
from psynorm.scoring.toolkit import Toolkit

_METHODS = Phrase(
    "Stroke counts are from Unicode's Unihan database (version 15.0).",
    "笔画数取自Unicode的Unihan数据库（15.0版）。",
)


def _strokes(texts: Sequence[str], toolkit: Toolkit) -> Any:
    return pd.array(np.array([stroke_count(text.replace(" ", "")) for text in texts]), "Int64")


STROKES = WordMeasure(
    name="strokes",
    meaning="Total strokes of the hanzi as typed",
    label="{of} strokes",
    label_zh="{of}笔画数",
    unit="strokes",
    source="Unihan 15.0",
    methods=_METHODS,
    fills=("words", "regions", TARGET, "pre1", "spill1"),
    fits=lambda language: language.has_hanzi,
    rank=20,
    compute=_strokes,
)
CHARACTER_STROKES = CharacterMeasure(
    name="strokes",
    meaning="The character's strokes, as it is typed",
    label="{of} strokes",
    label_zh="{of}笔画数",
    unit="strokes",
    source="Unihan 15.0",
    methods=_METHODS,
    fills=("words", CHARACTERS, TARGET),
    added_by="",
    rank=34,
    compute=_strokes,
)
