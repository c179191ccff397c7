"""Find the columns that hold the experiment, the item and the factors.

The item and a column called `condition` are found by their headers. An experiment is found from
how it divides the items, and a factor from how it crosses with them.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace

import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.core.tables import stimulus_columns
from psynorm.design.versions import first_and_last
from psynorm.sheets.detecting.kinds import MOST_LEVELS, is_sentence, mostly, says_filler
from psynorm.sheets.layout import NONE, Layout
from psynorm.sheets.reading.columns import ColumnFinder, columns_of
from psynorm.text.headers import (
    is_experiment_header,
    is_kind_header,
    is_list_header,
    role,
)
from psynorm.text.likeness import Likeness, likeness

_MOST_EXPERIMENTS = 100
_SHARE_THAT_FITS = 0.75  # this share of the items must fit a design; others may have slips
_TEXT, _ITEM = "\0text", "\0item"  # temporary columns, with names that no header can have


def resolve_design(
    frame: pd.DataFrame,
    texts: Sequence[str],
    layout: Layout,
    choices: list[str],
    columns: ColumnFinder | None = None,
    made: Collection[str] = (),
    stimulus: Collection[str] = (),
) -> Layout:
    """Fill in --item, --by, --pair and --also for `frame`, and add each guess to `choices`.

    `texts` has each row's sentence. `made` lists the columns that psynorm added, such as the
    condition of a --wide sheet. `stimulus` lists the text columns, if `layout` does not name them.
    """
    columns = columns or columns_of(frame)
    also = [*dict.fromkeys(columns.many(layout.also, "--also"))]
    stimulus = {*stimulus, *stimulus_columns(layout.settings()), *also}
    free = [name for name in frame if name not in stimulus]
    roles = {name: role(name.removesuffix("_2") if name in made else name) for name in free}
    by = [] if layout.by == (NONE,) else columns.many(layout.by, "--by")
    item = [] if layout.item == (NONE,) else columns.many(layout.item, "--item")
    # The item's own number comes last, even in --item item,experiment.
    item.sort(key=lambda name: (roles.get(name) == "item", roles.get(name) == "id"))
    if not (layout.item or layout.item_rows):
        ranked = [name for kind in ("item", "id") for name in free if roles[name] == kind]
        item = [name for name in ranked if name not in by][:1]
    labels = [name for name in free if name not in item and roles[name] != "aside"]
    rows = _experimental_rows(frame, texts, layout, labels)

    if layout.item_rows:
        item = _experiment_of_runs(rows, layout, item, [n for n in labels if n not in by])
    elif item and not layout.item:
        conditions = by or [name for name in labels if roles[name] in ("condition", "factor")]
        others = [name for name in labels if name not in conditions]
        item = [*_experiment(rows, item[0], others, conditions), *item]
        within = f", numbered within {columns.listed(item[:-1])}" if len(item) > 1 else ""
        choices.append(f"Items: column {columns.listed(item[-1:])}{within}.")
        if within and rows.groupby(item[-1])[item[0]].nunique().max() == 1:
            choices.append(f"To analyse them as one experiment, add --item {item[-1]}.")
    if not layout.by:
        named = {name: roles[name] for name in labels if name not in item}
        by = _conditions(rows, item, layout.item_rows, named, made)
        if by:
            choices.append(f"Conditions: {columns.listed(by)}.")
    pair = columns.many(layout.pair, "--pair")
    if len(pair) not in (0, 2):
        raise PsynormError("--pair takes two columns, such as --pair prime,target.")
    item, by = [*dict.fromkeys(item)], [*dict.fromkeys(by)]
    return replace(layout, item=item, by=by, pair=pair, also=also)


def sentence_columns(frame: pd.DataFrame) -> list[str]:
    """Guess which columns of an unscored table hold the sentences, contexts and target words.

    The list is empty if no column looks like sentences.
    """
    worded = [name for name in frame if frame[name].dtype == "str"]
    long = [name for name in worded if mostly(is_sentence, frame[name].dropna().tolist())]
    texts = [name for name in long if role(name) == "text"]
    texts = texts or [name for name in long if role(name) not in ("aside", "context", "other")]
    if not texts:
        return []
    return [name for name in worded if name in texts or role(name) in ("context", "word")]


def _experimental_rows(
    frame: pd.DataFrame, texts: Sequence[str], layout: Layout, labels: list[str]
) -> pd.DataFrame:
    """Add each row's text to the table, and drop the rows that are labelled as fillers."""
    rows = frame.reset_index(drop=True)
    rows[_TEXT] = pd.Series(texts, dtype="str")
    for name in (layout.context, layout.target):
        if name in frame:
            rows[_TEXT] += " " + rows[name].astype("str").fillna("")
    for name in filter(is_kind_header, labels):
        rows = rows[~rows[name].isin([v for v in rows[name].unique() if says_filler(str(v))])]
    return rows


def _has_levels(column: pd.Series, most: int = MOST_LEVELS) -> bool:
    """True for a few different labels or codes (such as -0.5 and 0.5), but not measurements."""
    if column.dtype.kind == "f" and (column.dropna() % 0.5 != 0).any():
        return False
    return column.dtype != object and 1 < column.nunique() <= most


def _experiment(
    rows: pd.DataFrame, item: str, candidates: list[str], conditions: list[str]
) -> list[str]:
    """Find the column, if any, within which the item numbers start again.

    Item 1 of two experiments has unrelated sentences, whereas item 1 of two conditions has two
    versions of one sentence.
    """
    rows = rows.dropna(subset=item)
    candidates = [name for name in candidates if _has_levels(rows[name], _MOST_EXPERIMENTS)]
    for name in sorted(candidates, key=lambda name: not is_experiment_header(name)):
        distinct = rows[[name, item, _TEXT]].dropna().drop_duplicates()
        within = first_and_last(distinct, [name, item], _TEXT)
        has_conditions = any(rows.groupby(name)[each].nunique().max() > 1 for each in conditions)
        if not (within or has_conditions):  # the column may itself be the condition
            continue
        across = likeness(first_and_last(distinct.drop_duplicates([name, item]), [item], _TEXT))
        if is_experiment_header(name):
            if across != Likeness.VERSIONS:
                return [name]
        elif across == Likeness.UNRELATED and likeness(within) == Likeness.VERSIONS:
            return [name]
    return []


def _experiment_of_runs(
    rows: pd.DataFrame, layout: Layout, named: list[str], candidates: list[str]
) -> list[str]:
    """Find the experiment's column under --item-rows, where every few rows make an item."""
    if layout.item == (NONE,) or any(role(name) in ("item", "id") for name in named):
        raise PsynormError(
            f"--item {','.join(layout.item)} and --item-rows cannot be used together. Choose one."
        )
    runs = pd.RangeIndex(len(rows)) // (layout.item_rows or 1)
    found = [
        name
        for name in filter(is_experiment_header, candidates)
        if rows[name].nunique() > 1 and rows.groupby(runs)[name].nunique().max() == 1
    ]
    return named or found[:1]


def _conditions(
    rows: pd.DataFrame,
    item: list[str],
    item_rows: int | None,
    roles: dict[str, str | None],
    made: Collection[str],
) -> list[str]:
    """Find the condition columns: by header, and then by how they cross with the items."""
    by = [name for name in roles if roles[name] == "condition"]
    if factors := [name for name in made if roles.get(name) == "factor"]:
        return [*by, *factors]  # our `condition` column names each combination of the factors
    levelled = [n for n in roles if not is_list_header(n) and _has_levels(rows[n])]
    by = by or [name for name in levelled if roles[name] == "factor"]
    if not (item or item_rows) or rows.empty:
        return by
    numbers = pd.RangeIndex(len(rows)) // item_rows if item_rows else rows[item[-1]]
    rows = rows.assign(**{_ITEM: numbers}).dropna(subset=_ITEM)
    leading = item if item_rows else item[:-1]
    experiments = [each for _, each in rows.groupby(leading)] if leading else [rows]
    # Try words before numbers, and few levels first: two factors beat a column that joins them.
    levelled.sort(key=lambda name: (rows[name].dtype != "str", rows[name].nunique()))
    found = set(by)
    for experiment in experiments[:_MOST_EXPERIMENTS]:
        crossing = _crossing_factors(experiment, by, levelled)
        if crossing is None and not any(roles[name] == "condition" for name in by):
            return []  # a factor has been missed, and the rest would be a wrong design
        found.update(crossing or ())
    return [name for name in roles if name in found]


def _crossing_factors(
    rows: pd.DataFrame, named: list[str], candidates: list[str]
) -> list[str] | None:
    """Find the further columns that are needed, beside `named`, to tell an item's sentences apart.

    Return None if even all of the candidates are not enough.
    """
    if filled := [name for name in named if rows[name].notna().any()]:
        rows = rows.dropna(subset=filled, how="all")
    found: list[str] = []
    for name in candidates:
        if not _is_crowded(rows, [*named, *found]):
            break
        if name not in named and _crosses(rows, [*named, *found], name):
            found.append(name)
    return None if _is_crowded(rows, [*named, *found]) else found


def _is_crowded(rows: pd.DataFrame, factors: list[str]) -> bool:
    """True if many items have several sentences in one cell of the design."""
    cells = rows[[_ITEM, *factors, _TEXT]].drop_duplicates()
    return bool(cells.duplicated([_ITEM, *factors]).mean() > 1 - _SHARE_THAT_FITS)


def _crosses(rows: pd.DataFrame, factors: list[str], name: str) -> bool:
    """True if `name` is one more factor: where `factors` leave an item with several sentences in
    one cell, those sentences usually cover every level of `name`.
    """
    keys = [_ITEM, *factors]
    distinct = rows.drop_duplicates([*keys, _TEXT])
    several = distinct[distinct.duplicated(keys, keep=False)]
    levels = several.groupby(keys, dropna=False)[name].nunique()
    usual = (several[name].value_counts() >= len(levels) / 2).sum()
    if rows[name].dtype != "str" and usual < several[name].nunique():
        return False  # numbers that vary between items, such as the target's position
    return bool(usual > 1 and len(levels) > 1 and (levels == usual).mean() >= _SHARE_THAT_FITS)
