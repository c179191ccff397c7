"""The `flags` column, which gathers what the measures before it flagged."""

from typing import Any

import numpy as np
import pandas as pd

from psynorm.models.protocol import Flag
from psynorm.scoring.batch import Spans
from psynorm.scoring.measure import Measure


def _flag_texts(spans: Spans) -> Any:
    """For each row, text such as `gpt2:unknown; ngram:split_word`, or nothing."""
    # Rows share a few combinations of flags, so each combination is numbered and worded once.
    combination = np.zeros(len(spans), np.int64)
    for values in spans.flags.values():
        combination, _ = pd.factorize(combination << len(Flag) | values)
    _, examples = np.unique(combination, return_index=True)
    texts = [
        "; ".join(
            f"{label}:{str(flag.name).lower()}"
            for label, values in spans.flags.items()
            for flag in Flag(int(values[row]))
        )
        for row in examples
    ]
    return pd.array([text or None for text in texts], "str").take(combination)


FLAGS = Measure(
    name="flags",
    meaning="What to know about a model's values here, as model:flag",
    fills=("sentences", "words"),
    rank=70,
    compute=_flag_texts,
)
