"""How a Chinese word is read."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from psynorm.core.phrases import Phrase
from psynorm.lexicon.characters import pinyin
from psynorm.scoring.measure import WordMeasure
from psynorm.scoring.toolkit import Toolkit


def _readings(tagged: Sequence[tuple[str, str | None]], toolkit: Toolkit) -> Any:
    # Only 得 and 地 are read by their tag. Without it, the other words share one cached reading.
    return pd.array(
        [pinyin(word, tag if word.endswith(("得", "地")) else None) for word, tag in tagged], "str"
    )


PINYIN = WordMeasure(
    name="pinyin",
    meaning="Pinyin with tones; a lone character gets its commonest reading",
    source="the Python package pypinyin",
    methods=Phrase(
        "Pinyin is from the Python package pypinyin.", "拼音使用Python软件包pypinyin标注。"
    ),
    fits=lambda language: language.has_hanzi,
    by_tag=True,
    rank=21,
    compute=_readings,
)
