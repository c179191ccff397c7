import pandas as pd
import pytest

from psynorm import PsynormError
from psynorm.design.build import find_design
from psynorm.design.structure import DesignColumns
from tests.design.designs import crossed


def with_rows(*rows, conditions="ab"):
    extra = pd.DataFrame(rows, columns=["item", "cond", "type"])
    return pd.concat([crossed(4, cond=conditions).assign(type="exp"), extra], ignore_index=True)


@pytest.mark.parametrize(
    ("row", "role"),
    [
        (("F1", "filler", None), "filler"),
        ((1, "Fillers", None), "filler"),  # numbered from 1 again
        ((9, "RC_filler", None), "filler"),
        ((9, "填充句", None), "filler"),
        ((9, None, None), "filler"),
        ((9, "a", "fill"), "filler"),
        ((9, "z", None), "filler"),  # a condition that no crossed item has
        ((9, "a", "practice"), "practice"),
        ((9, "a", "exp"), "experimental"),
    ],
)
def test_roles(row, role):
    design = find_design(with_rows(row), DesignColumns(("item",), ["cond"]))
    assert design.rows["role"].tolist() == ["experimental"] * 8 + [role]
    assert design.conditions == ["a", "b"]


@pytest.mark.parametrize("names", [("filler", "no filler"), ("NA", "null"), ("a", "A")])
def test_conditions_that_look_like_something_else(names):
    assert find_design(
        crossed(4, cond=names), DesignColumns(("item",), ["cond"])
    ).conditions == list(names)


def test_slips_of_case_spacing_and_number_format_change_nothing():
    table = pd.DataFrame(
        {"item": [1, 1.0, "2", " 2", 3, "３"], "cond": ["Hi", "lo", "hi ", "lo", "hi", "ｌｏ"]}
    )
    counts = find_design(table, DesignColumns(("item",), ["cond"])).counts
    assert counts.to_dict("index") == {item: {"hi": 1, "lo": 1} for item in "123"}


def test_rows_repeated_across_lists_count_once():
    table = crossed(4, cond="ab")
    repeated = pd.concat([table.assign(List=1), table.head(3).assign(List=2)], ignore_index=True)
    design = find_design(repeated, DesignColumns(("item",), ["cond"]))
    assert design.rows["repeat"].sum() == 3
    assert design.by_item(repeated["x"]).to_numpy().ravel().tolist() == table["x"].tolist()


@pytest.mark.parametrize(
    ("columns", "stimuli"),
    [
        ({}, 12),
        ({"trial": range(12), "pos": ["n", "v", "n"] * 4}, 12),
        ({"list": [1] * 6 + [2] * 6, "word": list("雨雪风云雷电") * 2}, 6),
    ],
)
def test_without_items_equal_values_alone_make_no_repeat(columns, stimuli):
    table = pd.DataFrame({"group": list("ab") * 6, "length": 1, **columns})
    assert len(find_design(table, DesignColumns(by=("group",))).experimental) == stimuli


def test_families_follow_the_items():
    table = pd.concat([crossed(6, cond="ab"), crossed(12, cond="cde").tail(18)], ignore_index=True)
    table.loc[len(table)] = [1, "c", 0]  # one stray item number
    assert find_design(table, DesignColumns(("item",), ["cond"])).families == [
        ["a", "b"],
        ["c", "d", "e"],
    ]


def test_a_column_of_sentences_is_not_taken_for_conditions():
    with pytest.raises(PsynormError, match="makes 100 conditions"):
        find_design(crossed(50, cond="ab"), DesignColumns(("item",), ["x"]))
