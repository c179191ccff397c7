"""What a Chinese word looks and sounds like: strokes and pinyin."""

import math
from functools import lru_cache

from psynorm.text.script import HAN, simplified

# pypinyin reads these as the verb dé and the noun dì, even as particles.
_PARTICLES = {"得": ("DER", "ud"), "地": ("DEV", "uv")}


@lru_cache(maxsize=200_000)
def stroke_count(word: str) -> float:
    """Strokes in the characters as typed. NaN unless every one is a known hanzi."""
    from strokes import strokes

    counts = [strokes(character) for character in word]
    return sum(counts) if counts and all(counts) else math.nan


@lru_cache(maxsize=200_000)
def pinyin(word: str, pos: str | None = None) -> str | None:
    """Syllables with tone marks. A lone character gets its commonest reading."""
    from pypinyin import Style, lazy_pinyin
    from pypinyin.constants import PHRASES_DICT, PINYIN_DICT

    if not HAN.search(word):
        return None
    if pos and pos.rpartition("+")[2] in _PARTICLES.get(word[-1], ()):
        return " ".join(filter(None, [pinyin(word[:-1]), "de"]))
    phrase = simplified(word)
    if phrase in PHRASES_DICT:
        return " ".join(readings[0] for readings in PHRASES_DICT[phrase])
    if len(word) <= 2:  # no phrase can hide in it, and pypinyin's search is ten times slower
        return " ".join(PINYIN_DICT.get(ord(each), each).partition(",")[0] for each in word)
    return " ".join(lazy_pinyin(phrase, Style.TONE))
