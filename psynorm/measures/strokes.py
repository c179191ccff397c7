"""The visual complexity of a Chinese word."""

import numpy as np
import pandas as pd

from psynorm.core.phrases import Phrase
from psynorm.lexicon.hanzi import stroke_count
from psynorm.scoring.measure import WordMeasure

STROKES = WordMeasure(
    name="strokes",
    meaning="Total strokes of the hanzi as typed",
    label="{of} strokes",
    label_zh="{of}笔画数",
    unit="strokes",
    source="the Python package strokes",
    methods=Phrase(
        "Strokes were counted with the Python package strokes.",
        "笔画数使用Python软件包strokes统计。",
    ),
    fits=lambda language: language.has_hanzi,
    rank=20,
    compute=lambda words, _: pd.array(np.array([stroke_count(word) for word in words]), "Int64"),
)
