import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy import sparse
from scipy.spatial.distance import cdist

from psynorm.tasks.describe.neighbours import nearest

BAGS = arrays(int, st.tuples(st.integers(1, 12), st.integers(1, 6)), elements=st.integers(0, 3))


def every_pair(bags, metric, groups):
    """SciPy's distances, with infinity for the pairs that are not neighbours."""
    distances = cdist(bags, bags, metric)
    empty = ~bags.any(axis=1)
    distances[empty] = distances[:, empty] = np.inf
    distances[groups[:, None] == groups] = np.inf
    if metric == "cosine":
        distances[bags @ bags.T == 0] = np.inf
    return distances


def assert_as_scipy(bags, metric, groups):
    vectors = sparse.csr_array(bags)
    pairs = nearest(vectors, vectors, 3, metric, groups)
    distances = every_pair(bags, metric, groups)
    expected = np.sort(distances, axis=1)[:, :3]
    found = 1 - pairs.similarity if metric == "cosine" else pairs.distance
    assert found == pytest.approx(expected[np.isfinite(expected)], abs=1e-6)
    assert found == pytest.approx(distances[pairs.source, pairs.target], abs=1e-9)


@settings(max_examples=60, deadline=None)
@given(BAGS, st.sampled_from(["cosine", "euclidean"]), st.integers(1, 3))
def test_neighbours_are_those_of_the_full_matrix(bags, metric, group_size):
    assert_as_scipy(bags, metric, np.arange(len(bags)) // group_size)


@pytest.mark.parametrize("metric", ["cosine", "euclidean"])
def test_across_blocks_with_common_and_rare_terms(metric):
    bags = np.random.default_rng(0).poisson(1 / np.arange(1, 101), (1600, 100))
    assert_as_scipy(bags, metric, np.arange(1600) // 4)


def test_a_tie_goes_to_the_earlier_row():
    vectors = sparse.csr_array(np.ones((4, 2)))
    assert nearest(vectors, vectors, 1, groups=np.arange(4)).target.tolist() == [1, 0, 0, 0]


def test_memory_does_not_grow_with_the_pairs():
    size = 10_000  # all pairs in single precision would take 400 MB
    vectors = sparse.csr_array(np.random.default_rng(0).random((size, 2)))
    tracemalloc.start()
    nearest(vectors, vectors, 1, groups=np.arange(size))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 50e6
