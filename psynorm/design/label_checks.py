"""Item numbers and conditions that would let a participant read two versions of one item."""

import pandas as pd

from psynorm.design import findings as kinds
from psynorm.design.findings import Finding, Findings
from psynorm.design.structure import Design, stimulus_identity
from psynorm.scoring.tables import Tables

_LETTERED = r"^(.*\d)[-_. ]?[A-Za-z]$"  # 1a and 1b


def split_items(design: Design, scored: Tables | None) -> Findings:
    """Conditions with items of their own, most of which are versions of another's."""
    alone = [family[0] for family in design.families if len(family) == 1]
    if len(alone) < 2:
        return
    rows = design.experimental[design.experimental["condition"].isin(alone)]
    shared = {"have one number": rows["item"].str.extract(_LETTERED)[0]}
    if scored and "target_start" in scored.scores:
        shared["differ only in the target"] = _frames(stimulus_identity(scored).loc[rows.index])
    for how, key in shared.items():
        keyed = rows.assign(key=key).dropna(subset="key")
        # A frame that recurs within a condition is a carrier phrase, and tells no items apart.
        keyed = keyed[~keyed.duplicated(["key", "condition"], keep=False)]
        versions = keyed[keyed.duplicated("key", keep=False)]
        if 2 * len(versions) > len(rows):
            a, b, *_ = versions.index[versions["key"] == versions["key"].iloc[0]]
            problem = (
                f"The conditions share no items, yet {len(versions):,} of {len(rows):,} rows look "
                f"like versions of another: {_name(rows, a, scored)} and "
                f"{_name(rows, b, scored)} {how}."
            )
            yield Finding(kinds.SPLIT_ITEMS, b, problem)
            return


def lost_conditions(design: Design, scored: Tables | None) -> Findings:
    """Rows that pass for fillers only because their condition was left empty."""
    once = design.rows[~design.rows["repeat"]]
    fillers = once[once["role"] == "filler"]
    blank = fillers[fillers["unlabelled"] & fillers["numbered"]]
    if scored and "target_start" in scored.scores:
        blank = blank[scored.scores["target_start"].notna()[blank.index]]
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
        yield Finding(kinds.LOST_CONDITION, row, problem)


def _frames(identity: pd.DataFrame) -> pd.Series:
    """The context and the sentence, with a gap where the target is."""
    identity = identity.dropna(subset="target_start")
    columns = (identity[name].tolist() for name in ("scored_text", "target_start", "target_end"))
    gapped = [
        f"{text[: int(start)]}\t{text[int(end) :]}"
        for text, start, end in zip(*columns, strict=True)
    ]
    return identity.get("context", "") + pd.Series(gapped, identity.index, "str")


def _name(rows: pd.DataFrame, row: int, scored: Tables | None) -> str:
    if rows.loc[row, "numbered"]:
        return f"item {rows.loc[row, 'item']}"
    return f"row {scored.scores.loc[row, 'row'] if scored else row}"


def _shapes(items: pd.Series) -> pd.Series:
    """3 has the shape of 12, and F3 does not."""
    return items.str.replace(r"\d+", "0", regex=True)
