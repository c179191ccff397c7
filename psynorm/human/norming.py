"""What one norming task gives: its tables, and each stimulus's values."""

from dataclasses import dataclass
from typing import NamedTuple

import pandas as pd


class Asked(NamedTuple):
    """The question that one stimulus's norms come from."""

    text: str | None  # None if nobody answered it
    target: str = ""


@dataclass
class Norms:
    items: pd.DataFrame
    answers: pd.DataFrame
    review: pd.DataFrame
    of_stimuli: pd.DataFrame  # a row for each stimulus, and a column for each measure
    reliability: float | None
