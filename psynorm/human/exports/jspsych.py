"""jsPsych's data, as JSON or CSV: a record for each trial, from one participant or from many."""

import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from psynorm.human.exports.cells import Rows
from psynorm.human.exports.export import Answer, Reading, Submission
from psynorm.sheets.grid import as_valid_text
from psynorm.sheets.reading.formats import json_lines
from psynorm.text.headers import response_columns
from psynorm.text.numbers import read_number

SERVICE = "jsPsych"

_UNNAMED = re.compile(r"Q\d+|P\d+_Q\d+|")  # what jsPsych calls a question that was given no name
_COUNTS_FROM_0 = re.compile(r"survey-likert|.*-button-response")
_OWN_FIELDS = ("response", "responses", "button_pressed")
_NOTHING = (None, "", "null")

_Trial = dict[str, Any]


def matches(header: list[str]) -> bool:
    return "trial_type" in header and bool({"trial_index", "time_elapsed"} & set(header))


def matches_json(text: str) -> bool:
    return bool(re.match(r"\s*[\[{]", text)) and '"trial_type"' in text


def read(rows: Rows) -> Reading:
    header, *body = rows
    return _read_trials(dict(zip(header, row, strict=True)) for row in body)


def read_json(text: str, name: str) -> Reading:
    return _read_trials(_trials_in(json_lines.parse(text, name)))


def _trials_in(value: Any) -> Iterator[_Trial]:
    """Find the trials, whether in one list, in a list for each participant, or under "trials"."""
    if isinstance(value, dict) and "trial_type" in value:
        yield value
    elif isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _trials_in(inner)


def _read_trials(trials: Iterable[_Trial]) -> Reading:
    submissions: dict[tuple[str, int], Submission] = {}
    seen: Counter[tuple[str, str]] = Counter()
    # Answers in trials to which the researcher added a sentence or an item, and in the others.
    labelled: list[tuple[Submission, list[Answer]]] = []
    unlabelled: list[tuple[Submission, list[Answer]]] = []
    person, run, renumbered = "", 0, False
    for trial in trials:
        named = _field(trial, "participant")[1]
        index = as_valid_text(trial.get("trial_index"))
        person = named or (person if index != "0" else "")
        # Trials are numbered from 0, so a number that comes again starts another run.
        seen[person, index] += bool(index)
        run = max(seen[person, index], 1 if named or index == "0" else run)
        if (person, run) not in submissions:
            submissions[person, run] = Submission(person=person)
        submission = submissions[person, run]
        if elapsed := read_number(as_valid_text(trial.get("time_elapsed"))):
            submission.seconds = max(elapsed / 1000, submission.seconds or 0)
        text_field, text = _field(trial, "text")
        question = _field(trial, "question")[1]
        answers, from_0 = _answers(trial, question, text)
        renumbered |= from_0
        is_screen = (
            text_field == "stimulus" and not question and "survey" not in trial["trial_type"]
        )
        (unlabelled if is_screen else labelled).append((submission, answers))
    # Beside labelled trials, the rest are screens such as the consent form and its button.
    has_labels = any(text for _, answers in labelled for _, text, _ in answers)
    for submission, answers in labelled if has_labels else labelled + unlabelled:
        submission.answers += answers
    note = "jsPsych numbers buttons and Likert choices from 0. They are counted from 1 here."
    return Reading([each for each in submissions.values() if each.answers], [note] * renumbered)


def _field(trial: _Trial, role: str) -> tuple[str, Any]:
    """Return the name and value of the best filled field for a role such as "text"."""
    for name in response_columns(trial, role):
        if (value := trial[name]) not in _NOTHING:
            return name, value if role == "answer" else as_valid_text(value)
    return "", ""


def _answers(trial: _Trial, question: str, text: str) -> tuple[list[Answer], bool]:
    """Return a trial's answers, and whether they were renumbered from 1."""
    field, response = _field(trial, "answer")
    plugin = str(trial["trial_type"])
    if plugin.startswith("survey") or plugin == "cloze":
        response = _decoded(response)
    if "keyboard" in plugin and field in _OWN_FIELDS and not str(response).isdecimal():
        return [], False
    if isinstance(response, list):  # the cloze plugin's blanks
        response = {f"Q{number}": each for number, each in enumerate(response)}
    given = response if isinstance(response, dict) else {"": response}
    from_0 = field in _OWN_FIELDS and bool(_COUNTS_FROM_0.fullmatch(plugin))
    prompts = _prompts(trial)
    answers, renumbered = [], False
    for place, (name, value) in enumerate(given.items()):
        answer = as_valid_text(value)
        if from_0 and answer.isdecimal():
            answer, renumbered = str(int(answer[:9]) + 1), True
        own_name = "" if _UNNAMED.fullmatch(name) else name
        prompt = prompts.get(name) or prompts.get(f"Q{place}", "")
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
