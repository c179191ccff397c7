"""Our columns share a sheet with the user's formulas and Excel tables, and harm neither."""

import re
import shutil
import subprocess
import zipfile

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl.formula.translate import Translator
from openpyxl.utils import get_column_letter, range_boundaries
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.table import Table

import psynorm
from psynorm import PsynormError
from psynorm.sheets.grid import Block
from psynorm.sheets.xlsx import formulas
from psynorm.sheets.xlsx.package import Package
from tests.sheets.samples import HEADER, ROWS, lines, text_file, workbook


def edit(path, stored="<v>7</v>", kind="n", **cells):
    """Type into the sheet Main. Each formula of the workbook gets `stored` as its last value."""
    book = openpyxl.load_workbook(path)
    for address, value in cells.items():
        book["Main"][address] = value
    book.save(path)
    with zipfile.ZipFile(path) as archive:
        parts = {name: archive.read(name).decode() for name in archive.namelist()}
    with zipfile.ZipFile(path, "w") as archive:
        for name, xml in parts.items():
            new = rf'<c r="\1" t="{kind}">\2{stored}</c>'
            archive.writestr(name, re.sub(r'<c r="(\w+)"[^>]*>(<f>[^<]*</f>).*?</c>', new, xml))
    return path


def letters(path, sheet="Main"):
    return {cell.value: cell.column_letter for cell in openpyxl.load_workbook(path)[sheet][1]}


def next_letter(path, skipped=0):
    return get_column_letter(openpyxl.load_workbook(path)["Main"].max_column + 1 + skipped)


@pytest.fixture
def normed(tmp_path, starter):
    source = workbook(tmp_path / "in.xlsx", [HEADER, *ROWS])
    return starter.score(source).save(tmp_path / "first.xlsx")[0]


def test_a_headerless_column_of_formulas_that_show_nothing_is_kept(tmp_path, starter):
    check = '=IF(A2>9,"check","")'
    path = edit(workbook(tmp_path / "in.xlsx", [HEADER, *ROWS]), "<v></v>", "str", D2=check)
    (output,) = starter.score(path).save(tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(output)["Main"]
    assert (sheet["D2"].value, sheet["E1"].value) == (check, "target_text")


@pytest.fixture
def rescored(tmp_path, starter, normed):
    """`double` reads a score, `more` reads `double`, and `own` reads only the user's cells."""
    zipf, (double, more, own) = (
        letters(normed)["target_zipf"],
        (next_letter(normed, n) for n in range(3)),
    )
    cells = {f"{double}1": "double", f"{more}1": "more", f"{own}1": "own"}
    for row in range(2, 6):
        cells[f"{double}{row}"] = f"={zipf}{row}*2"
        cells[f"{more}{row}"] = f"={double}{row}+1"
        cells[f"{own}{row}"] = f"=A{row}*7"
    result = starter.score(edit(normed, C2="妹妹昨天买了一把【菜刀】。", **cells))
    return result, result.save(tmp_path / "second.xlsx")


def test_a_value_made_from_old_scores_is_never_used(rescored):
    result, written = rescored
    with pytest.warns(UserWarning, match="not yet calculated"):
        loaded = psynorm.load(written[0])
    for table in (result.sentences, loaded.sentences):
        assert table[["double", "more"]].isna().all(axis=None)
        assert table["own"].tolist() == [7] * 4
    with pytest.warns(UserWarning, match="not yet calculated"):
        compared = set(psynorm.compare(written[0]).means["measure"])
    assert compared & {"double", "more", "target_zipf"} == {"target_zipf"}
    assert any("opened and saved" in note for note in written.notes)
    assert openpyxl.load_workbook(written[0]).calculation.fullCalcOnLoad


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_a_spreadsheet_calculates_them_on_opening(tmp_path, rescored):
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "xlsx", "--outdir", "saved"]
    subprocess.run([*command, rescored[1][0]], cwd=tmp_path, check=True, capture_output=True)
    table = psynorm.load(tmp_path / "saved" / "second.xlsx").sentences
    assert table["more"].astype(float).tolist() == pytest.approx(table["target_zipf"] * 2 + 1)


@pytest.mark.parametrize(
    ("formula", "depends"),
    [
        ("=Main!$C$2*2", True),
        ("=SUM('Main'!B:D)", True),
        ("=SUM(Main!3:3)", True),
        ("=SUM(Main:Other!C2)", True),
        ("=AVERAGE(texts)", True),
        ("=COUNT(Items[sentence])", True),
        ("=Items[[#This Row],[sentence]]", True),
        ("=ROWS(Items)", True),
        ('=INDIRECT("Main!C"&2)', True),
        ("=OFFSET(Main!A1,1,2)", True),
        ("=C2", False),
        ("=LOG10(Main!B2)", False),
        ('="Main!C2"', False),
        ("=Main!C1", False),
        ("=[1]Main!C2", False),
        ("=SUM(Items[[item]:[condition]])", False),
    ],
)
def test_which_formulas_depend_on_a_column(tmp_path, formula, depends):
    path = workbook(tmp_path / "x.xlsx", [HEADER, *ROWS], Other=[[formula, "=A1"]])
    book = openpyxl.load_workbook(path)
    book["Main"].add_table(Table(displayName="Items", ref="A1:C5"))
    book.defined_names["texts"] = DefinedName("texts", attr_text="Main!$C$2:$C$5")
    book.save(path)
    changed = [formulas.Area("Main", Block(1, 2, 4, 2))]
    found = formulas.dependents(Package(path.read_bytes()), book.sheetnames, changed)
    assert found == ({"Other": {(0, 0), (0, 1)}} if depends else {})


@given(
    st.from_regex(r"\$?[A-C]\$?[1-3]:\$?[X-Z]\$?[7-9]", fullmatch=True),
    st.integers(0, 3),
    st.integers(0, 3),
)
def test_a_filled_reference_moves_as_in_openpyxl(reference, down, across):
    moved = Translator.translate_range(reference, down, across)
    left, top, right, bottom = (edge - 1 for edge in range_boundaries(moved))
    assert formulas._shifted(reference, down, across) == (top, left, bottom, right)


def test_a_column_keeps_its_place(tmp_path, starter):
    source = workbook(tmp_path / "in.xlsx", [HEADER, *ROWS])
    norms = text_file(tmp_path / "n.csv", lines([["word", "valence"], ["雨伞", 5], ["椅子", 4]]))
    with_norms = psynorm.Scorer(preset="starter", norms=norms)
    (first,) = with_norms.score(source).save(tmp_path / "a.xlsx")
    without = starter.score(first, unit="nats")
    (second,) = without.save(tmp_path / "b.xlsx")
    (third,) = with_norms.score(second).save(tmp_path / "c.xlsx")
    for sheet in ("Main", "words"):
        places = [letters(path, sheet) for path in (first, second, third)]
        assert places[0].items() < places[1].items() == places[2].items()
    valence = [name for name in letters(first) if "valence" in name]
    assert valence
    assert pd.read_excel(second, engine="openpyxl")[valence].isna().all(axis=None)
    for name in ("sentences", "words"):
        pd.testing.assert_frame_equal(getattr(psynorm.load(second), name), getattr(without, name))
        pd.testing.assert_frame_equal(*(getattr(psynorm.load(p), name) for p in (first, third)))


def test_an_emptied_column_that_the_user_fills_is_theirs(tmp_path, starter, normed):
    (second,) = starter.score(normed, unit="nats").save(tmp_path / "b.xlsx")
    cell = letters(second)["ngram_surprisal_bits"] + "2"
    (third,) = starter.score(edit(second, **{cell: "mine"}), unit="nats").save(tmp_path / "c.xlsx")
    assert openpyxl.load_workbook(third)["Main"][cell].value == "mine"


def test_entries_below_our_columns_are_kept(tmp_path, starter, normed):
    zipf, key = (letters(normed)[name] for name in ("target_zipf", "sentence_index"))
    below = {f"{zipf}7": f"=AVERAGE({zipf}2:{zipf}5)", f"{key}7": "=1+1", f"{zipf}8": "mean"}
    edit(normed, A5=None, B5=None, C5=None, **below)
    (output,) = starter.score(normed).save(tmp_path / "b.xlsx")
    sheet = openpyxl.load_workbook(output)["Main"]
    assert {cell: sheet[cell].value for cell in below} == below
    assert not any(cell.value for cell in sheet[5])
    assert len(psynorm.load(output).sentences) == 3
    with pytest.raises(PsynormError, match=f"Cell {zipf}8 .* target_zipf"):
        starter.score(edit(output, A8=3, B8="a", C8="他来了。")).save(tmp_path / "c.xlsx")


def with_tables(path, rows, *ranges):
    book = openpyxl.load_workbook(workbook(path, rows))
    for number, ref in enumerate(ranges):
        book["Main"].add_table(Table(displayName=f"Table_{number}", ref=ref))
    book.save(path)
    return path


def beside(*columns):
    """The usual rows, with more columns to their right."""
    more = [*zip(*columns, strict=True), *[()] * 5]
    return [[*row, *cells] for row, cells in zip([HEADER, *ROWS], more, strict=False)]


@pytest.mark.parametrize(
    ("rows", "ranges"),
    [
        (beside(["SCORED_TEXT", "n"]), ["A1:D5"]),
        (beside([None, None], [None, "a note"]), ["A1:C5"]),
        (beside(["note", "checked"]), ["A1:C5"]),
        (beside([None, None], ["code", "a"], ["means", "high"]), ["A1:C5", "E1:F2"]),
        (beside([None, None], ["code", "a"], ["means", "high"]), ["E1:F2"]),
        ([HEADER, *ROWS[:2], [], HEADER, *ROWS[2:]], ["A1:C3", "A5:C7"]),
    ],
    ids=["our name", "a note", "an adjoining note", "two", "only another", "one below"],
)
def test_a_table_that_cannot_take_our_columns_is_left_alone(tmp_path, starter, rows, ranges):
    path = with_tables(tmp_path / "in.xlsx", rows, *ranges)
    for name in ("first.xlsx", "second.xlsx"):
        result = starter.score(path, text="sentence")
        (path,) = written = result.save(tmp_path / name)
        sheet = openpyxl.load_workbook(path)["Main"]
        assert [table.ref for table in sheet.tables.values()] == ranges
        assert "scored_text" not in letters(path)
        assert any("Excel table" in note for note in written.notes)
        pd.testing.assert_frame_equal(psynorm.load(path).sentences, result.sentences)


def test_only_the_table_of_the_stimuli_is_widened(tmp_path, starter):
    rows = [["code", "means"], ["a", "high"], [], HEADER, *ROWS]
    path = with_tables(tmp_path / "in.xlsx", rows, "A1:B2", "A4:C8")
    for unit in ("bits", "nats"):
        (path,) = starter.score(path, header=4, unit=unit).save(tmp_path / f"{unit}.xlsx")
        sheet = openpyxl.load_workbook(path)["Main"]
        key, items = sheet.tables.values()
        assert (key.ref, items.ref) == ("A1:B2", f"A4:{get_column_letter(sheet.max_column)}8")
        assert items.column_names == [cell.value for cell in sheet[4]]


def test_a_filter_joins_our_columns_to_a_table_across_an_empty_column(tmp_path, starter):
    path = workbook(tmp_path / "in.xlsx", beside([None, None], [None, "a note"]))
    (output,) = starter.score(path).save(tmp_path / "out.xlsx")
    sheet = openpyxl.load_workbook(output)["Main"]
    assert sheet.auto_filter.ref == sheet.dimensions
    assert (sheet["E2"].value, sheet["F1"].value) == ("a note", "target_text")


def test_each_cell_of_a_shared_formula_has_its_own_references(tmp_path):
    """Excel stores a filled range as its first formula, and a pointer to it in the others."""
    path = edit(workbook(tmp_path / "x.xlsx", [[1, 2, None, f"=A{row}"] for row in (1, 2, 3)]))
    package = Package(path.read_bytes())
    xml = package.sheet_xml("Main").replace(b"<f>A1", b'<f t="shared" ref="D1:D3" si="0">A1')
    package.put_sheet("Main", [re.sub(rb"<f>A\d</f>", b'<f t="shared" si="0"/>', xml)])
    package.save(shared := tmp_path / "shared.xlsx")
    package = Package(shared.read_bytes())
    found = formulas.dependents(package, ["Main"], [formulas.Area("Main", Block(1, 0, 1, 0))])
    assert found == {"Main": {(1, 3)}}
    package.edit_sheet("Main", lambda xml: formulas.without_values(xml, found["Main"]))
    package.save(path)
    stored = openpyxl.load_workbook(path, data_only=True)["Main"]["D"]
    assert [cell.value for cell in stored] == [7, None, 7]
    assert openpyxl.load_workbook(path)["Main"]["D2"].value == "=A2"
