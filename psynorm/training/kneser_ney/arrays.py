"""Grouping in numpy, and passing arrays to and from Arrow.

Arrow's own conversions import pandas, which takes longer than training a small model.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa


class Groups(NamedTuple):
    """The result of `group`: each distinct (major, minor) pair in order, and its rows."""

    major: np.ndarray
    minor: np.ndarray
    sizes: np.ndarray
    rows: np.ndarray  # the row numbers, group after group

    def labels(self) -> np.ndarray:
        """Return the group number of each entry of `rows`."""
        return np.repeat(np.arange(len(self.sizes), dtype=np.uint32), self.sizes)


def group(major: np.ndarray, minor: np.ndarray) -> Groups:
    minor_bits = int(minor.max(initial=0)).bit_length()
    keys = major.astype(np.uint64)
    keys <<= minor_bits
    keys |= minor
    rows = _sort_in_place(keys)
    is_edge = np.ones(len(keys) + 1, bool)
    np.not_equal(keys[1:], keys[:-1], out=is_edge[1:-1])
    edges = np.flatnonzero(is_edge)
    keys = keys.take(edges[:-1])
    sizes = np.diff(edges.astype(np.uint32))
    minor = keys.astype(np.uint32) & np.uint32((1 << minor_bits) - 1)
    keys >>= minor_bits
    return Groups(keys.astype(np.uint32), minor, sizes, rows)


def _sort_in_place(keys: np.ndarray) -> np.ndarray:
    """Sort the keys, and return the row that each came from."""
    row_bits = len(keys).bit_length()
    if int(keys.max(initial=0)).bit_length() + row_bits > 64:
        rows = keys.argsort().astype(np.uint32)
        keys.sort()
        return rows
    # Carrying the row in the key's spare bits is several times as fast as argsort.
    keys <<= row_bits
    keys |= np.arange(len(keys), dtype=np.uint32)
    keys.sort()
    rows = keys.astype(np.uint32) & np.uint32((1 << row_bits) - 1)
    keys >>= row_bits
    return rows


def strings(data: bytes | np.ndarray, ends: np.ndarray) -> pa.Array:
    """View `data` as Arrow strings that stop at the offsets `ends`, without copying it."""
    offsets = np.concatenate([[0], ends], dtype=np.int64)
    buffers = [None, pa.py_buffer(offsets), pa.py_buffer(data)]
    return pa.Array.from_buffers(pa.large_binary(), len(ends), buffers)


def ascii_strings(texts: Sequence[str]) -> pa.Array:
    return strings("".join(texts).encode(), np.cumsum([len(text) for text in texts]))


def take(values: pa.Array, indices: np.ndarray) -> pa.Array:
    buffer = pa.py_buffer(np.ascontiguousarray(indices, np.uint32))
    return values.take(pa.Array.from_buffers(pa.uint32(), indices.size, [None, buffer]))


class Spellings:
    """Strings to be joined in any order, many times over.

    Arrow's views hold a short string within 16 bytes, so that looking one up reads one place in
    memory. Taking from an array of strings reads two: its offset, and then its bytes.
    """

    def __init__(self, values: pa.Array) -> None:
        _, views, *self._long_strings = values.cast(pa.binary_view()).buffers()
        self._views = np.frombuffer(views, "V16", len(values))

    def join(self, indices: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the bytes of the chosen strings end to end, and the offset where each ends."""
        buffers = [None, pa.py_buffer(self._views.take(indices.ravel())), *self._long_strings]
        chosen = pa.Array.from_buffers(pa.binary_view(), indices.size, buffers)
        _, offsets, data = chosen.cast(pa.large_binary()).buffers()
        ends = np.frombuffer(offsets, np.int64)[1 : indices.size + 1]
        return np.frombuffer(data, np.uint8, ends[-1]), ends.reshape(indices.shape)


def distinct(values: pa.Array) -> tuple[pa.Array, np.ndarray]:
    """Return the distinct values in order of appearance, and each value's index among them."""
    encoded = values.dictionary_encode()
    return encoded.dictionary, np.frombuffer(encoded.indices.buffers()[1], np.uint32, len(values))
