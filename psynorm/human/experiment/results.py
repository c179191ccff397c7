"""Read what a self-paced reading or maze experiment saved, whichever program ran it."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple
from urllib.parse import unquote

from psynorm.core.errors import PsynormError
from psynorm.core.files import PathLike
from psynorm.human.experiment.trial import NO_KEY, YES_KEY
from psynorm.human.exports import jspsych, pcibex
from psynorm.sheets.grid import as_text
from psynorm.sheets.layout import NONE
from psynorm.sheets.normed.record import unguarded
from psynorm.sheets.reading import delimited
from psynorm.sheets.reading.books import Book, open_book
from psynorm.sheets.reading.formats import json_lines
from psynorm.text.numbers import read_number

LABELS = ("list", "position", "role", "item", "condition", "stimulus_id")

_Row = Mapping[str, str]
# jsPsych's column, and those of a response called `reading` in PsychoPy (in seconds) and E-Prime.
_MS_PER_UNIT = {"rt": 1, "reading.rt": 1000, "Reading.RT": 1}
_MAZE_KEY = re.compile(r"region-(\d+)-(\w)")


class TimedRegion(NamedTuple):
    region_index: int
    region_text: str
    rt: float | None  # in a maze, until the first key
    distractor: str = ""
    correct: bool | None = None  # in a maze, whether the first key was the right one
    total_rt: float | None = None  # in a maze, until the right key


class TrialReading(NamedTuple):
    """One person's pass through one trial."""

    session: str  # tells the runs of the experiment apart; like `person`, it must reach no output
    person: str  # an id that was given to the experiment, or ""
    task: str  # "" if the program does not record it
    labels: tuple[str, ...]  # the values of LABELS
    regions: list[TimedRegion]
    question_correct: bool | None
    question_rt: float | None


def read_results(path: PathLike, encoding: str | None) -> list[TrialReading]:
    book = open_book(path, encoding, delimiter=NONE)
    text = book.data.decode(book.encoding).removeprefix("\ufeff") if book.encoding else ""
    try:
        if pcibex.matches(text):
            readings = list(_from_pcibex(text))
        else:
            readings = list(_from_rows(_rows(book, text), str(book.path.resolve())))
    except (KeyError, ValueError, IndexError) as error:
        raise PsynormError(
            f"{book.path.name} is damaged, or has been edited ({error}). Give it as it was saved."
        ) from error
    if not readings:
        raise PsynormError(
            f"{book.path.name} holds no reading times. Give the results of an experiment that "
            "psynorm lists wrote with --task spr or --task maze."
        )
    return readings


def _rows(book: Book, text: str) -> Iterable[_Row]:
    if jspsych.matches_json(text):
        records = jspsych.trials_in(json_lines.parse(text, book.path.name))
        return ({name: as_text(value) for name, value in each.items()} for each in records)
    if text:
        found = re.search(r'([,;\t])"?stimulus_id', text)
        cells = delimited.split(text, found[1], "", book.path.name).cells if found else []
    else:
        cells = book.grid(book.sheets[0]).cells
    # The header may come after a title, and again where files were pasted together.
    rows, header = [], []
    for line in cells:
        if "stimulus_id" in line:
            header = line
        elif header:
            rows.append(dict(zip(header, map(unguarded, line), strict=False)))
    return rows


def _from_rows(rows: Iterable[_Row], file: str) -> Iterator[TrialReading]:
    """Read a table that has a row for each region, and perhaps one for each question."""
    trials: dict[tuple[str, str, str], list[_Row]] = defaultdict(list)
    for row in rows:
        if row.get("position") and (row.get("region_index") or row.get("screen") == "question"):
            person = _first(row, "participant", "Subject")
            # Only our own page gives each run a name. Other programs write a file for each.
            session = row["session"] if "screen" in row else f"{file} {person}"
            trials[session, person, row["position"]].append(row)
    for (session, person, _), own in trials.items():
        first, last = own[0], own[-1]
        regions = {each.region_index: each for each in map(_region, own) if each}
        is_question = last.get("screen") == "question"
        marked = (
            last.get("correct", "") if is_question else _first(last, "answer.corr", "Answer.ACC")
        )
        named = {"list": _first(first, "list", "list_number")}
        yield TrialReading(
            session,
            person,
            first.get("task", "") if "screen" in first else "",
            tuple(named.get(name) or first[name].lstrip("\u200b") for name in LABELS),
            [regions[index] for index in sorted(regions)],
            _truth(marked) if is_question or last.get("question_key") else None,
            read_number(last["rt"]) if is_question else None,
        )


def _region(row: _Row) -> TimedRegion | None:
    if not row.get("region_index"):
        return None
    column = next((name for name in _MS_PER_UNIT if name in row), "rt")
    rt = read_number(row[column]) if row.get("task") != "rsvp" else None
    is_maze = row.get("distractor") or row.get("correct_key")
    text, left, right = (
        row.get(f"{name}_text", "").lstrip("\u200b") for name in ("region", "left", "right")
    )
    return TimedRegion(
        int(float(row["region_index"])),
        text,
        None if rt is None else rt * _MS_PER_UNIT[column],
        row.get("distractor") or (right if left == text else left),
        _truth(_first(row, "correct", "reading.corr", "Reading.ACC")) if is_maze else None,
        read_number(row["total_rt"]) if row.get("total_rt") else None,
    )


def _from_pcibex(text: str) -> Iterator[TrialReading]:
    trials: dict[tuple[str, str], list[dict[str, str]]] = defaultdict(list)
    for columns, values in pcibex.result_lines(text):
        event = dict(zip(columns.names, map(unquote, values), strict=False))
        if "regions" in event:
            trials[" ".join(values[:2]), event["position"]].append(event)  # the time and address
    for (session, _), events in trials.items():
        first = events[0]
        keys = [each for each in events if each["Parameter"] == "PressedKey"]
        keys.sort(key=lambda each: int(each["EventTime"]))
        texts = [unquote(each) for each in first["regions"].split("|")]
        timed = [each for each in events if each.get("Reading time")]
        regions = [
            TimedRegion(
                number := int(each["Parameter"]), texts[number - 1], float(each["Reading time"])
            )
            for each in timed
        ]
        answers = [each["Value"].lower() for each in keys if each["PennElementName"] == "question"]
        right = {"yes": YES_KEY, "no": NO_KEY}.get(first["right_answer"])
        yield TrialReading(
            session,
            first["participant"].removeprefix("NULL"),
            first["task"],
            tuple(unquote(first[name]) for name in LABELS),
            sorted(regions) or list(_maze_regions(keys, texts, first["distractors"].split("|"))),
            answers[0] == right if answers and right else None,
            None,
        )


def _maze_regions(
    keys: list[Any], texts: list[str], distractors: list[str]
) -> Iterator[TimedRegion]:
    """Each step of the maze appears at the key press that ends the step before it."""
    presses: dict[str, list[Any]] = defaultdict(list)
    for key in keys:
        presses[key["PennElementName"]].append(key)
    start = int(presses["lead-in-key"][0]["EventTime"]) if keys else 0
    for name, own in presses.items():
        if step := _MAZE_KEY.fullmatch(name):
            at, is_right = int(step[1]) - 1, own[0]["Value"].lower() == step[2]
            first, last = int(own[0]["EventTime"]), int(own[-1]["EventTime"])
            yield TimedRegion(
                at + 1, texts[at], first - start, unquote(distractors[at]), is_right, last - start
            )
            start = last


def _first(row: _Row, *names: str) -> str:
    return next((row[name] for name in names if row.get(name)), "")


def _truth(cell: str) -> bool | None:
    return {"true": True, "1": True, "false": False, "0": False}.get(
        cell.lower().removesuffix(".0")
    )
