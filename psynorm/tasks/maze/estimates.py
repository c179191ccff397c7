"""Guess the surprisal of every candidate from one pass of the model over the sentence.

That pass gives the probability of each candidate's first token. For a word of one token, this is
the answer. For a longer word, the rest is guessed from frequency: if 雨伞 makes up an eighth of the
uses of words that start with 雨, then 伞 is taken to add 3 bits.
"""

from collections.abc import Sequence
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from psynorm.core.ragged import starts_of
from psynorm.lexicon.candidates import Candidates
from psynorm.scoring.prediction.readers import NeuralReader
from psynorm.scoring.toolkit import Toolkit
from psynorm.tasks.maze.steps import Step
from psynorm.tasks.maze.vocabulary import LEAST_ZIPF

_LEAST_PROBABILITY = 1e-45  # the smallest float32


class Guess(NamedTuple):
    bits: np.ndarray  # NaN for a word that the model cannot read
    is_exact: np.ndarray


class _Spellings(NamedTuple):
    """Every candidate in tokens, in one style, such as with a space and a capital."""

    first_token: np.ndarray
    rest_bits: np.ndarray
    is_one_token: np.ndarray


# Tokenizing the candidates takes longer than a small maze does, so a Scorer's calls share it.
_SPELLINGS: WeakKeyDictionary[Candidates, dict[tuple, _Spellings]] = WeakKeyDictionary()


class Estimator:
    def __init__(self, toolkit: Toolkit, label: str, candidates: Candidates, bos: bool) -> None:
        self._model, self._label = toolkit.causal.get(label), label
        self._reader = self._model and NeuralReader(self._model, toolkit.language.spaced)
        self._candidates, self._bos = candidates, bos
        self._shares = 10 ** (np.nan_to_num(candidates.zipf, nan=LEAST_ZIPF) - 9)
        self._next_token: dict[str, np.ndarray] = {}

    def read(self, steps: Sequence[Step]) -> None:
        """Run the model up to each step, ready for `guess`. Earlier steps are forgotten."""
        if self._reader:
            texts = list(dict.fromkeys(step.before for step in steps))
            histories = [self._reader.read(text.rstrip(), self._bos)[0] for text in texts]
            self._next_token = dict(zip(texts, self._reader.after(histories), strict=True))

    def guess(self, step: Step, words: np.ndarray) -> Guess:
        """Guess the surprisal of these candidates. For an n-gram, go by their frequency alone."""
        if not self._reader:
            return Guess(-np.log2(self._shares[words]), np.zeros(len(words), bool))
        first_token, rest_bits, is_one_token = self._spellings(step)
        probability = self._next_token[step.before][first_token[words]].astype(float)
        bits = rest_bits[words] - np.log2(probability.clip(min=_LEAST_PROBABILITY))
        return Guess(bits, is_one_token[words])

    def _spellings(self, step: Step) -> _Spellings:
        space = " " * step.before.endswith(" ")
        style = self._label, space, step.is_traditional, step.spell("aa")
        known = _SPELLINGS.setdefault(self._candidates, {})
        if style not in known:
            known[style] = self._tokenize([space + step.spell(w) for w in self._candidates.words])
        return known[style]

    def _tokenize(self, words: list[str]) -> _Spellings:
        assert self._model
        # A tokenizer may treat the start of a text specially, so each word follows a full stop.
        encoded = self._model.subwords.encode([f".{word}" for word in words])
        of_the_stop = np.bincount(encoded.passage, encoded.end <= 1, len(words)).astype(np.int64)
        n_tokens = encoded.lengths - of_the_stop
        first_token = encoded.ids.take(starts_of(encoded.lengths) + of_the_stop, mode="clip")
        starting_alike = np.bincount(first_token, self._shares)[first_token]
        rest_bits = np.where(n_tokens > 1, np.log2(starting_alike / self._shares), 0)
        has_unknown = np.bincount(encoded.passage, encoded.flags * (encoded.end > 1), len(words))
        rest_bits[(has_unknown > 0) | (n_tokens == 0)] = np.nan
        return _Spellings(first_token, rest_bits, n_tokens == 1)
