"""Make a list of trials into a conditions file that PsychoPy's `importConditions` takes.

That function refuses a column name that holds a space or punctuation, or starts with a digit.
It also runs, as Python, any cell that starts with [ and ends with ].
"""

import re
from collections.abc import Sequence

import pandas as pd

_TARGET_MARKS = re.compile(r"\[\[([^\[\]]*)\]\]")
_NUMBER_LIST = re.compile(r"\[\s*(-?(0|[1-9]\d*|\d*\.\d+)\s*(,\s*|(?=\])))+\]", re.ASCII)


def for_psychopy(trials: pd.DataFrame) -> pd.DataFrame:
    table = trials.rename(columns=new_names(list(trials.columns)))
    for name, cells in table.select_dtypes(["str", "object"]).items():
        if cells.astype("str").str.startswith("[").any():
            table[name] = cells.map(_as_plain_text)
    return table


def new_names(names: Sequence[str]) -> dict[str, str]:
    """Rename the columns that PsychoPy would refuse: `correct answer` gives `correct_answer`."""
    refused = [name for name in names if name[:1].isdigit() or not re.fullmatch(r"\w+", name)]
    taken = {name.lower() for name in names}
    renamed = {}
    for name in refused:
        stem = re.sub(r"\W+", "_", name).strip("_")
        stem = stem if stem and not stem[0].isdigit() else f"column_{stem}".rstrip("_")
        new, number = stem, 1
        while new.lower() in taken:
            number += 1
            new = f"{stem}_{number}"
        taken.add(new.lower())
        renamed[name] = new
    return renamed


def _as_plain_text(cell: object) -> object:
    """Keep PsychoPy from running a cell: remove target marks, or else add a final space."""
    if not isinstance(cell, str) or not _is_run(cell) or _NUMBER_LIST.fullmatch(cell):
        return cell  # a position such as [0.5, 0] is meant to be evaluated
    unmarked = _TARGET_MARKS.sub(r"\1", cell)
    return unmarked + " " * _is_run(unmarked)


def _is_run(cell: str) -> bool:
    return cell.startswith("[") and cell.endswith("]")
