"""Pinyin syllables, written with tone marks: zhī, lǜ, and de for the neutral tone."""

import re
import unicodedata
from functools import cache

NEUTRAL = 5
_MARKS = "\u0304\u0301\u030c\u0300"  # the combining marks of tones 1 to 4
# The mark goes on a or e, on the o of ou, and otherwise on the last vowel (or on the n of ng).
_CARRIER = re.compile(r"[aeê]|o(?=u)|[iouü](?![aeiouü])|^[mn](?=g?$)")


@cache
def tone(syllable: str) -> int:
    """The tone's number: 1 for zhī, and 5 for a neutral tone such as de."""
    parts = unicodedata.normalize("NFD", syllable)
    return next((number for number, mark in enumerate(_MARKS, 1) if mark in parts), NEUTRAL)


@cache
def toneless(syllable: str) -> str:
    """The syllable without its tone: lǜ gives lü."""
    parts = unicodedata.normalize("NFD", syllable)
    return unicodedata.normalize("NFC", re.sub(f"[{_MARKS}]", "", parts))


def with_tone(letters: str, number: int) -> str:
    """Put a tone's mark on a toneless syllable: ("lü", 4) gives lǜ."""
    if number == NEUTRAL:
        return letters
    marked = _CARRIER.sub(lambda vowel: vowel[0] + _MARKS[number - 1], letters, count=1)
    return unicodedata.normalize("NFC", marked)


def plain_letters(typed: str) -> str:
    """Spell typed pinyin as psynorm does: in lower case, and with ü for v or u:."""
    lower = unicodedata.normalize("NFKC", typed).lower()
    return re.sub("u:|v", "ü", lower).replace("ɑ", "a").replace("ɡ", "g")
