"""Standardise a neural model's hidden states, so that cosines between them are informative.

All of a model's raw states point much the same way: GPT-2's last layer gives butter and jam
0.992, and butter and socks 0.991. So we read a lower layer, and z-score each dimension. The means
and spreads come from fixed text, never from the stimuli. docs/meaning.md has the measurements.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from psynorm.core.ragged import mean_ranges, ranges_of
from psynorm.models.protocol import Flag, Passage, Request, TokenScores
from psynorm.text.languages import Language
from psynorm.text.script import is_punctuation, is_unspaced
from psynorm.text.segmenters import SegmenterSpec, load_segmenter

DEPTH = 0.3  # read the layer that is 30% of the way up the model
_REFERENCE_TEXTS = Path(__file__).parent / "reference_text"
_known: WeakKeyDictionary[Any, dict[tuple[Language, bool], "Standardiser"]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Standardiser:
    layer: int
    mean: np.ndarray
    spread: np.ndarray

    @classmethod
    def fitted(cls, layer: int, reference: np.ndarray) -> "Standardiser":
        directions = _unit_length(reference[~np.isnan(reference[:, 0])])
        return cls(layer, directions.mean(axis=0), directions.std(axis=0) + 1e-8)

    def __call__(self, vectors: np.ndarray) -> np.ndarray:
        """Z-score the vectors. They are normalised first, as some early tokens have huge states."""
        return _unit_length((_unit_length(vectors) - self.mean) / self.spread)


def standardiser(model: Any, language: Language, alone: bool = False) -> Standardiser:
    """Return the model's standardiser for a language, fitting it on first use.

    `alone` is for words that were read with no sentence around them.
    """
    known = _known.setdefault(model, {})
    if (language, alone) not in known:
        layer = max(1, round(DEPTH * model.n_layers))
        sentences, words = _reference(model, language)
        read, texts = (_states_alone, words) if alone else (_token_states, sentences)
        known[language, alone] = Standardiser.fitted(layer, read(model, texts, layer))
    return known[language, alone]


def vectors_alone(model: Any, words: Sequence[str], language: Language) -> np.ndarray:
    """Return a standardised vector for each word, read with no context. NaN if it is unknown."""
    standardise = standardiser(model, language, alone=True)
    return standardise(_states_alone(model, words, standardise.layer))


def lacks_language(model: Any, language: Language) -> bool:
    """True if we have text in the language, and the model does not know most of its letters."""
    if not (sentences := _sentences(language)):
        return False
    return bool(model.subwords.encode(sentences).foreign_groups().mean() > 0.5)


def _sentences(language: Language) -> list[str]:
    """Return the language's reference sentences. Most languages have none."""
    path = _REFERENCE_TEXTS / f"{language.code}.txt"
    return path.read_text("utf-8").splitlines() if path.exists() else []


def _reference(model: Any, language: Language) -> tuple[list[str], list[str]]:
    """Return sentences and words to fit on: ours, or else a sample of the model's own tokens."""
    sentences, segmenter = _sentences(language), language.default_segmenter
    if sentences and segmenter and not lacks_language(model, language):
        terms = load_segmenter(SegmenterSpec(segmenter)).terms(sentences)
        shortest = language.shortest_content_word
        return sentences, sorted({word for each in terms for word in each if len(word) >= shortest})
    spellings = (each.decode(errors="replace").strip() for each in model.subwords.spellings)
    words = [word for word in spellings if word.isalpha()]
    words = words[:: 1 + len(words) // 800]
    stride = 1 + len(words) // 8
    return [" ".join(words[first::stride]) for first in range(stride)], words


def _token_states(model: Any, texts: Sequence[str], layer: int) -> np.ndarray:
    tokens, states = _read(model, texts, layer)
    spans = zip(tokens.passage, tokens.start, tokens.end, strict=True)
    return states[[not is_punctuation(texts[i][start:end]) for i, start, end in spans]]


def _states_alone(model: Any, words: Sequence[str], layer: int) -> np.ndarray:
    """Read each word after a dash, because a text's first token has a very unusual state."""
    texts = [f"-{word}" if is_unspaced(word) else f"- {word}" for word in words]
    tokens, states = _read(model, texts, layer)
    of_word = (tokens.end > 1) & (tokens.end > tokens.start)
    return mean_ranges(states[of_word], *ranges_of(tokens.passage[of_word], np.arange(len(texts))))


def _read(model: Any, texts: Sequence[str], layer: int) -> tuple[TokenScores, np.ndarray]:
    has_start = getattr(model, "start_id", True) is not None
    request = Request(bos=has_start, layers=[layer], vectors_only=True)
    tokens = model.score([Passage(text) for text in texts], request)
    unknown = tokens.flags & Flag.UNKNOWN != 0
    return tokens, np.where(unknown[:, None], np.nan, tokens.vectors[:, 0])


def _unit_length(vectors: np.ndarray) -> np.ndarray:
    with np.errstate(invalid="ignore"):
        return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)
