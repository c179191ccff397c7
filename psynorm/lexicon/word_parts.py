"""Find the entries under which wordfreq counted a word that its list seems to lack.

wordfreq cut its corpora at hyphens and elisions, and cut Korean and Japanese into morphemes. So its
lists have no well-known, l'écran or 책을, but they do have the parts of each.
"""

import gzip
import math
from collections.abc import Mapping
from functools import cache

import regex

from psynorm.text.languages import Language

_ENDING = regex.compile(r"[\p{Hangul}\p{Hiragana}]+")
# Zipf 4.5. Particles and endings are all common, and without this limit nearly any string of
# syllables would pass for a word.
_LEAST_ENDING_SHARE = 10**-4.5
_LONGEST_WORD = 20  # characters, for a word with endings


def entries_for(word: str, shares: Mapping[str, float], language: Language) -> list[str]:
    """Return the entries that make up a folded word. The list is empty if `shares` lacks any."""
    if language.has_hanzi:
        respelled = as_wordfreq_simplifies(word)
        return [respelled] if respelled in shares else []
    if " " in word:  # a phrase has no word frequency
        return []
    if language.attaches_endings and _ENDING.search(word):
        return _stem_and_endings(word, shares) if len(word) <= _LONGEST_WORD else []
    if not language.spaced or word.isalpha():
        return []
    from wordfreq import simple_tokenize

    # wordfreq keeps an English possessive whole, but lists only the commoner ones.
    tokens = simple_tokenize(word)
    parts = [part for each in tokens for part in ([each] if each in shares else each.split("'"))]
    return parts if all(part in shares for part in parts) else []


def as_wordfreq_simplifies(word: str) -> str:
    """wordfreq simplified every character alone, so it counted 乾隆 as 干隆."""
    return word.translate(_wordfreqs_simplifications())


@cache
def _wordfreqs_simplifications() -> dict[int, str]:
    """Its own function for this cannot be imported without jieba, so we read its table."""
    import msgpack
    from wordfreq.util import data_path

    with gzip.open(data_path("_chinese_mapping.msgpack.gz")) as table:
        return msgpack.load(table, strict_map_key=False)


def _stem_and_endings(word: str, shares: Mapping[str, float]) -> list[str]:
    """Find the likeliest division into one entry and some common endings: 학생, 들 and 은."""
    best: dict[int, list[str]] = {}  # best[n] divides word[:n]
    for end in range(1, len(word) + 1):
        divisions = [[word[:end]]] if word[:end] in shares else []
        for start, parts in best.items():
            ending = word[start:end]
            if shares.get(ending, 0) >= _LEAST_ENDING_SHARE and _ENDING.fullmatch(ending):
                divisions.append([*parts, ending])
        if divisions:
            best[end] = max(divisions, key=lambda parts: math.prod(map(shares.__getitem__, parts)))
    return best.get(len(word), [])
