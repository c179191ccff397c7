"""Finding the table, its header and its columns, as a person would."""

import datetime

import pandas as pd
import pytest

from psynorm import PsynormError, sheets
from tests.sheets.samples import (
    EXAMPLES,
    HEADER,
    ROWS,
    SHOWN,
    lines,
    problems,
    read,
    shown,
    text_file,
    workbook,
)


@pytest.fixture(params=["xlsx", "csv"])
def saved(request, tmp_path):
    def save(rows):
        if request.param == "xlsx":
            return workbook(tmp_path / "x.xlsx", rows)
        width = max(map(len, rows))
        padded = [
            ["" if cell is None else cell for cell in row] + [""] * (width - len(row))
            for row in rows
        ]
        return text_file(tmp_path / "x.csv", lines(padded))

    return save


@pytest.mark.parametrize(
    "above",
    [
        [["Experiment 1"]],
        [["Experiment 1"], [], ["These are the final sentences of the study."], []],
        [["Experiment", 1], ["Date", "2026-03-01"], []],
        [[None, "实验材料"]],
        [["# a comment"]],
        [[], []],
    ],
)
@pytest.mark.parametrize(
    "header",
    [
        HEADER,
        ["项目", "条件", "句子"],
        ["ITEM ", "Cond", "Sentence"],
        ["n", "kind", "what they read"],
    ],
)
def test_the_header_is_found_under_titles(saved, above, header):
    table = read(saved([*above, header, *ROWS]))
    assert shown(table) == SHOWN
    assert table.rows[0] == len(above) + 2
    assert list(table.frame) == [name.strip() for name in header]


@pytest.mark.parametrize("above", [[], [["Experiment 1"], []]])
def test_a_table_with_no_header_keeps_its_first_row(saved, above):
    table = read(saved([*above, *ROWS]))
    assert (shown(table), list(table.frame), table.layout.header) == (
        SHOWN,
        ["A", "B", "C"],
        "none",
    )


def test_regions_with_no_header_lose_no_row(saved):
    rows = [["小王", "买了", "雨伞。"], ["小李", "吃了", "苹果。"]]
    assert len(read(saved(rows), regions="A:C").rows) == 2
    with pytest.raises(PsynormError, match="--header 1 or --header none"):
        read(saved([row[:2] for row in rows]), regions="A:B")


def test_blank_and_repeated_headers_are_named_by_letter(saved):
    rows = [[None, "cloze", None, "cloze", "sentence"], [None, 0.5, "x", 1, "It rose fast."]]
    table = read(saved(rows), item="C")
    assert list(table.frame) == ["cloze_B", "C", "cloze_D", "sentence"]
    assert table.cells == [(2, "E2")]


def test_dividers_are_left_out_and_bad_cells_keep_their_rows(saved):
    rows = [
        HEADER,
        ROWS[0],
        [],
        ["Fillers"],
        HEADER,
        [3, "a", None],
        [4, "a", 12],
        [5, "a", datetime.date(2026, 3, 1)],
        ROWS[1],
    ]
    table = read(saved(rows))
    assert shown(table) == [SHOWN[0], "", "", "", SHOWN[1]]
    assert table.rows == [2, 6, 7, 8, 9]
    assert problems(table) == [
        ("A4", "note"),
        ("A5", "note"),
        *((f"C{row}", "error") for row in (6, 7, 8)),
    ]


def test_only_merged_cells_are_filled(tmp_path):
    rows = [
        ["item", "context", "sentence"],
        [1, "下雨了。", "他买了雨伞。"],
        [None, None, "他买了椅子。"],
        [2, "天黑了。", "他打开了灯。"],
        [2, None, "他打开了书。"],
        ["以下为填充句，请勿改动。"],
    ]
    table = read(workbook(tmp_path / "x.xlsx", rows, ["A2:A3", "B2:B3", "A6:C6"]))
    assert table.frame["item"].tolist() == [1, 1, 2, 2]
    assert [each.context for each in table.stimuli] == ["下雨了。", "下雨了。", "天黑了。", ""]
    assert problems(table) == [("B5", "warning"), ("A6", "note")]


def test_cells_stay_as_typed(saved):
    rows = [["item", "condition", "code", "n", "sentence"]]
    rows += [["007", name, "1.10", 3, "It rose fast. "] for name in ("NA", "null", "None")]
    frame = read(saved(rows)).frame
    assert frame.iloc[0].tolist() == ["007", "NA", "1.10", 3, "It rose fast. "]
    assert frame["condition"].tolist() == ["NA", "null", "None"]


def test_conditions_that_differ_by_a_slip(saved):
    table = read(
        saved(
            [
                HEADER,
                *([1, name, "It rose fast."] for name in ("high", "high ", "High", "ｈｉｇｈ")),
            ]
        )
    )
    assert table.frame["condition"].tolist() == ["high", "high", "High", "high"]
    assert problems(table) == [("B4", "warning")]


@pytest.mark.parametrize(
    ("columns", "text", "context"),
    [
        ({"Question": "Did it rise?", "Sentence": "It rose fast."}, "Sentence", None),
        ({"语境": "下雨了。", "目标句": "他买了雨伞。"}, "目标句", "语境"),
        ({"context": "天黑了，", "sentence": "他回家了。"}, "sentence", "context"),
        ({"context1": "It rose.", "context2": "It fell.", "text": "It sank."}, "text", None),
        ({"context": "high", "sentence": "It rose fast."}, "sentence", None),
        ({"context": "It rose very", "sentence": "It rose very fast."}, "sentence", None),
        ({"x": "a", "y": "It rose fast.", "notes": "We may drop this one."}, "y", None),
    ],
)
def test_text_and_context_are_found(columns, text, context):
    table = read(pd.DataFrame([columns]))
    assert (table.layout.text, table.layout.context) == (text, context)
    unused = context is None and any(name.startswith("context") for name in columns)
    assert any(line.startswith("Context: none") for line in table.choices) == unused


@pytest.mark.parametrize(
    "columns",
    [
        {"english": "He bought an umbrella.", "chinese": "他买了一把雨伞。"},
        {"sentence": "It rose fast.", "stimulus": "It fell fast."},
        {"x": "While the cook waited", "y": "the rice", "z": "burned."},
        {"x": "小王", "y": "买了", "z": "一把很大的雨伞。"},
        {"x": 1, "y": 2},
    ],
)
def test_doubt_about_the_text_is_refused(columns):
    with pytest.raises(PsynormError, match=r"--text.*--regions"):
        read(pd.DataFrame([columns]))


def test_factors_are_guessed_only_if_they_are_the_whole_design():
    frame = pd.read_csv(EXAMPLES / "chinese_2x2.csv")
    assert read(frame).layout.by == ("constraint", "expectancy")
    assert read(frame.rename(columns={"expectancy": "noun"})).layout.by == ("constraint", "noun")
    assert read(frame.rename(columns={"constraint": "frame"})).layout.by == ("frame", "expectancy")
    (table,) = sheets.read(frame, sheets.Layout(by="none", item="none", context="none"))
    assert (table.layout.by, table.layout.item, table.stimuli[0].context) == ((), (), "")


def test_sheets_are_chosen_only_without_doubt(tmp_path):
    table = [HEADER, *ROWS]
    one = workbook(tmp_path / "one.xlsx", [["n"], [1]], Items=table, README=[["We wrote these."]])
    assert "Sheet: Items." in read(one).choices
    two = workbook(tmp_path / "two.xlsx", table, Counts=[["n"], [1]], Other=table[:2])
    with pytest.raises(PsynormError, match=r"Main, Other\. Name one with --sheet"):
        read(two)
    assert len(read(two, sheet="other").rows) == len(read(two, sheet=3).rows) == 1
    first, second = sheets.read(two, sheets.Layout(sheet="all"))
    assert (first.layout.sheet, second.layout.sheet) == ("Main", "Other")
    assert first.choices[0].startswith("Left out sheet Counts")


def test_read_frame_and_column_names(tmp_path):
    rows = [["Total: 9"], [None, "Word", "f(a,b)", "x"], [None, "NA", 3, 1], [], [None, "雨", 6, 1]]
    frame = sheets.read_frame(workbook(tmp_path / "x.xlsx", rows))
    assert frame["Word"].to_dict() == {3: "NA", 5: "雨"}
    assert frame.attrs["title"] == ["Total: 9"]
    assert (
        sheets.find_column(frame, "B", "--x") == sheets.find_column(frame, "word", "--x") == "Word"
    )
    assert sheets.find_columns(frame, "f(a,b),B:C", "--x") == ["f(a,b)", "Word", "f(a,b)"]
    with pytest.raises(PsynormError, match=r"--x Z: .* Word \(B\)"):
        sheets.find_column(frame, "Z", "--x")


def test_a_point_among_decimal_commas_is_not_taken_for_one(tmp_path):
    frame = sheets.read_frame(text_file(tmp_path / "x.csv", "word;cloze;count\ntea;0,5;1.973\n"))
    assert frame.iloc[0].tolist() == ["tea", "0,5", "1.973"]


def test_lists_and_dataframes_keep_every_row():
    table = read(["他来了。", None, "", 3, float("nan"), "好"])
    assert (shown(table), table.rows) == (["他来了。", "", "", "", "", "好"], [1, 2, 3, 4, 5, 6])
    frame = pd.DataFrame({0: ["It rose fast."]}, index=pd.Index(["x"], name="item"))
    assert read(frame).frame.to_dict("list") == {"item": ["x"], "0": ["It rose fast."]}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"header": 0}, "--header"),
        ({"encoding": "hex"}, "--encoding"),
        ({"delimiter": "ab"}, "--delimiter"),
        ({"marks": "x"}, "--marks"),
        ({"target_marks": "*"}, "--target-marks"),
        ({"target_style": "loud"}, "bold"),
        ({"target_region": 0}, "from 1"),
        ({"text": "a", "wide": "b"}, "--text and --wide"),
        ({"frame": "a"}, "needs --fill"),
        ({"text": "nowhere"}, "no such column"),
        ({"pair": "sentence"}, "two columns"),
        ({"target_region": 2}, "needs regions"),
        ({"target_style": "bold"}, "needs an xlsx"),
    ],
)
def test_bad_options_are_refused(options, message):
    with pytest.raises(PsynormError, match=message):
        read(["It rose fast."], **options)


@pytest.mark.parametrize(
    "rows",
    [
        [
            "item,version a (near x plural),version b (far x plural)",
            "{},The cook was,The cooks were",
        ],
        ["Laufnummer,the first of two,the second of two", "{},The cook was,The cooks were"],
        [
            "项目,条件一（高限制且符合预期）,条件二（高限制但不合预期）",
            "{},他撑开一把雨伞,他撑开一把椅子",
        ],
        ["item,Is this version A?,Is this version B?", "i{},It was late.,It were late."],
        [",0,1", "{},他撑开一把雨伞,他撑开一把椅子"],
    ],
)
def test_long_or_numbered_headings_are_a_header(tmp_path, rows):
    text = "\n".join([rows[0], *(rows[1].format(number) for number in range(4))])
    table = read(text_file(tmp_path / "x.csv", text), wide="B,C")
    assert (table.layout.header, len(table.stimuli)) == (1, 8)


@pytest.mark.parametrize(
    ("last", "severity"),
    [
        (",,,\n,,,0.5", "note"),
        ("Mean,,,0.5", "note"),
        (",,Total,2", "note"),
        ("3,,,1", "error"),
        (",bad,,1", "error"),
    ],
)
def test_a_summary_row_is_told_from_a_missing_sentence(tmp_path, last, severity):
    text = f"item,condition,sentence,answer\n1,good,It was late.,1\n1,bad,It were late.,0\n{last}"
    table = read(text_file(tmp_path / "x.csv", text))
    assert len(table.stimuli) == (2 if severity == "note" else 3)
    assert severity in [each.severity for each in table.problems]
