"""Divide the vocabulary into ranges, and send rows of data to the range that they belong to."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from psynorm.training.kneser_ney.workspace import Stored

PART_SIZE = 1 << 17  # tokens: few enough to be sorted within the processor's cache
_USUAL_PARTS = 400  # each part reads from every chunk, so a huge corpus gets larger parts instead


class Mail(NamedTuple):
    """Rows to be passed to other parts. Part i collects `rows[offsets[i] : offsets[i + 1]]`."""

    rows: Stored
    offsets: np.ndarray


class Parts:
    """Ranges of word numbers with about equal token counts. A very common word is its own part."""

    def __init__(self, counts: np.ndarray) -> None:
        running = np.cumsum(counts)
        size = max(PART_SIZE, running[-1] // _USUAL_PARTS)
        self.usual_limit = 2 * int(size)  # only a very common word's part is larger
        common = np.flatnonzero(counts > size)
        even = np.searchsorted(running, np.arange(size, running[-1], size), side="right")
        self.edges = np.array(sorted({0, *even, *common, *(common + 1), len(counts)}))
        self.sizes = np.add.reduceat(counts, self.edges[:-1])
        self._part_of = np.repeat(np.arange(len(self), dtype=np.uint16), np.diff(self.edges))

    def __len__(self) -> int:
        return len(self.sizes)

    def is_large(self, part: int) -> bool:
        return self.sizes[part] > self.usual_limit

    def route(self, words: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the stable order that sorts `words` by part, and the offset of each part in it."""
        parts = self._part_of.take(words)
        order = parts.argsort(kind="stable")
        return order, parts.take(order).searchsorted(np.arange(len(self) + 1, dtype=np.uint16))


def collect(mail: Iterable[Mail], part: int) -> np.ndarray:
    """Gather the rows addressed to one part, in the order in which they were sent."""
    return np.concatenate([rows[offsets[part] : offsets[part + 1]] for rows, offsets in mail])
