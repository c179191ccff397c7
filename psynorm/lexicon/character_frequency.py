"""The frequency of Chinese characters, counted from a list of words."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from psynorm.lexicon.frequency import WordfreqList
from psynorm.lexicon.frequency_file import FrequencyList
from psynorm.text.script import HAN, simplified


class CharactersOfWords:
    """A character occurs as often as all the words that hold it, and twice in a word like 妈妈."""

    def __init__(self, words: WordfreqList | FrequencyList) -> None:
        self._words = words
        self.card = replace(words.card, unit="char", details="summed over its words")

    def zipf(self, words: Sequence[str]) -> np.ndarray:
        """Return log10 of each character's frequency per billion hanzi, or NaN if it has none."""
        totals = {each: self._totals.get(self._words.spell(each), np.nan) for each in set(words)}
        return np.log10([totals[each] / self._all_hanzi for each in words]) + 9

    def zipf_of_kept(self, character: str) -> float:
        """Count a character only in the words that keep it when simplified: 乾隆, but not 乾淨.

        The list may have simplified those words too, as wordfreq has 干隆, so we spell them back.
        """
        usual = simplified(character)
        total = sum(
            share * simplified(word.replace(usual, character)).count(character)
            for word, share in self._words.shares.items()
            if usual in word or character in word
        )
        return float(np.log10(total / self._all_hanzi or np.nan)) + 9

    @cached_property
    def _all_hanzi(self) -> float:
        return sum(self._totals.values())

    @cached_property
    def _totals(self) -> dict[str, float]:
        words = self._words.shares
        # wordfreq has a third of a million words, so NumPy counts them, by code point.
        codes = np.frombuffer("".join(words).encode("utf-32-le"), np.uint32)
        lengths = np.fromiter(map(len, words), np.int64, len(words))
        totals = np.bincount(codes, np.repeat(np.fromiter(words.values(), float), lengths))
        hanzi = [code for code in np.flatnonzero(totals).tolist() if HAN.match(chr(code))]
        return dict(zip(map(chr, hanzi), totals[hanzi], strict=True))
