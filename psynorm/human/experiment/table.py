"""A list as one table with a row for each screen, for programs that loop over a table."""

import unicodedata
from collections.abc import Iterator
from functools import cache

import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.human.experiment.trial import NO_KEY, YES_KEY, Experiment, Task, Trial

# A trigger is one byte, and 0 means that there is none.
_MOST_CONDITIONS = 200
_OTHER_TRIGGERS = {"filler": 201, "practice": 202}
_NOT_THE_TARGET = 250


def trigger_codes(experiment: Experiment) -> dict[str, int]:
    """Number the conditions from 1, in alphabetical order, so that no seed can change the codes."""
    trials = (trial for each in experiment.lists for trial in each)
    conditions = sorted({trial.condition for trial in trials if trial.role == "experimental"})
    if len(conditions) > _MOST_CONDITIONS:
        raise PsynormError(
            f"There are trigger codes for {_MOST_CONDITIONS} conditions, and the sheet has "
            f"{len(conditions):,}. Name fewer columns in --by."
        )
    return {condition: code for code, condition in enumerate(conditions, 1)}


def trigger_table(experiment: Experiment) -> pd.DataFrame:
    others = {**_OTHER_TRIGGERS, "any other region": _NOT_THE_TARGET}
    rows = [*trigger_codes(experiment).items(), *others.items()]
    return pd.DataFrame(rows, columns=["meaning", "trigger"])


def screen_tables(experiment: Experiment) -> list[pd.DataFrame]:
    """Make a table for each list. docs/experiments.md describes the columns."""
    codes = trigger_codes(experiment)
    return [
        pd.DataFrame([row for trial in trials for row in _screens(experiment, trial, codes)])
        for trials in experiment.lists
    ]


def _screens(experiment: Experiment, trial: Trial, codes: dict[str, int]) -> Iterator[dict]:
    code = _OTHER_TRIGGERS.get(trial.role) or codes[trial.condition]
    own = _task_columns(experiment, trial)
    for at, region in enumerate(trial.regions):
        is_first, is_last = at == 0, at == len(trial.regions) - 1
        yield {
            "list_number": trial.list,
            "position": trial.position,
            "role": trial.role,
            "item": trial.item,
            "condition": trial.condition,
            "stimulus_id": trial.stimulus_id,
            "message": trial.message * is_first,
            "context": trial.context * is_first,
            "region_index": at + 1,
            "region_text" if experiment.task.by_region else "sentence": region,
            **{name: values[at] for name, values in own.items()},
            "trigger": code if at == (trial.target or 0) else _NOT_THE_TARGET,
            "is_last": int(is_last),
            "question_text": trial.question * is_last,
            "question_key": {"yes": YES_KEY, "no": NO_KEY, "": ""}[trial.answer] * is_last,
        }


def _task_columns(experiment: Experiment, trial: Trial) -> dict[str, list]:
    """The columns that only this task needs, with a value for each region."""
    count = len(trial.regions)
    if experiment.task == Task.SPR:
        shown = [region + gap for region, gap in zip(trial.regions, trial.gaps, strict=True)]
        hidden = [
            _mask(region) + gap for region, gap in zip(trial.regions, trial.gaps, strict=True)
        ]
        windows = ["".join([*hidden[:at], shown[at], *hidden[at + 1 :]]) for at in range(count)]
        return {"masked_text": ["".join(hidden), *[""] * (count - 1)], "window_text": windows}
    if experiment.task == Task.MAZE:
        left, right = map(list, zip(*trial.pairs, strict=True))
        return {"left_text": left, "right_text": right, "correct_key": list(trial.correct_keys)}
    if experiment.task == Task.RSVP:
        return {
            "region_ms": [experiment.region_ms] * count,
            "blank_ms": [experiment.blank_ms] * count,
        }
    return {"scale_text": ["    ".join(experiment.choices)]} if experiment.choices else {}


@cache
def _mask(text: str) -> str:
    """Replace each character by a line of its width in a monospaced font: 雨伞 gives ＿＿."""
    widths = (
        unicodedata.east_asian_width(each) for each in text if not unicodedata.combining(each)
    )
    return "".join("＿" if width in "WF" else "_" for width in widths)
