from itertools import combinations

import numpy as np
import pytest

import psynorm
from tests.design.designs import LAYOUT, crossed, long, sentences

OPTIONS = {"item": "item", "by": "cond", "differ": "x:a>b", "equal": "u,v"}


def pool(items, seed=0, confound=0.6):
    table = crossed(items, seed, ("x", "u", "v"), cond="ab")
    table.loc[table["cond"] == "a", ["x", "u"]] += [6, confound]
    return table


def gap(table, name):
    means = table.groupby("cond")[name].mean()
    return means["a"] - means["b"]


@pytest.mark.parametrize("seed", range(3))
def test_the_choice_is_as_good_as_the_best_of_all_subsets(seed):
    table = pool(11, seed)
    differences = table[table["cond"] == "a"].set_index("item")[["x", "u", "v"]]
    differences -= table[table["cond"] == "b"].set_index("item")[["x", "u", "v"]]
    sd = table.groupby("cond")[["u", "v"]].var().mean().to_numpy() ** 0.5

    def cost(items):
        x, *others = differences.to_numpy()[np.array(items, int) - 1].mean(axis=0)
        gaps = np.maximum(np.abs(others) / sd, 0.02)
        return gaps.max() + gaps.mean() if x >= differences["x"].mean() else np.inf

    chosen = psynorm.match(table, 6, **OPTIONS).sentences["item"].unique()
    assert cost(chosen) == pytest.approx(min(map(cost, combinations(range(1, 12), 6))), abs=1e-4)


@pytest.mark.parametrize("items", [120, 2000])
def test_a_confound_goes_and_the_manipulation_stays(items):
    table = pool(items)
    chosen = psynorm.match(table, 30, **OPTIONS).sentences
    assert chosen.groupby("cond").size().tolist() == [30, 30]
    assert abs(gap(chosen, "u")) < 0.03 < 0.4 < gap(table, "u")
    assert gap(chosen, "x") >= gap(table, "x")


def test_conditions_with_their_own_items_get_n_each():
    table = pool(60).drop(columns="item").iloc[:-7]
    chosen = psynorm.match(table, 15, **OPTIONS | {"item": None}).sentences
    assert chosen.groupby("cond").size().tolist() == [15, 15]
    assert abs(gap(chosen, "u")) < 0.03


def test_the_seed_decides():
    first, again, other = (psynorm.match(pool(80), 20, seed=s, **OPTIONS).items for s in (1, 1, 2))
    assert first.equals(again) and not first.equals(other)


@pytest.mark.parametrize(("n", "taken"), [(4, False), (5, True)])
def test_items_against_the_manipulation_are_a_last_resort(n, taken):
    table = long(a=[5, 5, 5, 5, 0, 5], b=[1, 1, 1, 1, 1, None]).assign(
        u=[1, 2, 3, 4, 0, 0] + [0] * 4 + [9, 0]
    )
    items = psynorm.match(table, n, **OPTIONS | {"equal": "u"}).items.set_index("item")
    assert items.loc["5"].tolist() == [taken, "against the manipulation"]
    assert items.loc["6"].tolist() == [False, "a value is missing"]


def test_a_normed_pool_gives_a_normed_file_with_its_fillers(starter, run_command, tmp_path):
    starter.score(sentences(), **LAYOUT).save(tmp_path / "pool.xlsx")
    status, out, _ = run_command(
        "match", tmp_path / "pool.xlsx", "--n", 6, "-o", tmp_path / "six.xlsx"
    )
    assert status == 0 and "low > high" in out
    chosen = psynorm.load(tmp_path / "six.xlsx")
    assert chosen.sentences["cond"].value_counts().to_dict() == {"high": 6, "low": 6, "filler": 2}
    assert set(chosen.words["sentence_index"]) == set(chosen.sentences["sentence_index"])
    assert set(psynorm.compare(chosen).means.query("measure == 'n_chars'")["n"]) == {6}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"n": 11}, "more than the 10 items"),
        ({"n": 1}, "--n cannot be 1"),
        ({"differ": "x:b>a"}, "The pool does not show x: b > a"),
        ({"keep": 3}, "Lower --keep"),
        ({"equal": "x"}, "both --differ and --equal"),
        ({"differ": None, "equal": None}, "Say which columns to match"),
        ({"time_limit": 0}, "--time-limit cannot be 0"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(psynorm.PsynormError, match=message):
        psynorm.match(pool(10), **{"n": 5} | OPTIONS | options)
