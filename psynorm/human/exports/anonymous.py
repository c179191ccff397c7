"""Turn what the readers found into an `Export`. This is where personal details are left behind."""

import html
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.core.wording import some_of
from psynorm.human.exports import privacy
from psynorm.human.exports.export import Export, RawExport, Submission

_BREAK = re.compile(r"(?i)</?(?:br|p|div|h\d|li|tr|td)\b[^<>]*>")
_STYLE = re.compile(r"(?i)</?(?:span|b|i|u|em|strong|font|center|a|img|sub|sup|label)\b[^<>]*>")
_NO_ID = re.compile(r"masked|redacted|anon\w*|none|null|undefined|n/?a|no|无|没有|\W*|.*\{\{.*")
_SHORTEST_GLOBAL_ID = 10  # a shorter id, such as S01, may mean someone else in another file


class File(NamedTuple):
    name: str
    service: str
    reading: RawExport


def anonymous(files: Sequence[File]) -> Export:
    notes = []
    for file in files:
        notes += [*file.reading.notes, *_drop_added_rows(file), *_keep_norming_answers(file)]
    rows = [(at, file, each) for at, file in enumerate(files) for each in file.reading.submissions]
    submissions = [submission for _, _, submission in rows]
    people = _people(files)
    responses = pd.DataFrame(
        {
            "response": range(1, len(rows) + 1),
            "file": [file.name for _, file, _ in rows],
            "service": [file.service for _, file, _ in rows],
            "person": people,
            "preview": [each.preview for each in submissions],
            "finished": [each.finished for each in submissions],
            "rejected": [each.rejected for each in submissions],
            "repeated": _repeated(submissions, people, [at for at, _, _ in rows]),
            "seconds": pd.Series([each.seconds for each in submissions], dtype=float),
        }
    )
    answers = pd.DataFrame(
        [answer for each in submissions for answer in each.answers],
        columns=["question_id", "question_text", "answer"],
    )
    counts = [len(each.answers) for each in submissions]
    answers.insert(0, "response", responses["response"].to_numpy().repeat(counts))
    return Export(responses, answers, list(dict.fromkeys(notes)))


def _drop_added_rows(file: File) -> list[str]:
    """Drop rows that someone added, such as the means: they lack the service's date or number."""
    submissions = file.reading.submissions
    recorded = [each for each in submissions if re.search(r"\d", each.record)]
    if len(recorded) == len(submissions) or len(recorded) <= len(submissions) / 2:
        return []
    file.reading.submissions = recorded
    added = len(submissions) - len(recorded)
    return [f"{file.name}: rows with no date or id of the service's were left out ({added:,})."]


def _keep_norming_answers(file: File) -> list[str]:
    """Drop the answers that are blank, personal, or to no known question. Return notes on them."""
    given = _answers_by_question(file.reading.submissions)
    kept, personal, identifiers = {}, [], set()
    for (question, text), answers in given.items():
        label = _without_html(text) or question.strip()
        if label and privacy.is_personal(label, answers):
            personal.append(label)
            if privacy.asks_for_identifier(label):
                identifiers.add((question, text))
        elif label:
            kept[question, text] = (question.strip(), _without_html(text))
    unknown = len(given.get(("", ""), []))
    fix = "Have the experiment record each trial's text in a column called sentence."
    if not kept:
        cause = f"does not say what its answers are to. {fix}" if unknown else "holds no answers."
        raise PsynormError(f"{file.name} {cause}")
    for submission in file.reading.submissions:
        if identifiers and not submission.person:
            submission.person = next((a[2] for a in submission.answers if a[:2] in identifiers), "")
        submission.answers = [
            (*known, answer)
            for question, text, answer in submission.answers
            if (known := kept.get((question, text))) and answer.strip()
        ]
    notes = [f"Answers that do not say which question they are to were left out. {fix}"]
    named = some_of([" ".join(label.split())[:60] for label in personal], between="; ")
    return notes * bool(unknown) + [f"Left out as personal: {named}"] * bool(personal)


def _answers_by_question(submissions: list[Submission]) -> dict[tuple[str, str], list[str]]:
    """Gather the answers that are not blank, under each question's id and text."""
    given: dict[tuple[str, str], list[str]] = defaultdict(list)
    for submission in submissions:
        for question, text, answer in submission.answers:
            if answer.strip():
                given[question, text].append(answer)
    return given


def _without_html(text: str) -> str:
    return html.unescape(_STYLE.sub("", _BREAK.sub("\n", text))).replace("\xa0", " ").strip()


def _people(files: Sequence[File]) -> list[int]:
    """Number the people behind the submissions from 1. Without an id, each is someone new."""
    numbers: dict[object, int] = {}
    people: list[int] = []
    for at, file in enumerate(files):
        ids = [each.person.strip().casefold() for each in file.reading.submissions]
        uses = Counter(ids)
        for person in ids:
            # A word that most rows share was put there to hide the real ids.
            is_mask = person.isalpha() and uses[person] > max(2, len(ids) / 2)
            if is_mask or _NO_ID.fullmatch(person):
                key: object = len(people)
            else:
                key = person if len(person) >= _SHORTEST_GLOBAL_ID else (at, person)
            people.append(numbers.setdefault(key, len(numbers) + 1))
    return people


def _repeated(submissions: list[Submission], people: list[int], files: list[int]) -> list[bool]:
    """Find second attempts by one person, and copies of a submission in overlapping downloads.

    IP addresses are no evidence: a classroom, or a whole campus, shares one.
    """
    answered: dict[int, set[str]] = defaultdict(set)
    first_file: dict[object, int] = {}
    repeated = []
    for each, person, file in zip(submissions, people, files, strict=True):
        questions = {text or question for question, text, _ in each.answers}
        is_again = len(questions & answered[person]) > len(questions) / 2
        if each.finished and not each.preview:
            answered[person] |= questions
        is_copy = bool(each.record or each.person) and file != first_file.setdefault(
            (each.record, each.person, each.seconds, *each.answers), file
        )
        repeated.append(is_again or is_copy)
    return repeated
