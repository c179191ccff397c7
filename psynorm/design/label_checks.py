"""Item numbers and conditions that would pair the wrong rows, or fail to pair the right ones."""

from collections.abc import Iterator

import pandas as pd

from psynorm.core.problems import DesignKind, Problem
from psynorm.design.findings import finding
from psynorm.design.structure import Design, around_targets
from psynorm.design.versions import likeness_within, names_less_conditions
from psynorm.text.likeness import Likeness, misplaced_version

_LETTERED = r"^(.*\d)[-_. ]?[A-Za-z]$"  # 1a and 1b


def pairing_findings(design: Design, sheet_rows: pd.Series) -> Iterator[Problem]:
    """Find item numbers that the sentences contradict, unless --paired or --item none says so."""
    for experiment in design.experiments.values():
        if design.columns.paired is not False:
            yield from _split_items(experiment, sheet_rows)
        if design.columns.paired is None:
            unrelated = list(_unrelated_versions(experiment, sheet_rows))
            yield from unrelated or _slipped_rows(experiment, sheet_rows)


def _split_items(design: Design, sheet_rows: pd.Series) -> Iterator[Problem]:
    """Find conditions that share no item numbers, although their sentences are versions."""
    alone = [family[0] for family in design.families if len(family) == 1]
    if len(alone) < 2:
        return
    rows = design.experimental[design.experimental["condition"].isin(alone)]
    for how, key in _signs_of_versions(design, rows):
        keyed = rows.assign(key=key).dropna(subset="key")
        # A key that recurs within a condition, such as a carrier phrase, identifies no item.
        keyed = keyed[~keyed.duplicated(["key", "condition"], keep=False)]
        versions = keyed[keyed.duplicated("key", keep=False)]
        if 2 * len(versions) > len(rows):
            a, b, *_ = versions.index[versions["key"] == versions["key"].iloc[0]]
            problem = (
                f"The conditions share no items, yet {len(versions):,} of {len(rows):,} rows look "
                f"like versions of another: {_item_or_row(rows, a, sheet_rows)} and "
                f"{_item_or_row(rows, b, sheet_rows)} {how}."
            )
            yield finding(DesignKind.SPLIT_ITEMS, problem, b)
            return


def _signs_of_versions(design: Design, rows: pd.DataFrame) -> Iterator[tuple[str, pd.Series]]:
    """Yield each way in which versions might be recognised: its words, and a key for each row."""
    yield "have one number", rows["item"].str.extract(_LETTERED)[0]
    if "target_start" in design.identity:
        cut = around_targets(design.identity.loc[rows.index])
        yield "differ only in the target", cut["before"] + "\t" + cut["after"]
    if (rows["text"] == "").all():
        factors = design.levels.loc[rows["condition"]].set_axis(rows.index)
        if (bare := names_less_conditions(rows, factors)) is not None:
            yield "have one number", bare
        return
    numbers = rows["item"].str.extract(r"(\d+)\D*$")[0]
    # Versions may share a number, come in the same order, or start alike and so sort alike.
    texts = rows.groupby("condition")["text"]
    for key in (numbers, texts.cumcount(), texts.rank(method="first")):
        if likeness_within(rows.assign(key=key).dropna(subset="key"), ["key"]) == Likeness.VERSIONS:
            yield "share most of their words", key


def _unrelated_versions(design: Design, sheet_rows: pd.Series) -> Iterator[Problem]:
    """Find items whose rows have nothing in common but their number."""
    rows = design.experimental
    cell = ["item", "condition"]
    suspects = [
        rows[rows["condition"].isin(pair)].drop_duplicates(cell)
        for pair in _unrelated_conditions(design)
    ]
    crowded = rows[rows.duplicated(cell, keep=False)]
    if 2 * len(crowded) > len(rows) and likeness_within(crowded, cell) == Likeness.UNRELATED:
        suspects.append(crowded[crowded["condition"] == crowded["condition"].iloc[0]])
    for found in suspects[:1]:
        item = found["item"][found.duplicated("item")].iloc[0]
        a, *_, b = found.index[found["item"] == item]
        problem = (
            f"The rows of an item look unrelated: rows {sheet_rows[a]} and {sheet_rows[b]} are "
            f"both item {item}, but read “{rows['text'][a][:50]}” and “{rows['text'][b][:50]}”."
        )
        yield finding(DesignKind.UNRELATED, problem, b)


def _slipped_rows(design: Design, sheet_rows: pd.Series) -> Iterator[Problem]:
    """Find a sentence that stands under the number of a neighbouring item."""
    rows = design.experimental
    items: dict[str, list[str]] = {}
    for item, text in zip(rows["item"].tolist(), rows["text"].tolist(), strict=True):
        items.setdefault(item, []).append(text)
    if texts := misplaced_version(list(items.values())):
        stray, twin = (rows.index[rows["text"] == text][0] for text in texts)
        problem = (
            f"Row {sheet_rows[stray]} is unlike the rest of item {rows['item'][stray]}, but is "
            f"nearly the same as row {sheet_rows[twin]}, of item {rows['item'][twin]}."
        )
        yield finding(DesignKind.SLIPPED_ROW, problem, stray)


def _unrelated_conditions(design: Design) -> Iterator[tuple[str, str]]:
    """Yield pairs of conditions that share item numbers, but whose sentences are unrelated.

    Two conditions are related if a third is like both, as in a 2 × 2 design.
    """
    rows = design.experimental.drop_duplicates(["item", "condition"])
    for first, *others in design.families:
        joined = [first]
        for condition in joined:  # the list grows as conditions join it
            for other in [each for each in others if each not in joined]:
                both = rows[rows["condition"].isin([condition, other])]
                if likeness_within(both, ["item"]) != Likeness.UNRELATED:
                    joined.append(other)
        yield from ((first, other) for other in others if other not in joined)


def lost_conditions(design: Design) -> Iterator[Problem]:
    """Find rows that count as fillers only because their condition was left empty."""
    fillers = design.with_role("filler")
    blank = fillers[fillers["unlabelled"] & fillers["numbered"]]
    if "target_start" in design.identity:
        blank = blank[design.identity["target_start"].notna()[blank.index]]
    if blank.empty:
        return
    blank = blank[_shapes(blank["item"]).isin(_shapes(design.experimental["item"]))]
    versions = blank.groupby("item")["item"].transform("size")
    if 2 * fillers["unlabelled"].sum() > len(fillers):  # fillers go without a label here
        # More rows than an item has conditions share a code for fillers, such as 0 or 999.
        blank = blank[versions.between(2, len(design.conditions))]
    for row, item in blank["item"].drop_duplicates().items():
        rows = "a row" if versions[row] == 1 else f"{versions[row]} different rows"
        problem = f"Item {item} looks experimental, but has {rows} with no condition."
        yield finding(DesignKind.LOST_CONDITION, problem, row)


def _item_or_row(rows: pd.DataFrame, row: int, sheet_rows: pd.Series) -> str:
    if rows.loc[row, "numbered"]:
        return f"item {rows.loc[row, 'item']}"
    return f"row {sheet_rows[row]}"


def _shapes(items: pd.Series) -> pd.Series:
    """Replace each number in an item's name with 0, so that 3 is like 12, but unlike F3."""
    return items.str.replace(r"\d+", "0", regex=True)


def design_fault(design: Design, sheet_rows: pd.Series, name: str) -> str | None:
    """Say why the conditions of the table `name` cannot be compared or listed, or return None."""
    if not design.pairs:
        found = "nothing but fillers"
        if design.conditions:
            found = f"only one condition ({', '.join(design.conditions[:4])})"
        return (
            f"--by {','.join(design.levels)} gives {found}, and two are needed. "
            "Name the columns that hold the conditions, or check --fillers."
        )
    if (design.counts.gt(0).sum() >= 2).sum() < 2:
        return (
            "Too few items: at least two conditions must have two items or more. "
            "Add items, or check that --item and --by name the right columns."
        )
    numbered = design.experimental["numbered"]
    if numbered.any() and not numbered.all():
        return (
            f"{name}, row {sheet_rows[numbered.idxmin()]}: {design.columns.item[-1]} is empty, so "
            "the row's other versions are not known. Give every experimental row its item."
        )
    for slip in pairing_findings(design, sheet_rows):
        return f"{slip.problem} {slip.fix}"
    return None
