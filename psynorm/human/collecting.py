"""From an export to screened answers: each with its participant, its item and its value."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.human.exports.export import Export
from psynorm.human.extents import Extent
from psynorm.human.key import KeyRow, Role
from psynorm.human.matching import ItemFinder
from psynorm.human.questions import AskedQuestions, identify
from psynorm.human.screening import screen
from psynorm.human.wording import Wording
from psynorm.scoring.stimulus import Stimulus

Given = Sequence[str]  # a sample of the answers to one question
_SAMPLE = 100  # answers; enough to tell what kind of question they are to


class AnswerKind(ABC):
    """How the questions and answers of one kind of survey are read."""

    extents: tuple[Extent, ...]  # how much of a stimulus a question may show

    @abstractmethod
    def could_be_items(self, wordings: Sequence[Wording], answers: Sequence[Given]) -> list[bool]:
        """Judge each question, in case it is not known from a key or a normed file."""

    @abstractmethod
    def values(self, answers: Mapping[str, int], texts: Sequence[str]) -> dict[str, object]:
        """Give each of the counted answers its value, or None. `texts` are those of the items."""

    @abstractmethod
    def passes(self, answer: str, expected: str) -> bool:
        """Tell whether this is the right answer to an attention check."""

    def notes(self) -> list[str]:
        """Say what the user should know about how the answers were read."""
        return []


@dataclass
class Collected:
    answers: pd.DataFrame  # of the participants who count: person, item, value
    texts: list[str]  # by `item`
    participants: pd.DataFrame
    questions: AskedQuestions
    asked_twice: list[str]  # texts that some participant answered more than once


def collect(
    export: Export,
    task: AnswerKind,
    key: Sequence[KeyRow],
    stimuli: Sequence[Stimulus],
    keep_all: bool,
) -> Collected:
    answers = export.answers.reset_index(drop=True)
    by_question = answers.groupby(["question_id", "question_text"], sort=False)
    number = by_question.ngroup().to_numpy()
    asked = answers.drop_duplicates(["question_id", "question_text"])
    asked = asked.assign(file=asked["response"].map(export.responses.set_index("response")["file"]))
    given = answers["answer"].to_numpy(object)
    rows_of = pd.Series(number).groupby(number).indices
    samples = [given[rows_of[at][:_SAMPLE]].tolist() for at in range(len(asked))]
    questions = identify(
        asked,
        lambda wordings: task.could_be_items(wordings, samples),
        key,
        ItemFinder(stimuli, task.extents) if stimuli else None,
    )
    all_answers = answers[["response", "answer"]].assign(question=number)

    # Fillers count when participants are screened, even if they are not among the items.
    roles = pd.Series([each.role for each in questions.each], dtype=object)
    if not (roles == Role.ITEM).any():
        raise PsynormError(_no_items(questions, bool(key or stimuli)))
    answers = all_answers[roles.isin([Role.ITEM, Role.FILLER]).to_numpy()[number]]
    texts = [each.text for each in questions.each]
    values = task.values(answers["answer"].value_counts(sort=False).to_dict(), texts)
    failed = _failed_checks(all_answers, questions, task)  # now that the scale is known
    answers = answers.assign(value=answers["answer"].map(values)).dropna(subset="value")
    responses = _with_second_lists(export.responses) if key else export.responses
    participants = screen(responses, answers, failed, keep_all)
    kept = participants["participant"][~participants["excluded"]]
    is_item = (roles == Role.ITEM).to_numpy()[answers["question"]]
    answers = answers[is_item & answers["response"].isin(kept)]
    if answers.empty:
        reasons = "; ".join(participants["reason"].unique()[:5])
        raise PsynormError(f"Every response was excluded ({reasons}). --keep-all keeps them.")
    answers, texts, twice = _numbered_items(answers, texts, apart=not (key or stimuli))
    # On Mechanical Turk, one person may give many responses, each with a few answers.
    person = answers.pop("response").map(responses.set_index("response")["person"])
    return Collected(answers.assign(person=person), texts, participants, questions, twice)


def _with_second_lists(responses: pd.DataFrame) -> pd.DataFrame:
    """Whoever takes a second list of one survey sees other versions of the same items."""
    complete = responses[responses["finished"] & ~responses["preview"]]
    again = complete["person"].duplicated().reindex(responses.index, fill_value=False)
    return responses.assign(repeated=responses["repeated"] | again)


def _failed_checks(answers: pd.DataFrame, questions: AskedQuestions, task: AnswerKind) -> pd.Series:
    expected = {at: q.expected for at, q in enumerate(questions.each) if q.role == Role.CHECK}
    checks = answers[answers["question"].isin(list(expected))]
    pairs = zip(checks["answer"], checks["question"], strict=True)
    failed = np.array([not task.passes(answer, expected[at]) for answer, at in pairs], bool)
    return checks["response"][failed].value_counts()


def _numbered_items(
    answers: pd.DataFrame, texts: list[str], apart: bool
) -> tuple[pd.DataFrame, list[str], list[str]]:
    """Pool the questions that have one text, such as a filler that is in every list.

    If one participant answered two of them, the survey had a reason to ask twice, perhaps in a part
    of the question that the export does not show. With `apart`, each is then an item of its own.
    Otherwise, and wherever one question was answered twice, only the first answer counts.
    """
    codes, distinct = pd.factorize(np.array(texts, object))
    answers = answers.assign(item=codes[answers["question"]])
    repeated = answers["item"][answers.duplicated(["response", "item"])].unique()
    first_question = np.unique(codes, return_index=True)[1][codes]
    item_of = np.where(np.isin(codes, repeated) & apart, np.arange(len(codes)), first_question)
    answers["item"] = item_of[answers["question"]]
    answers = answers.drop_duplicates(["response", "item"])[["response", "item", "value"]]
    return answers, texts, distinct[repeated].tolist()


def _no_items(questions: AskedQuestions, had_items: bool) -> str:
    if questions.ambiguous:
        return (
            f"No question matches exactly one item: {questions.ambiguous[0]!r} matches several. "
            "It may lack the context or the punctuation that tells them apart. Put that into the "
            "export's question texts, or leave out --items."
        )
    example = next(iter(questions.unmatched + questions.others), None)
    first = f" One of them is {example!r}." if example else ""
    if had_items:
        return (
            f"No question matches an item.{first} Check --task, and that --items and "
            "--key belong to this survey. An export that has only the questions' ids needs --key."
        )
    return (
        f"No question looks like an item of this task.{first} Check --task, or say which "
        "questions are items with --items or --key. Unusual rating labels need --scale."
    )
