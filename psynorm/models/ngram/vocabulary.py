"""An n-gram's words, numbered in sorted order so that words with the same prefix are adjacent."""

import math
from bisect import bisect_left
from collections.abc import Callable
from typing import NamedTuple

import regex

from psynorm.models.protocol import Flag
from psynorm.text.script import UNSPACED, is_punctuation, lower_case

SPECIAL = ("<unk>", "<s>", "</s>")
UNK, BOS, EOS = range(len(SPECIAL))
NO_WORD = -1  # opens a sentence that has no start token

# Toolkits write a probability of zero as -99 or -100, which a back-off may then raise a little.
LOG10_ZERO = -99.0
LOG10_IMPOSSIBLE = -90.0

# The smallest stretch that can be marked unknown: a whole alphabetic word or number, or else one
# character.
_UNKNOWN_UNIT = regex.compile(rf"(?:(?![{UNSPACED}])[\p{{L}}\p{{M}}\p{{N}}])+|.", regex.DOTALL)
# The cost per character when a word is split. These dwarf the cost of a known piece, so the
# splitter tries known pieces, then unseen characters, and only then gives up.
_UNSEEN_COST, _UNKNOWN_COST = 1e3, 1e6


class Piece(NamedTuple):
    word: int
    start: int
    end: int
    flags: int = 0


class Vocabulary:
    def __init__(self, lines: str) -> None:
        """`lines` holds the sorted words, one a line, without the SPECIAL ones."""
        self.words = [*SPECIAL, *lines.split("\n")]
        self.characters_only = len(lines) == 2 * lines.count("\n") + 1
        has_capitals, has_small = lines != lines.lower(), lines != lines.upper()
        self.only_case = None if has_capitals == has_small else "upper" if has_capitals else "lower"

    def __len__(self) -> int:
        return len(self.words)

    def find(self, text: str) -> int:
        """Return the word's number, or UNK. A typed "<s>" is text, never the start token."""
        text = self._in_case(text)
        at = bisect_left(self.words, text, len(SPECIAL))
        return at if at < len(self.words) and self.words[at] == text else UNK

    def beginning_with(self, prefix: str) -> tuple[int, int]:
        """Return the range (first, stop) of the numbers of words that begin with `prefix`."""
        prefix = self._in_case(prefix)
        first = bisect_left(self.words, prefix, len(SPECIAL))
        return first, bisect_left(self.words, prefix + "\U0010ffff", first)

    def pieces(
        self, text: str, log10_unigram: Callable[[int], float], is_common: Callable[[str], bool]
    ) -> list[Piece]:
        """Return the word itself or, if the model lacks it, its likeliest split: sun + hat.

        Likelihood is by unigrams, so that a word is cut the same way in every condition.
        A character that no such word covers is a piece of its own, if it `is_common`.
        """
        if (word := self.find(text)) != UNK:
            return [Piece(word, 0, len(text))]
        pieces: list[Piece] = []
        for word, start, end, flags in self._cheapest_path(text, log10_unigram, is_common):
            if word == UNK and not flags:
                flags = Flag.UNKNOWN_PUNCT if is_punctuation(text[start:end]) else Flag.UNKNOWN
                if pieces and pieces[-1].flags == flags:
                    start = pieces.pop().start
            pieces.append(Piece(word, start, end, flags))
        split = Flag.SPLIT_WORD if len(pieces) > 1 else 0
        return [piece._replace(flags=int(piece.flags | split)) for piece in pieces]

    def _cheapest_path(
        self, text: str, log10_unigram: Callable[[int], float], is_common: Callable[[str], bool]
    ) -> list[Piece]:
        cost = [0.0] + [math.inf] * len(text)
        last: dict[int, Piece] = {}

        def offer(word: int, start: int, end: int, price: float, flags: int = 0) -> None:
            if cost[start] + price < cost[end]:
                cost[end], last[end] = cost[start] + price, Piece(word, start, end, flags)

        unit_ends = dict(unit.span() for unit in _UNKNOWN_UNIT.finditer(text))
        for start in range(len(text)):
            if end := unit_ends.get(start):
                offer(UNK, start, end, _UNKNOWN_COST * (end - start))
            if self.find(text[start]) == UNK and is_common(self._in_case(text[start])):
                offer(UNK, start, start + 1, _UNSEEN_COST, Flag.UNSEEN_CHARACTER)
            for end in range(start + 1, len(text) + 1):
                first, stop = self.beginning_with(text[start:end])
                if first == stop:
                    break
                if len(self.words[first]) == end - start:
                    offer(first, start, end, -log10_unigram(first))
        path = [last[len(text)]]
        while path[-1].start:
            path.append(last[path[-1].start])
        return path[::-1]

    def _in_case(self, text: str) -> str:
        """Match the model's case, so that one with no capitals does not find "The" unknown."""
        if self.only_case == "lower":
            return lower_case(text)
        if self.only_case == "upper" and len(upper := text.upper()) == len(text):
            return upper
        return text
