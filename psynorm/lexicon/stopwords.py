"""Stop words: the function words that say little about what a sentence is about."""

import re
from collections.abc import Callable, Iterable
from functools import cache

from psynorm.core.errors import PsynormError, require_extra
from psynorm.text.languages import CHINESE, Language

# Kiwi writes every Korean particle and ending with a hyphen, as in -를.
_BOUND_MORPHEME = re.compile(r"-[ㄱ-ㆎ가-힣]")


@cache
def stop_word_test(language: Language) -> Callable[[str], bool]:
    """Return a function that tells whether a word is a stop word of the language."""
    is_listed = listed_word_test(language.stop_words.split() or _published(language), language)
    return lambda word: bool(_BOUND_MORPHEME.match(word)) or is_listed(word)


def listed_word_test(words: Iterable[str], language: Language = CHINESE) -> Callable[[str], bool]:
    """Return a function that tells whether a word is among `words`, once both are folded."""
    listed = {language.fold(word).removeprefix("-") for word in words}
    return lambda word: language.fold(word).removeprefix("-") in listed


def _published(language: Language) -> set[str]:
    require_extra("stopwordsiso", "semantics")
    import stopwordsiso

    if not stopwordsiso.has_lang(language.code):
        raise PsynormError(
            f"There is no stop-word list for the language {language.code!r}. "
            "Give a two-letter code such as de, or --stopwords FILE, or --stopwords none."
        )
    return stopwordsiso.stopwords(language.code)
