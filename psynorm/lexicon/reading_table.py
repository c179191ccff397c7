"""The user's own table of readings (--readings), which settles what the dictionary cannot."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.core.provenance import Card
from psynorm.lexicon.readings import Reading
from psynorm.lexicon.typed_pinyin import read_pinyin_of
from psynorm.lexicon.word_table import column_named
from psynorm.text.headers import PINYIN_HEADERS, WORD_HEADERS
from psynorm.text.script import HAN, simplified
from psynorm.text.typography import tidy

_MARKED = re.compile(r"(.*?)(?:【|\[\[)(.+?)(?:】|\]\])(.*)")


class ReadingTable:
    """A table of words or phrases, each with the pinyin of its hanzi or of its 【marked】 part."""

    def __init__(self, frame: pd.DataFrame, name: str, revision: str) -> None:
        words = column_named(frame, (*WORD_HEADERS, "phrase", "sentence"))
        pinyin = column_named(frame, PINYIN_HEADERS)
        if words is None or pinyin is None:
            raise PsynormError(
                f"--readings {name} needs a column headed word and one headed pinyin, "
                "with rows such as 一只 and yī zhī."
            )
        # For each phrase, the syllables that it settles, by their place in it.
        self._entries: dict[str, dict[int, str]] = {}
        for row, word, typed in frame[[words, pinyin]].dropna().astype(str).itertuples():
            self._add(word, typed, f"{name}, row {row}")
        self._lengths = sorted(set(map(len, self._entries)))
        self.card = Card(name, revision, details=f"{len(self._entries):,} entries")

    def settle(self, words: Sequence[str], readings: Sequence[Reading]) -> list[Reading]:
        """Apply the table to the words of one sentence. A longer entry wins over a shorter one.

        An entry for a whole word or phrase always holds. A single character within a longer word
        only chooses among the candidates, so that 长 cháng leaves 校长 xiào zhǎng as it is.
        """
        edges = [0, *accumulate(map(len, words))]
        characters = [candidates for reading in readings for candidates in reading]
        candidates = characters.copy()
        for start, end, syllables in self._matches("".join(words)):
            is_whole = start in edges and end in edges
            for at, syllable in syllables.items():
                if is_whole or syllable in candidates[start + at]:
                    characters[start + at] = (syllable,)
        return [tuple(characters[start:end]) for start, end in pairwise(edges)]

    def _matches(self, text: str) -> Iterator[tuple[int, int, dict[int, str]]]:
        spellings = dict.fromkeys([simplified(text), text])
        for length in self._lengths:
            for spelt in spellings:
                for start in range(len(text) - length + 1):
                    if syllables := self._entries.get(spelt[start : start + length]):
                        yield start, start + length, syllables

    def _add(self, word: str, typed: str, place: str) -> None:
        phrase = "".join(tidy(word).text.split())
        marked = _MARKED.fullmatch(phrase)
        before, own, after = marked.groups() if marked else ("", phrase, "")
        hanzi = {at: each for at, each in enumerate(own, len(before)) if HAN.match(each)}
        syllables = read_pinyin_of(typed, "".join(hanzi.values()), place)
        entry = self._entries.setdefault(before + own + after, {})
        for at, syllable in zip(hanzi, syllables, strict=True):
            if syllable and entry.setdefault(at, syllable) != syllable:
                raise PsynormError(
                    f"{place} reads {word} as {typed}, but an earlier row has {entry[at]}. "
                    "Tell the two apart by the words around them, as in 很【长】 and 【长】高."
                )
