"""How each character of a Chinese word is read.

Many characters have several readings: 只 is zhī in 一只猫 'a cat' and zhǐ in 只有 'only'. A guess
would often be wrong, so a reading stands alone only where the dictionary's entry for the word, or
the word's tag, settles it. Otherwise the character keeps all of its candidates.
"""

import lzma
import re
from collections.abc import Collection, Iterable
from functools import cache, lru_cache
from pathlib import Path

from psynorm.lexicon.syllables import toneless
from psynorm.text.script import HAN, simplified

Candidates = tuple[str, ...]  # a character's syllables: one if it is settled, none if it has none
Reading = tuple[Candidates, ...]  # an entry for each character of a word

DICTIONARY = Path(__file__).parent / "data" / "readings.tsv.xz"
LONGEST_ENTRY = 6  # characters
JUNCTIONS = "#junctions"  # the line of the dictionary that `junctions` reads

# The Chinese Treebank tags that settle a one-character word. jieba's tags are not listed, because
# it gives a word the same tag in every sentence.
_BY_TAG = {
    (character, tag): syllable
    for character, syllable, tags in [
        ("得", "de", "DER"),
        ("地", "de", "DEV"),
        ("地", "dì", "NN"),
        ("着", "zhe", "AS"),
        ("著", "zhe", "AS"),
        ("过", "guo", "AS"),
        ("过", "guò", "VV"),
        ("只", "zhī", "M"),
        ("只", "zhǐ", "AD"),
        ("还", "hái", "AD"),
        ("还", "huán", "VV"),
        ("都", "dōu", "AD"),
        ("长", "cháng", "JJ"),
        ("种", "zhǒng", "M"),
        ("种", "zhòng", "VV"),
        ("行", "háng", "M"),
        ("和", "hé", "CC P"),
        ("把", "bǎ", "BA M"),
        ("将", "jiāng", "AD BA"),
        ("更", "gèng", "AD"),
        ("没", "méi", "AD VE"),
        ("曾", "céng", "AD"),
        ("几", "jǐ", "CD"),
        ("当", "dāng", "P"),
        ("中", "zhōng", "LC"),
        ("间", "jiān", "LC M"),
        ("好", "hǎo", "AD JJ"),
        ("吧", "ba", "SP"),
    ]
    for tag in tags.split()
}

# A segmenter often joins a grammatical character to the next one, and so makes a dictionary word
# that is not there: 这|只是|我的 'this one is mine'. Each row gives the end of the word before, the
# start of this word, and the syllables that its first character may then also have.
_COUNTED = r"[\d一二两三四五六七八九十百千几半这那哪每]"
_ALSO_AFTER = [
    (re.compile(f"(?:{before})$"), tuple(starts.split()), tuple(syllables.split()))
    for before, starts, syllables in [
        (_COUNTED, "只", "zhī"),
        (_COUNTED, "种", "zhǒng"),
        (_COUNTED, "行", "háng"),
        ("^.|我们|你们|他们|她们|咱们", "得", "de děi"),  # 买|得到 'can buy'; 我|得到|学校去
        ("..", "地上 地下 地点 地道 地带 地处 地说 地表", "de"),  # 高兴|地点|了|点头 'nodded'
    ]
]
_ALSO_AFTER_STARTS = ("了", *(start for _, starts, _ in _ALSO_AFTER for start in starts))
_TAGGED = {character for character, _ in _BY_TAG}


@lru_cache(maxsize=200_000)
def read_word(word: str, tag: str | None = None) -> Reading:
    """Read a word by itself.

    >>> read_word("银行"), read_word("只"), read_word("只", "M")
    ((('yín',), ('háng',)), (('zhī', 'zhǐ'),), (('zhī',),))
    """
    if tag and (settled := _BY_TAG.get((simplified(word), tag))):
        return ((settled,),)
    if listed := _entry(word):
        return listed
    return _read_unlisted(word)


def read_between(before: str, word: str, tag: str | None, after: str) -> Reading:
    """Read a word between its neighbours, which may add candidates but never remove one.

    For example, 的 alone is de, but it may be dì in 目|的, where a target's mark divides a word.
    """
    reading = read_word(word, tag)
    if not reading or not reading[0] or (simplified(word), tag) in _BY_TAG:
        return reading
    more = _also_after(before, word)
    if len(word) == 1:
        # A neighbour that the dictionary lacks may be wrongly cut: 大|夫来 for 大夫|来.
        before = before if _entry(before) else before[-1:]
        after = after if _entry(after) else after[:1]
        for start, end in ((before, ""), ("", after), (before, after)):
            if (start or end) and (longer := _entry(start + word + end)):
                more += other_syllables(longer[len(start)], reading[0])
    return (_union(reading[0], more), *reading[1:]) if more else reading


def has_context_rule(word: str) -> bool:
    """True for a word whose tag, or the word before it, may change its reading."""
    word = simplified(word)
    return word in _TAGGED or word.startswith(_ALSO_AFTER_STARTS)


def junctions() -> list[str]:
    """The pairs of characters, such as 目的, next to which one has a reading that it lacks alone.

    Away from these and from `has_context_rule`, `read_between` gives the same as `read_word`.
    """
    return _dictionary()[JUNCTIONS].split()


def character_readings(character: str) -> Candidates:
    """The syllables that a character may have outside the dictionary's longer words."""
    return entry[0] if (entry := _entry(character)) else ()


def is_dictionary_word(word: str) -> bool:
    """True for a word of several characters that the dictionary lists."""
    return len(word) > 1 and _entry(word) is not None


def other_syllables(candidates: Iterable[str], own: Collection[str]) -> Candidates:
    """The candidates that are neither a character's own syllables nor their neutral-tone forms."""
    known = {*own, *map(toneless, own)}
    return tuple(syllable for syllable in candidates if syllable not in known)


def is_settled(reading: Reading) -> bool:
    return max(map(len, reading), default=0) <= 1


def spell(reading: Reading, word: str = "") -> str | None:
    """Write a reading out, as in `yī zhī/zhǐ`. Given the word, keep its letters: T恤 is T xù."""
    if not any(reading):
        return None
    if all(reading) or not word:
        return " ".join(map("/".join, filter(None, reading)))
    parts = (
        f" {'/'.join(each)} " if each else own for own, each in zip(word, reading, strict=True)
    )
    return " ".join("".join(parts).split())


def parse_reading(text: str) -> Reading:
    """Undo `spell`, for a word that is all hanzi."""
    return tuple(map(_candidates, text.split()))


def dictionary_syllables() -> set[str]:
    """Every syllable that some character has."""
    lone = (text for word, text in _dictionary().items() if len(word) == 1)
    return {syllable for text in lone for syllable in text.split("/")}


def _read_unlisted(word: str) -> Reading:
    """Read a word by the dictionary words in it, and its other characters one by one."""
    if not HAN.search(word):
        return ((),) * len(word)
    inner: list[Candidates] = [()] * len(word)
    reached = 0
    for start in range(len(word) - 1):
        # The longest entry that starts here, unless it lies within an earlier one.
        for end in range(min(len(word), start + LONGEST_ENTRY), max(reached, start + 1), -1):
            if entry := _entry(word[start:end]):
                for at, candidates in enumerate(entry, start):
                    inner[at] = _union(inner[at], candidates)
                reached = end
                break
    return tuple(
        _union(found or character_readings(word[at]), _also_after(word[:at], word[at:]))
        for at, found in enumerate(inner)
    )


def _also_after(before: str, word: str) -> Candidates:
    """The syllables that a word's first character may also have, given the word before it."""
    if word[0] == "了":  # 去不|了 'cannot go', but not 获得|了 'gained'
        potential = before.endswith("不") or (
            before.endswith("得") and not is_dictionary_word(before)
        )
        return ("liǎo",) if potential else ()
    word = simplified(word)
    if not word.startswith(_ALSO_AFTER_STARTS):
        return ()
    return _union(
        *(
            syllables
            for pattern, starts, syllables in _ALSO_AFTER
            if word.startswith(starts) and pattern.search(simplified(before))
        )
    )


@cache
def _candidates(text: str) -> Candidates:
    return tuple(text.split("/"))


def _union(*groups: Iterable[str]) -> Candidates:
    return tuple(dict.fromkeys(syllable for group in groups for syllable in group))


def _entry(word: str) -> Reading | None:
    """Look a word up as it is typed, since 髮 is only fà; failing that, in simplified script."""
    dictionary = _dictionary()
    text = dictionary.get(word) or dictionary.get(simplified(word))
    return parse_reading(text) if text else None


@cache
def _dictionary() -> dict[str, str]:
    """Each entry's reading as `spell` writes it. Entries are parsed only when they are used."""
    cells = lzma.decompress(DICTIONARY.read_bytes()).decode().replace("\n", "\t").split("\t")
    return dict(zip(cells[::2], cells[1::2], strict=False))
