"""The form under which a word is looked up in any list."""

from collections.abc import Callable
from functools import cache

from psynorm.text.script import simplified


def fold(word: str, language: str = "zh") -> str:
    """Remove the differences between spellings of one word: case, width and Chinese script.

    This is wordfreq's normalisation for the language, so Turkish İyi gives iyi, and Straße gives
    strasse. The default also serves a list whose language is unknown: ＤＶＤ機 gives dvd机.
    """
    folded = _normaliser()(word, language).strip().replace("’", "'")
    return simplified(folded) if language == "zh" and not folded.isascii() else folded


@cache
def _normaliser() -> Callable[..., str]:
    """Imported at the first use, so that a command which looks nothing up starts sooner."""
    from wordfreq.preprocess import preprocess_text

    return preprocess_text
