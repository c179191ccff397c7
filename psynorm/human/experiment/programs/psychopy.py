"""A conditions file for each list, for one sequential loop in PsychoPy."""

import re

import pandas as pd

from psynorm.human.experiment.table import screen_tables, trigger_table
from psynorm.human.experiment.trial import Experiment, Task
from psynorm.sheets.normed.record import RUNNABLE

NAME = "PsychoPy"
TASKS = tuple(Task)
NEXT_STEP = "In PsychoPy, make list1.csv the conditions file of a sequential loop."

# PsychoPy's reader runs [text in brackets] as Python, turns 1,000 into 1.0, and reads some words,
# such as None, as empty. An invisible first character keeps each of these as text, and also keeps
# a spreadsheet from running a formula.
_INVISIBLE = "\u200b"
_NOT_LEFT_AS_TEXT = re.compile(
    rf"{RUNNABLE}|(?s:\[.*\])$|(?i:\s*[-+]?(?:[.,]?\d[\d_.,]*(?:e[-+]?\d+)?|inf(?:inity)?|nan)\s*"
    r"|true|false|none|null|#?n/?a(?: n/a)?|<na>)$"
)
_SHOWN = ("context", "sentence", "region_text", "window_text", "left_text", "right_text")


def files(experiment: Experiment) -> dict[str, str | pd.DataFrame]:
    lists = {f"list{n}.csv": _csv(each) for n, each in enumerate(screen_tables(experiment), 1)}
    instructions = experiment.instructions + "\n"
    return {**lists, "triggers.csv": trigger_table(experiment), "instructions.txt": instructions}


def _csv(table: pd.DataFrame) -> str:
    # Items may stay numbers only if all are: with pandas 3, PsychoPy fails on a mixed column.
    labels = ["condition", *["item"] * (not table["item"].str.fullmatch("0|[1-9][0-9]*").all())]
    for name in table.columns.intersection([*_SHOWN, "question_text", *labels]):
        table[name] = [_as_text(cell) for cell in table[name].tolist()]
    return "\ufeff" + table.to_csv(index=False, lineterminator="\n")


def _as_text(cell: str) -> str:
    return _INVISIBLE + cell if _NOT_LEFT_AS_TEXT.match(cell) else cell
