"""What a questionnaire says to its participants, in each language."""

from dataclasses import dataclass
from typing import Self

from psynorm.core.phrases import Phrase
from psynorm.human.experiment.wording import Voice
from psynorm.human.key import Role
from psynorm.human.questionnaire import Question


@dataclass(frozen=True)
class SurveyWording:
    cloze_title: str
    cloze: str
    cloze_check: str  # {answer} stands for the word to type
    check_words: str  # separated by spaces
    rating_title: str
    rating: str  # {top}, {low} and {high} stand for the scale's highest number and its two labels
    unfinished: str  # added where the sentences stop at the target
    rating_check: str  # {answer} stands for the number to choose
    about_checks: str  # added where there are attention checks
    low: str
    high: str

    @classmethod
    def said_by(cls, voice: Voice) -> Self:
        return cls(**{name: voice.say(phrase) for name, phrase in _PHRASES.items()})

    def choices(self, points: int) -> tuple[str, ...]:
        """Label the ends of a scale. Each choice starts with its number, so any export has it."""
        return (f"1 - {self.low}", *map(str, range(2, points)), f"{points} - {self.high}")

    def checks(self, count: int, points: int | None) -> list[Question]:
        """Make attention checks for a scale of so many points, or for cloze if that is None."""
        if points is None:
            template, answers = self.cloze_check, self.check_words.split()
        else:
            # Low and high take turns, so that one answer throughout cannot pass two checks.
            near_ends = [2, points - 1, 1, points, *range(3, points - 1)]
            template, answers = self.rating_check, list(dict.fromkeys(map(str, near_ends)))
        return [
            Question(template.replace("{answer}", answer), Role.CHECK, expected=answer)
            for answer in answers[:count]
        ]


_PHRASES = {
    "cloze_title": Phrase("Sentence completion", "句子补全"),
    "cloze": Phrase(
        "Each question shows the beginning of a sentence. Type the one word that you think "
        "comes next. It need not end the sentence. There are no right or wrong answers, so give "
        "the first word that comes to mind.",
        "下面每道题都是一个句子的开头。请填写您认为接下来最可能出现的一个词，不必把句子写完。"
        "答案没有对错之分，请填写最先想到的词。",
    ),
    "cloze_check": Phrase(
        "To show that you are reading, please type the word {answer}.",
        "为确认您在认真阅读，本题请填写“{answer}”。",
    ),
    "check_words": Phrase(
        "apple river seven window yellow garden", "苹果 河流 月亮 森林 大米 花朵"
    ),
    "rating_title": Phrase("Sentence rating", "句子评定"),
    "rating": Phrase(
        "Read each sentence, and rate it from 1 ({low}) to {top} ({high}). There are no "
        "right or wrong answers, so go by your first impression.",
        "请阅读下面的每个句子，并从1（{low}）到{top}（{high}）为它打分。答案没有对错之分，"
        "请凭第一感觉作答。",
    ),
    "unfinished": Phrase(
        " A sentence may stop before its end. Judge it as far as it goes.",
        "有些句子没有写完，请只根据已给出的部分判断。",
    ),
    "rating_check": Phrase(
        "To show that you are reading, please choose {answer}.",
        "为确认您在认真阅读，本题请选择{answer}。",
    ),
    "about_checks": Phrase(
        " A few questions check that you are reading: do as they say.",
        "其中有几道题用于确认您在认真阅读，请按题目要求作答。",
    ),
    "low": Phrase("Very implausible", "非常不合理"),
    "high": Phrase("Very plausible", "非常合理"),
}
