"""Scoring an output again."""

import openpyxl
import pandas as pd
import pytest

import psynorm
from psynorm import PsynormError
from tests.sheets.samples import lines, shown, text_file, workbook

TABLE = [
    ["item", "before", "x", "y", "noun", "rating"],
    [1, "下雨了。", "他买了雨伞。", "她也买了雨伞。", "雨伞", 5],
    [2, "天黑了。", "他打开台灯。", "她也打开台灯。", "台灯", 6],
]
NAMED = {"context": "before", "target": "noun"}


@pytest.fixture(params=["xlsx", "csv"])
def source(request, tmp_path):
    rows = [["Title"], [], *TABLE]
    if request.param == "csv":
        return text_file(tmp_path / "in.csv", lines(rows, ";"), "gbk")
    return workbook(tmp_path / "in.xlsx", rows, Other=TABLE)


def scored(starter, source, suffix="xlsx", **layout):
    result = starter.score(source, sheet="Main", **NAMED, **layout)
    result.save(path := source.with_name(f"out.{suffix}"))
    return result, path


def edited(path, sheet, **cells):
    book = openpyxl.load_workbook(path)
    for address, value in cells.items():
        book[sheet][address] = value
    book.save(path)


@pytest.mark.parametrize("suffix", ["xlsx", "csv"])
@pytest.mark.parametrize("shape", [{"text": "y"}, {"regions": "x,y"}, {"wide": "x,y"}])
def test_an_output_is_read_as_its_run_was(starter, source, suffix, shape):
    first, path = scored(starter, source, suffix, **shape)
    for options in ({}, shape, {"config": path}):
        (table,) = psynorm.check(path, **options).tables
        assert table.stimuli == first.source.stimuli
        assert not table.problems
    assert "From the earlier run: --" in repr(psynorm.check(path))


def test_given_options_outrank_the_recorded_ones(starter, source):
    path = scored(starter, source, regions="x,y")[1]

    def first(**options):
        (table,) = psynorm.check(path, sheet="1", **options).tables
        return table.stimuli[0].context + shown(table)[0]

    assert first(target_region=1) == "下雨了。<他买了雨伞。>|她也买了雨伞。"
    assert first(target="none", context="none") == "他买了雨伞。|她也买了雨伞。"
    assert first(text="x") == "他买了雨伞。"
    assert "layout is set aside" in repr(psynorm.check(path, sheet="1", text="x"))


def test_a_target_region_given_by_letter_outlives_an_inserted_column(starter, tmp_path):
    source = workbook(tmp_path / "in.xlsx", TABLE)
    first = starter.score(source, regions="C:D", target_region="D")
    first.save(path := tmp_path / "out.xlsx")
    book = openpyxl.load_workbook(path)
    book["Main"].insert_cols(1)
    book.save(path)
    assert psynorm.check(path).tables[0].stimuli == first.source.stimuli


def test_a_column_that_was_turned_off_stays_off(starter, source):
    path = scored(starter, source, text="x", item="none")[1]
    starter.score(path).save(again := path.with_name("again.xlsx"))
    assert "item" not in starter.score(again).words


def test_rows_that_were_crossed_are_not_crossed_again(starter, source):
    with pytest.raises(PsynormError, match="rows that --regions made"):
        psynorm.check(scored(starter, source, "csv", regions="x|y")[1])


@pytest.mark.parametrize("shape", [{"text": "y"}, {"wide": "x,y"}])
def test_a_config_does_not_force_its_sheet_and_header(starter, source, shape):
    first, config = scored(starter, source, **shape)
    psynorm.load(config).save(new := source.with_name("new.xlsx"))  # as match and suggest do
    pd.DataFrame(TABLE[1:], columns=TABLE[0]).to_excel(plain := source.with_name("plain.xlsx"))
    for path, its_config in ((new, new), (new, config), (plain, config), (source, config)):
        pd.testing.assert_series_equal(
            starter.score(path, config=its_config).scores["target_start"],
            first.scores["target_start"],
        )


def test_an_edit_to_the_sentences_sheet_is_not_lost_unseen(starter, tmp_path):
    path = scored(starter, workbook(tmp_path / "in.xlsx", TABLE), wide="x,y")[1]
    edited(path, "Main", C2="他卖了雨伞。", F2=1)
    (outcome,) = psynorm.score_files(path, preset="starter", lm="none")
    assert "The sheet sentences is made anew from Main." in outcome.notes
    assert not outcome.results[0].source.problems

    path = outcome.output
    edited(path, "sentences", F5="她关上台灯。")
    with pytest.raises(PsynormError, match=r"edited \(see F5\).*Make the edit in Main"):
        psynorm.check(path)
    edited(path, "Main", D3="她关上台灯。")
    assert psynorm.check(path).problems.empty

    edited(path, "sentences", D3=7, CZ1="mine", CZ4="keep")
    assert psynorm.check(path).problems["problem"].tolist() == [
        "The sheet sentences has an edit in column rating (see D3).",
        "The sheet sentences has an edit in column mine (see CZ4).",
    ]
