"""The words that could stand in another word's place. `suggest` and `maze` both start here."""

from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path

import numpy as np
import regex

from psynorm.lexicon.frequency import Frequencies
from psynorm.text.languages import Language

_OFFENSIVE = Path(__file__).parent / "data" / "offensive"
_ENDINGS = "(?:s|es|ed|ers?|ing|y)?"
_ROUNDING = 1e-9


class Candidates:
    """A list of words, without the offensive ones, to be searched by length and frequency."""

    def __init__(
        self, words: Iterable[str], frequencies: Frequencies | None, language: Language
    ) -> None:
        is_offensive = offensive_test(language)
        self.words = [word for word in words if not (is_offensive and is_offensive(word))]
        self.lengths = np.fromiter(map(len, self.words), np.int64)
        self.zipf = frequencies.zipf(self.words) if frequencies else self.lengths * np.nan

    def beyond(
        self, length: float, length_slack: float, zipf: float, zipf_slack: float
    ) -> tuple[np.ndarray, np.ndarray]:
        """Return how far each word lies outside the slack, in length and in frequency.

        A word that matches has 0 for both. One with no frequency is infinitely far from any.
        """
        in_length = np.abs(self.lengths - length) - length_slack
        in_zipf = np.abs(self.zipf - zipf) - zipf_slack - _ROUNDING
        in_zipf = np.nan_to_num(in_zipf, nan=0 if np.isinf(zipf_slack) else np.inf)
        return in_length.clip(min=0), in_zipf.clip(min=0)

    def within(
        self, length: float, length_slack: float, zipf: float, zipf_slack: float
    ) -> list[str]:
        """Return the words that match. An infinite slack lets every word pass."""
        in_length, in_zipf = self.beyond(length, length_slack, zipf, zipf_slack)
        return [self.words[i] for i in np.flatnonzero((in_length == 0) & (in_zipf == 0))]


@cache
def offensive_test(language: Language) -> Callable[[str], bool] | None:
    """Return a test for offensive words, or None if psynorm has no list for the language."""
    path = _OFFENSIVE / f"{language.code}.txt"
    if not path.is_file():
        return None
    lines = path.read_text("utf-8").splitlines()
    entries = [entry for line in lines if not line.startswith("#") for entry in line.split()]
    pattern = regex.compile(f"(?:{'|'.join(entries)}){_ENDINGS}")
    return lambda word: bool(pattern.fullmatch(language.fold_script(word.lower())))
