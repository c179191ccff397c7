import random
from collections import Counter
from itertools import groupby, permutations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from psynorm import PsynormError
from psynorm.design.ordering import FILLER, trial_order


def longest_run(order):
    return max(len(list(run)) for kind, run in groupby(order) if kind != FILLER)


@given(
    st.lists(st.integers(1, 30), min_size=1, max_size=5),
    st.integers(0, 90),
    st.integers(1, 3),
    st.integers(),
)
def test_every_trial_comes_once_and_no_run_is_too_long(sizes, fillers, max_run, seed):
    counts = dict(zip("abcde", sizes, strict=False))
    if max(sizes) > max_run * (sum(sizes) - max(sizes) + fillers + 1):
        with pytest.raises(PsynormError, match="No order has"):
            trial_order(counts, fillers, max_run, random.Random(seed))
        return
    order = trial_order(counts, fillers, max_run, random.Random(seed))
    assert Counter(order) == Counter(counts | {FILLER: fillers})
    assert longest_run(order) <= max_run


def test_every_allowed_order_can_come_up():
    allowed = {order for order in permutations("aaabbc") if longest_run(order) <= 2}
    rng = random.Random(0)
    assert {tuple(trial_order(Counter("aaabbc"), 0, 2, rng)) for _ in range(1500)} == allowed


@pytest.mark.parametrize("seed", range(5))
def test_fillers_open_the_list_and_part_the_experimental_trials(seed):
    order = trial_order({"a": 12, "b": 12}, 24, 2, random.Random(seed))
    assert order[0] == FILLER
    assert max(len(list(run)) for _, run in groupby(order, bool)) == 2
    assert longest_run([kind for kind in order if kind]) <= 2


def test_the_refusal_says_what_would_work():
    with pytest.raises(PsynormError, match=r"Add 2 fillers, or use --max-run 4"):
        trial_order({"a": 10, "b": 2}, 0, 2, random.Random(0))
