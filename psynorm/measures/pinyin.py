"""How a Chinese word is read."""

from typing import Any

import numpy as np
import pandas as pd

from psynorm.core.columns import TARGET
from psynorm.core.phrases import Phrase
from psynorm.lexicon.readings import is_settled, spell
from psynorm.models.protocol import Flag
from psynorm.scoring.batch import Batch, Spans
from psynorm.scoring.measure import Measure
from psynorm.scoring.readings import read_words, target_readings


def _pinyin(spans: Spans) -> Any:
    batch = spans.batch
    if spans.level == TARGET:
        pairs = batch.once(target_readings)
        return pd.array([spell(reading, target) for target, reading in pairs], "str")
    pinyin, settled = batch.once(_of_words)
    spans.flag("pinyin", np.where(settled, 0, Flag.SEVERAL_READINGS))
    return pinyin


def _of_words(batch: Batch) -> tuple[Any, np.ndarray]:
    """Return each word's pinyin, and whether its reading is settled."""
    codes, distinct = batch.once(read_words)
    pinyin = pd.array([spell(reading, word) for word, reading in distinct], "str")
    settled = np.array([is_settled(reading) for _, reading in distinct], bool)
    return pinyin.take(codes), settled[codes]


PINYIN = Measure(
    name="pinyin",
    meaning="Pinyin with tones. Where the reading is not settled, each candidate: zhī/zhǐ",
    source="CC-CEDICT and the Unihan database, or the --readings table",
    methods=Phrase(
        "Pinyin is from the CC-CEDICT dictionary and the Unihan database.",
        "拼音依据CC-CEDICT词典和Unihan数据库标注。",
    ),
    fits=lambda language: language.has_hanzi,
    fills=("words", TARGET),
    rank=21,
    compute=_pinyin,
    ahead=_of_words,
)
