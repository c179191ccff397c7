"""The visual complexity of a Chinese word."""

import numpy as np
import pandas as pd

from psynorm.lexicon.characters import stroke_count
from psynorm.scoring.measure import WordMeasure

STROKES = WordMeasure(
    name="strokes",
    meaning="Total strokes of the hanzi as typed",
    label="{of} strokes",
    unit="strokes",
    source="the Python package strokes",
    methods=lambda toolkit, options: ["Strokes were counted with the Python package strokes."],
    fits=lambda language: language.has_hanzi,
    rank=20,
    compute=lambda words, _: pd.array(np.array([stroke_count(word) for word in words]), "Int64"),
)
