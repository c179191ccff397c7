"""Surprisal along the sentence, by condition, on whichever positions the items have in common."""

import numpy as np
import pandas as pd

from psynorm.core.tables import Tables
from psynorm.design.structure import Design
from psynorm.stats.pairs import summarise

_REACH = 3  # places shown on each side of the target
_MOST_PLACES = 20


def surprisal_profile(tables: Tables, design: Design, column: str) -> tuple[str, pd.DataFrame]:
    """Average `column` at each place in the sentence: a region, or a word.

    Return the axis's title, and a table of place, condition, n, mean, ci_low and ci_high.
    """
    sentences = tables.scores.loc[design.experimental.index]
    stimuli = design.experimental.set_index(sentences["sentence_index"])
    regions, words = (
        table[table["sentence_index"].isin(stimuli.index)]
        for table in (tables.regions, tables.words)
    )
    if regions["sentence_index"].nunique() > len(stimuli) / 2:
        axis, parts = _by_region(regions, words)
    else:
        axis, parts = _by_word(words)
    values = parts.groupby(["sentence_index", "place"], observed=True)[column].sum(skipna=False)
    values = values.reset_index().join(stimuli[["item", "condition"]], on="sentence_index")
    values["condition"] = pd.Categorical(values["condition"], design.conditions)
    by_item = values.groupby(["place", "condition", "item"], observed=True)[column].mean()
    table = summarise(by_item.groupby(["place", "condition"], observed=True))
    return axis, table.drop(columns=["sd", "min", "max"]).reset_index()


def _by_region(regions: pd.DataFrame, words: pd.DataFrame) -> tuple[str, pd.DataFrame]:
    names = regions["region"].astype(str)
    number = regions.groupby("sentence_index").cumcount()
    in_target = words[words["target_offset"].eq(0).fillna(False)].drop_duplicates("sentence_index")
    target = regions["sentence_index"].map(
        in_target.set_index("sentence_index")["region"].astype(str)
    )
    is_target = names == target
    if names[is_target].nunique() > 1 and names.str.fullmatch(r"\D*\d+").all():
        # The target is region 4 in one item and region 5 in another, so align them on the target.
        of_target = number.where(is_target).groupby(regions["sentence_index"]).transform("max")
        return "Region, from the target", regions.assign(place=_offsets(number - of_target))
    order = list(number.groupby(names).mean().sort_values(kind="stable").index[:_MOST_PLACES])
    targets = set(names[is_target]) if names[is_target].nunique() == 1 else set()
    labels = {name: name + "\n(target)" * (name in targets) for name in order}
    return "Region", regions.assign(place=pd.Categorical(names.map(labels), list(labels.values())))


def _by_word(words: pd.DataFrame) -> tuple[str, pd.DataFrame]:
    if words["target_offset"].notna().any():
        return "Word, from the target", words.assign(place=_offsets(words["target_offset"]))
    words = words[~words["is_punct"].astype(bool)]
    number = words.groupby("sentence_index").cumcount()
    labels = [str(place + 1) for place in range(_MOST_PLACES)]
    place = pd.Categorical.from_codes(np.where(number < _MOST_PLACES, number, -1), labels)
    return "Word", words.assign(place=place)


def _offsets(offset: pd.Series) -> pd.Categorical:
    labels = [f"{k:+d}".replace("-", "−") if k else "target" for k in range(-_REACH, _REACH + 1)]
    codes = (offset + _REACH).where(offset.abs() <= _REACH).fillna(-1).astype(int)
    return pd.Categorical.from_codes(codes, labels)
