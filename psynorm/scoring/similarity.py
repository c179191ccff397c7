"""Similarity of meaning, from one vector a word. The vectors may be static or contextual.

A word without a vector is a row of NaN. `sentence` numbers each word's passage from 0, and
ascends. No value depends on another passage.
"""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np

from psynorm.lexicon.stopwords import stop_word_test
from psynorm.text.languages import Language
from psynorm.text.script import is_punctuation


def content_words(
    words: Sequence[str], tags: Sequence[str | None], language: Language, function_tags: str
) -> np.ndarray:
    """True for each noun, verb, adjective and adverb that is not a stop word.

    With no tag, the stop list alone decides. A word that is tagged in parts, such as v+ul, is a
    content word if any part is.
    """
    is_stop_word = stop_word_test(language)
    function_tag = re.compile(function_tags)

    @cache
    def is_content(word: str, tag: str | None) -> bool:
        closed = isinstance(tag, str) and all(map(function_tag.fullmatch, tag.split("+")))
        return not (closed or is_punctuation(word) or is_stop_word(word))

    return np.array([is_content(*pair) for pair in zip(words, tags, strict=True)], bool)


def cosine(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """The cosine of each pair of rows, or of each row with one vector. NaN if one is missing."""
    with np.errstate(invalid="ignore", divide="ignore"):
        lengths = np.sqrt(np.vecdot(first, first)) * np.sqrt(np.vecdot(second, second))
        return np.clip(np.vecdot(first, second) / lengths, -1, 1).astype(np.float64)


def context_similarity(
    vectors: np.ndarray, sentence: np.ndarray, content: np.ndarray
) -> np.ndarray:
    """Each word's cosine with the mean of the content words before it. NaN if there is none."""
    counted = content & has_vector(vectors)
    starts, sizes = _passages(sentence)
    totals = np.zeros((len(starts), vectors.shape[1]), vectors.dtype)
    similarity = np.full(len(vectors), np.nan)
    # Take all first words, then all second words, keeping a running total for each passage.
    running = np.arange(len(starts))
    for position in range(sizes.max(initial=0)):
        running = running[sizes[running] > position]
        rows = starts[running] + position
        similarity[rows] = cosine(vectors[rows], totals[running])
        totals[running[counted[rows]]] += vectors[rows[counted[rows]]]
    return similarity


def context_omits_word(
    vectors: np.ndarray, sentence: np.ndarray, content: np.ndarray
) -> np.ndarray:
    """True for each word whose `context_similarity` left out a content word with no vector."""
    omitted = content & ~has_vector(vectors)
    before = np.cumsum(omitted) - omitted
    starts, sizes = _passages(sentence)
    return before > np.repeat(before[starts], sizes)


def sentence_vectors(
    vectors: np.ndarray, sentence: np.ndarray, included: np.ndarray, n_sentences: int
) -> np.ndarray:
    """The mean vector of each sentence's included words. NaN if none of them has a vector."""
    counted = included & has_vector(vectors)
    starts, sizes = _passages(sentence[counted])
    means = np.full((n_sentences, vectors.shape[1]), np.nan, np.float32)
    means[sentence[counted][starts]] = np.add.reduceat(vectors[counted], starts) / sizes[:, None]
    return means


def has_vector(vectors: np.ndarray) -> np.ndarray:
    return ~np.isnan(vectors[:, 0])


def _passages(sentence: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The index of each passage's first word, and its number of words."""
    _, starts, sizes = np.unique(sentence, return_index=True, return_counts=True)
    return starts, sizes
