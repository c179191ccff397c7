"""Mechanical Turk's batch results: a row for each assignment, with Input. and Answer. columns."""

import json
import re
from functools import lru_cache

from psynorm.human.exports.cells import Rows
from psynorm.human.exports.export import RawExport, Submission, UnreadableError
from psynorm.text.headers import response_columns
from psynorm.text.numbers import read_number

SERVICE = "Mechanical Turk"

_ALL_ANSWERS = "taskAnswers"  # a form made of crowd elements puts them all here, as JSON
_UNANSWERED = "{}"


def matches(header: list[str]) -> bool:
    return any(name.startswith("Answer.") for name in header)


def read(rows: Rows) -> RawExport:
    header, *body = rows
    inputs, fields = (
        {name.removeprefix(start): at for at, name in enumerate(header) if name.startswith(start)}
        for start in ("Input.", "Answer.")
    )
    longest_first = tuple(sorted(inputs, key=lambda n: -sum(len(row[inputs[n]]) for row in body)))
    submissions = []
    for row in body:
        given = _chosen({name: row[at] for name, at in fields.items()})
        shown = _pairs(tuple(given), longest_first)
        cell = dict(zip(header, row, strict=True))
        submissions.append(
            Submission(
                [
                    # The same field holds another sentence in each row, so its name is no id.
                    ("", row[inputs[shown[name]]], answer) if name in shown else (name, "", answer)
                    for name, answer in given.items()
                    if answer != _UNANSWERED
                ],
                person=cell.get("WorkerId", ""),
                record=cell.get("AssignmentId", ""),
                rejected=cell.get("AssignmentStatus", "").strip().casefold() == "rejected",
                seconds=read_number(cell.get("WorkTimeInSeconds", "")),
            )
        )
    return RawExport(submissions)


def _chosen(fields: dict[str, str]) -> dict[str, str]:
    """Give each field one answer. Radio buttons come as rating.1 = false, rating.2 = true."""
    if packed := fields.pop(_ALL_ANSWERS, ""):
        fields |= _unpacked(packed)
    chosen: dict[str, str] = {}
    for name, answer in fields.items():
        if "." in name and answer.lower() in ("true", "false", ""):
            group, _, choice = name.partition(".")
            chosen[group] = choice if answer.lower() == "true" else chosen.get(group, "")
        else:
            chosen[name] = answer
    return chosen


def _unpacked(packed: str) -> dict[str, str]:
    fields: dict[str, str] = {}
    try:
        for name, value in json.loads(packed)[0].items():
            if isinstance(value, dict):
                fields |= {f"{name}.{choice}": str(each) for choice, each in value.items()}
            elif value is not None:
                fields[name] = str(value)
    except (ValueError, LookupError, AttributeError, TypeError, RecursionError) as error:
        raise UnreadableError(
            f"a cell of Answer.{_ALL_ANSWERS} is damaged. Download the results again."
        ) from error
    return fields


@lru_cache(maxsize=100)
def _pairs(fields: tuple[str, ...], inputs: tuple[str, ...]) -> dict[str, str]:
    """Find the input that each answer is to: by its name, or else by the number in its name."""
    pairs = {name: name for name in fields if name in inputs}
    offered = _by_number(inputs)
    for number, stems in _by_number(fields).items():
        if number not in offered or any(name in pairs for name in stems.values()):
            continue
        answers = response_columns(stems, "answer")
        # A lone field without a number may be a comment, unless it is the form's only field.
        if answers or (len(stems) == 1 and (number is not None or len(fields) == 1)):
            texts = [*response_columns(offered[number], "text"), *offered[number]]
            pairs[stems[[*answers, *stems][0]]] = offered[number][texts[0]]
    return pairs


def _by_number(names: tuple[str, ...]) -> dict[int | None, dict[str, str]]:
    """Group names by their number: "word_02" gives {2: {"word_": "word_02"}}."""
    groups: dict[int | None, dict[str, str]] = {}
    for name in names:
        number = re.search(r"\d{1,9}", name)
        groups.setdefault(int(number[0]) if number else None, {})[re.sub(r"\d", "", name)] = name
    return groups
