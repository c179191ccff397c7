"""The tables of one scored sheet, as every later step takes them."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

# Where one of our sentence columns has the name of one of the user's, ours takes this suffix.
OUR_SUFFIX = "_psynorm"
# Where an item or condition column is copied beside one of ours of the same name, it takes this.
THEIR_SUFFIX = "_user"

TABLE_NAMES = ("sentences", "words", "regions", "tokens", "problems", "about")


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
    # The options of the run, by keyword, as TOML can hold them. `item` (a name) and `by` (a
    # list of names) are columns of `sentences`, and are absent if the sheet has none.
    settings: dict[str, Any]
    vectors: dict[str, np.ndarray] = field(default_factory=dict)

    @property
    def scores(self) -> pd.DataFrame:
        """Our columns of `sentences` alone, under their documented names."""
        ours = self.sentences.iloc[:, len(self.user_columns) :]
        return ours.rename(columns=lambda name: name.split(OUR_SUFFIX)[0])
