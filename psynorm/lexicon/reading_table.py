"""The user's own table of readings (--readings), which settles what the dictionary cannot."""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, pairwise

import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.core.provenance import Card
from psynorm.lexicon.readings import Reading, character_readings, dictionary_syllables
from psynorm.lexicon.syllables import NEUTRAL, plain_letters, tone, toneless, with_tone
from psynorm.lexicon.word_table import column_named
from psynorm.text.headers import PINYIN_HEADERS, WORD_HEADERS
from psynorm.text.script import HAN, simplified
from psynorm.text.typography import tidy

_MARKED = re.compile(r"(.*?)(?:【|\[\[)(.+?)(?:】|\]\])(.*)")
_LONGEST_SYLLABLE = len("zhuang1")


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
        syllables = _read_pinyin(typed, "".join(hanzi.values()), place)
        entry = self._entries.setdefault(before + own + after, {})
        for at, syllable in zip(hanzi, syllables, strict=True):
            if syllable and entry.setdefault(at, syllable) != syllable:
                raise PsynormError(
                    f"{place} reads {word} as {typed}, but an earlier row has {entry[at]}. "
                    "Tell the two apart by the words around them, as in 很【长】 and 【长】高."
                )


def _read_pinyin(typed: str, hanzi: str, place: str) -> list[str | None]:
    """Read a syllable for each hanzi. Candidates such as zhī/zhǐ settle nothing, and give None."""
    pieces = re.split(r"[\s'’,-]+", plain_letters(typed).strip())
    # An unsettled character stands in as a syllable that is taken out again below.
    ways = list(_divisions(["?" if "/" in piece else piece for piece in pieces], len(hanzi)))
    if len(ways) > 1:  # dàngàn may be dàn gàn or dàng àn
        ways = [way for way in ways if all(map(_has_syllable, hanzi, way))]
    if len(ways) != 1 or not hanzi:
        raise PsynormError(
            f"{place}: cannot read {typed!r} as the pinyin of {hanzi or 'a word with no hanzi'}. "
            "Give one syllable for each hanzi, with spaces between, as in yī zhī or yi1 zhi1."
        )
    syllables: list[str | None] = []
    for character, piece in zip(hanzi, ways[0], strict=True):
        known = character_readings(character)
        # Among syllables with tones, one without is neutral. Alone, its tone may be forgotten.
        if piece.isalpha() and piece not in known and not any(map(_has_tone, ways[0])):
            raise PsynormError(
                f"{place}: {typed!r} has no tone. Write it as in zhī or zhi1, and end a neutral "
                "syllable with 5."
            )
        syllables.append(None if piece == "?" else _as_syllable(piece))
    return syllables


def _divisions(pieces: list[str], count: int) -> Iterator[list[str]]:
    """Yield each way of dividing the pieces into `count` syllables."""
    if not pieces or not count:
        yield from [[]] if not pieces and not count else []
        return
    first, *others = pieces
    for end in range(1, min(len(first), _LONGEST_SYLLABLE) + 1):
        if first == "?" or _as_syllable(first[:end]):
            rest = [first[end:], *others] if first[end:] else others
            yield from ([first[:end], *way] for way in _divisions(rest, count - 1))


def _as_syllable(typed: str) -> str | None:
    """Turn zhi1 or zhī into zhī. Return None for anything that is not one syllable of Mandarin."""
    letters, number = toneless(typed), tone(typed)
    if typed[-1] in "012345" and number == NEUTRAL:
        letters, number = letters[:-1], int(typed[-1]) or NEUTRAL
    return with_tone(letters, number) if letters in _toneless_syllables() else None


def _has_tone(typed: str) -> bool:
    return typed[-1].isdigit() or tone(typed) != NEUTRAL


def _has_syllable(character: str, typed: str) -> bool:
    return toneless(_as_syllable(typed) or "") in map(toneless, character_readings(character))


@cache
def _toneless_syllables() -> set[str]:
    return set(map(toneless, dictionary_syllables()))
