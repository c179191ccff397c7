"""The facts about a norming task, as a normed file stores them and as a paper states them."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass

import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.core.phrases import SEMICOLON, SENTENCE_GAP, Phrase

SECTION = "human norms"  # of the about table

_TASKS = {
    "cloze": Phrase(
        "In a cloze task, {people:,} participants completed {items:,} sentence frames, with "
        "{each} answers to each.",
        "共{people:,}名被试对{items:,}个句子框架进行了完形填空，每个框架得到{each}个回答。",
    ),
    "rating": Phrase(
        "In a rating task, {people:,} participants rated {items:,} items, with {each} ratings of "
        "each. The ratings ran from {scale[0]:g} to {scale[1]:g}.",
        "共{people:,}名被试对{items:,}个项目进行了评分，每个项目得到{each}个评分，"
        "评分范围为{scale[0]:g}至{scale[1]:g}。",
    ),
}
_RANGE = Phrase("{0} to {2} (on average {1:.1f})", "{0}至{2}（平均{1:.1f}）")
_ONE_EXCLUDED = Phrase("One further response was excluded ({1}).", "另有1份作答被剔除（{1}）。")
_EXCLUDED = Phrase("A further {:,} responses were excluded ({}).", "另有{:,}份作答被剔除（{}）。")
_COUNT = Phrase("{}: {:,}", "{}{:,}份")
_REASONS_IN_CHINESE = {
    "preview": "预览",
    "rejected": "被拒收",
    "unfinished": "未完成",
    "repeated": "重复作答",
    "no answers": "未作答",
    "failed a check": "未通过注意力检查",
    "too fast": "作答过快",
    "one answer throughout": "答案全部相同",
}
_GROUPED = Phrase(
    "Answers that differed only in {} were counted as one.", "仅在{}上不同的回答计为同一回答。"
)
_DIFFERENCES = {
    "plain": Phrase("case, spacing or punctuation", "大小写、空格或标点"),
    "english": Phrase(
        "case, spacing, punctuation, an article, inflection or an evident typing slip",
        "大小写、空格、标点、冠词、屈折变化或明显的拼写错误",
    ),
    "chinese": Phrase(
        "script, punctuation, a measure phrase, a particle or a longer continuation",
        "繁简、标点、数量短语、助词或后续成分",
    ),
}
_REVIEWED = Phrase("Answers merged on review numbered {:,}.", "经复核，另有{:,}个回答被合并。")
_RELIABILITY = Phrase(
    "The split-half reliability of {} was {:.2f} (mean of random splits of the participants, "
    "Spearman-Brown corrected).",
    "{}的分半信度为{:.2f}（对被试多次随机分半后取均值，经Spearman-Brown校正）。",
)
_VALUES = {
    "cloze": Phrase("the targets' cloze probability", "目标词完形概率"),
    "constraint": Phrase("constraint", "语境限制度"),
    "rating_mean": Phrase("the mean ratings", "平均评分"),
}


@dataclass(frozen=True)
class Norming:
    """What a Materials section reports about one task."""

    task: str  # "cloze" or "rating"
    participants: int  # whose answers count
    excluded: dict[str, int]  # responses, by reason
    items: int
    answers_per_item: Sequence[float]  # the fewest, the mean and the most
    reliability: float | None
    reliability_of: str  # the name of a column
    rules: str = ""  # for cloze: the name of the rules by which answers were grouped
    merged_in_review: int = 0
    scale: Sequence[float] = ()  # for ratings: the ends that the key states, or that were used

    def paragraph(self, language: str = "en") -> str:
        """Describe the norming for a paper, in English (en) or Chinese (zh)."""
        return SENTENCE_GAP.of(language).join(self._sentences(language))

    @property
    def about_row(self) -> tuple[str, str, str]:
        return SECTION, self.task, json.dumps(asdict(self))

    def _sentences(self, language: str) -> Iterator[str]:
        def say(phrase: Phrase, *values: object, **named: object) -> str:
            return phrase.of(language).format(*values, **named)

        fewest, _, most = self.answers_per_item
        each = most if fewest == most else say(_RANGE, *self.answers_per_item)
        sizes = {"people": self.participants, "items": self.items, "each": each}
        yield say(_TASKS[self.task], **sizes, scale=self.scale)
        if total := sum(self.excluded.values()):
            reasons = SEMICOLON.of(language).join(
                say(_COUNT, Phrase(reason, _REASONS_IN_CHINESE[reason]).of(language), n)
                for reason, n in self.excluded.items()
            )
            yield say(_ONE_EXCLUDED if total == 1 else _EXCLUDED, total, reasons)
        if self.rules:
            yield say(_GROUPED, say(_DIFFERENCES[self.rules]))
        if self.merged_in_review:
            yield say(_REVIEWED, self.merged_in_review)
        if self.reliability is not None:
            yield say(_RELIABILITY, say(_VALUES[self.reliability_of]), self.reliability)


def normings(about: pd.DataFrame) -> list[Norming]:
    """Read the facts that `psynorm responses` stored in a normed file, one for each task."""
    try:
        return [Norming(**json.loads(each)) for each in about["value"][about["section"] == SECTION]]
    except (ValueError, TypeError) as error:
        raise PsynormError(
            f"The rows '{SECTION}' of the about table have been changed. Delete them, or run "
            "psynorm responses again."
        ) from error
