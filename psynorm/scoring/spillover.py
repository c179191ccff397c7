"""--spillover: give each word or region the predictors of those that were read just before it.

A hard word slows the reading of the next few words too, so models of reading times include them.
"""

from typing import Any

import numpy as np
import pandas as pd

from psynorm.core.columns import Column, previous_place
from psynorm.scoring.measure import Columns

_MEASURES = ("surprisal", "pseudo_surprisal", "zipf", "mean_zipf", "n_chars")


def spillover_columns(columns: Columns, texts: Any, has_words: Any, reach: int) -> Columns:
    """Shift the surprisal, frequency and length in `columns` down by 1 to `reach` rows.

    The rows are in reading order, and `texts` numbers the text that each belongs to. A row of
    punctuation alone, for which `has_words` is false, is skipped and gets no values.
    """
    counted = np.flatnonzero(has_words)
    text = np.asarray(texts)[counted]
    wanted = {
        column: pd.Series(values).array
        for column, values in columns.items()
        if column.measure in _MEASURES and not (column.place or column.character)
    }
    shifted: dict[Column, Any] = {}
    for distance in range(1, reach + 1):
        in_one_text = text[distance:] == text[:-distance]
        source = np.full(len(has_words), -1)  # -1 takes a missing value
        source[counted[distance:][in_one_text]] = counted[:-distance][in_one_text]
        for column, values in wanted.items():
            shifted[column.at(previous_place(distance))] = values.take(source, allow_fill=True)
    return shifted
