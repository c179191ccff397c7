"""What a Chinese word looks and sounds like: strokes and pinyin."""

import math
from functools import lru_cache

from psynorm.text.script import HAN, simplified

# The tags under which 得 and 地 are particles, read de. pypinyin would give dé and dì.
_PARTICLES = {"得": ("DER", "ud"), "地": ("DEV", "uv")}


@lru_cache(maxsize=200_000)
def stroke_count(word: str) -> float:
    """Count the strokes of the word as typed. NaN unless every character is a known hanzi."""
    from strokes import strokes

    counts = [strokes(character) for character in word]
    return sum(counts) if counts and all(counts) else math.nan


@lru_cache(maxsize=200_000)
def pinyin(word: str, pos: str | None = None) -> str | None:
    """Spell the word in pinyin: 雨伞 gives yǔ sǎn. A lone character gets its commonest reading."""
    from pypinyin import Style, lazy_pinyin
    from pypinyin.constants import PHRASES_DICT, PINYIN_DICT

    if not HAN.search(word):
        return None
    if pos and pos.rpartition("+")[2] in _PARTICLES.get(word[-1], ()):
        return " ".join(filter(None, [pinyin(word[:-1]), "de"]))
    phrase = simplified(word)
    if phrase in PHRASES_DICT:
        return " ".join(readings[0] for readings in PHRASES_DICT[phrase])
    if len(word) <= 2:  # too short to hold a phrase, so skip pypinyin's slow search for one
        return " ".join(PINYIN_DICT.get(ord(each), each).partition(",")[0] for each in word)
    return " ".join(lazy_pinyin(phrase, Style.TONE))
