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
    """Give each row the role that the columns `kinds` label it with, such as "filler".

    `fillers`, from --fillers, marks the filler rows in place of those labels.
    """
    kinds = [
        kind
        for kind in kinds
        if not (_says(kind, FILLER_GAP).any() or _holds_stimulus_words(kind, texts))
    ]

    def labelled(pattern: str) -> pd.Series:
        return reduce(or_, (_says(kind, pattern) for kind in kinds), pd.Series(False, texts.index))

    practice = labelled(PRACTICE)
    if fillers is None:
        fillers = labelled(FILLER)
    else:
        practice &= ~fillers & fillers.any()  # --fillers none leaves every row in
    return pd.Series("experimental", texts.index).mask(fillers, "filler").mask(practice, "practice")


def stand_alone(rows: pd.DataFrame) -> pd.Index:
    """Find the rows that count as fillers because their condition is contrasted with no other.

    There are two cases. In a within-items experiment, a condition's items have no other version.
    Or a whole experiment has one condition, while other experiments have several.
    """
    crossed = rows.groupby(["experiment", "item"])["condition"].transform("nunique") > 1
    crossed_items = rows["item"].where(crossed).groupby(rows["experiment"]).transform("nunique")
    is_contrasted = crossed.groupby([rows["experiment"], rows["condition"]]).transform("any")
    conditions = rows.groupby("experiment")["condition"].transform("nunique")
    lone_condition = (crossed_items >= 2) & ~is_contrasted
    lone_experiment = (conditions == 1) & (conditions > 1).any()
    return rows.index[lone_condition | lone_experiment]


def _says(kind: pd.Series, pattern: str) -> pd.Series:
    matches = re.compile(pattern, re.IGNORECASE).fullmatch
    return kind.isin([label for label in kind.unique() if len(label) < 40 and matches(label)])


def _holds_stimulus_words(kind: pd.Series, texts: pd.Series) -> bool:
    """Tell whether a column holds words of the sentences, as with --by verb.

    There, "practice" is a stimulus word, and does not label a practice trial.
    """
    step = len(kind) // _ROWS_SAMPLED | 1
    cells = zip(kind.iloc[::step], texts.iloc[::step], strict=True)
    found = [
        (len(word) > 1 or not word.isascii()) and word.lower() in text.lower()
        for word, text in cells
    ]
    return sum(found) > 0.9 * len(found)
