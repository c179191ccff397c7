"""The words that may be distractors: ones that every participant will know to be words."""

import lzma
from collections.abc import Sequence
from importlib.resources import files
from weakref import WeakKeyDictionary

import numpy as np

from psynorm.core.errors import PsynormError
from psynorm.lexicon.candidates import Candidates
from psynorm.lexicon.lexicon import Lexicon
from psynorm.scoring.toolkit import Toolkit

LEAST_ZIPF = 2.5  # about once in three million words
_NAME_TAGS = ("nr", "ns", "nt", "nz")  # jieba's, for people, places, bodies and other names
_USUAL: WeakKeyDictionary[Lexicon, Candidates] = WeakKeyDictionary()  # kept for a Scorer's calls


def vocabulary(toolkit: Toolkit, lexicon: Sequence[str] | None) -> Candidates:
    """Return the user's `lexicon` or else the language's usual words, less the offensive ones."""
    language, frequencies = toolkit.language, toolkit.word_frequencies.get("zipf")
    if lexicon:
        return Candidates(lexicon, frequencies, language)
    if not (toolkit.lexicon and frequencies):
        raise PsynormError(
            f"There is no word list for the language {language}. Give the words that may be "
            "distractors with --lexicon FILE, or a frequency list with --frequency FILE."
        )
    if toolkit.lexicon not in _USUAL:
        words = sorted(toolkit.lexicon.words)
        known = [w for w, z in zip(words, frequencies.zipf(words), strict=True) if z >= LEAST_ZIPF]
        _USUAL[toolkit.lexicon] = Candidates(_ordinary(known, toolkit), frequencies, language)
    return _USUAL[toolkit.lexicon]


def zipf_to_match(words: list[str], toolkit: Toolkit) -> dict[str, float]:
    """Return the frequency that each word's distractor should have.

    A region that is not listed, such as 听说过, goes by its rarest word. No distractor is asked
    to be so rare that participants might not know it.
    """
    if not (frequencies := toolkit.word_frequencies.get("zipf")):
        return dict.fromkeys(words, LEAST_ZIPF)
    zipf = dict(zip(words, frequencies.zipf(words), strict=True))
    unlisted = [word for word in words if np.isnan(zipf[word])]
    for word, spans in zip(unlisted, toolkit.segmenter.cut(unlisted), strict=True):
        zipf[word] = frequencies.zipf([word[start:end] for start, end in spans]).min()
    return {word: float(np.fmax(value, LEAST_ZIPF)) for word, value in zipf.items()}


def _ordinary(words: list[str], toolkit: Toolkit) -> list[str]:
    """Leave out names, letters and abbreviations, as far as they can be told in the language."""
    if name := toolkit.language.dictionary:
        packed = files("psynorm.lexicon").joinpath("data", name).read_bytes()
        dictionary = set(lzma.decompress(packed).decode().split())
        return [word for word in words if word in dictionary]
    if toolkit.language.has_hanzi:
        import rjieba

        return [word for word in words if not rjieba.tag(word)[0][1].startswith(_NAME_TAGS)]
    return [word for word in words if len(word) > 1 or not toolkit.language.spaced]
