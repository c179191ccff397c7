"""Similarity of meaning, from static vectors (--embeddings) or hidden states (--similarity)."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from psynorm.core.columns import TARGET, Column
from psynorm.core.phrases import Phrase
from psynorm.core.ragged import mean_ranges, ranges_of
from psynorm.models.protocol import Flag
from psynorm.models.standardise import vectors_alone
from psynorm.scoring.aggregate import Pieces
from psynorm.scoring.batch import Batch, Spans
from psynorm.scoring.measure import Columns, Measure
from psynorm.scoring.similarity import content_words, context_omits_word, context_similarity, cosine
from psynorm.scoring.stimulus import Stimulus
from psynorm.scoring.toolkit import Toolkit
from psynorm.scoring.units import Units
from psynorm.scoring.vectors import STATIC


class _Cosines(NamedTuple):
    of_words: np.ndarray
    of_targets: np.ndarray
    word_flags: np.ndarray


def _similarity(spans: Spans) -> Columns:
    columns = {}
    for label, found in spans.batch.once(_cosines_by_label).items():
        if spans.level == TARGET:
            columns[Column("similarity", label)] = found.of_targets
        else:
            columns[Column("similarity", label)] = found.of_words
            spans.flag(label, found.word_flags)
    return columns


def _cosines_by_label(batch: Batch) -> dict[str, _Cosines]:
    """Each word's and each target's similarity to the content words before it."""
    units, toolkit = batch.units, batch.toolkit
    if toolkit.embeddings is None and not batch.options.similarity:
        return {}
    whole, is_scored = units.with_context()
    content = content_words(
        whole.text.tolist(), whole.pos, toolkit.language, toolkit.segmenter.function_tags
    )
    targets = units.without_outer_punctuation(units.targets)
    in_whole = np.flatnonzero(is_scored)
    first = in_whole[targets.first[targets.exists]]
    last = in_whole[targets.stop[targets.exists] - 1]
    found = {}
    for label, vectors in _word_vectors(batch, whole):
        vectors[whole.is_punct] = np.nan
        of_words = context_similarity(vectors, whole.sentence, content)[is_scored]
        omits_word = context_omits_word(vectors, whole.sentence, content)[is_scored]
        flags = np.where(omits_word & ~units.is_punct, Flag.MEAN_OMITS_EMPTY, 0)
        # A target of several words is their mean, set against the words before the first of them.
        vectors[first] = mean_ranges(vectors, first, last + 1)
        of_targets = np.full(len(units.stimuli), np.nan)
        of_targets[targets.exists] = context_similarity(vectors, whole.sentence, content)[first]
        found[label] = _Cosines(of_words, of_targets, flags)
    return found


def _word_vectors(batch: Batch, whole: Units) -> Iterator[tuple[str, np.ndarray]]:
    """The label of each source of vectors, with a vector for every word, context included."""
    toolkit = batch.toolkit
    if toolkit.embeddings is not None:
        yield STATIC, toolkit.embeddings.look_up(whole.text.tolist())
    for model in batch.models:
        if batch.options.similarity and model.label in toolkit.neural:
            states = Pieces(model.tokens, whole).vectors_by_word()[:, -1]
            yield model.label, toolkit.standardiser(model.label)(states)


def pair_similarity(first: Sequence[str], second: Sequence[str], toolkit: Toolkit) -> Columns:
    """The cosine of each pair of words or phrases, each of them read by itself."""
    place = {text: i for i, text in enumerate(dict.fromkeys([*first, *second]))}
    texts = list(place)
    vectors = {
        label: vectors_alone(model, texts, toolkit.language)
        for label, model in toolkit.neural.items()
    }
    if toolkit.embeddings is not None:
        vectors[STATIC] = _static_vectors(texts, toolkit)
    left, right = ([place[text] for text in side] for side in (first, second))
    return {
        Column(PAIR_SIMILARITY.name, label): cosine(each[left], each[right])
        for label, each in vectors.items()
    }


def _static_vectors(texts: Sequence[str], toolkit: Toolkit) -> np.ndarray:
    """A text with no vector of its own is the mean of its words, if they all have one."""
    units = Units([Stimulus(text) for text in texts], toolkit.segmenter)
    words = ~units.is_punct
    by_word = toolkit.embeddings.look_up(units.text[words].tolist())
    means = mean_ranges(by_word, *ranges_of(units.sentence[words], np.arange(len(texts))))
    whole = toolkit.embeddings.look_up(texts)
    return np.where(np.isnan(whole), means, whole)


SIMILARITY = Measure(
    name="similarity",
    meaning="Cosine with the mean vector of the content words before it, context included",
    label="{of} similarity to its context",
    label_zh="{of}与前文的语义相似度",
    methods=Phrase(
        "Similarity is the cosine between a word's vector and the mean vector of the content words "
        "before it, with vectors from {sources}.",
        "语义相似度为该词向量与前文各实词平均向量的夹角余弦，向量取自{sources}。",
    ),
    unit="cosine",
    per_model=True,
    fills=("words", TARGET),
    rank=60,
    compute=_similarity,
)
# The two cells belong to the sheet and not to a stimulus, so `score` calls `pair_similarity`.
PAIR_SIMILARITY = Measure(
    name="pair_similarity",
    meaning="Cosine of the two --pair columns",
    unit="cosine",
    per_model=True,
    fills=("sentences",),
    rank=61,
)
