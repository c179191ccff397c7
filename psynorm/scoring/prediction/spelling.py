"""Decide where a word ends, as its tokens arrive one by one.

Each continuation of a text counts for one word at most, so probabilities add up to 1 at most.
"""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple, Protocol

import numpy as np
import regex

from psynorm.text.languages import CHINESE, Language

_LETTER = r"[\p{L}\p{M}\p{N}'\ufffd]"  # the last stands for part of a character
_WORD_PART = regex.compile(rf"{_LETTER}+")
_WORD_START = regex.compile(rf" {_LETTER}*")
_WHOLE_WORD = regex.compile(r"[\p{L}\p{N}][\p{L}\p{M}\p{N}']*")
_NEEDS_NO_SPACE = regex.compile(r"""(?:^|[(\[“‘¿¡]|(?:^|\s)["'])$""")
_PAST_EVERY_BYTE = b"\xff"  # UTF-8 never uses it


class Speller(Protocol):
    def start(self, text: str) -> bytes:
        """Return what counts as spelt already: a space, if the next word needs none typed."""

    def extend(self, spelt: bytes, token: int) -> bytes: ...

    def settle(
        self, spelt: bytes, probabilities: np.ndarray
    ) -> tuple[Iterable[tuple[str, float]], np.ndarray]:
        """Return the words that the next token may end, with their probabilities, and the
        tokens that would leave the word unfinished.
        """


class SpacedSpeller:
    """A word runs to the next space or punctuation mark. An apostrophe is part of it."""

    def __init__(self, spellings: Sequence[bytes]) -> None:
        self._spellings = [each.replace("’".encode(), b"'") for each in spellings]
        texts = [each.decode(errors="replace") for each in self._spellings]
        # The tokens that start a word, and those that continue one. All others end a word.
        self._starts = np.flatnonzero([bool(_WORD_START.fullmatch(text)) for text in texts])
        self._parts = np.flatnonzero([bool(_WORD_PART.fullmatch(text)) for text in texts])
        self._ends = np.array([not _WORD_PART.match(text) for text in texts], np.float32)

    def start(self, text: str) -> bytes:
        return b" " if _NEEDS_NO_SPACE.search(text) else b""

    def extend(self, spelt: bytes, token: int) -> bytes:
        return spelt + self._spellings[token]

    def settle(
        self, spelt: bytes, probabilities: np.ndarray
    ) -> tuple[Iterable[tuple[str, float]], np.ndarray]:
        if not spelt.strip():
            return (), np.append(self._starts, self._parts) if spelt else self._starts
        word = spelt.decode(errors="replace").strip(" '")
        if not _WHOLE_WORD.fullmatch(word):
            return (), self._parts
        # A product by BLAS would wake its threads, which then compete with torch's.
        ends = np.einsum("i,i", probabilities[: len(self._ends)], self._ends)
        return [(word, float(ends))], self._parts


class _Moves(NamedTuple):
    """What each token would do to a word that has been partly spelt."""

    open: np.ndarray  # tokens after which a longer word is still possible
    closing: np.ndarray  # tokens that complete a word and allow no longer one
    closed: list[str]  # those words
    otherwise: str | None  # the longest word already spelt, which any other token settles


class LexiconSpeller:
    """With no spaces, the next word is the longest entry of the lexicon that comes next."""

    def __init__(
        self, spellings: Sequence[bytes], lexicon: Collection[str], language: Language = CHINESE
    ) -> None:
        # A Chinese lexicon is simplified, but a model may write either script.
        self._spellings = [_fold_script(each, language) for each in spellings]
        self._entries = sorted(word.encode() for word in lexicon)
        self._is_entry = set(self._entries)
        self._inside = _TokenIndex(self._spellings)
        self._opening = _TokenIndex([each.lstrip(b" ") or each for each in self._spellings])
        self._moves = lru_cache(maxsize=50_000)(self._find_moves)

    def start(self, text: str) -> bytes:
        return b""

    def extend(self, spelt: bytes, token: int) -> bytes:
        return (spelt + self._spellings[token]).lstrip(b" ")

    def settle(
        self, spelt: bytes, probabilities: np.ndarray
    ) -> tuple[Iterable[tuple[str, float]], np.ndarray]:
        moves = self._moves(spelt)
        closing = probabilities[moves.closing].tolist()
        words = list(zip(moves.closed, closing, strict=True))
        if moves.otherwise:
            taken = sum(closing) + probabilities[moves.open].sum(dtype=float)
            words.append((moves.otherwise, probabilities.sum(dtype=float) - taken))
        return words, moves.open

    def _find_moves(self, spelt: bytes) -> _Moves:
        index = self._inside if spelt else self._opening
        first = bisect_left(self._entries, spelt + b"\0")
        stop = bisect_left(self._entries, spelt + _PAST_EVERY_BYTE, first)
        closed: dict[int, str] = {}
        heads = set() if spelt else {b" "}  # spellings that reach only part way through an entry
        # Entries are sorted, so 雨伞 comes after 雨 and wins any token that fits both.
        for entry in self._entries[first:stop]:
            rest = entry[len(spelt) :]
            closed |= dict.fromkeys(index.beginning_with(rest), entry.decode())
            heads.update(rest[:n] for n in range(1, len(rest)))
        still_open = sorted(token for head in heads for token in index.tokens.get(head, ()))
        for token in still_open:
            closed.pop(token, None)
        spelt_words = (spelt[:n] for n in range(len(spelt), 0, -1) if spelt[:n] in self._is_entry)
        return _Moves(
            np.array(still_open, np.int64),
            np.array(list(closed), np.int64),
            list(closed.values()),
            next(spelt_words, b"").decode() or None,
        )


class _TokenIndex:
    """Finds tokens by their whole spelling, or by how it begins."""

    def __init__(self, spellings: Sequence[bytes]) -> None:
        self._order = sorted(range(len(spellings)), key=spellings.__getitem__)
        self._sorted = [spellings[token] for token in self._order]
        self.tokens: dict[bytes, list[int]] = {}
        for token, spelling in enumerate(spellings):
            self.tokens.setdefault(spelling, []).append(token)

    def beginning_with(self, head: bytes) -> list[int]:
        first = bisect_left(self._sorted, head)
        return self._order[first : bisect_left(self._sorted, head + _PAST_EVERY_BYTE, first)]


def _fold_script(spelling: bytes, language: Language) -> bytes:
    text = spelling.decode(errors="replace")
    return spelling if "\ufffd" in text else language.fold_script(text).encode()
