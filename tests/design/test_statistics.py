"""The tests of one pair and the ANOVA, against R 4.2, statsmodels and published examples."""

import numpy as np
import pandas as pd
import pytest
from statsmodels.formula.api import ols
from statsmodels.stats.anova import AnovaRM, anova_lm

from psynorm.design.build import find_design
from psynorm.design.measures import Measures
from psynorm.design.structure import DesignColumns
from psynorm.stats.anova import Factorial
from psynorm.stats.grid import ValueGrid
from psynorm.stats.pairs import compare_two
from tests.design.designs import crossed

A = [3.1, 4.5, 2.2, 5.0, 3.8, 4.1, 2.9, 3.3]
B = [3.6, 4.4, 3.0, 5.9, 3.7, 5.2, 3.1, 4.0]
UNRELATED = [2.0, 6.5, 4.4, 7.1, 3.0]


def compared(a, b, **options):
    return compare_two(pd.Series(a, dtype=float), pd.Series(b, dtype=float), **options)._asdict()


def effects(table, by):
    design = find_design(table, DesignColumns(("item",), by))
    grid = ValueGrid(design, Measures(table, ["item", *by]), ["x"])
    return Factorial.of(design).effects(grid).set_index("effect")


@pytest.mark.parametrize(
    ("other", "paired", "expected"),
    [
        (B, True, [-3.096617686, 7, 0.01740464741, -0.8818075867, -0.1181924133, 0.542494274]),
        (
            UNRELATED,
            False,
            [-0.9566921384, 4.883727603, 0.383647208, -3.659974568, 1.684974568, 0.5540759],
        ),
    ],
)
def test_t_tests_and_tost_equal_r(other, paired, expected):
    row = compared(A, other, paired=paired)
    found = [row[name] for name in ("t", "df", "p", "ci_low", "ci_high", "p_equivalence")]
    assert found == pytest.approx(expected)


@pytest.mark.parametrize(
    ("paired", "n", "means", "sds", "r", "expected"),
    [  # the examples of ci.stdmean.ps and ci.stdmean2 in Bonett's statpsych package
        (True, 25, (110.4, 102.1), (15.3, 14.6), 0.75, [0.5550319, 0.2394905, 0.8705732]),
        (False, 50, (20.9, 19.1), (3.85, 3.19), 0, [0.5091311, 0.1065766, 0.9116857]),
    ],
)
def test_effect_size_intervals_equal_published_ones(paired, n, means, sds, r, expected):
    noise = np.random.default_rng(0).normal(size=(n, 2))
    u, v = np.linalg.qr(noise - noise.mean(axis=0))[0].T * (n - 1) ** 0.5
    a, b = means[0] + sds[0] * u, means[1] + sds[1] * (r * u + (1 - r**2) ** 0.5 * v)
    row = compared(a, b, paired=paired)
    assert [row["d"], row["d_low"], row["d_high"]] == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize(
    ("a", "b", "options", "test", "result"),
    [
        (A, A, {}, "identical", "identical"),
        ([2, 2, 2], [2, 2], {"paired": False}, "identical", "identical"),
        (A, np.add(A, [1e-5, 2e-5] * 4), {"precision": 1e-3}, "identical", "identical"),
        ([2, 2, 2], [3, 3, 3], {}, "constant difference", "different"),
        (A, np.add(A, 0.01), {"precision": 1e-9}, "constant difference", "equivalent"),
        (A, B, {}, "paired", "different"),
        (A, B, {"raw_bound": 1}, "paired", "equivalent"),
        (A, UNRELATED, {"paired": False}, "Welch", "inconclusive"),
        ([1, None, 3], [1, 2, None], {}, None, "too few items"),
    ],
)
def test_results(a, b, options, test, result):
    row = compared(a, b, **{"paired": True} | options)
    assert (row["test"], row["result"]) == (test, result)
    assert pd.isna([row["p"], row["p_equivalence"], row["ci_low"]]).tolist() == [not test] * 3


def test_a_missing_value_takes_its_partner_out():
    assert compared([*A, None], [*B, 99], paired=True) == compared(A, B, paired=True)


def test_within_items_anova_equals_statsmodels():
    table = crossed(9, f="ab", g="xyz", h="pq")
    theirs = AnovaRM(table, "x", "item", ["f", "g", "h"]).fit().anova_table
    ours = effects(table, ["f", "g", "h"]).loc[theirs.index.str.replace(":", " × ")]
    assert ours[["F", "df1", "df2"]].to_numpy() == pytest.approx(theirs.to_numpy()[:, :3])


def test_unbalanced_between_items_anova_equals_statsmodels():
    table = crossed(7, f="ab", g="xyz").iloc[:-4].assign(item=lambda table: table.index)
    theirs = anova_lm(ols("x ~ C(f, Sum) * C(g, Sum)", table).fit(), typ=3).iloc[1:4]
    ours = effects(table, ["f", "g"])
    assert ours[["F", "p"]].to_numpy() == pytest.approx(theirs[["F", "PR(>F)"]].to_numpy())


def test_mixed_anova_and_its_sphericity_correction_equal_r():
    values = [5, 7, 9, 4, 4, 8, 6, 9, 9, 3, 6, 10, 7, 6, 12, 8, 7, 7, 6, 8, 6, 9, 9, 11, 5, 8, 5]
    table = crossed(9, place="abc").assign(x=values, group=["x"] * 15 + ["y"] * 12)
    ours = effects(table, ["group", "place"])
    assert list(ours.index) == ["group", "place", "group × place"]
    assert ours["F"].tolist() == pytest.approx([0.19801, 7.5499, 7.42152], rel=1e-4)
    assert ours["p"].tolist() == pytest.approx([0.66977, 0.0114585, 0.0120497], rel=1e-4)


def test_an_effect_that_is_nothing_in_every_item_says_identical():
    table = crossed(6, f="ab", g="xy")
    table["x"] = table.groupby(["item", "f"])["x"].transform("first")
    assert effects(table, ["f", "g"])["note"].fillna("").tolist() == ["", "identical", "identical"]


def test_factors_that_are_not_crossed_get_no_anova():
    table = crossed(6, f="ab", g="xy").query("f != 'b' or g != 'y'")
    assert Factorial.of(find_design(table, DesignColumns(("item",), ["f", "g"]))) is None
