from itertools import combinations

import numpy as np
import pandas as pd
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


def test_a_measure_may_differ_on_one_factor_and_match_across_another():
    table = crossed(80, measures=("zipf", "x"), f=("hf", "lf"), g="pq")
    table["zipf"] += 3 * (table["f"] == "hf") + 0.4 * (table["g"] == "p")
    table["x"] += 3 * ((table["f"] == "hf") & (table["g"] == "p"))
    options = {"item": "item", "by": "f,g", "differ": ["zipf:hf>lf", "x:hf/p-lf/p>hf/q-lf/q"]}
    chosen = psynorm.match(table, 20, equal="zipf@g", **options).sentences
    before, after = (each.pivot_table(["zipf", "x"], "f", "g") for each in (table, chosen))
    assert after["zipf"].diff(axis=1)["q"].abs().max() < 0.03
    for name, weights in (("zipf", [1, 1, -1, -1]), ("x", [1, -1, -1, 1])):
        assert np.ravel(after[name]) @ weights >= np.ravel(before[name]) @ weights
    with pytest.raises(psynorm.PsynormError, match="both --differ and --equal"):
        psynorm.match(table, 20, equal="zipf@f", **options)


def test_sds_are_matched_on_request():
    table = pool(200, confound=0)
    table.loc[table["cond"] == "a", "u"] *= 1.6
    ratios = []
    for sds in (False, True):
        found = psynorm.match(table, 40, sds=sds, **OPTIONS | {"equal": "u"})
        spread = found.sentences.groupby("cond")["u"].std()
        ratios.append(spread.max() / spread.min())
        assert found.balance["sd_ratio_chosen"].iloc[1] == pytest.approx(ratios[-1])
    assert ratios[1] < 1.05 < 1.2 < ratios[0]


@pytest.mark.parametrize(("n", "size"), [(None, 33), (12, 12)])
def test_a_plain_pool_is_split_into_matched_sets(run_command, tmp_path, n, size):
    words = crossed(101, measures=("zipf", "length")).drop(columns="item")
    words.loc[0, "zipf"] = None
    words.to_csv(tmp_path / "words.csv", index=False)
    command = ["match", tmp_path / "words.csv", "--split", 3, "--sds", "-o", tmp_path / "sets.csv"]
    status, out, _ = run_command(*command, *["--n", n] * bool(n))
    assert status == 0 and "a value is missing (1 item)" in out
    sets = pd.read_csv(tmp_path / "sets.csv").groupby("set")
    assert sets.size().tolist() == [size] * 3
    assert np.ptp(sets.mean(), axis=0).max() < 0.03 and np.ptp(sets.std(), axis=0).max() < 0.04
    assert psynorm.compare(tmp_path / "sets.csv", by="set").pairs["d"].abs().max() < 0.05


def test_a_small_split_is_the_best_of_all():
    table = crossed(10, measures="uv").drop(columns="item")
    z = ((table - table.mean()) / table.std()).to_numpy()

    def cost(first):
        gaps = np.abs(2 * z[list(first)].mean(axis=0))  # the other half has the opposite mean
        return gaps.max() + gaps.mean()

    sets = psynorm.match(table, split=2, time_limit=5).sentences["set"]
    best = min(map(cost, combinations(range(10), 5)))
    assert cost(np.flatnonzero(sets == "set1")) == pytest.approx(best)


def test_a_split_keeps_items_whole_and_matches_each_condition():
    found = psynorm.match(pool(60), split=2, **OPTIONS)
    assert found.sentences.groupby("item")["set"].nunique().max() == 1
    means = found.sentences.pivot_table(["x", "u", "v"], "set", "cond")
    assert np.ptp(means, axis=0).max() < 0.05
    assert found.balance["claim"][0] == "x: equal across set"


def test_a_split_of_a_normed_pool_can_be_compared_and_split_again(starter, tmp_path):
    starter.score(sentences()[["sentence"]].head(20)).save(tmp_path / "pool.xlsx")
    psynorm.match(tmp_path / "pool.xlsx", split=2, time_limit=1, output=tmp_path / "sets.xlsx")
    means = psynorm.compare(tmp_path / "sets.xlsx").means.query("measure == 'target_zipf'")
    assert dict(zip(means["condition"], means["n"], strict=True)) == {"set1": 10, "set2": 10}
    again = psynorm.match(tmp_path / "sets.xlsx", split=2, time_limit=1).sentences
    assert again.groupby(["set", "set_2"]).size().tolist() == [5] * 4


def test_equal_means_that_are_too_few_to_show_a_match_are_explained(run_command, tmp_path):
    table = pd.DataFrame({"cond": list("aaaabbbb"), "x": [1, 5, 9, 30, 9, 1, 5, 40]})
    table.to_csv(tmp_path / "pool.csv", index=False)
    _, out, _ = run_command(
        "match", tmp_path / "pool.csv", "--by", "cond", "--n", 3, "--equal", "x"
    )
    assert "Inconclusive: the test showed neither a difference nor a match." in out
