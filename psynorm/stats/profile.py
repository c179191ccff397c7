"""Surprisal along the sentence, by condition, on whichever positions the items have in common."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from psynorm.core.tables import Tables
from psynorm.design.regions import counted_from_target
from psynorm.design.structure import Design
from psynorm.scoring.stimulus import Stimulus
from psynorm.stats.pairs import summarise

_REACH = 3  # places shown on each side of the target
_MOST_PLACES = 20
_AT_TARGET = "0"  # the name of its place, when places are counted from the target
# The words or regions with a column `place`; the target's place, if all items agree on it; and
# whether places are counted from there.
_Placed = tuple[pd.DataFrame, str | None, bool]


class Profile(NamedTuple):
    of_regions: bool  # the places are regions, not words
    from_target: bool  # they are counted from the target
    places: pd.DataFrame  # indexed by place, in order: an `example` of its text, and `is_target`
    means: pd.DataFrame  # column, place, condition, n, mean, ci_low and ci_high


def surprisal_profile(
    tables: Tables, read: Sequence[Stimulus], design: Design, columns: Sequence[str]
) -> Profile:
    """Average each of `columns` at each place in the sentence: a region, or a word.

    `read` has the stimulus of each row of `sentences`.
    """
    keys = tables.scores["sentence_index"]
    stimuli = design.experimental.set_index(keys[design.experimental.index])[["item", "condition"]]
    regions = tables.regions[tables.regions["sentence_index"].isin(stimuli.index)]
    of_regions = regions["sentence_index"].nunique() > len(stimuli) / 2
    if of_regions:  # the words table is left unread, as it is the slowest to load
        starts = tables.scores.reindex(columns=["target_start"])["target_start"].astype(float)
        targets = dict(zip(keys, map(_region_at, read, starts), strict=True))
        parts, target, from_target = _by_region(regions, regions["sentence_index"].map(targets))
    else:
        words = tables.words[tables.words["sentence_index"].isin(stimuli.index)]
        parts, target, from_target = _by_word(words)
    parts = parts.dropna(subset="place")
    by_place = parts.groupby(["sentence_index", "place"], observed=True)
    values = by_place[list(columns)].sum(skipna=False).reset_index().join(stimuli, "sentence_index")
    values["condition"] = pd.Categorical(values["condition"], design.conditions)
    by_item = values.groupby(["place", "condition", "item"], observed=True)[list(columns)].mean()
    by_condition = by_item.groupby(["place", "condition"], observed=True)
    means = pd.concat({name: summarise(by_condition[name]) for name in columns}, names=["column"])

    names = parts["place"].cat.remove_unused_categories().cat.categories
    # The example is the first of the items that have the most places.
    item = values.groupby("item", sort=False)["place"].nunique().idxmax()
    own = parts[parts["sentence_index"].isin(stimuli.index[stimuli["item"] == item])]
    texts = own.groupby(["place", "sentence_index"], observed=True)["text"].agg(" ".join)
    examples = texts.groupby("place", observed=True).agg(_variants).reindex(names, fill_value="")
    places = pd.DataFrame({"example": examples, "is_target": names == target}, names)
    return Profile(of_regions, from_target, places, means.reset_index())


def _variants(texts: pd.Series) -> str:
    """Show how a place reads in the item's conditions, as in was/were."""
    first, *others = texts.unique()
    return "/".join([first, *others[:1]] + ["…"] * (len(others) > 1))


def _region_at(stimulus: Stimulus, start: float) -> str | None:
    """Name the region that holds a character. `start` is NaN where there is no target."""
    return next((each.name for each in stimulus.regions if each.start <= start < each.end), None)


def _by_region(regions: pd.DataFrame, target: pd.Series) -> _Placed:
    names = regions["region"].astype(str)
    number = regions.groupby("sentence_index").cumcount()
    is_target = names == target
    if names[is_target].nunique() > 1 and names.str.fullmatch(r"\D*\d+").all():
        # The target is region 4 in one item and region 5 in another, so align them on the target.
        offset = counted_from_target(is_target, regions["sentence_index"])
        return regions.assign(place=_offsets(offset)), _AT_TARGET, True
    order = list(number.groupby(names).mean().sort_values(kind="stable").index[:_MOST_PLACES])
    place = pd.Categorical(names.where(names.isin(order)), order)
    agreed = names[is_target].iloc[0] if names[is_target].nunique() == 1 else None
    return regions.assign(place=place), agreed, False


def _by_word(words: pd.DataFrame) -> _Placed:
    words = words.assign(text=words["word"])
    if words["target_offset"].notna().any():
        return words.assign(place=_offsets(words["target_offset"])), _AT_TARGET, True
    words = words[~words["is_punct"].astype(bool)]
    number = words.groupby("sentence_index").cumcount()
    labels = [str(place + 1) for place in range(_MOST_PLACES)]
    place = pd.Categorical.from_codes(np.where(number < _MOST_PLACES, number, -1), labels)
    return words.assign(place=place), None, False


def _offsets(offset: pd.Series) -> pd.Categorical:
    labels = [f"{k:+d}".replace("-", "−") if k else _AT_TARGET for k in range(-_REACH, _REACH + 1)]
    codes = (offset + _REACH).where(offset.abs() <= _REACH).fillna(-1).astype(int)
    return pd.Categorical.from_codes(codes, labels)
