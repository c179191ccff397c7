"""A neural model or an n-gram as a source of next-token probabilities."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

import numpy as np
import regex

from psynorm.models.ngram.vocabulary import EOS, NO_WORD, SPECIAL
from psynorm.models.protocol import Flag

if TYPE_CHECKING:
    from psynorm.models.causal.model import CausalModel
    from psynorm.models.ngram import NgramModel

Ids = tuple[int, ...]
LONGEST_WORD = 16  # in tokens: four hanzi may take three byte tokens each

# BERT's vocabulary has ##雨, but its tokenizer gives every hanzi a token of its own.
_NEVER_PRODUCED = regex.compile(r"##\p{Han}")


class NextTokenReader(Protocol):
    """What the search needs from a model, whether it is neural or an n-gram."""

    end_token: int | None

    def spellings(self) -> list[bytes]:
        """Return each token's bytes. A special token, such as <s>, has none."""

    def name(self, token: int) -> str | None:
        """Spell the token for a table, or return None if no text can hold it."""

    def read(self, text: str, bos: bool) -> tuple[Ids, Flag]:
        """Return the tokens that the next one depends on, and the flags of a prediction there."""

    def after(self, sequences: Sequence[Ids]) -> np.ndarray:
        """Return a row for each sequence, with the probability of every token coming next."""


class NeuralReader:
    def __init__(self, model: "CausalModel", spaced: bool) -> None:
        self._model, self._subwords, self._spaced = model, model.subwords, spaced
        self.end_token = model.end_id

    def spellings(self) -> list[bytes]:
        spellings = self._subwords.spellings
        if self._subwords.marks_spaces or not self._spaced:
            return spellings
        # WordPiece marks a word's later tokens with ##. Mark its first with a space instead.
        spaced = (b" " + each if each else each for each in spellings)
        return [each.removeprefix(b" ##") for each in spaced]

    def name(self, token: int) -> str | None:
        if token >= len(self._subwords.spellings):
            return None
        spelling = self._subwords.spellings[token].decode(errors="backslashreplace")
        if _NEVER_PRODUCED.match(spelling):
            return None
        return spelling or self._subwords.tokenizer.convert_ids_to_tokens(token)

    def read(self, text: str, bos: bool) -> tuple[Ids, Flag]:
        encoded = self._subwords.encode([text])
        opening = [start] if bos and (start := self._model.start_id) is not None else []
        window = self._model.window
        room = max(window - LONGEST_WORD, window // 2) - len(opening)
        flags = _flag_unknown(encoded.flags)
        if len(encoded.ids) > room:
            flags |= Flag.WINDOWED
        return (*opening, *encoded.ids[-room:].tolist()), flags

    def after(self, sequences: Sequence[Ids]) -> np.ndarray:
        fitting = [ids[-self._model.window :] for ids in sequences]
        return self._model.next_probabilities(fitting)


class NgramReader:
    end_token: int | None = EOS

    def __init__(self, model: "NgramModel") -> None:
        self._model, self._words = model, model.backend.vocabulary.words

    def spellings(self) -> list[bytes]:
        return [b""] * len(SPECIAL) + [word.encode() for word in self._words[len(SPECIAL) :]]

    def name(self, token: int) -> str | None:
        return self._words[token]

    def read(self, text: str, bos: bool) -> tuple[Ids, Flag]:
        if not (text or bos):
            return (), Flag(0)
        history, restarted = self._model.tokenizer.history(text)
        if not (bos or restarted):
            history.word[0] = NO_WORD
        return tuple(history.word.tolist()), _flag_unknown(history.flags)

    def after(self, sequences: Sequence[Ids]) -> np.ndarray:
        return self._model.backend.distributions(sequences)


def _flag_unknown(flags: np.ndarray) -> Flag:
    return Flag.AFTER_UNKNOWN if (flags & Flag.UNKNOWN).any() else Flag(0)
