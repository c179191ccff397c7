"""What the user adds to a normed workbook survives a new run, and CSV files hold exact text."""

import csv
import zipfile

import openpyxl
import pandas as pd
import pytest
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment

import psynorm
from psynorm import PsynormError
from tests.sheets.samples import HEADER, ROWS, workbook


@pytest.fixture(scope="module")
def scorer():
    return psynorm.Scorer(preset="starter", lm="none")


@pytest.fixture
def normed(tmp_path, scorer):
    book = openpyxl.load_workbook(workbook(tmp_path / "in.xlsx", [HEADER, *ROWS], Notes=[["mine"]]))
    (chart := BarChart()).add_data(Reference(book["Main"], 1, 1, 1, 5))
    book["Notes"].add_chart(chart, "A9")
    book.save(tmp_path / "in.xlsx")
    return scorer.score(tmp_path / "in.xlsx").save(tmp_path / "a.xlsx")[0]


@pytest.mark.parametrize(
    ("sheet", "cell", "value"),
    [
        ("words", "CZ2", "under no header"),
        ("words", "D99", 4.5),
        ("tokens", "C2", "=1+1"),
        ("problems", "C9", "my note"),
        ("about", "D2", "checked"),
        ("words", "A1", Comment("why?", "lab")),
    ],
)
def test_a_sheet_of_ours_with_work_in_it_is_kept(normed, scorer, sheet, cell, value):
    book, part = (
        openpyxl.load_workbook(normed),
        "comment" if isinstance(value, Comment) else "value",
    )
    setattr(book[sheet][cell], part, value)
    book.save(normed)
    first = scorer.score(normed, unit="nats").save(normed.with_name("b.xlsx"))
    assert any(f"edited {sheet}" in note for note in first.notes)
    second = scorer.score(first[0], unit="nats").save(normed.with_name("c.xlsx"))[0]
    again = openpyxl.load_workbook(second)
    assert getattr(again[f"edited {sheet}"][cell], part) == value
    assert set(again.sheetnames) == {*book.sheetnames, f"edited {sheet}"}
    assert psynorm.load(second).words["ngram_surprisal_nats"].notna().any()


def test_sheets_that_were_only_saved_again_are_replaced(normed, scorer):
    book = openpyxl.load_workbook(normed)
    flags = [cell for cell in book["words"][2] if isinstance(cell.value, bool)]
    flags[0].value = f"={str(flags[0].value).upper()}()"  # as LibreOffice saves it
    book.save(normed)
    again = scorer.score(normed).save(normed.with_name("b.xlsx"))[0]
    assert openpyxl.load_workbook(again).sheetnames == book.sheetnames


@pytest.mark.parametrize("name", ["a.xlsx", "b.xlsx"])
@pytest.mark.parametrize("change", [None, "words", "sentences"])
def test_a_loaded_workbook_is_saved_whole(normed, name, change):
    names, loaded = openpyxl.load_workbook(normed).sheetnames, psynorm.load(normed)
    if change:
        getattr(loaded, change)["mine"] = 3
    (saved,) = loaded.save(normed.with_name(name))
    assert openpyxl.load_workbook(saved).sheetnames == names
    assert "xl/charts/chart1.xml" in zipfile.ZipFile(saved).namelist()
    table = change or "sentences"
    pd.testing.assert_frame_equal(getattr(psynorm.load(saved), table), getattr(loaded, table))


def test_other_rows_are_not_saved_over_the_workbook(normed):
    before, loaded = normed.read_bytes(), psynorm.load(normed)
    loaded.sentences = loaded.sentences[:2]
    with pytest.raises(PsynormError, match="another name"):
        loaded.save(normed)
    assert normed.read_bytes() == before


def lists_with(text):
    rows = [[item, level, text] for item in (1, 2) for level in ("-anim", "+anim")]
    return psynorm.lists(pd.DataFrame(rows, columns=HEADER), item="item", by="condition")


@pytest.mark.parametrize("text", ["- Where?", "'- No,' I said.", "@home", "- Go (now)|or|not!"])
def test_lists_hold_the_exact_text(tmp_path, text):
    lists_with(text).save(tmp_path / "e.csv")
    with (tmp_path / "e.list1.csv").open(encoding="utf-8-sig") as file:
        rows = {(row["condition"], row["sentence"]) for row in csv.DictReader(file)}
    assert rows == {("-anim", text), ("+anim", text)}


@pytest.mark.parametrize("text", ["=A1", "+SUM(A1)", '@LEN ("a")', "-2+x|'y'!A0"])
def test_a_cell_that_would_run_is_refused_for_csv_lists(tmp_path, text):
    with pytest.raises(PsynormError, match=r"would run.*e\.xlsx"):
        lists_with(text).save(tmp_path / "e.csv")
    assert not list(tmp_path.iterdir())
    lists_with(text).save(tmp_path / "e.xlsx")


def test_scores_in_csv_keep_a_signed_condition(tmp_path, scorer):
    rows = [[item, "-anim" if level == "a" else "+anim", text] for item, level, text in ROWS]
    scorer.score(pd.DataFrame(rows, columns=HEADER)).save(tmp_path / "x.csv")
    assert set(pd.read_csv(tmp_path / "x.words.csv")["condition"]) == {"-anim", "+anim"}
