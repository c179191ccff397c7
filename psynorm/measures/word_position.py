"""How far into its sentence the target comes."""

from typing import Any

import numpy as np
import pandas as pd

from psynorm.core.columns import TARGET
from psynorm.scoring.batch import Spans
from psynorm.scoring.measure import Measure


def _word_position(spans: Spans) -> Any:
    units = spans.batch.units
    words_before = np.append(0, np.cumsum(~units.is_punct))
    position = words_before[units.targets.first] - words_before[units.sentences.first] + 1
    return pd.arrays.IntegerArray(position, ~units.targets.exists)


WORD_POSITION = Measure(
    name="word_position",
    meaning="The number of its first word in the sentence, from 1, without counting punctuation",
    label="{of} position (words)",
    label_zh="{of}位置（第几个词）",
    unit="words",
    fills=(TARGET,),
    rank=12,
    compute=_word_position,
)
