"""Each fault is planted in a sound design, and must be found in its own item and no other."""

import subprocess
import sys

import pandas as pd
import pytest

import psynorm
from psynorm.core.problems import Cell, DesignKind
from psynorm.design.checks import design_problems
from tests.design.designs import LAYOUT, crossed, long, sentences

STATISTICAL = ["outlier", "model agreement"]


def flagged(source, **options):
    one_measure = "x" if isinstance(source, pd.DataFrame) else "n_chars"  # the checks are the same
    checks = psynorm.compare(source, measures=one_measure, **options).checks
    return checks[~checks["check"].isin(STATISTICAL)]


def test_a_sound_design_passes(starter):
    assert flagged(starter.score(sentences(), **LAYOUT)).empty


@pytest.mark.parametrize(
    ("row", "old", "new", "check", "says"),
    [
        (3, "参加了", "参加过", "differs outside the target", "before the target: “生参加了这次”"),
        (3, "休息", "离开", "differs outside the target", "after the target"),
        (3, "骆驼", "考试", "same sentence", "Item 2 is the same sentence in high and low"),
        (3, "骆驼", "鲸鱼", "repeated target", "鲸鱼 is the target of item 2, and of item 1"),
        (3, "骆驼", "学生", "repeated target", "学生 also occurs earlier"),
        (3, "/之后/就休息了", "", "sentence-final target", "骆驼 ends the sentence"),
        (3, "学生", "学/生", "segmentation differs", "学|生 in low"),
        (3, "休息", "休/息", "segmentation differs", "休|息 in low"),
    ],
)
def test_a_fault_in_the_text(starter, row, old, new, check, says):
    table = sentences()
    table.loc[row, "sentence"] = table.loc[row, "sentence"].replace(old, new)
    result = starter.score(table, **LAYOUT)
    found = flagged(result)
    assert set(found["item"]) == {"2"}
    assert says in found.loc[found["check"] == check, "problem"].item()
    assert result.problems["problem"].str.contains(says, regex=False).any()


def test_an_item_against_an_evident_manipulation_is_found_unasked(starter):
    table = sentences()
    table.loc[[4, 5], "cond"] = ["low", "high"]
    found = flagged(starter.score(table, **LAYOUT))
    assert found[["check", "item", "row"]].to_numpy().tolist() == [
        ["against the manipulation", "3", 5]
    ]


def test_what_holds_for_every_item_is_one_note(starter):
    table = sentences().replace("/之后/就休息了", "", regex=True)
    found = flagged(starter.score(table, **LAYOUT))
    assert found[["severity", "problem"]].to_numpy().tolist() == [
        ["note", "The target ends the sentence in 10 of 10 items."]
    ]


def test_model_agreement_is_spearmans(starter):
    result = starter.score(sentences(), **LAYOUT)
    row = psynorm.compare(result).agreement.iloc[0]
    a, b = (
        result.sentences[f"target_{model}_surprisal_bits"] for model in row[["model_a", "model_b"]]
    )
    assert row["spearman"] == pytest.approx(a.corr(b, method="spearman"))


@pytest.mark.parametrize(
    ("change", "problem"),
    [
        (lambda table: table.drop(5), "Item 3 has no row for b."),
        (
            lambda table: pd.concat([table, table[5:6].assign(x=0)]),
            "Item 3 has more than one stimulus in b.",
        ),
    ],
)
def test_cells(change, problem):
    table = change(crossed(6, cond="ab"))
    assert flagged(table, item="item", by="cond")["problem"].tolist() == [problem]


def test_between_items_an_item_is_against_if_it_is_beyond_the_other_mean():
    table = long(a=[9, 8, 1], b=[2, 3, 7])
    assert flagged(table, by="cond", differ="x:a>b")["row"].tolist() == [3, 6]


def test_an_outlier():
    table = crossed(20, cond="ab")
    table.loc[7, "x"] = 9
    checks = psynorm.compare(table, item="item", by="cond", equal="x").checks
    assert checks[["check", "item"]].to_numpy().tolist() == [["outlier", "4"]]


def test_problems_are_capped_and_name_their_cells(starter):
    table = pd.concat(
        [sentences()[:20].assign(item=lambda t, k=k: t["item"] + 10 * k) for k in range(5)]
    )
    result = starter.score(table.reset_index(drop=True).drop(range(1, 60, 4)), **LAYOUT)
    problems = design_problems(result, [Cell(row, f"C{row}") for row in result.sentences["row"]])
    missing = [each for each in problems if each.kind == DesignKind.MISSING_CELL]
    assert len(missing) == 11 and str(missing[0].cell) == "C1"
    assert missing[-1].problem.startswith("5 more")


def test_the_check_loads_no_statistics_library():
    code = "import sys, psynorm.design.checks; sys.exit('scipy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
