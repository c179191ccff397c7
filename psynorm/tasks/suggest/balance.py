"""What a replacement does to the balance of the whole set."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from psynorm.design.measures import Measures
from psynorm.design.structure import Design
from psynorm.stats.pairs import compare_two

_SHOWN = ("mean_a", "mean_b", "difference", "d", "p", "p_equivalence", "result")


def balance_table(
    design: Design, measures: Measures, names: list[str], scores: pd.DataFrame
) -> pd.DataFrame:
    """Repeat the tests of `compare` with each word in place, for the conditions that it changes.

    `scores` are indexed by word and row, and have the measures `names` as columns.
    """
    touched = set(design.rows.loc[scores.index.unique("row"), "condition"])
    pairs = [pair for pair in design.pairs if touched & set(pair)]
    rows = [
        {"word": word, "measure": name} | test
        for word, its in scores.groupby("word", sort=False)
        for name in names
        for test in _tests(design, measures, name, its[name].droplevel("word"), pairs)
    ]
    return pd.DataFrame(rows, columns=["word", "measure", "a", "b", *_SHOWN])


def _tests(
    design: Design, measures: Measures, name: str, new: pd.Series, pairs: list[tuple[str, str]]
) -> Iterator[dict[str, Any]]:
    values = measures[name].copy()
    values[new.index] = new.astype(float)
    by_item, precision = design.by_item(values), measures.precision(name)
    for a, b in pairs:
        paired = any({a, b} <= set(family) for family in design.families)
        test = compare_two(by_item[a], by_item[b], paired=paired, precision=precision)
        yield {"a": a, "b": b} | test._asdict()
