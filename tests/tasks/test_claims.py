"""Contrasts, matching across a factor, signed effects, regions and predictions, in `compare`."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.weightstats import ttost_paired

import psynorm
from tests.design.designs import LAYOUT, crossed, sentences

DESIGN = {"item": "item", "by": "f,g"}
VALUES = [5, 7, 9, 4, 4, 8, 6, 9, 9, 3, 6, 10, 7, 6, 12, 8, 7, 7, 6, 8, 6, 9, 9, 11, 5, 8, 5, 13]
SMALL = crossed(7, f="ab", g="xy").assign(x=VALUES)
SIGNED = ["estimate", "ci_low", "ci_high", "t", "p"]
# R's t.test of each item's contrast in SMALL: f, g and their interaction.
FROM_R = [
    [1.785714286, 0.6575179942, 2.913910577, 3.872983346, 0.008237354145],
    [1.071428571, -1.630595659, 3.773452801, 0.970269341, 0.369383788],
    [0.7142857143, -4.427121533, 5.855692962, 0.3399447068, 0.745482922],
]


def numbers(test):
    return [test.difference, test.ci_low, test.ci_high, test.t, test.p]


def scipys(result, estimate):
    return pytest.approx([estimate, *result.confidence_interval(), result.statistic, result.pvalue])


@pytest.mark.parametrize(
    ("claim", "effect", "share"),
    [
        ("x:(b/x+b/y)/2>(a/x+a/y)/2", 0, 6 / 7),
        ("x:y-x>0", 1, 4 / 7),
        ("x:(a/x-b/x)>(a/y-b/y)", 2, 3 / 7),
    ],
)
def test_contrasts_equal_r(claim, effect, share):
    (outcome,) = psynorm.compare(SMALL, differ=claim, **DESIGN).outcomes
    assert numbers(outcome.test) == pytest.approx(FROM_R[effect])
    assert (outcome.holds, outcome.share_agreeing) == (effect == 0, pytest.approx(share))


def test_signed_effects_equal_r():
    effects = psynorm.compare(SMALL, **DESIGN).effects
    assert effects["contrast"].tolist() == ["b − a", "y − x", "(b − a) × (y − x)"]
    assert effects[SIGNED].to_numpy() == pytest.approx(np.array(FROM_R))


def test_signed_effects_between_items_equal_the_slopes_of_rs_lm():
    effects = psynorm.compare(SMALL.head(26).drop(columns="item"), by="f,g").effects
    slopes = [
        [1.6666666667, -0.0644442079, 3.397777541, 1.9966688234, 0.05838166987],
        [0.5238095238, -1.2073013508, 2.254920398, 0.6275244874, 0.5367749874],
        [-0.3809523810, -3.8431741301, 3.081269368, -0.2281907227, 0.8216055772],
    ]
    assert effects[SIGNED].to_numpy() == pytest.approx(np.array(slopes))


def test_an_interaction_between_sets_of_items_is_welchs_test_of_their_differences():
    table = crossed(15, g="xy").assign(f=["a"] * 12 + ["b"] * 18)
    wide = table.pivot(index=["f", "item"], columns="g", values="x")
    a, b = ((wide["x"] - wide["y"])[name] for name in "ab")
    (outcome,) = psynorm.compare(table, differ="x:a/x-a/y>b/x-b/y", **DESIGN).outcomes
    assert numbers(outcome.test) == scipys(
        stats.ttest_ind(a, b, equal_var=False), a.mean() - b.mean()
    )
    assert outcome.items_against == (a <= b.mean()).sum() + (b >= a.mean()).sum()


def test_a_contrast_takes_only_complete_items_and_may_have_a_constant():
    table = SMALL.assign(x=[None, *VALUES[1:]])
    scores = np.reshape(VALUES, (7, 4))[1:] @ [2, -1, -1, 0]
    (outcome,) = psynorm.compare(table, differ="x:2*a/x-a/y-b/x>1.5", **DESIGN).outcomes
    assert numbers(outcome.test) == scipys(stats.ttest_1samp(scores - 1.5, 0), scores.mean() - 1.5)


def test_each_measure_has_its_own_missing_items():
    table = crossed(9, measures="uvw", f="ab", g="xyz")
    table.loc[[0, 7], "u"] = table.loc[20, "v"] = np.nan
    together = psynorm.compare(table, **DESIGN)
    for name in "uvw":
        alone = psynorm.compare(table, measures=name, **DESIGN)
        for each in ("pairs", "effects", "means"):
            ours = getattr(together, each).query("measure == @name").reset_index(drop=True)
            pd.testing.assert_frame_equal(ours, getattr(alone, each))
    assert together.effects.groupby("measure")["n"].first().tolist() == [7, 8, 9]


def frequency_by_predictability():
    table = crossed(60, measures=["zipf"], frequency=["hf", "lf"], cloze=["high", "low"])
    return table.assign(zipf=table["zipf"] + 3 * (table["frequency"] == "hf"))


@pytest.mark.parametrize("claim", ["zipf@cloze:0.7", "zipf:0.7@Cloze"])
def test_matching_across_one_factor_equals_statsmodels(claim):
    table = frequency_by_predictability()
    options = {"item": "item", "by": "frequency,cloze", "differ": "zipf:hf>lf"}
    found = psynorm.compare(table, equal=claim, **options)
    assert found.verdicts["holds"].tolist() == [True, True]
    assert found.matching["Result"].item() == "equivalent across cloze"
    wide = table.pivot(index="item", columns=["frequency", "cloze"], values="zipf")
    expected = {
        (f"{each}/high", f"{each}/low"): ttost_paired(*wide[each].to_numpy().T, -0.7, 0.7)[0]
        for each in ("hf", "lf")
    }
    pairs = found.outcomes[1].pairs
    assert {(a, b): test.p_equivalence for a, b, test in pairs} == pytest.approx(expected)
    assert not psynorm.compare(table, equal="zipf", **options).outcomes[1].holds


def test_confounds_that_cancel_over_the_other_factor_are_no_match():
    table = crossed(60, f="ab", g="xy")
    table["x"] += 2 * ((table["f"] == "a") == (table["g"] == "x"))
    assert not psynorm.compare(table, equal="x@g", **DESIGN).outcomes[0].holds


def test_a_measure_that_is_identical_across_a_factor_keeps_its_means():
    table = SMALL.assign(x=SMALL["item"] + 10 * (SMALL["f"] == "b"))
    row = psynorm.compare(table, equal="x@g", **DESIGN).matching.iloc[0]
    assert (row["a/y"][:5], row["b/x"][:5], row["Result"]) == (
        "4.00 ",
        "14.00",
        "identical across g",
    )


def test_each_region_is_tested_for_each_model(starter, run_command, tmp_path):
    result = starter.score(sentences(), **LAYOUT)
    result.save(path := tmp_path / "normed.xlsx")
    status, out, _ = run_command("compare", path, "--region", "all", "-o", tmp_path / "x.csv")
    assert status == 0 and "Surprisal by region, starter_gpt2: low − high" in out
    found = psynorm.compare(result, region="all", differ="surprisal:low>high")
    assert found.regions["model"].nunique() > 1 and not found.outcomes
    assert len(pd.read_csv(tmp_path / "x.regions.csv")) == len(found.regions)
    for model, rows in found.regions.groupby("model"):
        assert rows["example"].tolist()[:3] == ["农民", "种了很多", "玉米"]
        assert rows["result"].tolist()[:2] == ["identical"] * 2
        assert rows["p_holm"].to_numpy() == pytest.approx(
            multipletests(rows["p"], method="holm")[1]
        )
        target = result.regions[result.regions["region"].astype(str) == "3"]
        low, high = (
            target.loc[target["cond"] == name, f"{model}_surprisal_bits"].to_numpy()[:10]
            for name in ("low", "high")
        )
        assert numbers(rows.iloc[2]) == scipys(stats.ttest_rel(low, high), (low - high).mean())
    named = psynorm.compare(result, region="target", differ="surprisal:low>high").outcomes
    assert [each.test.t for each in named] == found.regions.query("region == '3'")["t"].tolist()
    with pytest.raises(psynorm.PsynormError, match=r"no region 'verb'. Use all, or any of 1, 2"):
        psynorm.compare(result, region="verb")


def test_numbered_regions_are_lined_up_on_the_target(starter):
    table = sentences()
    table.loc[table["cond"] == "low", "sentence"] = "昨天/" + table["sentence"]
    found = psynorm.compare(starter.score(table, **LAYOUT), region="all")
    target = found.regions.query("region == 'target' and model == 'starter_gpt2'")
    whole = found.pairs.query("measure == 'target_starter_gpt2_surprisal_bits'")
    assert target["t"].item() == pytest.approx(-whole["t"].item())


def test_a_suites_predictions_are_checked_item_by_item(starter, tmp_path):
    formulas = [
        "[(3;%high%) + (4;%high%)] < [(3;%low%) + (4;%low%)]",
        "((2;%high%) = (2;%low%)) & ((5;%high%) > (5;%low%) + 1) & ((*;%high%) < (*;%low%))",
        "[(3;%high%) > (3;%low%)] | [(1;%high%) > 0]",
        "(9;%high%) > (1;%low%)",
    ]
    items = []
    for number, rows in sentences().head(20).groupby("item"):
        conditions = []
        for condition, text in zip(rows["cond"], rows["sentence"], strict=True):
            parts = text.replace("【", "").replace("】", "").split("/")
            parts[4] *= condition == "high"  # an empty region counts as 0
            regions = [{"region_number": at, "content": each} for at, each in enumerate(parts, 1)]
            conditions.append({"condition_name": condition, "regions": regions})
        items.append({"item_number": number, "conditions": conditions})
    (tmp_path / "suite.json").write_text(json.dumps({"items": items, "predictions": formulas}))
    result = starter.score(tmp_path / "suite.json")
    found = psynorm.compare(result)
    column = "starter_gpt2_surprisal_bits"
    first, second, third = (each for each in found.outcomes if each.measure == column)

    wide = result.regions.pivot(index="item", columns=["condition", "region"], values=column)
    high, low = wide["high"], wide["low"]
    a, b = (each["region_3"] + each["region_4"] for each in (low, high))
    assert numbers(first.test) == scipys(stats.ttest_rel(a, b), (a - b).mean())
    assert first.share_agreeing == (a > b).mean()
    assert second.parts[0].holds and second.parts[1].test.n == 10
    agree = (high["region_5"] > 1) & (high.sum(axis=1) < low.sum(axis=1))
    assert second.share_agreeing == agree.mean()
    assert [third.holds, *(part.holds for part in third.parts)] == [True, False, True]
    assert "Not checked: prediction_4, since the sheet has no region 9." in found.notes


def test_sixteen_conditions_fit_a_narrow_terminal(run_command, tmp_path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    factors = {name: [f"{name}1", f"{name}2"] for name in "fghk"}
    crossed(6, measures="tuvwxyz", **factors).to_csv(tmp_path / "in.csv", index=False)
    _, out, _ = run_command("compare", tmp_path / "in.csv", "--item", "item", "--by", "f,g,h,k")
    tables = out[: out.index("Interactions with")].splitlines()
    assert max(map(len, tables)) <= 80 and any(line.startswith("f2/g2/h2/k2") for line in tables)


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (SMALL, {"equal": "x@h"}, "no factor 'h'. Use one of f, g"),
        (SMALL, {"region": "all"}, "--region needs a normed file"),
        (SMALL.assign(g=SMALL["g"].map({"x": 1, "y": 2})), {"differ": "x:1>5"}, "could be a cond"),
        (SMALL.query("(f == 'a') == (g == 'x')"), {"equal": "x@g"}, "differ in g alone"),
    ],
)
def test_refusals(table, options, message):
    with pytest.raises(psynorm.PsynormError, match=message):
        psynorm.compare(table, **DESIGN | options)
