"""How unexpected a word is to a model that reads from left to right."""

from collections.abc import Iterator

import numpy as np

from psynorm.core.columns import PLACES
from psynorm.models.protocol import Flag
from psynorm.scoring.about import cite_all
from psynorm.scoring.batch import ModelValues, Spans
from psynorm.scoring.measure import INFORMATION, Measure, ModelMeasure
from psynorm.scoring.options import RunOptions
from psynorm.scoring.toolkit import Toolkit

_CITATION = "Hale 2001; Levy 2008"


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


def _methods(toolkit: Toolkit, options: RunOptions) -> Iterator[str]:
    if models := (toolkit.causal | toolkit.ngrams).values():
        start = (
            "No start token was used, so first words have no value"
            if options.no_bos
            else "The first word was conditioned on the model's start token"
        )
        yield (
            f"Surprisal ({_CITATION}) and next-token entropy, in {options.unit}, were computed "
            f"with {cite_all(models)}. A word's surprisal is the sum over its tokens, given all "
            f"earlier text, context included. {start}, and no end token was counted."
        )
    if toolkit.ngrams:
        yield "The n-gram models were queried with KenLM (Heafield 2011)."


SURPRISAL = ModelMeasure(
    name="surprisal",
    meaning="-log P(it | everything before it): the sum over its tokens, punctuation included",
    label="{of} surprisal",
    unit=INFORMATION,
    citation=_CITATION,
    methods=_methods,
    fills=("sentences", "words", "regions", *PLACES),
    rank=50,
    compute=summed_surprisal,
)
MEAN_SURPRISAL = ModelMeasure(
    name="mean_surprisal",
    meaning="Mean surprisal of its words, less punctuation",
    label="Mean word surprisal",
    unit=INFORMATION,
    fills=("sentences",),
    rank=51,
    compute=mean_surprisal,
)
ONSET_SURPRISAL = ModelMeasure(
    name="onset_surprisal",
    meaning="Surprisal of its first token",
    unit=INFORMATION,
    fills=("words", "target"),
    rank=51,
    compute=lambda spans, model: spans.values(model).onset_surprisal,
)
BOUNDED_SURPRISAL = ModelMeasure(
    name="bounded_surprisal",
    meaning="Surprisal with the probability of a word boundary moved from its start to its end",
    unit=INFORMATION,
    fills=("words", "regions", "target"),
    rank=53,
    compute=_bounded_surprisal,
)
PERPLEXITY = ModelMeasure(
    name="perplexity",
    meaning="exp of the mean surprisal a token, in nats",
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
