"""The commonest word that straddles an edge of a Chinese target: 研究生 in 研究【生命】."""

import numpy as np
import pandas as pd

from psynorm.core.columns import TARGET
from psynorm.scoring.batch import Spans
from psynorm.scoring.crossings import find_crossings
from psynorm.scoring.measure import Measure


def _commonest(spans: Spans) -> list[tuple[str | None, float]]:
    found = spans.batch.once(find_crossings)
    none = (None, np.nan)
    return [next(iter(found[i].words.items())) if i in found else none for i in range(len(spans))]


CROSSING_WORD = Measure(
    name="crossing_word",
    meaning="The lexicon's commonest word that straddles one of its edges; empty if there is none",
    fills=(TARGET,),
    fits=lambda language: language.has_hanzi,
    rank=38,
    compute=lambda spans: pd.array([word for word, _ in _commonest(spans)], "str"),
)
CROSSING_ZIPF = Measure(
    name="crossing_zipf",
    meaning="The frequency of that crossing word",
    label="{of} crossing word's frequency (Zipf)",
    label_zh="{of}边界交叠词的词频（Zipf）",
    unit="Zipf",
    fills=(TARGET,),
    fits=lambda language: language.has_hanzi,
    rank=38,
    compute=lambda spans: np.array([zipf for _, zipf in _commonest(spans)], float),
)
