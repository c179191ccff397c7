"""The results file of PCIbex or Ibex: lines of values, under comments that name their columns."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import cycle, groupby
from operator import itemgetter
from urllib import parse

from psynorm.human.exports.export import RawExport, Submission, UnreadableError
from psynorm.text.headers import response_columns

SERVICE = "PCIbex"

_COLUMN = re.compile(r"#\s*(?:Col\. )?(\d{1,4})[.:] (.*?)[.,]*")
_FORMAT = re.compile(r"#\s*(?:Line (\d+):|Columns below).*")
# Ibex has renamed its first columns over the years, so they are found by their places.
_WHO = 2  # the first two, the time of arrival and the hashed address, tell submissions apart
_TRIAL = 3
_EVENT = ("PennElementType", "PennElementName", "Parameter", "Value")
# The events that hold an answer: an element's type, and what was logged of it.
_ANSWERS = {
    ("TextInput", "Final"),
    ("TextInput", "EnterKey"),
    ("Scale", "Choice"),
    ("DropDown", "Selected"),
}
_QUESTION_CONTROLLERS = ("Controller-Question", "Controller-AcceptabilityJudgment")
_IBEX_QUESTION = "Question (NULL if none)"
_IBEX_ANSWERS = ((_IBEX_QUESTION, "Answer"), ("Field name", "Field value"))
_NOTHING = ("", "NULL", "NA", "undefined")


class _Format:
    """Where the values that matter stand in a line. -1, an empty last value, means nowhere."""

    def __init__(self, names: tuple[str, ...]) -> None:
        self.names = names
        places = {name: at for at, name in enumerate(names) if at > _TRIAL}
        self.event_time = places.get("EventTime", -1)
        self.event = itemgetter(*(places.get(name, -1) for name in _EVENT))
        self.ibex_question = places.get(_IBEX_QUESTION, -1)
        asked = [(places[a], places[b]) for a, b in _IBEX_ANSWERS if {a, b} <= places.keys()]
        self.ibex_answer = itemgetter(*asked[0]) if asked else None
        self.logged = [
            (role, places[name])
            for role in ("participant", "question", "text")
            for name in response_columns(places, role)
        ]


_Line = tuple[_Format, list[str]]


def matches(text: str) -> bool:
    return bool(re.search(r"(?m)^\"?#.*MD5 hash of participant", text[:20_000]))


def read(text: str) -> RawExport:
    submissions = []
    for who, each in groupby(result_lines(text), lambda line: line[1][:_WHO]):
        lines = list(each)
        stamps = (values[columns.event_time] for columns, values in lines)
        times = [int(stamp) for stamp in stamps if stamp.isdecimal()]
        seconds = (max(times) - min(times)) / 1000 if times else None
        submissions.append(Submission(record=" ".join(who), seconds=seconds))
        for _, trial in groupby(lines, lambda line: line[1][_TRIAL]):
            _add_trial(submissions[-1], trial)
    if not submissions:
        raise UnreadableError(
            "no line of results was found. Give the file as it was downloaded, not as a "
            "spreadsheet saved it."
        )
    return RawExport(submissions)


def result_lines(text: str) -> Iterator[_Line]:
    """Yield each line's format and values.

    A comment may rename only the last columns. Ibex may also describe a group of several lines,
    whose formats then take turns.
    """
    described: list[tuple[str, ...]] = [()]
    turns = None
    for line in text.replace("\r", "\n").split("\n"):
        if line.startswith(("#", '"#')):
            if column := _COLUMN.fullmatch(line.strip('" ')):
                described[-1] = (*described[-1][: int(column[1]) - 1], column[2])
            elif start := _FORMAT.fullmatch(line):
                described = [*described, ()] if int(start[1] or 1) > 1 else [()]
            turns = None
        elif len(values := line.split(",")) > _TRIAL and values[0].isdecimal():
            turns = turns or cycle(map(_format, described))
            columns = next(turns)
            values += [""] * max(1, len(columns.names) + 1 - len(values))
            yield columns, values


_format = lru_cache(maxsize=1_000)(_Format)
_unescaped = lru_cache(maxsize=10_000)(parse.unquote)  # a comma is saved as %2C


def _read_trial(lines: Iterable[_Line]) -> tuple[dict[str, str], dict[str, str]]:
    """Return what a trial logged, by its role, and the trial's answers."""
    logged: dict[str, str] = {}
    answers: dict[str, str] = {}  # by the element's name; its last event counts
    for columns, values in lines:
        kind, element, event, value = columns.event(values)
        if event == "_Trial_":
            continue
        for role, at in columns.logged:
            if role not in logged and values[at] not in _NOTHING:
                logged[role] = values[at]
        if columns.ibex_answer:
            element, value = columns.ibex_answer(values)
            if values[columns.ibex_question] not in _NOTHING:
                logged.setdefault("text", element)
        elif not _is_answer(kind, event, value):
            continue
        if element != "_REACTION_TIME_":
            answers[element] = value
    return logged, answers


def _add_trial(submission: Submission, lines: Iterable[_Line]) -> None:
    logged, answers = _read_trial(lines)
    submission.person = submission.person or logged.get("participant", "")
    question, text = _unescaped(logged.get("question", "")), _unescaped(logged.get("text", ""))
    for element, answer in answers.items():
        if response_columns([element], "participant"):
            submission.person = answer
        elif answer not in _NOTHING:
            # Keep two questions about one sentence apart, such as a completion and its certainty.
            own_id = f"{question} {element}".strip() if len(answers) > 1 else question
            submission.answers.append(
                (own_id if question or text else "", text, _unescaped(answer))
            )


def _is_answer(kind: str, event: str, value: str) -> bool:
    is_number_key = kind == "Key" and value.isdecimal()
    return (kind, event) in _ANSWERS or kind in _QUESTION_CONTROLLERS or is_number_key
