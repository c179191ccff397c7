"""Turn the answers on a rating scale, such as "5 - Very natural", into numbers."""

import math
import unicodedata
from collections import defaultdict
from collections.abc import Mapping, Sequence

import regex

from psynorm.core.errors import PsynormError
from psynorm.human.labels import numbered, read_label

_NUMBER = r"(?P<number>[-+]?\d+(?:[.,]\d+)?)"
_NUMBERED = [
    regex.compile(rf"{_NUMBER} ?[分点]?(?:[-–—=:.、,()\s]*(?P<label>\p{{L}}\D*?)\)?|[.)])?"),
    regex.compile(rf"(?P<label>\p{{L}}\D*?)(?: [-–—=] |[=:(\s]*){_NUMBER}分?\)?"),
]
_NO_RATING = {"na", "n/a", "nan", "null", "not applicable", "don't know", "不适用", "不知道"}


class Scale:
    """The points of a scale. `labels` are those of --scale: lowest first, or each as LABEL=N."""

    def __init__(self, labels: Sequence[str] = ()) -> None:
        self._named = dict.fromkeys(_NO_RATING, math.nan)
        self._is_given = bool(labels)
        self.inferred: dict[str, int] = {}  # the numbers that `values` gave to labels without any
        for place, entry in enumerate(labels, 1):
            label, equals, number = entry.partition("=")
            try:
                self._named[_plain(label)] = float(number or "nan") if equals else place
            except ValueError:
                raise PsynormError(
                    f"--scale cannot have {entry!r}. Write LABEL=NUMBER, or only the labels, "
                    "lowest first."
                ) from None

    def read(self, answer: str) -> tuple[float, str] | None:
        """Return an answer's number and label, or None if it is not a rating."""
        text = _plain(answer)
        if text in self._named:
            return self._named[text], ""
        for pattern in _NUMBERED:
            if found := pattern.fullmatch(text):
                return float(found["number"].replace(",", ".")), (found["label"] or "").strip()
        return None

    def is_rating(self, answer: str) -> bool:
        return bool(self.read(answer) or read_label(_plain(answer)))

    def agree(self, answer: str, expected: str) -> bool | None:
        """Tell whether they are one point. Return None for a bare number and a bare label."""
        given, wanted = self.read(answer), self.read(expected)
        if given and wanted:
            return given[0] == wanted[0]
        label = given[1] if given else _plain(answer)
        if not label:
            return None
        meaning = read_label(label)
        return label == _plain(expected) or bool(
            meaning and meaning == read_label(_plain(expected))
        )

    def values(self, answers: Mapping[str, int]) -> dict[str, float]:
        """Give each distinct answer its number. Refuse a scale that cannot be read in one way.

        `answers` says how often each was given.
        """
        if not self._is_given:
            known = [point[0] for point in map(self.read, answers) if point]
            words = {_plain(answer) for answer in answers if not self.read(answer)}
            numbers = [number for number in known if not math.isnan(number)]
            self.inferred = numbered(words, numbers, sum(answers.values()))
            self._named |= self.inferred
        read = {answer: self.read(answer) for answer in answers}
        points = {answer: point for answer, point in read.items() if point}
        if unread := [answer for answer in read if answer not in points]:
            raise PsynormError(
                f"These ratings have no number: {', '.join(map(repr, unread[:8]))}. Give the "
                'labels with --scale, lowest first ("Bad,Fair,Good") or with numbers ("Bad=1,'
                'Good=7"), or export the survey with numeric values.'
            )
        _require_agreement(points)
        return {answer: number for answer, (number, _) in points.items()}


def _require_agreement(points: dict[str, tuple[float, str]]) -> None:
    """One number with two labels, or the reverse, means that some scale ran the other way."""
    meanings: dict[float | str, dict[float | str, str]] = defaultdict(dict)
    for answer, (number, label) in points.items():
        if label:
            meanings[number][label] = meanings[label][number] = answer
    for answers in meanings.values():
        if len(answers) > 1:
            first, second, *_ = answers.values()
            raise PsynormError(
                f"The scale's labels contradict each other: {first!r} and {second!r}. Correct "
                "the export, or say what each answer is worth with --scale LABEL=NUMBER."
            )


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).replace("−", "-").lower().split())
