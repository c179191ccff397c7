"""Work on rows of unequal length that are stored end to end in one flat array.

A row is a half-open range (first, stop) of that array. Rows of 2 and 3 items are (0, 2), (2, 5).
"""

import numpy as np


def starts_of(lengths: np.ndarray) -> np.ndarray:
    return np.cumsum(lengths) - lengths


def expand(first: np.ndarray, stop: np.ndarray) -> np.ndarray:
    """List the indices in each range. The ranges (0, 2) and (5, 8) give [0, 1, 5, 6, 7]."""
    lengths = stop - first
    return np.repeat(first - starts_of(lengths), lengths) + np.arange(lengths.sum())


def ranges_of(owners: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Find the range of each wanted value in the sorted `owners`: 7 in [3, 7, 7] is (1, 3)."""
    return np.searchsorted(owners, wanted), np.searchsorted(owners, wanted, side="right")


def reduce_ranges(
    operation: np.ufunc, values: np.ndarray, first: np.ndarray, stop: np.ndarray, empty: float
) -> np.ndarray:
    """Reduce each ascending range: `np.add` gives its sum. An empty range gets `empty`."""
    if (stop - first == 1).all():  # as most tokens are: one piece, or one group, each
        return values[first]
    reduced = np.full((len(first), *values.shape[1:]), empty, values.dtype)
    if (filled := stop > first).any():
        edges = np.column_stack([first[filled], stop[filled]]).ravel()
        padded = np.concatenate([values, values[:1]])  # reduceat cannot index the very end
        reduced[filled] = operation.reduceat(padded, edges)[::2]
    return reduced


def mean_ranges(values: np.ndarray, first: np.ndarray, stop: np.ndarray) -> np.ndarray:
    """Return the mean of each range of `values`, or NaN for an empty range."""
    means = take_or(values, first, stop > first, np.nan)
    # Most ranges hold one or two vectors. Folding in every range's second vector, then its third,
    # and so on, is faster than reduceat when the vectors are wide.
    longer = np.flatnonzero(stop - first > 1)
    for step in range(1, (stop - first).max(initial=0)):
        longer = longer[(stop - first)[longer] > step]
        means[longer] += (values[first[longer] + step] - means[longer]) / (step + 1)
    return means


def take_or(values: np.ndarray, index: np.ndarray, valid: np.ndarray, empty: float) -> np.ndarray:
    """Return `values[index]` where `valid` is true, and `empty` elsewhere."""
    if valid.all():
        return values[index]
    taken = np.full((len(index), *values.shape[1:]), empty, values.dtype)
    taken[valid] = values[index[valid]]
    return taken
