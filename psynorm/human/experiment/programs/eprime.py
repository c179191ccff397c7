"""A tab-delimited file for each list, for an E-Prime List whose load method is File."""

import re

import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.human.experiment.table import screen_tables, trigger_table
from psynorm.human.experiment.trial import Experiment, Task
from psynorm.sheets.normed.record import RUNNABLE

NAME = "E-Prime"
TASKS = (Task.SPR, Task.MAZE, Task.RSVP, Task.RATING)  # those that are answered with one key
NEXT_STEP = "In E-Studio, load list1.txt into a sequential List, and add the procedure RegionProc."

# E-Prime takes [name] for the value of an attribute, and its lists have no way to quote a cell.
_CANNOT_HOLD = re.compile(rf"\[.*\]|[\t\r\n]|{RUNNABLE}")


def files(experiment: Experiment) -> dict[str, bytes | str | pd.DataFrame]:
    lists = {f"list{n}.txt": _list(each) for n, each in enumerate(screen_tables(experiment), 1)}
    instructions = experiment.instructions + "\n"
    return {**lists, "triggers.csv": trigger_table(experiment), "instructions.txt": instructions}


def _list(table: pd.DataFrame) -> bytes:
    lines = [["Weight", "Nested", "Procedure", *table.columns]]
    for item, cells in zip(table["item"], table.astype(str).to_numpy().tolist(), strict=True):
        if refused := next(filter(_CANNOT_HOLD.search, cells), None):
            raise PsynormError(
                f"Item {item}: an E-Prime list cannot hold {refused[:60]!r} as plain text. Remove "
                "its square brackets, line breaks or leading =, or choose another program."
            )
        lines.append(["1", "", "RegionProc", *cells])
    # This is what Windows calls Unicode text, so hanzi do not depend on the system's code page.
    return ("\ufeff" + "".join("\t".join(line) + "\r\n" for line in lines)).encode("utf-16-le")
