"""The tables of one scored sheet, as every later step takes them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Self

import numpy as np
import pandas as pd

from psynorm.core.columns import Column

# Where one of our sentence columns has the name of one of the user's, ours takes this suffix.
OUR_SUFFIX = "_psynorm"
# Where an item or condition column is copied beside one of ours of the same name, it takes this.
THEIR_SUFFIX = "_user"

TABLE_NAMES = ("sentences", "words", "regions", "tokens", "problems", "about")


def giving_way(frame: pd.DataFrame, taken: Collection[str], suffix: str) -> pd.DataFrame:
    """`frame`, with `suffix` after each name that is taken, as often as it takes to be free."""

    def free(name: str) -> str:
        return free(name + suffix) if name in taken or name in frame else name

    return frame.rename(columns={name: free(name) for name in frame if name in taken})


def beside(theirs: pd.DataFrame, ours: pd.DataFrame) -> pd.DataFrame:
    """The user's columns, then ours."""
    return pd.concat([theirs, giving_way(ours, theirs.columns, OUR_SUFFIX)], axis="columns")


def item_columns(settings: Mapping[str, Any]) -> list[str]:
    """The experiment's columns, if any, and then the item's. One column is recorded bare."""
    item = settings.get("item") or []
    return [item] if isinstance(item, str) else list(item)


def label_columns(settings: Mapping[str, Any]) -> list[str]:
    """The experiment, item and condition columns, once each."""
    return list(dict.fromkeys([*item_columns(settings), *settings.get("by", ())]))


def stimulus_columns(settings: Mapping[str, Any]) -> list[str]:
    """The columns that the stimuli are made from."""
    named = [settings.get(option) for option in ("text", "context", "frame", "target", "word")]
    named += [*settings.get("fill", ()), *settings.get("wide", ()), *settings.get("pair", ())]
    positions = settings.get("target_position", ())
    # A wide sheet's several position columns are gathered into one.
    named += [*positions, "target_position"] if len(positions) > 1 else positions
    for spec in settings.get("regions", ()):
        named += [spec, *spec.rstrip("?？").split("|")]
    return [name for name in named if name]


@dataclass(repr=False, eq=False)
class Tables:
    """`sentence_index` (from 1) joins the tables; `row` is the row's number in the sheet."""

    sentences: pd.DataFrame  # the user's columns, then ours; one row a stimulus
    words: pd.DataFrame
    regions: pd.DataFrame
    tokens: pd.DataFrame
    problems: pd.DataFrame  # the fields of Problem
    about: pd.DataFrame  # section, name, value: all text
    user_columns: list[str]  # the leading columns of `sentences`
    # The options of the run, by keyword, as TOML can hold them. `item` (a name, or a list of
    # several) and `by` (a list of names) are columns of `sentences`, absent if the sheet has none,
    # and empty if the user asked for none.
    settings: dict[str, Any]
    vectors: dict[str, np.ndarray] = field(default_factory=dict)
    columns: dict[str, Column] = field(default_factory=dict)  # ours, by their documented names

    @property
    def scores(self) -> pd.DataFrame:
        """Our columns of `sentences` alone, under their documented names."""
        ours = self.sentences.iloc[:, len(self.user_columns) :]
        return ours.rename(columns=lambda name: name.split(OUR_SUFFIX)[0])

    def renumbered(self) -> Self:
        """With `sentences` indexed from 0, since the index of a user's DataFrame may repeat."""
        return replace(self, sentences=self.sentences.reset_index(drop=True))
