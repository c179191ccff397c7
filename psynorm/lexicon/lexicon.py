"""The words that count as the language's own, for family size, neighbours and word boundaries.

Such counts depend on the size of the lexicon, so the built-in ones are about as large as those
behind the published norms: the Chinese Lexical Database and the English Lexicon Project.
"""

import heapq
import lzma
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from pathlib import Path

from psynorm.core.provenance import Card
from psynorm.lexicon.frequency import WordfreqList
from psynorm.lexicon.frequency_file import FrequencyList
from psynorm.lexicon.word_list import common_words, word_test
from psynorm.text.languages import Language

SIZE = 50_000
MOST_OF_A_USERS_LIST = 100_000  # SUBTLEX-CH fits whole; the tail of a longer list is mostly slips

_CHINESE_CARD = Card(
    "CC-CEDICT", "1", "CC BY-SA 4.0", details=f"its {SIZE:,} commonest words, according to wordfreq"
)


class Lexicon:
    """A set of words, which are read when they are first needed."""

    def __init__(
        self, card: Card, read: Callable[[], Iterable[str]], spell: Callable[[str], str]
    ) -> None:
        self.card, self._read = card, read
        self.spell = spell  # gives a typed word the case and script of the entries

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(self._read())

    def __contains__(self, word: str) -> bool:
        return self.spell(word) in self.words

    @cached_property
    def families(self) -> dict[str, list[str]]:
        """The words that hold each character. 伞 has 伞, 雨伞, 伞兵 and so on."""
        families = defaultdict(list)
        for word in self.words:
            for character in set(word):
                families[character].append(word)
        return dict(families)


def lexicon_of(frequencies: WordfreqList | FrequencyList, language: Language) -> Lexicon:
    """The words of the user's frequency list if one is given, and otherwise the built-in ones."""
    card, spell = frequencies.card, frequencies.spell
    if isinstance(frequencies, FrequencyList):
        card = Card(card.name, card.revision, references=card.references)
        return Lexicon(card, lambda: _commonest_of(frequencies.shares, language), spell)
    if language.has_own_lexicon:  # wordfreq's own list is full of phrases, such as 有一个
        return Lexicon(_CHINESE_CARD, _chinese_words, spell)
    size = f"up to {SIZE:,} of its commonest words"
    card = Card(card.name, card.revision, card.licence, details=size, references=card.references)
    return Lexicon(card, lambda: common_words(language)[:SIZE], spell)


def _commonest_of(shares: dict[str, float], language: Language) -> list[str]:
    words = list(filter(word_test(language), shares))
    return heapq.nlargest(MOST_OF_A_USERS_LIST, words, key=shares.__getitem__)


def _chinese_words() -> list[str]:
    path = Path(__file__).parent / "data" / "chinese_words.txt.xz"
    return lzma.decompress(path.read_bytes()).decode().split()
