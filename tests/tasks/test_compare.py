import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests

import psynorm
from tests.design.designs import LAYOUT, crossed, long, sentences

DESIGN = {"item": "item", "by": "cond"}


def test_the_csv_has_the_documented_columns_and_scipys_values(run_command, tmp_path):
    table = crossed(12, measures=("cloze", "rating"), cond="abc")
    table.to_csv(tmp_path / "in.csv", index=False)
    status, out, _ = run_command(
        "compare", tmp_path / "in.csv", "--item", "item", "--by", "cond", "-o", tmp_path / "x.csv"
    )
    pairs = pd.read_csv(tmp_path / "x.csv")
    assert status == 0 and "12 items in 3 conditions" in out
    assert list(pairs)[:9] == [
        "measure",
        "a",
        "b",
        "n",
        "mean_a",
        "mean_b",
        "t",
        "p",
        "p_equivalence",
    ]
    assert len(pairs) == 6 and (tmp_path / "x.means.csv").exists()
    assert pairs["p_holm"][3:].tolist() == pytest.approx(
        multipletests(pairs["p"][3:], method="holm")[1], rel=1e-4
    )
    for row in pairs.itertuples():
        a, b = (table.loc[table["cond"] == name, row.measure] for name in (row.a, row.b))
        expected = stats.ttest_rel(a, b)
        assert (row.n, row.mean_a, row.t, row.p) == pytest.approx(
            (12, a.mean(), *expected), rel=1e-4
        )


def test_a_mixed_design_pairs_only_what_is_within_items():
    table = crossed(10, cond="ab").assign(set=["x"] * 10 + ["y"] * 10)
    pairs = psynorm.compare(table, item="item", by="set,cond").pairs.set_index(["a", "b"])
    assert pairs["test"][pairs["test"] == "paired"].index.tolist() == [
        ("x/a", "x/b"),
        ("y/a", "y/b"),
    ]
    welch = stats.ttest_ind(table["x"][0:10:2], table["x"][10::2], equal_var=False)
    assert pairs.loc[("x/a", "y/a"), "p"] == pytest.approx(welch.pvalue)


def test_order_fillers_and_repeats_across_lists_change_nothing():
    table = crossed(8, cond="ab")
    fillers = pd.DataFrame({"item": [1, 2, 3], "cond": "filler", "x": 99})
    messy = pd.concat(
        [table.head(2), table[2:].sample(frac=1, random_state=0), table.tail(5), fillers]
    )
    found = psynorm.compare(messy.assign(list=range(len(messy))), **DESIGN)
    pd.testing.assert_frame_equal(found.pairs, psynorm.compare(table, **DESIGN).pairs)
    assert "3 fillers (filler); 5 repeated rows" in found.notes[0]


def test_numbers_typed_as_text():
    typed = long(a=["0,5", "0,25", "NA", "１"], b=["0,1", " 0,2", "0,3", "0"])
    assert psynorm.compare(typed, **DESIGN).means["mean"].tolist() == pytest.approx(
        [1.75 / 3, 0.15]
    )


def test_identical_values_say_so():
    found = psynorm.compare(long(a=[1, 2, 3], b=[1, 2, 3]), equal="x", **DESIGN)
    assert found.matching["Result"].tolist() == ["identical"]
    assert found.verdicts["holds"].all()
    assert found.pairs[["t", "p", "p_equivalence"]].notna().all(axis=None)


def test_the_matching_table_has_the_items_of_its_test():
    # Over all their values, a is above b; in every complete item, it is below.
    found = psynorm.compare(long(a=[1, 2, 4, 90], b=[2, 4, 6, None]), **DESIGN)
    assert found.matching.loc[0, ["a", "b", "n"]].tolist() == ["2.33 (1.53)", "4.00 (2.00)", "3"]
    assert found.notes[1] == "Left out for a missing value: item 4, from x."


def test_identical_measures_show_one_mean():
    table = long(a=[1, 2, 3, 9, 5], b=[1, 2, 3, None, 5], c=[1, 2, 3, 9, None])
    row = psynorm.compare(table, **DESIGN).matching.iloc[0]
    assert row["a":"Result"].tolist() == ["2.00 (1.00)"] * 3 + ["3", "identical"]


def test_separate_items_each_have_their_n():
    found = psynorm.compare(long(a=[1, 2, 4], b=[2, 4]).drop(columns="item"), by="cond")
    assert found.matching["n"].item() == "3/2" and len(found.notes) == 1


def test_a_bad_number_names_its_file_and_column(tmp_path):
    long(a=[1, 2, "3?"], b=[1, 2, 4]).to_csv(tmp_path / "in.csv", index=False)
    with pytest.raises(psynorm.PsynormError, match=r"in\.csv, row 4: '3\?' .* column 'x'"):
        psynorm.compare(tmp_path / "in.csv", **DESIGN)


@pytest.mark.parametrize(("items", "holds"), [(5, False), (200, True)])
def test_a_large_p_is_not_yet_a_match(items, holds):
    found = psynorm.compare(crossed(items, cond="ab"), equal="x", **DESIGN)
    assert found.pairs["p"].item() > 0.05
    assert found.verdicts["holds"].item() is holds


@pytest.mark.parametrize(
    ("claim", "holds"), [("x:hi>lo", True), ("X: lo < f=hi", True), ("x:lo>hi", False)]
)
def test_a_level_is_the_mean_over_the_other_factor(claim, holds):
    table = crossed(10, f=("hi", "lo"), g="pq")
    table["x"] += 3 * (table["f"] == "hi")
    verdict = psynorm.compare(table, item="item", by="f,g", differ=claim).verdicts.iloc[0]
    means = table.pivot_table("x", "item", "f")
    assert verdict["holds"] == holds
    assert verdict["t"] == pytest.approx(
        stats.ttest_rel(means.iloc[:, 1 - holds], means.iloc[:, int(holds)])[0]
    )


def test_a_normed_file_needs_no_options(starter, tmp_path):
    result = starter.score(sentences(), **LAYOUT)
    result.save(tmp_path / "normed.xlsx")
    found = psynorm.compare(tmp_path / "normed.xlsx", differ="target_surprisal:low>high")
    column = "target_starter_gpt2_surprisal_bits"
    assert found.verdicts[["measure", "holds"]].to_numpy().tolist() == [[column, True]]
    means = found.means.query("measure == @column")["mean"]
    assert means.tolist() == pytest.approx(
        result.sentences.groupby("cond")[column].mean()[1:].tolist()
    )
    # What precedes the target is the same text, whatever the model's rounding.
    assert set(found.pairs[found.pairs["measure"].str.startswith("pre1_")]["result"]) == {
        "identical"
    }


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (crossed(4, cond="ab"), {"by": "kond"}, "kond"),
        (crossed(4, cond="ab"), {"by": None}, "Add --by.* first run psynorm score"),
        (crossed(4, cond="ab"), {"by": "item"}, "both --item and --by"),
        (crossed(4, cond="a"), {}, r"only one condition \(a\)"),
        (crossed(1, cond="ab"), {}, "Too few items"),
        (crossed(4, cond="ab").drop(columns="x"), {}, "no column of numbers"),
        (crossed(4, cond="ab"), {"equal": "y"}, "'y' is not a column. Try x"),
        (crossed(4, cond="ab").assign(note="ok"), {"equal": "note"}, "holds no numbers"),
        (long(a=[1, 2, "3?"], b=[1, 2, 4]), {"equal": "x"}, r"row 3: '3\?' is not a number"),
        (long(a=[1, 2, "c. 3"], b=[1, "c. 2", 4]), {}, "row 3: 'c. 3' is not a number"),
        (crossed(4, cond="ab"), {"differ": "x:a"}, "in quotes"),
        (crossed(4, cond="ab"), {"differ": "x:a>c"}, "no condition 'c'. Use one of a, b"),
        (
            crossed(4, cond="ab", g="ab"),
            {"by": "cond,g", "differ": "x:a>b"},
            "more than one factor",
        ),
        (crossed(4, cond="ab", g="pq"), {"by": "cond,g", "differ": "x:a>p"}, "share a condition"),
        (crossed(4, cond="ab"), {"bound": np.nan}, "--bound cannot be nan"),
        (crossed(4, cond="ab"), {"fillers": "cond=f"}, "no row has 'f' in cond. It holds a, b"),
    ],
)
def test_refusals(table, options, message):
    with pytest.raises(psynorm.PsynormError, match=message):
        psynorm.compare(table, **DESIGN | options)


@pytest.mark.parametrize("command", [["compare"], ["lists"], ["match", "--n", 2, "--equal", "x"]])
def test_the_input_is_never_overwritten(run_command, tmp_path, command):
    path = tmp_path / "in.csv"
    crossed(4, cond="ab").to_csv(path, index=False)
    before = path.read_bytes()
    status, _, error = run_command(*command, path, "--item", "item", "--by", "cond", "-o", path)
    assert (status, error.count("\n"), path.read_bytes()) == (2, 1, before)
