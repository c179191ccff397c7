"""Length, in words and in characters."""

import pandas as pd

from psynorm.scoring.measure import Measure, WordMeasure

N_WORDS = Measure(
    name="n_words",
    meaning="Its words, less punctuation",
    label="{of} length (words)",
    label_zh="{of}长度（词数）",
    unit="words",
    fills=("sentences", "regions", "target"),
    rank=10,
    compute=lambda spans: pd.array(spans.runs.total(~spans.batch.units.is_punct), "Int64"),
)
N_CHARS = WordMeasure(
    name="n_chars",
    meaning="Its length, less spaces and the punctuation around words",
    label="{of} length (characters)",
    label_zh="{of}长度（字符数）",
    unit="characters",
    fills=("sentences", "words", "regions", "target", "pre1", "spill1"),
    rank=11,
    compute=lambda words, _: pd.array([len(word.replace(" ", "")) for word in words], "Int64"),
)
