"""The two kinds of survey: how each reads its questions and its answers."""

import math
from collections.abc import Collection, Sequence

import regex

from psynorm.core.errors import PsynormError
from psynorm.human.cloze.grouping import rules_for
from psynorm.human.cloze.rules import Rules, squeezed
from psynorm.human.collecting import Task
from psynorm.human.extents import Extent
from psynorm.human.key import KeyRow
from psynorm.human.scales import Scale
from psynorm.human.wording import Wording
from psynorm.text.languages import ENGLISH, Language, language_of_script
from psynorm.text.script import main_script

_SAMPLE = 50  # answers; enough to tell what kind of question they are to
_NOT_A_WORD = regex.compile(r"[\d@]")
_NO_ANSWER = {"n/a", "na", "idk", "i don't know", "don't know"}
_HIGHEST_RATING = 100


class ClozeTask(Task):
    def __init__(self, language: Language | None, has_targets: bool) -> None:
        # In a file with no targets, the texts are the frames.
        self.extents = (Extent.FRAME if has_targets else Extent.SENTENCE,)
        self._language = language
        self.rules = Rules(language or ENGLISH)  # `values` replaces these with the language's own

    def looks_like_item(self, wording: Wording, answers: Collection[str]) -> bool:
        """A frame is an unfinished sentence, and is not answered with numbers or addresses."""
        is_finished = regex.search(r"[.?!:。？！：]$", wording.text) and not wording.has_blank
        sample = list(answers)[:_SAMPLE]
        not_words = sum(bool(_NOT_A_WORD.search(answer)) for answer in sample)
        return bool(wording.text) and not is_finished and not_words < 0.8 * len(sample)

    def values(self, answers: Collection[str], texts: Sequence[str]) -> dict[str, object]:
        self.rules = rules_for(self._language or _language_of(" ".join(texts[:500])))
        return {
            answer: None
            if answer.strip().lower() in _NO_ANSWER
            else self.rules.clean(answer) or None
            for answer in answers
        }

    def passes(self, answer: str, expected: str) -> bool:
        clean = Rules(language_of_script(main_script(expected)) or ENGLISH).clean
        return squeezed(clean(answer)) == squeezed(clean(expected))


def _language_of(text: str) -> Language:
    """Guess from the script. Latin text is English only if it has English function words."""
    language = language_of_script(main_script(text))
    if language == ENGLISH:
        words, function_words = text.lower().split(), set(ENGLISH.stop_words.split())
        is_english = sum(word in function_words for word in words) >= 0.15 * len(words)
        language = language if is_english else None
    return language or Language("und", "unknown")


class RatingTask(Task):
    extents = (Extent.SENTENCE, Extent.TARGET)

    def __init__(self, labels: Sequence[str], key: Sequence[KeyRow]) -> None:
        self._scale = Scale(labels)
        stated = next((row.scale for row in key if row.scale), "")
        self.ends = [float(end) for end in regex.findall(r"-?\d+", stated)]

    def looks_like_item(self, wording: Wording, answers: Collection[str]) -> bool:
        """An item is a sentence that is answered with ratings."""
        points = [self._scale.read(answer) for answer in list(answers)[:_SAMPLE]]
        ratings = sum(not abs(point[0]) > _HIGHEST_RATING for point in points if point)
        # With an instruction to rate it, it is an item even if its labels cannot be read.
        return bool(wording.text) and (ratings > len(points) / 2 or wording.had_instruction)

    def values(self, answers: Collection[str], texts: Sequence[str]) -> dict[str, object]:
        values = {a: v for a, v in self._scale.values(answers).items() if not math.isnan(v)}
        self.ends = self.ends or [f(values.values(), default=0) for f in (min, max)]
        lowest, highest = self.ends
        if outside := [answer for answer, v in values.items() if not lowest <= v <= highest]:
            raise PsynormError(
                f"The rating {outside[0]!r} is outside the key's scale of {lowest:g} to "
                f"{highest:g}. Export the survey with its choices' text, or use --scale."
            )
        return dict(values)

    def passes(self, answer: str, expected: str) -> bool:
        given, wanted = self._scale.read(answer), self._scale.read(expected)
        if given and wanted:
            return given[0] == wanted[0]
        return expected.casefold() in answer.casefold()
