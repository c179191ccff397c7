"""The two kinds of survey: how each reads its questions and its answers."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cache
from statistics import median

import regex

from psynorm.core.errors import PsynormError
from psynorm.human.cloze.grouping import rules_for
from psynorm.human.cloze.rules import Rules, squeezed
from psynorm.human.collecting import AnswerKind, Given
from psynorm.human.extents import Extent
from psynorm.human.key import KeyRow
from psynorm.human.scales import Scale
from psynorm.human.wording import Wording
from psynorm.text.languages import ENGLISH, Language, language_of_script
from psynorm.text.script import main_script

_NOT_A_WORD = regex.compile(r"[\d@]")
_NO_ANSWER = {"n/a", "na", "idk", "i don't know", "don't know"}
_ONLY_LETTERS = regex.compile(r"\p{L}[\p{L}\p{M} .,'’·-]*")
_SHORT = regex.compile(r"\p{Han}{1,4}|\P{Han}{1,20}")
_ENOUGH_TO_AGREE = 30  # among so many people, some give the same short answer to any frame
_HIGHEST_RATING = 100
_HIGHEST_POINT = 11  # of a scale that is not a slider


class ClozeTask(AnswerKind):
    def __init__(self, language: Language | None, has_targets: bool) -> None:
        # In a file with no targets, the texts are the frames.
        self.extents = (Extent.FRAME if has_targets else Extent.SENTENCE,)
        self._language = language
        self.rules = Rules(language or ENGLISH)  # until the questions show the language

    def could_be_items(self, wordings: Sequence[Wording], answers: Sequence[Given]) -> list[bool]:
        """A frame is an unfinished sentence, and is not answered with numbers or names."""
        self._choose_rules([each.text for each in wordings])
        # Phones start every answer with a capital, and so does German with its nouns.
        capitals = median(sum(a[:1].isupper() for a in each) / len(each) for each in answers)
        return [
            _is_frame(wording, given) and not self._are_names(given, capitals < 0.5)
            for wording, given in zip(wordings, answers, strict=True)
        ]

    def _are_names(self, answers: Given, capitals_count: bool) -> bool:
        """Tell whether most people gave an answer that nobody else gave, and that may be a name."""
        counts = Counter(each.strip().lower() for each in answers)
        own = [each.strip() for each in answers if counts[each.strip().lower()] == 1]
        if len(own) <= len(answers) / 2:
            return False
        if sum(bool(_SHORT.fullmatch(each)) for each in own) >= max(
            _ENOUGH_TO_AGREE, 0.95 * len(answers)
        ):
            return True
        names = sum(
            (each[0].isupper() and capitals_count)
            or (" " in each and each.istitle())
            or self.rules.may_be_name(self.rules.clean(each))
            for each in filter(_ONLY_LETTERS.fullmatch, own)
        )
        return names > len(answers) / 2

    def _choose_rules(self, texts: Sequence[str]) -> None:
        self.rules = rules_for(self._language or _language_of(" ".join(texts[:500])))

    def values(self, answers: Mapping[str, int], texts: Sequence[str]) -> dict[str, object]:
        self._choose_rules(texts)
        return {
            answer: None
            if answer.strip().lower() in _NO_ANSWER
            else self.rules.clean(answer) or None
            for answer in answers
        }

    def passes(self, answer: str, expected: str) -> bool:
        clean = Rules(language_of_script(main_script(expected)) or ENGLISH).clean
        return squeezed(clean(answer)) == squeezed(clean(expected))


def _is_frame(wording: Wording, answers: Given) -> bool:
    is_finished = regex.search(r"[.?!:。？！：]$", wording.text) and not wording.has_blank
    not_words = sum(bool(_NOT_A_WORD.search(answer)) for answer in answers)
    return bool(wording.text) and not is_finished and not_words < 0.8 * len(answers)


def _language_of(text: str) -> Language:
    """Guess from the script. Latin text is English only if it has English function words."""
    script = main_script(text)
    language = language_of_script(script)
    if script == "Latin":
        words, function_words = text.lower().split(), set(ENGLISH.stop_words.split())
        is_english = sum(word in function_words for word in words) >= 0.15 * len(words)
        language = language if is_english else None
    return language or Language("und", "unknown")


class RatingTask(AnswerKind):
    extents = (Extent.SENTENCE, Extent.TARGET)

    def __init__(self, labels: Sequence[str], key: Sequence[KeyRow]) -> None:
        self._scale = Scale(labels)
        self._size = cache(self._size_of)
        self._unjudged: set[str] = set()
        stated = next((row.scale for row in key if row.scale), "")
        self.ends = [float(end) for end in regex.findall(r"-?\d+", stated)]

    def could_be_items(self, wordings: Sequence[Wording], answers: Sequence[Given]) -> list[bool]:
        """An item is answered on the scale that most questions share, which an age is not."""
        sizes = [[self._size(answer) for answer in given] for given in answers]
        highest = [max(each) for each in sizes if max(each) <= _HIGHEST_RATING]
        is_slider = sum(each > _HIGHEST_POINT for each in highest) > len(highest) / 2
        top = _HIGHEST_RATING if is_slider else _HIGHEST_POINT
        # With an instruction to rate it, it is an item even if its labels cannot be read.
        return [
            bool(wording.text)
            and (sum(size <= top for size in each) > len(each) / 2 or wording.had_instruction)
            for wording, each in zip(wordings, sizes, strict=True)
        ]

    def _size_of(self, answer: str) -> float:
        """Return a rating's size: 0 if it has no number, and infinity if it is no rating."""
        if (point := self._scale.read(answer)) and not math.isnan(point[0]):
            return abs(point[0])
        return 0 if self._scale.is_rating(answer) else math.inf

    def values(self, answers: Mapping[str, int], texts: Sequence[str]) -> dict[str, object]:
        values = {a: v for a, v in self._scale.values(answers).items() if not math.isnan(v)}
        points = [*values.values(), *[1] * bool(self._scale.inferred)]
        self.ends = self.ends or [f(points, default=0) for f in (min, max)]
        lowest, highest = self.ends
        if outside := [answer for answer, v in values.items() if not lowest <= v <= highest]:
            raise PsynormError(
                f"The rating {outside[0]!r} is outside the key's scale of {lowest:g} to "
                f"{highest:g}. Export the survey with its choices' text, or use --scale."
            )
        return dict(values)

    def passes(self, answer: str, expected: str) -> bool:
        agrees = self._scale.agree(answer, expected)
        if agrees is None:
            self._unjudged.add(expected)
        return agrees is not False

    def notes(self) -> list[str]:
        inferred = sorted(self._scale.inferred.items(), key=lambda each: each[1])
        scale = ",".join(f"{label}={number}" for label, number in inferred)
        notes = [f'The labels were read as --scale "{scale}". Give --scale if that is wrong.']
        return notes * bool(scale) + [
            f"The check that asks for {label!r} was not judged, as the export has only numbers. "
            f'Say which number it is with --scale "{label}=NUMBER".'
            for label in sorted(self._unjudged)
        ]
