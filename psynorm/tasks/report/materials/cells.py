"""The headers and cells that the tables of tests share. A cell with no value is empty."""

import math
from itertools import groupby

from psynorm.core.phrases import Phrase
from psynorm.stats import formats

T_AND_DF = Phrase("*t* (*df*)", "*t* (*df*)")
P = Phrase("*p*", "*p*")
IDENTICAL = Phrase("identical", "完全相同")


def with_interval(estimate: float, low: float, high: float) -> str:
    if math.isnan(estimate):
        return ""
    return "{} [{}, {}]".format(*map(formats.number, (estimate, low, high)))


def t_and_df(t: float, df: float) -> str:
    return "" if math.isnan(df) else f"{formats.fixed(t)} ({formats.degrees(df)})"


def p_value(p: float) -> str:
    return "" if math.isnan(p) else formats.p_value(p)


def under_headings(rows: list[list[str]]) -> list[list[str]]:
    """Make each run of rows that share their first cell into a section with that heading."""
    sections = groupby(rows, lambda row: row[0])
    return [row for name, own in sections for row in ([name], *(each[1:] for each in own))]
