"""Score with a KenLM binary. It cannot list its n-grams, so it gives no entropy."""

import mmap
import struct
from collections.abc import Sequence
from pathlib import Path

import kenlm
import numpy as np

from psynorm.core.errors import PsynormError
from psynorm.models.ngram.backend import kenlm_scores, open_kenlm
from psynorm.models.ngram.vocabulary import BOS, LOG10_ZERO, NO_WORD, SPECIAL, UNK, Vocabulary

_MAGIC = b"mmap lm http://kheafield.com/code"
_UNIGRAM_COUNT = struct.Struct("<108xQ")  # after the header's checks and parameters


def is_binary(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(len(_MAGIC)) == _MAGIC


class BinaryBackend:
    def __init__(self, path: Path) -> None:
        try:
            self.vocabulary = Vocabulary("\n".join(_read_words(path)))
            self._model = open_kenlm(path)
        except (OSError, ValueError, struct.error) as error:
            raise PsynormError(
                f"Cannot read the KenLM binary {path}: it is cut short, was built without its "
                "words or by another version, or is not in UTF-8. Give the ARPA file instead."
            ) from error
        self.order = self._model.order
        self._has_bos = SPECIAL[BOS] in self._model

    def log10_unigram(self, word: int) -> float:
        spelling = self.vocabulary.words[word]
        if word != UNK and spelling not in self._model:
            return LOG10_ZERO
        return self._model.score(spelling, bos=False, eos=False)

    def score(self, stream: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        log10 = kenlm_scores(self._model, stream, self.vocabulary.words.__getitem__, self._has_bos)
        return log10, np.full(len(stream), np.nan)

    def mass(self, stream: np.ndarray, at: np.ndarray, ranges: np.ndarray) -> np.ndarray:
        questions = zip(at.tolist(), ranges.tolist(), strict=True)
        return np.array([self._next(stream[:end], *words).sum() for end, words in questions])

    def distributions(self, streams: Sequence[Sequence[int]]) -> np.ndarray:
        n_words = len(self.vocabulary)
        probabilities = np.array([self._next(np.array(each), 0, n_words) for each in streams])
        for word in range(len(SPECIAL)):
            probabilities[:, word] *= word != BOS and self.log10_unigram(word) > LOG10_ZERO
        return probabilities

    def _next(self, stream: np.ndarray, first: int, stop: int) -> np.ndarray:
        """Return the probabilities, after the stream, of the words numbered `first` to `stop`."""
        words, score = self.vocabulary.words, self._model.BaseScore
        state, after = kenlm.State(), kenlm.State()
        self._model.NullContextWrite(state)
        for word in stream[-self.order :].tolist():
            if word == BOS and self._has_bos:
                self._model.BeginSentenceWrite(state)
            elif word in (BOS, NO_WORD):
                self._model.NullContextWrite(state)
            else:
                score(state, words[word], after)
                state, after = after, state
        return 10 ** np.array([score(state, word, after) for word in words[first:stop]])


def _read_words(path: Path) -> list[str]:
    """Read the vocabulary from the end of the file: <unk> first, and a zero byte after each."""
    with path.open("rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        (count,) = _UNIGRAM_COUNT.unpack_from(content)
        words = content[content.rfind(b"<unk>\0") :].decode().split("\0")[:-1]
    if len(words) < count:
        raise ValueError("words are missing")
    return sorted(set(words) - set(SPECIAL))
