"""The interface that ARPA files and KenLM binaries share.

Both score a "stream": an array of word numbers that holds sentences end to end. Each sentence opens
with BOS or, under --no-bos, with NO_WORD.
"""

import os
from collections.abc import Callable, Sequence
from itertools import pairwise
from operator import itemgetter
from pathlib import Path
from typing import Protocol

import kenlm
import numpy as np

from psynorm.models.ngram.vocabulary import BOS, NO_WORD, Vocabulary


class Backend(Protocol):
    vocabulary: Vocabulary
    order: int

    def log10_unigram(self, word: int) -> float: ...

    def score(self, stream: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return each word's log10 probability, and the entropy after it in nats."""

    def mass(self, stream: np.ndarray, at: np.ndarray, ranges: np.ndarray) -> np.ndarray:
        """Return the probability that the word at each position `at` is in its range of numbers."""

    def distributions(self, streams: Sequence[Sequence[int]]) -> np.ndarray:
        """Return, for each stream, the probability of every word that could come next."""


def open_kenlm(path: Path) -> kenlm.Model:
    config = kenlm.Config()
    config.show_progress = False
    config.arpa_complain = kenlm.ARPALoadComplain.NONE
    config.load_method = kenlm.LoadMethod.LAZY
    return kenlm.Model(os.fsencode(path), config)


def kenlm_scores(
    model: kenlm.Model, stream: np.ndarray, spell: Callable[[int], str], has_bos: bool = True
) -> np.ndarray:
    """Return KenLM's log10 probability for each word of the stream; NaN for BOS and NO_WORD."""
    opens = (stream == BOS) | (stream == NO_WORD)
    distinct, which = np.unique(stream, return_inverse=True)
    spelt: Sequence[str] = np.array(list(map(spell, distinct.tolist())), object)[which].tolist()
    scores: list[float] = []
    for start, end in pairwise([*np.flatnonzero(opens).tolist(), len(stream)]):
        sentence, bos = " ".join(spelt[start + 1 : end]), has_bos and stream[start] == BOS
        scores += map(itemgetter(0), model.full_scores(sentence, bos, eos=False))
    log10 = np.full(len(stream), np.nan)
    log10[~opens] = scores
    return log10
