"""The results file of PCIbex or Ibex: lines of values, under comments that name their columns."""

import re
from collections.abc import Iterator
from itertools import cycle
from urllib.parse import unquote

from psynorm.human.exports.cells import first_filled
from psynorm.human.exports.export import Reading, Submission
from psynorm.text.headers import response_columns

SERVICE = "PCIbex"

_COLUMN = re.compile(r"#\s*(?:Col\. )?(\d{1,4})[.:] (.*?)[.,]*")
_FORMAT = re.compile(r"#\s*(?:Line (\d+):|Columns below).*")
# Ibex has renamed its first columns over the years, so they are found by their places.
_TIME, _ADDRESS, _TRIAL = 0, 1, 3
# The events that hold an answer: an element's type, and what was logged of it.
_ANSWERS = {
    ("TextInput", "Final"),
    ("TextInput", "EnterKey"),
    ("Scale", "Choice"),
    ("DropDown", "Selected"),
}
_QUESTION_CONTROLLERS = ("Controller-Question", "Controller-AcceptabilityJudgment")
_IBEX_QUESTION = "Question (NULL if none)"
_NOTHING = ("NULL", "NA", "undefined")

_Event = dict[str, str]  # one line of the file, by the names of its columns


def matches(text: str) -> bool:
    return bool(re.search(r"(?m)^\"?#.*MD5 hash of participant", text[:20_000]))


def read(text: str) -> Reading:
    submissions: dict[tuple[str, str], Submission] = {}
    times: dict[tuple[str, str], list[int]] = {}
    trials: dict[tuple[str, str, str], list[_Event]] = {}
    for names, values in _lines(text):
        who = values[_TIME], values[_ADDRESS]
        if who not in submissions:
            submissions[who], times[who] = Submission(record=" ".join(who)), []
        event = dict(zip(names, values, strict=False))
        if (time := event.get("EventTime", "")).isdecimal():
            times[who].append(int(time))
        if event.get("Parameter") != "_Trial_":
            trials.setdefault((*who, values[_TRIAL]), []).append(event)
    for (time, address, _), events in trials.items():
        _add_trial(submissions[time, address], events)
    for who, stamps in times.items():
        submissions[who].seconds = (max(stamps) - min(stamps)) / 1000 if stamps else None
    return Reading(list(submissions.values()))


def _lines(text: str) -> Iterator[tuple[list[str], list[str]]]:
    """Yield each line's column names and values.

    A comment may rename only the last columns. Ibex may also describe a group of several lines,
    whose formats then take turns.
    """
    formats: list[list[str]] = [[]]
    turns = cycle(formats)
    for line in re.split(r"\r\n?|\n", text):
        if not line.startswith(("#", '"#')):
            if len(values := line.split(",")) > _TRIAL and values[_TIME]:
                yield next(turns), values
            continue
        if column := _COLUMN.fullmatch(line.strip('" ')):
            formats[-1] = [*formats[-1][: int(column[1]) - 1], column[2]]
        elif start := _FORMAT.fullmatch(line):
            formats = [*formats, []] if int(start[1] or 1) > 1 else [[]]
        turns = cycle(formats)


def _add_trial(submission: Submission, events: list[_Event]) -> None:
    logged = {k: v for event in events for k, v in event.items() if v not in _NOTHING}
    logged.pop("Item number", None)  # Ibex's own count of trials, and not the researcher's item
    submission.person = submission.person or first_filled(logged, "participant")
    question = unquote(first_filled(logged, "question"))
    text = unquote(first_filled(logged, "text") or logged.get(_IBEX_QUESTION, ""))
    answers = dict(filter(None, map(_answer, events)))  # an element's last event counts
    for element, answer in answers.items():
        if response_columns([element], "participant"):
            submission.person = answer
        elif answer not in _NOTHING:
            # Keep two questions about one sentence apart, such as a completion and its certainty.
            own_id = f"{question} {element}".strip() if len(answers) > 1 else question
            submission.answers.append((own_id if question or text else "", text, unquote(answer)))


def _answer(event: _Event) -> tuple[str, str] | None:
    """Return the element's name and the answer, if the event is an answer."""
    kind, value = event.get("PennElementType"), event.get("Value", "")
    is_number_key = kind == "Key" and value.isdecimal()
    if (kind, event.get("Parameter")) in _ANSWERS or kind in _QUESTION_CONTROLLERS or is_number_key:
        return event.get("PennElementName", ""), value
    if _IBEX_QUESTION in event:
        return event[_IBEX_QUESTION], event.get("Answer", "")
    if "Field name" in event and not event["Field name"].startswith("_"):  # Ibex's Form
        return event["Field name"], event.get("Field value", "")
    return None
