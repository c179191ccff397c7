"""The rules for grouping answers in any language. `english.py` and `chinese.py` add more."""

import unicodedata
from collections.abc import Mapping, Sequence

import regex

from psynorm.text.languages import Language
from psynorm.text.script import UNSPACED

# Punctuation and symbols, except inside a number (3.5) or a word (don't, grass-fed).
_PUNCTUATION = regex.compile(
    rf"(?V1)(?<=\d)[.:/](?=\d)(*SKIP)(*FAIL)|(?<=\d)%(*SKIP)(*FAIL)"
    rf"|(?<=[\p{{L}}--[{UNSPACED}]])['-](?=\p{{L}})(*SKIP)(*FAIL)|[\p{{P}}\p{{S}}\p{{Z}}\p{{C}}]+"
)
_NEEDLESS_SPACE = regex.compile(rf"(?<=[{UNSPACED}]) | (?=[{UNSPACED}])")
_JOINERS = str.maketrans("", "", " '-")
# Without its apostrophe, each of these would be another word.
_CONTRACTIONS = {"he'll", "she'll", "we'll", "i'll", "we're", "we'd", "she'd", "i'd", "it's"}


class Rules:
    """Says when two answers are the same, and when they may be."""

    name = "plain"  # by which `facts.py` describes these rules

    def __init__(self, language: Language) -> None:
        self.language = language

    def clean(self, answer: str) -> str:
        """Remove differences of case, width, script and punctuation: " Ｕmbrella. " is umbrella."""
        text = unicodedata.normalize("NFKC", answer).lower().replace("’", "'")
        text = " ".join(_PUNCTUATION.sub(" ", text).split())
        return self.language.fold_script(_NEEDLESS_SPACE.sub("", text))

    def may_be_name(self, answer: str) -> bool:
        """Tell whether a cleaned answer, for all that these rules know, could be a person's name.

        Where a script has capitals, those are the better evidence, and the caller judges them.
        """
        return answer == answer.upper()

    def core(self, answer: str) -> str:
        """Remove the small words around a cleaned answer, such as an article."""
        return answer

    def stem(self, core: str) -> str:
        """Return the form that all the inflections of a word share."""
        return core

    def same_as(self, answer: str, others: Mapping[str, int]) -> str | None:
        """Pick the other answer that this one clearly stands for, as a typing slip does.

        `others` holds the targets, and the frame's other answers, with how many people gave each.
        """
        return None

    def continues(self, answer: str, start: str) -> bool:
        """Tell whether the answer clearly is `start`, followed by more of the sentence."""
        return False

    def doubt(self, answer: str, others: Sequence[str]) -> tuple[str, str] | None:
        """Pick the other answer that this one may stand for, and say why."""
        for other in others:
            if other in answer and f" {other} " in f" {answer} ":
                return other, "contains it"
            if answer in other and f" {answer} " in f" {other} ":
                return other, "is part of it"
        return None


def squeezed(answer: str) -> str:
    """Remove spaces and hyphens, so that "bee hive" is "beehive"."""
    return answer if answer in _CONTRACTIONS else answer.translate(_JOINERS)
