"""How uncertain a model is about the next token."""

import numpy as np

from psynorm.models.protocol import Flag
from psynorm.scoring.batch import ModelValues, Spans
from psynorm.scoring.measure import INFORMATION, Measure, ModelMeasure


def _mean_entropy(spans: Spans, model: ModelValues) -> np.ndarray:
    mean, omits_word = spans.mean_over_words(model.words.entropy)
    # A model that has no entropy at all gives no mean, so there is nothing to flag.
    spans.flag(model.label, np.where(omits_word & ~np.isnan(mean), Flag.MEAN_OMITS_EMPTY, 0))
    return mean


ENTROPY = ModelMeasure(
    name="entropy",
    meaning="Entropy of the next-token distribution just before it",
    label="{of} entropy",
    unit=INFORMATION,
    fills=("words", "regions", "target"),
    rank=52,
    compute=lambda spans, model: spans.values(model).entropy,
)
MEAN_ENTROPY = ModelMeasure(
    name="mean_entropy",
    meaning="Mean entropy before its words, less punctuation",
    label="Mean word entropy",
    unit=INFORMATION,
    fills=("sentences",),
    rank=52,
    compute=_mean_entropy,
)
ENTROPY_DROP = ModelMeasure(
    name="entropy_drop",
    meaning="Entropy before it minus entropy after it, signed",
    unit=INFORMATION,
    fills=("words", "target"),
    rank=52,
    compute=lambda spans, model: spans.values(model).entropy - spans.values(model).entropy_after,
)
TOKEN_ENTROPY = Measure(
    name="entropy",
    meaning="Entropy of the distribution just before the token",
    unit=INFORMATION,
    fills=("tokens",),
    rank=56,
)
