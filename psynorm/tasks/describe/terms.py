"""The terms of a set of sentences, as one run of integer codes."""

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
import pandas as pd
from scipy import sparse

from psynorm.text.script import is_punctuation


@dataclass(frozen=True)
class Terms:
    """Terms are words or characters, in lower case. Punctuation is a term, but never counts."""

    code: np.ndarray  # for each token, its index in `spelling`
    sentence: np.ndarray  # for each token, the number of its sentence, from 0
    n_sentences: int
    spelling: np.ndarray  # the distinct terms, sorted
    is_word: np.ndarray  # for each distinct term: it is not punctuation
    is_content: np.ndarray  # for each distinct term: it is a word, and not a stop word

    @classmethod
    def encode(
        cls,
        sentences: Iterable[Sequence[str]],
        is_stop: Callable[[str], bool],
        to_lower: Callable[[str], str] = str.lower,
    ) -> "Terms":
        """Encode the sentences one at a time, since strings take far more memory than codes."""
        forms: dict[str, int] = defaultdict(count().__next__)
        as_typed, lengths = array("i"), array("i")
        for sentence in sentences:
            as_typed.extend(map(forms.__getitem__, sentence))
            lengths.append(len(sentence))
        lower = np.array(list(map(to_lower, forms)), dtype=object)
        lower_code, spelling = pd.factorize(lower, sort=True)
        is_word = np.array([not is_punctuation(term) for term in spelling], dtype=bool)
        return cls(
            code=lower_code.astype(np.int32)[as_typed],
            sentence=np.arange(len(lengths), dtype=np.int32).repeat(lengths),
            n_sentences=len(lengths),
            spelling=spelling,
            is_word=is_word,
            is_content=is_word & ~np.array([is_stop(term) for term in spelling], dtype=bool),
        )

    @property
    def vocabulary(self) -> np.ndarray:
        """The content words: the columns of `bag_of_words`."""
        return self.spelling[self.is_content]

    def bag_of_words(self) -> sparse.csr_array:
        kept = self.is_content[self.code]
        column = (np.cumsum(self.is_content, dtype=np.int32) - 1)[self.code[kept]]
        return sparse.csr_array(
            (np.ones(len(column), np.int32), (self.sentence[kept], column)),
            shape=(self.n_sentences, int(self.is_content.sum())),
        )
