"""jsPsych's data, as JSON or CSV: a record for each trial, from one participant or from many."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from psynorm.human.exports.cells import Rows
from psynorm.human.exports.export import Answer, RawExport, Submission
from psynorm.sheets.grid import as_text, as_valid_text
from psynorm.sheets.reading.formats import json_lines
from psynorm.text.headers import response_columns
from psynorm.text.numbers import read_number

SERVICE = "jsPsych"

_UNNAMED = re.compile(r"Q\d+|P\d+_Q\d+|")  # what jsPsych calls a question that was given no name
_COUNT_FROM_0 = ("survey-likert", "-button-response")
_WHOLE_NUMBER = re.compile(r"(\d{1,9})(?:\.0)?")  # pandas saves 4 as 4.0
_OWN_FIELDS = ("response", "responses", "button_pressed")
_NOTHING = (None, "", "null")

_Trial = dict[str, Any]


class _Fields(NamedTuple):
    """The fields of a trial that may hold each thing, best first."""

    participant: list[str]
    question: list[str]
    text: list[str]
    answer: list[str]


def matches(header: list[str]) -> bool:
    return "trial_type" in header and bool({"trial_index", "time_elapsed"} & set(header))


def matches_json(text: str) -> bool:
    return bool(re.match(r"\s*[\[{]", text)) and '"trial_type"' in text


def read(rows: Rows) -> RawExport:
    header, *body = rows
    return _read_trials(dict(zip(header, row, strict=True)) for row in body)


def read_json(text: str, name: str) -> RawExport:
    return _read_trials(trials_in(json_lines.parse(text, name)))


def trials_in(value: Any) -> Iterator[_Trial]:
    """Find the trials, whether in one list, in a list for each participant, or under "trials"."""
    for inner in value.values() if isinstance(value, dict) else value:
        if isinstance(inner, dict) and "trial_type" in inner:
            yield inner
        elif isinstance(inner, dict | list):
            yield from trials_in(inner)


def _read_trials(trials: Iterable[_Trial]) -> RawExport:
    reading = RawExport()
    renumbered = False
    for person, run in _runs(trials):
        # Answers in trials to which the researcher added a sentence or an item, and in the others.
        labelled: list[Answer] = []
        others: list[Answer] = []
        for fields, trial in run:
            text_field, text = _field(trial, fields.text)
            question = as_text(_field(trial, fields.question)[1])
            answers, from_0 = _answers(trial, fields, question, as_text(text))
            is_survey = "survey" in str(trial["trial_type"])
            is_labelled = question or is_survey or text_field not in ("stimulus", "")
            (labelled if is_labelled else others).extend(answers)
            renumbered |= from_0
        # Beside labelled sentences, the rest are screens such as the consent form and its button.
        has_sentences = any(text != question for question, text, _ in labelled)
        if answers := labelled if has_sentences else labelled + others:
            elapsed = read_number(as_text(run[-1][1].get("time_elapsed")))
            seconds = elapsed / 1000 if elapsed else None
            reading.submissions.append(Submission(answers, person, seconds=seconds))
    if renumbered:
        reading.notes.append("jsPsych numbers its choices from 0. They are counted from 1 here.")
    return reading


def _runs(trials: Iterable[_Trial]) -> list[tuple[str, list[tuple[_Fields, _Trial]]]]:
    """Group the trials into runs of the experiment, each with its participant's id or ""."""
    runs: dict[tuple[str, int], list[tuple[_Fields, _Trial]]] = {}
    indexes: set[Any] = set()
    attempts: Counter[str] = Counter()
    person = ""
    for trial in trials:
        fields = _fields(tuple(trial))
        named = as_text(_field(trial, fields.participant)[1])
        index = str(trial.get("trial_index")).removesuffix(".0")
        person = named or ("" if index == "0" else person)
        # Trials are numbered from 0, so a number that comes again starts another run.
        attempts[person] += index.isdecimal() and (person, attempts[person], index) in indexes
        indexes.add((person, attempts[person], index))
        runs.setdefault((person, attempts[person]), []).append((fields, trial))
    return [(person, run) for (person, _), run in runs.items()]


@lru_cache(maxsize=1_000)
def _fields(names: tuple[str, ...]) -> _Fields:
    return _Fields(*(response_columns(names, role) for role in _Fields._fields))


def _field(trial: _Trial, names: list[str]) -> tuple[str, Any]:
    """Return the name and value of the first of these fields that is filled."""
    for name in names:
        if trial[name] not in _NOTHING:
            return name, trial[name]
    return "", ""


def _answers(trial: _Trial, fields: _Fields, question: str, text: str) -> tuple[list[Answer], bool]:
    """Return a trial's answers, and whether they were renumbered from 1."""
    field, response = _field(trial, fields.answer)
    plugin = str(trial["trial_type"])
    if plugin.startswith("survey") or plugin == "cloze":
        response = _decoded(response)
    if "keyboard" in plugin and field in _OWN_FIELDS and not _WHOLE_NUMBER.fullmatch(str(response)):
        return [], False
    if isinstance(response, list):  # the cloze plugin's blanks
        response = {f"Q{number}": each for number, each in enumerate(response)}
    given = response if isinstance(response, dict) else {"": response}
    from_0 = field in _OWN_FIELDS and plugin.endswith(_COUNT_FROM_0)
    prompts = _prompts(trial) if "questions" in trial else {}
    answers, renumbered = [], False
    for place, (name, value) in enumerate(given.items()):
        answer = as_valid_text(value)
        if from_0 and (place_in_scale := _WHOLE_NUMBER.fullmatch(answer)):
            answer, renumbered = str(int(place_in_scale[1]) + 1), True
        own_name = "" if _UNNAMED.fullmatch(name) else name
        prompt = prompts and (prompts.get(name) or prompts.get(f"Q{place}"))
        if len(given) == 1:
            answers.append((question or own_name, text or prompt or own_name, answer))
        else:
            answers.append((own_name, prompt or (text and f"{text} {name}") or own_name, answer))
    return answers, renumbered


def _prompts(trial: _Trial) -> dict[str, str]:
    """The prompts of a page of questions by their names, if the researcher had them saved."""
    questions = _decoded(trial.get("questions"))
    return {
        str(each.get("name") or f"Q{place}"): as_valid_text(each.get("prompt"))
        for place, each in enumerate(questions if isinstance(questions, list) else [])
        if isinstance(each, dict)
    }


def _decoded(value: Any) -> Any:
    """In CSV files, and before version 7, lists and objects are stored as JSON within a string."""
    if isinstance(value, str) and value.startswith(("{", "[")):
        try:
            return json.loads(value)
        except (ValueError, RecursionError):
            pass
    return value
