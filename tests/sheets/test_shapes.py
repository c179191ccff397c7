"""Wide sheets, region columns, frames, one word a row, and targets marked by style."""

import pandas as pd
import pytest
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont

from psynorm import PsynormError
from tests.sheets.samples import lines, problems, read, shown, text_file, workbook

TWO_TIERS = [
    ["item", "match", "", "mismatch", ""],
    ["", "high", "low", "high", "low"],
    [1, "他买了一把雨伞。", "他买了一把椅子。", "他买了一条雨伞。", ""],
]


@pytest.mark.parametrize("suffix", ["xlsx", "csv"])
def test_a_wide_sheet_with_two_header_rows(tmp_path, suffix):
    if suffix == "xlsx":
        path = workbook(tmp_path / "x.xlsx", TWO_TIERS, ["A1:A2", "B1:C1", "D1:E1"])
    else:
        path = text_file(tmp_path / "x.csv", lines(TWO_TIERS))
    table = read(path, wide="B:E")
    assert shown(table) == TWO_TIERS[2][1:]
    assert table.frame.iloc[2].tolist() == [
        1,
        "mismatch_high",
        "mismatch",
        "high",
        "他买了一条雨伞。",
    ]
    assert (table.rows, problems(table)) == ([3] * 4, [("E3", "error")])
    assert (table.layout.item, table.layout.by) == (("item",), ("condition", "factor1", "factor2"))


BOTH, FIRST = ("It [[rose]].", "It [[fell]]."), ("He left.", None)


@pytest.mark.parametrize(
    ("rows", "conditions", "errors"),
    [
        ([BOTH, FIRST, FIRST], "ab--", []),
        ([BOTH, FIRST, BOTH, FIRST, BOTH, FIRST], "ab-ab-ab-", []),
        ([BOTH, (*FIRST, "filler")], "ab-", []),
        ([BOTH, (None, "He left.", "填充句"), ("He left.", "He left.", "Filler 2")], "ab--", []),
        ([BOTH, (*BOTH, "filler")], "abab", []),  # neither sentence may be lost
        ([BOTH, FIRST], "abab", ["B2"]),
        ([FIRST, BOTH, FIRST], "ababab", ["B1", "B3"]),
        ([FIRST, BOTH, FIRST, FIRST], "abab--", ["B1"]),
        ([BOTH, (BOTH[0], None), FIRST, FIRST], "abab--", ["B2"]),
        ([BOTH, FIRST, FIRST, (*FIRST, "filler")], "ababab-", ["B2", "B3"]),
    ],
)
def test_fillers_in_a_wide_sheet(rows, conditions, errors):
    table = read(
        pd.DataFrame([(*row, None)[:3] for row in rows], columns=["a", "b", "type"]), wide="a,b"
    )
    assert "".join(table.frame["condition"].fillna("-")) == conditions
    assert problems(table) == [(cell, "error") for cell in errors]
    assert sum(not stimulus.text for stimulus in table.stimuli) == len(errors)
    assert any(choice.startswith("Fillers") for choice in table.choices) == ("-" in conditions)


@pytest.mark.parametrize("name", ["{}cloze", "cloze_{}", "cloze ({})"])
def test_a_wide_sheets_columns_for_each_condition_become_one(name):
    high, low = name.format("expected"), name.format("unexpected")
    frame = pd.DataFrame([BOTH, BOTH], columns=["expected", "unexpected"])
    frame = frame.assign(**{low: [0, 1], high: [0.8, None], "expected_by": "me"})
    table = read(frame, wide="expected,unexpected")
    assert list(table.frame) == ["cloze", "expected_by", "item", "condition", "sentence"]
    assert table.frame["cloze"].fillna(-1).tolist() == [0.8, 0, -1, 1]


def test_a_column_of_theirs_with_one_of_our_names_is_kept():
    frame = pd.DataFrame({"condition": ["x"], "a": ["It rose."], "b": ["It fell."]})
    table = read(frame, wide="a,b")
    assert table.frame["condition"].tolist() == ["x", "x"]
    assert table.layout.by == ("condition", "condition_2")


def test_region_columns_may_be_ragged_reordered_or_merged(tmp_path):
    rows = [
        ["end", "r1", "r2", "r3"],
        ["fast.", "It", "rose", "so"],
        [None, "It", None, "fell."],
        ["ran.", "The dog", None, "NA"],
    ]
    path = workbook(tmp_path / "x.xlsx", rows, ["B4:C4"])
    table = read(path, regions="r1:r3,A", target_region=-1)
    assert shown(table) == ["It| rose| so| <fast.>", "It| <fell.>", "The dog| NA| <ran.>"]
    assert problems(table) == [("D4", "warning")]
    for name in ("r2", "C", 2):
        table = read(path, regions="r1:r3,A", target_region=name)
        assert shown(table)[:2] == ["It| <rose>| so| fast.", "It| fell."]
        assert ("A3:D3", "error") in problems(table)
    with pytest.raises(PsynormError, match="r1, r2"):
        read(path, regions="r1,r2", target_region="r3")


def test_alternative_and_optional_regions_are_crossed():
    frame = pd.DataFrame(
        [{"np": "The horse", "rel": "that was", "v1": "raced", "v2": "ridden", "end": "fell."}]
    )
    table = read(frame, regions="np,rel?,v1|v2,end", target_region="v2")
    assert dict(zip(table.frame["condition"], shown(table), strict=True)) == {
        "rel + v1": "The horse| that was| <raced>| fell.",
        "rel + v2": "The horse| that was| <ridden>| fell.",
        "no rel + v1": "The horse| <raced>| fell.",
        "no rel + v2": "The horse| <ridden>| fell.",
    }
    assert table.frame["item"].tolist() == [1] * 4


@pytest.mark.parametrize(
    ("frames", "word", "expected"),
    [
        (["He hit the ____."], "ball", ["He hit the <ball>."]),
        (["他买了（ ）回家。"], "雨伞", ["他买了<雨伞>回家。"]),
        (["He hit the"], "ball", ["He hit the <ball>"]),
        (["He hit ___.", "He hit it.", "___ hit ___."], "me", ["He hit <me>.", "", ""]),
        (["He hit ___."], None, [""]),
    ],
)
def test_frames(frames, word, expected):
    table = read(pd.DataFrame({"frame": frames, "noun": word}), frame="frame", fill="noun")
    assert shown(table) == expected
    assert len(table.problems) == expected.count("")


WORD_ROWS = pd.DataFrame(
    [(2, 1, "他"), (1, 2, "rose,"), (1, 1, "It"), (2, 2, "来了"), (1, 3, "slowly."), (1, 1, "It")],
    columns=["sent", "position", "word"],
)


def test_one_word_a_row_in_any_order():
    table = read(WORD_ROWS, word="word", sentence_id="sent")
    assert shown(table) == ["他来了", "It rose, slowly."]
    assert table.stimuli[1].words == ((0, 2), (3, 8), (9, 16))
    assert table.frame.to_dict("list") == {"sent": [2, 1]}
    assert table.word_rows([2, 2, 1], [0, 3, 1]) == [3, 2, 4]


@pytest.mark.parametrize(
    ("frame", "message"),
    [
        (WORD_ROWS.drop(columns="position"), "--word-order"),
        (WORD_ROWS.assign(sent=1), "different words at one position"),
        (WORD_ROWS.assign(sent=[1, None, 1, 2, 2, 2]), "A2 .* empty"),
    ],
)
def test_words_that_cannot_be_put_in_order_are_refused(frame, message):
    with pytest.raises(PsynormError, match=message):
        read(frame, word="word", sentence_id="sent")


@pytest.mark.parametrize(
    ("style", "font"),
    [
        ("bold", {"b": True}),
        ("italic", {"i": True}),
        ("underline", {"u": "single"}),
        ("colour", {"color": "FFFF0000"}),
    ],
)
def test_a_target_marked_by_style(tmp_path, style, font):
    on, off = InlineFont(**font), InlineFont(color="FF111111")
    runs = [TextBlock(off, "他/买了/"), TextBlock(on, "雨"), TextBlock(on, "伞"), "。"]
    path = workbook(tmp_path / "x.xlsx", [["sentence"], [CellRichText(runs)], ["他/走了。"]])
    table = read(path, target_style=style)
    assert shown(table) == ["他|买了|<雨伞>。", "他|走了。"]
    assert table.frame["sentence"][0] == "他/买了/雨伞。"
    with pytest.raises(PsynormError, match="No part of a sentence"):
        read(path, target_style="italic" if style == "bold" else "bold")
