"""Which rows are versions of one item, where the item column alone does not say."""

import re
from string import ascii_lowercase

import numpy as np
import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.core.tables import ITEM_VERSION
from psynorm.text.likeness import Likeness, likeness

_VERSION_NUMBERS = {letter: number for number, letter in enumerate(ascii_lowercase, 1)}
_MOST_FILLER_VERSIONS = 8  # more rows than this share a code for fillers, such as 0 or 999


def consecutive_items(counted: pd.Series, size: int) -> pd.DataFrame:
    """Number the `item` and `version` of each experimental row, for --item-rows.

    `counted` holds each row's label from an earlier count, such as 3b, so that sorting or deleting
    rows changes no item. Rows without one form further items, of `size` consecutive rows each.
    """
    labels = counted.astype("str").str.extract(r"^\s*(\d{1,9})([a-zA-Z])\s*$")
    items = pd.to_numeric(labels[0])
    versions = labels[1].str.lower().map(_VERSION_NUMBERS).astype(float)
    new = np.arange(items.isna().sum())
    if len(new) % size:
        fix = f", or type their {ITEM_VERSION}" if items.count() else ""
        raise PsynormError(
            f"--item-rows {size} does not fit: {len(new):,} {'new ' * bool(fix)}experimental rows "
            f"leave {len(new) % size} over. Add the missing rows, or label the fillers{fix}."
        )
    versions[items.isna()] = new % size + 1
    items[items.isna()] = items.fillna(0).max() + new // size + 1
    return pd.DataFrame({"item": items, "version": versions}).astype(int).astype(str)


def version_labels(numbers: pd.DataFrame) -> pd.Series:
    """Write what `consecutive_items` returned as labels: item 3, version 2 becomes 3b."""
    letters = numbers["version"].map(lambda number: ascii_lowercase[int(number) - 1])
    return numbers["item"] + letters.astype("str")


def names_less_conditions(rows: pd.DataFrame, factors: pd.DataFrame) -> pd.Series | None:
    """Turn item names such as RED1 and FULL1 into 1. Return None unless all hold a condition."""
    if rows.empty or rows.groupby(["experiment", "item"])["condition"].nunique().max() > 1:
        return None
    names = []
    for name, levels in zip(rows["item"], factors.loc[rows.index].to_numpy(), strict=True):
        bare = name
        for level in filter(None, levels):
            # Do not split a number: the condition 1 is not part of the item name 12.
            bare = re.sub(rf"(?i)(?<!\d(?=\d)){re.escape(level)}(?!(?<=\d)\d)", "", bare, count=1)
        if bare == name or not (bare := bare.strip(" _-./:")):
            return None
        names.append(bare)
    return pd.Series(names, rows.index)


def likeness_within(rows: pd.DataFrame, keys: list[str]) -> Likeness:
    """Judge whether rows that share `keys` are versions, from each group's first and last text."""
    return likeness(first_and_last(rows, keys))


def first_and_last(rows: pd.DataFrame, keys: list[str], text: str = "text") -> list[list[str]]:
    """Take the first and the last text of each group that has several, to compare them."""
    texts = rows[rows.duplicated(keys, keep=False)].groupby(keys, sort=False)[text]
    return texts.agg(["first", "last"]).to_numpy().tolist()


def filler_sets(fillers: pd.DataFrame) -> list[np.ndarray]:
    """The rows of fillers or practice trials, as tables of items x versions.

    Rows with one item number are versions if their conditions differ, unless their sentences are
    unrelated. Rows with one number and one condition are versions only if their sentences say so.
    """
    keys = ["experiment", "item"]
    sizes = fillers.groupby(keys)["item"].transform("size")
    shared = fillers[fillers["numbered"] & sizes.between(2, _MOST_FILLER_VERSIONS)]
    alike: dict[tuple[str, ...], list[pd.Index]] = {}
    for _, rows in shared.sort_values("condition", kind="stable").groupby(keys, sort=False):
        alike.setdefault(tuple(rows["condition"]), []).append(rows.index)
    sets = []
    for conditions, items in alike.items():
        table = np.array(items)
        found = likeness_within(fillers.loc[table.ravel()], keys)
        differ = len(set(conditions)) == len(conditions) and all(conditions)
        if found == Likeness.VERSIONS or (differ and found == Likeness.UNCLEAR):
            sets.append(table)
    single = fillers.index[~fillers.index.isin([row for table in sets for row in table.flat])]
    return [*sets, single.to_numpy().reshape(-1, 1)]
