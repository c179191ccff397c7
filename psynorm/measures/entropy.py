"""How uncertain a model is about the next token."""

import numpy as np

from psynorm.core.phrases import Phrase
from psynorm.models.protocol import Flag
from psynorm.scoring.batch import ModelValues, Spans
from psynorm.scoring.measure import INFORMATION, Measure, ModelMeasure

_REFERENCES = (
    "Shannon, C. E. (1948). A mathematical theory of communication. *The Bell System Technical "
    "Journal*, *27*(3), 379–423. https://doi.org/10.1002/j.1538-7305.1948.tb01338.x",
)
_METHODS = Phrase(
    "Entropy ({cited}), in {unit}, is that of the model's distribution over the next token, just "
    "before the word.",
    "熵（{cited}）根据该词出现之前模型对下一词元的概率分布计算，单位为{unit}。",
)


def _mean_entropy(spans: Spans, model: ModelValues) -> np.ndarray:
    mean, omits_word = spans.mean_over_words(model.words.entropy)
    # A model that has no entropy at all gives no mean, so there is nothing to flag.
    spans.flag(model.label, np.where(omits_word & ~np.isnan(mean), Flag.MEAN_OMITS_EMPTY, 0))
    return mean


ENTROPY = ModelMeasure(
    name="entropy",
    meaning="Entropy of the next-token distribution just before it",
    label="{of} entropy",
    label_zh="{of}熵",
    references=_REFERENCES,
    methods=_METHODS,
    unit=INFORMATION,
    fills=("words", "regions", "target"),
    rank=52,
    compute=lambda spans, model: spans.values(model).entropy,
)
MEAN_ENTROPY = ModelMeasure(
    name="mean_entropy",
    meaning="Mean entropy before its words, less punctuation",
    label="Mean word entropy",
    label_zh="平均词熵",
    references=_REFERENCES,
    methods=_METHODS,
    unit=INFORMATION,
    fills=("sentences",),
    rank=52,
    compute=_mean_entropy,
)
ENTROPY_DROP = ModelMeasure(
    name="entropy_drop",
    meaning="Entropy before it minus entropy after it, signed",
    label="{of} entropy reduction",
    label_zh="{of}熵减",
    references=_REFERENCES,
    methods=_METHODS,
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
