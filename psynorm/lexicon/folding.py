"""The form under which a word is looked up in any list."""

from wordfreq.preprocess import preprocess_text

from psynorm.text.script import simplified


def fold(word: str, language: str = "zh") -> str:
    """Remove the differences between spellings of one word: case, width and Chinese script.

    This is wordfreq's normalisation for the language, so Turkish İyi gives iyi, and Straße gives
    strasse. The default also serves a list whose language is unknown: ＤＶＤ機 gives dvd机.
    """
    folded = preprocess_text(word, language).strip().replace("’", "'")
    return simplified(folded) if language == "zh" and not folded.isascii() else folded
