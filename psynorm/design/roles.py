"""Which rows are experimental, and which are fillers or practice trials."""

import re
from collections.abc import Sequence
from functools import reduce
from operator import or_

import pandas as pd

from psynorm.text.labels import FILLER, FILLER_GAP, PRACTICE

_ROWS_SAMPLED = 200


def labelled_roles(
    kinds: Sequence[pd.Series], texts: pd.Series, fillers: pd.Series | None
) -> pd.Series:
    """Each row's role, as the columns `kinds` label it. `fillers` overrules their filler labels."""
    kinds = [kind for kind in kinds if not (_says(kind, FILLER_GAP).any() or _is_read(kind, texts))]

    def labelled(pattern: str) -> pd.Series:
        return reduce(or_, (_says(kind, pattern) for kind in kinds), pd.Series(False, texts.index))

    practice = labelled(PRACTICE)
    if fillers is None:
        fillers = labelled(FILLER)
    else:
        practice &= ~fillers & fillers.any()  # --fillers none leaves every row in
    return pd.Series("experimental", texts.index).mask(fillers, "filler").mask(practice, "practice")


def stand_alone(rows: pd.DataFrame) -> pd.Index:
    """The rows that are fillers because their condition is contrasted with no other.

    That is a condition which no item with several conditions has, in an experiment that has such
    items; or an experiment of one condition, beside experiments of several.
    """
    crossed = rows.groupby(["experiment", "item"])["condition"].transform("nunique") > 1
    crossed_items = rows["item"].where(crossed).groupby(rows["experiment"]).transform("nunique")
    is_contrasted = crossed.groupby([rows["experiment"], rows["condition"]]).transform("any")
    conditions = rows.groupby("experiment")["condition"].transform("nunique")
    alone = (crossed_items >= 2) & ~is_contrasted | (conditions == 1) & (conditions > 1).any()
    return rows.index[alone]


def _says(kind: pd.Series, pattern: str) -> pd.Series:
    matches = re.compile(pattern, re.IGNORECASE).fullmatch
    return kind.isin([label for label in kind.unique() if len(label) < 40 and matches(label)])


def _is_read(kind: pd.Series, texts: pd.Series) -> bool:
    """True for a column of words from the sentences, as in --by verb. "Practice" may be one."""
    step = len(kind) // _ROWS_SAMPLED | 1
    cells = zip(kind.iloc[::step], texts.iloc[::step], strict=True)
    found = [
        (len(word) > 1 or not word.isascii()) and word.lower() in text.lower()
        for word, text in cells
    ]
    return sum(found) > 0.9 * len(found)
