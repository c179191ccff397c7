"""Writing systems: which one a text is in, and conversions that keep every offset."""

from collections.abc import Callable
from functools import cache, lru_cache
from unicodedata import east_asian_width

import regex

from psynorm.text.spans import Span

# Scripts written without spaces, with the punctuation that goes with them.
UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}ー"
WIDE_PUNCTUATION = r"、-〃〈-】〔-〟・！-／：-＠［-｀｛-･"

_LONGEST_CACHED = 8  # characters

HAN = regex.compile(r"\p{Han}")
_UNSPACED = regex.compile(f"[{UNSPACED}]")
_UNSPACED_ALPHABETS = regex.compile(r"[\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]+")
_PUNCTUATION = r"\p{P}\s~～"
_BARE_WORD = regex.compile(rf"(?s)[^{_PUNCTUATION}](?:.*(?:[^{_PUNCTUATION}]|%))?")
WORDLIKE = regex.compile(r"[\p{L}\p{N}]")
_SCRIPTS = {
    "Han": HAN,
    "kana": regex.compile(r"[\p{Hiragana}\p{Katakana}]"),
    "Hangul": regex.compile(r"\p{Hangul}"),
    # A run of letters counts once, so that one English name does not outweigh a Chinese clause.
    "Latin": regex.compile(r"\p{Latin}+"),
    "other": regex.compile(r"[^\P{L}\p{Han}\p{Hiragana}\p{Katakana}\p{Hangul}\p{Latin}ー]+"),
}


def is_punctuation(word: str) -> bool:
    """True for a word with no letter, hanzi or digit."""
    return WORDLIKE.search(word) is None


def display_width(text: str) -> int:
    """Measure a text in Latin letters. A hanzi is as wide as two."""
    if text.isascii():
        return len(text)
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)


def bare_span(text: str, span: Span) -> Span:
    """Narrow a span to leave out the punctuation at its ends: “kitchen.” becomes kitchen.

    The % of 50% stays, and a span that holds only punctuation is returned as it is.
    """
    return found.span() if (found := _BARE_WORD.search(text, *span)) else span


def without_outer_punctuation(word: str) -> str:
    """Return the part of a word that `bare_span` keeps."""
    return word if word.isalnum() else word[slice(*bare_span(word, (0, len(word))))]


def is_unspaced(text: str) -> bool:
    """True for a text that holds Han or kana, which are written without spaces."""
    return _UNSPACED.search(text) is not None


def main_script(text: str) -> str | None:
    """Name the commonest script: Han, kana, Hangul, Latin or other. None if there is no letter."""
    counts = {name: len(pattern.findall(text)) for name, pattern in _SCRIPTS.items()}
    if counts["kana"] * 4 > counts["Han"]:  # Japanese prose may be mostly kanji
        counts["kana"] += counts.pop("Han")
    return max(counts, key=counts.__getitem__) if any(counts.values()) else None


def has_no_spaces(text: str) -> bool:
    """True if the text's main script puts no spaces between words, as Chinese and Thai do not."""
    script = main_script(text)
    if script == "other":
        return main_script(_UNSPACED_ALPHABETS.sub("", text)) != "other"
    return script in ("Han", "kana")


def simplified(text: str) -> str:
    if len(text) <= _LONGEST_CACHED:
        return _simplified_word(text)
    return _keeping_offsets(_converter("t2s"), text)


@lru_cache(maxsize=200_000)
def _simplified_word(word: str) -> str:
    """Cache single words, because every word list and tagger converts the same ones."""
    return _keeping_offsets(_converter("t2s"), word)


def traditional(text: str) -> str:
    return _keeping_offsets(_converter("s2t"), text)


def lower_case(text: str) -> str:
    return _keeping_offsets(str.lower, text)


@cache
def _converter(direction: str) -> Callable[[str], str]:
    import opencc

    return opencc.OpenCC(direction).convert


def traditional_lead(text: str) -> int:
    """Count the text's traditional characters, less its simplified ones.

    One character proves little. 后 and 台 count as simplified, although both scripts use them.
    """
    as_simplified, as_traditional = simplified(text), traditional(text)
    return sum(map(str.__ne__, text, as_simplified)) - sum(map(str.__ne__, text, as_traditional))


def _keeping_offsets(convert: Callable[[str], str], text: str) -> str:
    """Convert the text, but skip any character that would become two, as İ does in lower case."""
    converted = convert(text)
    if len(converted) == len(text):
        return converted
    return "".join(new if len(new := convert(old)) == 1 else old for old in text)
