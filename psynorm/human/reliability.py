"""Split-half reliability: would other participants give the items the same values?"""

import numpy as np
import pandas as pd

SPLITS = 100
_FEWEST_ITEMS = 3


def split_half(participant: pd.Series, item: pd.Series, value: pd.Series) -> float | None:
    """Correlate the items' means between random halves of the participants.

    The correlation is averaged over many splits, and corrected to the size of the whole sample by
    the Spearman-Brown formula. It is None if there are too few items or participants.
    """
    people, items = (pd.factorize(each, sort=True)[0] for each in (participant, item))
    values = value.to_numpy(float)
    if not len(values):
        return None
    totals, counts = np.bincount(items, values), np.bincount(items)
    random = np.random.default_rng(0)
    correlations = []
    for _ in range(SPLITS):
        in_half = (random.permutation(people.max() + 1) % 2).astype(float)[people]
        total, count = np.bincount(items, values * in_half), np.bincount(items, in_half)
        in_both = (count > 0) & (count < counts)
        first = total[in_both] / count[in_both]
        second = (totals - total)[in_both] / (counts - count)[in_both]
        if in_both.sum() >= _FEWEST_ITEMS and np.ptp(first) and np.ptp(second):
            correlations.append(np.corrcoef(first, second)[0, 1])
    if not correlations:
        return None
    mean = float(np.mean(correlations))
    return 2 * mean / (1 + mean) if mean > 0 else mean  # the formula has no meaning below 0
