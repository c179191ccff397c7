"""Slips of typing that would otherwise give a plausible wrong value."""

import pandas as pd
import pytest

import psynorm
from tests.sheets.samples import problems, read, shown

MARKED = "他喝了一杯【绿茶】。"


@pytest.mark.parametrize(
    "target", ["[银行]", "［雨伞］", "〖雨伞〗", "【雨伞]", "[[雨伞]", "{雨伞}"]
)
def test_a_target_in_the_wrong_brackets_is_not_scored(target):
    table = read([MARKED, f"他看见了{target}。", "他（小王）来了。"])
    assert shown(table)[1:] == ["", "他（小王）来了。"]
    assert problems(table) == [("A2", "error")]


def test_brackets_are_text_where_no_row_has_a_mark_or_this_one_has():
    assert not read(["It rose.", "He [sic] fell."]).problems
    assert not read(["It [[rose]].", "He [sic] [[fell]]."]).problems
    with pytest.raises(psynorm.PsynormError, match="--target-marks '〖,〗'"):
        read(["他买了〖雨伞〗。"] * 3)


@pytest.mark.parametrize("ditto", ["同上", "（同上）", "〃", "Ditto.", '"', " ” "])
@pytest.mark.parametrize(("column", "cell"), [("context", "A2"), ("sentence", "B2")])
def test_a_ditto_is_not_scored(ditto, column, cell):
    frame = pd.DataFrame({"context": ["他渴了。"] * 2, "sentence": [MARKED] * 2})
    frame.loc[1, column] = ditto
    table = read(frame)
    assert (shown(table)[1], problems(table)) == ("", [(cell, "error")])
    assert table.stimuli[0].context == "他渴了。"


def test_a_quotation_mark_may_be_a_word():
    frame = pd.DataFrame({"id": [1, 2, 2, 2], "word": ["Go", '"', "ditto", '"']})
    assert not read(frame, word="word", sentence_id="id").problems


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("He fed the[[dog]] today.", "thedog"),
        ("He fed the [[dog]]today again.", "dogtoday"),
        ("He fed the [[dog]]'s pup.", None),
        ("他用[[iPhone]]拍照。", None),
    ],
)
def test_a_mark_inside_a_word_is_listed(text, word):
    table = read([text])
    assert shown(table) == [text.replace("[[", "<").replace("]]", ">")]
    expected = [f"A target mark stands inside {word}."] if word else []
    assert [problem.problem for problem in table.problems] == expected


def test_a_rare_condition_is_listed_at_its_own_cell():
    levels = ["高预期", "低预期"] * 8 + ["低予期", "练习句"]
    check = psynorm.check(pd.DataFrame({"condition": levels, "sentence": MARKED}))
    assert check.problems[["cell", "fix"]].to_numpy().tolist() == [["A17", "Did you mean 低预期?"]]
    assert "Levels of condition: 高预期 (8), 低预期 (8), 低予期 (1), 练习句 (1)." in repr(check)
    assert not read(pd.DataFrame({"condition": list("aabbc"), "sentence": MARKED})).problems


@pytest.mark.parametrize(("context", "used"), [("下雨了。", True), ("好，", True), ("下雨", False)])
def test_a_short_context_is_used_or_listed(context, used):
    frame = pd.DataFrame({"context": [context] * 2, "sentence": MARKED})
    table = read(frame)
    assert table.stimuli[0].context == context * used
    assert [problem.problem for problem in table.problems] == [
        "The column context is not used as the context."
    ] * (not used)
    assert not read(frame, context="none").problems
