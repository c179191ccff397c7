"""Ragged data held flat: one long array, and the (first, stop) range of each row in it."""

import numpy as np


def starts_of(lengths: np.ndarray) -> np.ndarray:
    return np.cumsum(lengths) - lengths


def expand(first: np.ndarray, stop: np.ndarray) -> np.ndarray:
    """Every index in each range, range after range."""
    lengths = stop - first
    return np.repeat(first - starts_of(lengths), lengths) + np.arange(lengths.sum())


def ranges_of(owners: np.ndarray, wanted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Where each wanted owner's entries lie, in an ascending array of owners."""
    return np.searchsorted(owners, wanted), np.searchsorted(owners, wanted, side="right")


def reduce_ranges(
    operation: np.ufunc, values: np.ndarray, first: np.ndarray, stop: np.ndarray, empty: float
) -> np.ndarray:
    """Reduce each of some ascending ranges on its own, so that no other row affects its result."""
    reduced = np.full((len(first), *values.shape[1:]), empty, values.dtype)
    if (filled := stop > first).any():
        edges = np.column_stack([first[filled], stop[filled]]).ravel()
        padded = np.concatenate([values, values[:1]])  # reduceat cannot index the very end
        reduced[filled] = operation.reduceat(padded, edges)[::2]
    return reduced


def mean_ranges(values: np.ndarray, first: np.ndarray, stop: np.ndarray) -> np.ndarray:
    """The mean of each range of rows, or NaN for an empty range."""
    means = take_or(values, first, stop > first, np.nan)
    # Most ranges are a row or two long: adding a layer at a time beats reduceat on wide rows.
    longer = np.flatnonzero(stop - first > 1)
    for step in range(1, (stop - first).max(initial=0)):
        longer = longer[(stop - first)[longer] > step]
        means[longer] += (values[first[longer] + step] - means[longer]) / (step + 1)
    return means


def take_or(values: np.ndarray, index: np.ndarray, valid: np.ndarray, empty: float) -> np.ndarray:
    """values[index] where valid, and `empty` elsewhere."""
    taken = np.full((len(index), *values.shape[1:]), empty, values.dtype)
    taken[valid] = values[index[valid]]
    return taken
