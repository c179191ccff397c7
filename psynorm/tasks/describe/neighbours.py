"""Exact nearest neighbours among sparse vectors, without ever holding all the pairs."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from psynorm.core.progress import progress_bar

_BLOCK_CELLS = 2_000_000
_MEASURED_AT_ONCE = 20_000


class Pairs(NamedTuple):
    """Parallel arrays, ordered by `source` and then from nearest to farthest."""

    source: np.ndarray
    target: np.ndarray
    similarity: np.ndarray  # cosine
    distance: np.ndarray  # Euclidean


def nearest(
    sources: sparse.csr_array,
    targets: sparse.csr_array,
    count: int,
    metric: str = "cosine",
    groups: np.ndarray | None = None,
    wanted: np.ndarray | None = None,
) -> Pairs:
    """Find up to `count` targets for each source, or only for the sources listed in `wanted`.

    With `groups`, sources and targets are the same rows, and rows of one group are never
    paired. A tie goes to the earlier target. An empty vector has no neighbours. By cosine, two
    vectors that share no term are never neighbours.
    """
    from sklearn.utils.extmath import safe_sparse_dot

    by_cosine = metric == "cosine"
    left, right = (unit_length(each) if by_cosine else each for each in (sources, targets))
    # Single precision only chooses the neighbours. They are then measured in double.
    by_term = right.T.tocsr().astype(np.float32)
    # Distance falls as x.y - |y|^2 / 2 rises.
    penalty = np.where(_lengths(right) > 0, _lengths(right) ** 2 / 2, np.inf).astype(np.float32)
    rows = np.arange(left.shape[0]) if wanted is None else wanted
    rows = rows[_lengths(left)[rows] > 0]
    found = np.full((len(rows), count), -1)
    members = None if groups is None else _members(groups)
    step = max(1, _BLOCK_CELLS // right.shape[0])
    with progress_bar("Comparing", len(rows), "sentences") as bar:
        for start in range(0, len(rows), step):
            block = rows[start : start + step]
            scores = safe_sparse_dot(left[block].astype(np.float32), by_term, dense_output=True)
            if not by_cosine:
                scores -= penalty
            if groups is not None and members is not None:
                scores[members[groups[block]].nonzero()] = -np.inf
            found[start : start + step] = _best(scores, count, 0 if by_cosine else -np.inf)
            bar.update(len(block))
    source, target = rows.repeat(count)[found.ravel() >= 0], found[found >= 0]
    return _measure(sources, targets, source, target, by_cosine)


def unit_length(vectors: sparse.csr_array) -> sparse.csr_array:
    lengths = _lengths(vectors)
    return sparse.diags_array(1 / np.where(lengths > 0, lengths, 1)).tocsr() @ vectors


def _members(groups: np.ndarray) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(groups), bool), (groups, np.arange(len(groups)))))


def _best(scores: np.ndarray, count: int, floor: float) -> np.ndarray:
    """Return the columns of each row's highest scores above `floor`, padded with -1."""
    rows = np.arange(len(scores))
    best = np.empty((len(scores), count), np.int64)
    for rank in range(count):  # for a few, several times quicker than a partition
        column = scores.argmax(axis=1)
        best[:, rank] = np.where(scores[rows, column] > floor, column, -1)
        scores[rows, column] = -np.inf
    return best


def _measure(
    sources: sparse.csr_array,
    targets: sparse.csr_array,
    source: np.ndarray,
    target: np.ndarray,
    by_cosine: bool,
) -> Pairs:
    similarity, distance = np.empty((2, len(source)))
    for start in range(0, len(source), _MEASURED_AT_ONCE):
        part = slice(start, start + _MEASURED_AT_ONCE)
        left, right = sources[source[part]], targets[target[part]]
        similarity[part] = (left * right).sum(axis=1) / (_lengths(left) * _lengths(right))
        distance[part] = _lengths(left - right)
    similarity, distance = similarity.round(12), distance.round(12)  # so that ties are ties
    order = np.lexsort((target, -similarity if by_cosine else distance, source))
    return Pairs(source[order], target[order], similarity[order], distance[order])


def _lengths(vectors: sparse.csr_array) -> np.ndarray:
    return np.sqrt((vectors * vectors).sum(axis=1))
