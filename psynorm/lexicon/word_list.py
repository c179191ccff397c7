"""The words that prediction searches over, and that replacement targets are drawn from."""

from collections.abc import Callable
from functools import cache

import regex

from psynorm.core.errors import PsynormError
from psynorm.lexicon.frequency import word_shares, wordfreq_covers
from psynorm.text.languages import Language
from psynorm.text.script import UNSPACED

# Zipf 2. Rarer entries are mostly names, phrases and slips of the segmenter that counted them.
_LEAST_SHARE = 1e-7
_UNSPACED_WORD = regex.compile(f"[{UNSPACED}]+")
_SPACED_WORD = regex.compile(r"[\p{L}\p{M}]+")


@cache
def common_words(language: Language) -> tuple[str, ...]:
    """List wordfreq's words for the language, commonest first, without numbers or symbols."""
    if not wordfreq_covers(language):
        raise PsynormError(
            f"There is no word list for the language {language}. "
            "Give one to psynorm predict or suggest, with --lexicon FILE."
        )
    is_word, shares = word_test(language), word_shares(language)
    return tuple(word for word, share in shares.items() if share >= _LEAST_SHARE and is_word(word))


def word_test(language: Language) -> Callable[[str], object]:
    """Return a test that an entry of a frequency list is a word, and not a number or a symbol."""
    return (_UNSPACED_WORD if "Han" in language.scripts else _SPACED_WORD).fullmatch
