from itertools import groupby

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import psynorm
from tests.design.designs import LAYOUT, crossed, sentences

DESIGN = {"item": "item", "by": "cond"}


def with_fillers(table, count):
    fillers = pd.DataFrame({"item": [f"F{i}" for i in range(count)], "cond": "f", "type": "other"})
    return pd.concat([table.assign(type="test"), fillers], ignore_index=True)


@settings(max_examples=20)
@given(
    st.integers(2, 20), st.integers(2, 6), st.integers(1, 30), st.integers(1, 3), st.integers(0, 99)
)
def test_a_latin_square(items, conditions, fillers, max_run, seed):
    table = with_fillers(crossed(items, cond="abcdeg"[:conditions]), fillers)
    made = psynorm.lists(table, fillers="type=other", max_run=max_run, seed=seed, **DESIGN)
    trials = made.lists
    assert trials["list"].unique().tolist() == list(range(1, conditions + 1))
    tested = trials[trials["type"] == "test"]
    assert (pd.crosstab(tested["item"], tested["cond"]) == 1).all(axis=None)
    counts = pd.crosstab(tested["list"], tested["cond"]).to_numpy()
    assert counts.max() - counts.min() == (items % conditions > 0)
    assert any("do not divide" in note for note in made.notes) == (items % conditions > 0)
    for _, rows in trials.groupby("list"):
        assert rows["position"].tolist() == list(range(1, items + fillers + 1))
        assert rows["item"].is_unique
        assert all(len(list(run)) <= max_run for kind, run in groupby(rows["cond"]) if kind != "f")


def test_the_seed_changes_the_order_and_not_the_lists():
    table = crossed(12, cond="abc")
    first, again, other = (psynorm.lists(table, seed=seed, **DESIGN).lists for seed in (1, 1, 2))
    assert first.equals(again) and not first.equals(other)
    assert first.groupby("list")["x"].agg(set).equals(other.groupby("list")["x"].agg(set))


def test_two_experiments_share_the_lists_and_practice_comes_first():
    practice = pd.DataFrame({"item": ["P1"], "cond": "practice"})
    table = pd.concat([crossed(4, cond="ab"), crossed(10, cond="xyz").tail(18), practice])
    made = psynorm.lists(table, **DESIGN)
    assert made.counts.drop(columns="list").to_numpy().tolist() == [[2, 2, 2, 2, 2, 1]] * 6
    assert set(made.lists.query("position == 1")["item"]) == {"P1"}
    assert "11 trials, with 0 fillers and 1 practice trial in each" in made.notes[0]


def test_a_heading_between_the_rows_is_no_trial():
    table = with_fillers(crossed(4, cond="ab"), 2)
    table.loc[7.5] = pd.Series({"item": "Fillers follow"})
    assert psynorm.lists(table.sort_index(), **DESIGN).counts["filler"].tolist() == [2, 2]


def test_old_list_columns_are_kept_under_another_name():
    table = crossed(4, cond="ab")
    repeated = pd.concat([table.assign(List=1, Group="A"), table.assign(List=2, Group="B")])
    trials = psynorm.lists(repeated, **DESIGN).lists
    assert len(trials) == 8 and {"list", "List_user", "Group_user"} <= set(trials)


def test_contrast_codes_give_differences_of_means():
    from statsmodels.formula.api import ols

    table = crossed(6, f=("lo", "hi"), g="pqr")
    tidy = psynorm.lists(table, item="item", by="f,g").lme4
    assert tidy.groupby("f")["f_c"].mean().to_dict() == {"lo": -0.5, "hi": 0.5}
    slopes = ols("x ~ f_c * (g_q_c + g_r_c)", tidy).fit().params
    f, g = (table.groupby(name)["x"].mean() for name in "fg")
    expected = [table["x"].mean(), f["hi"] - f["lo"], g["q"] - g["p"], g["r"] - g["p"]]
    assert slopes[:4].tolist() == pytest.approx(expected)


def test_fewer_lists_leave_none_of_an_earlier_run(tmp_path):
    for conditions in ("abcd", "ab"):
        psynorm.lists(
            crossed(8, cond=conditions), item="item", by="cond", output=tmp_path / "x.csv"
        )
    assert sorted(path.name for path in tmp_path.glob("x.list*")) == ["x.list1.csv", "x.list2.csv"]


def test_a_normed_file_gives_unmarked_text_and_a_file_a_list(starter, run_command, tmp_path):
    starter.score(sentences(), **LAYOUT).save(tmp_path / "normed.xlsx")
    assert run_command("lists", tmp_path / "normed.xlsx", "-o", tmp_path / "x.csv")[0] == 0
    trials = pd.read_csv(tmp_path / "x.csv")
    assert "农民|种了很多|玉米|之后|就休息了。" in set(trials["chunks"])
    assert trials["chunks"].str.replace("|", "").equals(trials["scored_text"])
    assert (
        pd.read_csv(tmp_path / "x.list2.csv")["chunks"].tolist() == trials["chunks"][12:].tolist()
    )
    assert len(pd.read_csv(tmp_path / "x.lme4.csv")) == 20


@pytest.mark.parametrize(
    ("new", "message"),
    [("【骆驼", "row 4 has no target.* mark"), ("", "row 4 has no target, unlike the rest")],
)
def test_a_trial_that_has_lost_its_target_is_refused(starter, new, message):
    table = sentences().replace("【骆驼】", new, regex=True)
    with pytest.raises(psynorm.PsynormError, match=message):
        psynorm.lists(starter.score(table, **LAYOUT))


def test_a_fillers_slip_is_said_and_an_unknown_character_is_not(starter):
    result = starter.score(
        sentences().replace({"骆驼": "𠮷驼", "小雪": "【小雪"}, regex=True), **LAYOUT
    )
    assert result.problems["problem"].str.contains("lacks a character of 𠮷").any()
    [_, note] = psynorm.lists(result).notes
    assert note.startswith("Check the trial of row 21:")


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (crossed(4, cond="ab").drop(3), {}, "Item 2 has no row for b"),
        (crossed(4, cond="ab", g="pq"), {}, "Item 1 has more than one stimulus in a, b"),
        (crossed(4, cond="ab"), {"item": None}, "Add --item"),
        (crossed(4, cond="ab"), {"max_run": 0}, "--max-run cannot be 0"),
        (crossed(4, cond="ab"), {"fillers": "filler"}, "Write COL=VALUE"),
    ],
)
def test_refusals(table, options, message):
    with pytest.raises(psynorm.PsynormError, match=message):
        psynorm.lists(table, **DESIGN | options)
