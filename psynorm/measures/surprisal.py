"""How unexpected a word is to a model that reads from left to right."""

import numpy as np

from psynorm.core.columns import PLACES
from psynorm.core.phrases import Phrase
from psynorm.models.protocol import Flag
from psynorm.scoring.batch import ModelValues, Spans
from psynorm.scoring.measure import INFORMATION, Measure, ModelMeasure

_REFERENCES = (
    "Hale, J. (2001). A probabilistic Earley parser as a psycholinguistic model. In *Second "
    "Meeting of the North American Chapter of the Association for Computational Linguistics*. "
    "https://aclanthology.org/N01-1021",
    "Levy, R. (2008). Expectation-based syntactic comprehension. *Cognition*, *106*(3), "
    "1126–1177. https://doi.org/10.1016/j.cognition.2007.05.006",
)
_METHODS = Phrase(
    "Surprisal ({cited}), in {unit}, was computed with {sources}. A word's surprisal is the sum "
    "over its tokens, given all earlier text, context included. {start}, and no end token was "
    "counted.",
    "惊奇度（surprisal；{cited}）由{sources}估计，单位为{unit}。一个词的惊奇度是在给定全部前文"
    "（含语境）的条件下，其各词元的负对数概率之和；{start}，结束符不计入。",
)
_BOUNDARY_REFERENCES = (
    "Oh, B.-D., & Schuler, W. (2024). Leading whitespaces of language models' subword vocabulary "
    "pose a confound for calculating word probabilities. In *Proceedings of the 2024 Conference "
    "on Empirical Methods in Natural Language Processing* (pp. 3464–3472).",
    "Pimentel, T., & Meister, C. (2024). How to compute the probability of a word. In "
    "*Proceedings of the 2024 Conference on Empirical Methods in Natural Language Processing* "
    "(pp. 18358–18375).",
)


def summed_surprisal(spans: Spans, model: ModelValues) -> np.ndarray:
    spans.flag(model.label, spans.values(model).flags)
    return spans.values(model).surprisal


def mean_surprisal(spans: Spans, model: ModelValues) -> np.ndarray:
    mean, omits_word = spans.mean_over_words(model.words.surprisal)
    spans.flag(model.label, np.where(omits_word, Flag.MEAN_OMITS_EMPTY, 0))
    return mean


def _bounded_surprisal(spans: Spans, model: ModelValues) -> np.ndarray | None:
    if model.tokens.boundary is None:  # the model's tokens do not show where a word begins
        return None
    return spans.values(model).surprisal + spans.values(model).boundary_correction


def _perplexity(spans: Spans, model: ModelValues) -> np.ndarray:
    values = spans.values(model)
    return np.exp(values.surprisal / np.maximum(values.n_tokens, 1))


SURPRISAL = ModelMeasure(
    name="surprisal",
    meaning="-log P(it | everything before it): the sum over its tokens, punctuation included",
    label="{of} surprisal",
    label_zh="{of}惊奇度",
    unit=INFORMATION,
    references=_REFERENCES,
    methods=_METHODS,
    fills=("sentences", "words", "regions", *PLACES),
    rank=50,
    compute=summed_surprisal,
)
MEAN_SURPRISAL = ModelMeasure(
    name="mean_surprisal",
    meaning="Mean surprisal of its words, less punctuation",
    label="Mean word surprisal",
    label_zh="平均词惊奇度",
    references=_REFERENCES,
    methods=_METHODS,
    unit=INFORMATION,
    fills=("sentences",),
    rank=51,
    compute=mean_surprisal,
)
ONSET_SURPRISAL = ModelMeasure(
    name="onset_surprisal",
    meaning="Surprisal of its first token",
    label="{of} onset surprisal",
    label_zh="{of}首词元惊奇度",
    references=_REFERENCES,
    methods=_METHODS,
    unit=INFORMATION,
    fills=("words", "target"),
    rank=51,
    compute=lambda spans, model: spans.values(model).onset_surprisal,
)
BOUNDED_SURPRISAL = ModelMeasure(
    name="bounded_surprisal",
    meaning="Surprisal with the probability of a word boundary moved from its start to its end",
    label="{of} bounded surprisal",
    label_zh="{of}边界校正惊奇度",
    references=_BOUNDARY_REFERENCES,
    methods=Phrase(
        "Bounded surprisal, from {sources}, counts the probability of a word boundary at the end "
        "of the word instead of at its start ({cited}).",
        "边界校正惊奇度由{sources}估计，其中词边界的概率计在词尾而非词首（{cited}）。",
    ),
    unit=INFORMATION,
    fills=("words", "regions", "target"),
    rank=53,
    compute=_bounded_surprisal,
)
PERPLEXITY = ModelMeasure(
    name="perplexity",
    meaning="exp of the mean surprisal a token, in nats",
    label="{of} perplexity",
    label_zh="{of}困惑度",
    references=_REFERENCES,
    methods=_METHODS,
    fills=("sentences",),
    rank=53,
    compute=_perplexity,
)
TOKEN_SURPRISAL = Measure(
    name="surprisal",
    meaning="-log P(the token | everything before it)",
    unit=INFORMATION,
    fills=("tokens",),
    rank=55,
)
