"""What is written loads back the same, and nothing of the user's is lost."""

import errno
import re
import subprocess
import sys
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.styles import Font
from openpyxl.worksheet.table import Table
from PIL import Image

import psynorm
from psynorm import PsynormError, sheets
from psynorm.core.tables import TABLE_NAMES
from psynorm.sheets.xlsx import cells
from tests.sheets.samples import HEADER, ROWS, lines, text_file, workbook

FORMATS = ["xlsx", "csv", "tsv", "parquet"]
AWKWARD = [
    "007",
    "NA",
    "=1+1",
    "-animate",
    "'=x",
    "-3",
    "@a",
    " a\r\nb ",
    "\x07",
    "_x0041_",
    "<&>",
    "TRUE",
]


def assert_same(loaded, result):
    for name in TABLE_NAMES:
        pd.testing.assert_frame_equal(
            getattr(loaded, name), getattr(result, name), check_exact=True, obj=name
        )
    assert (loaded.user_columns, loaded.settings) == (result.user_columns, result.settings)
    np.testing.assert_equal(loaded.vectors, result.vectors)


def header_of(path, sheet="Main", row=1):
    return [cell.value for cell in openpyxl.load_workbook(path)[sheet][row]]


@pytest.fixture
def source(tmp_path):
    return workbook(tmp_path / "in.xlsx", [HEADER, *ROWS])


@pytest.fixture(scope="module")
def result(starter):
    return starter.score(pd.DataFrame(ROWS, columns=HEADER), vectors="words")


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize(
    ("rows", "merges", "options"),
    [
        (
            [
                ["Title"],
                [],
                HEADER,
                ROWS[0],
                [None, "b ", "他走了。"],
                ["Fillers"],
                [3, "NA", None],
            ],
            ["A4:A5"],
            {},
        ),
        (ROWS, [], {}),
        ([["item", "x", "y"], [1, "他来了。", "他走了。"]], [], {"wide": "x,y"}),
        (
            [["id", "word", "rt"], [1, "他", 0.5], [1, "来了。", 2]],
            [],
            {"word": "word", "sentence_id": "id"},
        ),
        (
            [["words", "row", "sentence_index", "sentence"], ["a", "007", 9, "他/来了。"]],
            [],
            {"by": "words"},
        ),
    ],
    ids=["messy", "no header", "wide", "word rows", "our names"],
)
def test_load_gives_what_was_written(tmp_path, starter, suffix, rows, merges, options):
    result = starter.score(workbook(tmp_path / "in.xlsx", rows, merges), vectors="words", **options)
    result.save(output := tmp_path / f"out.{suffix}")
    assert sheets.find_normed(output)
    assert not sheets.find_normed(tmp_path / "in.xlsx")
    assert_same(psynorm.load(output), result)


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_dataframes_own_types_come_back(tmp_path, starter, suffix):
    size = len(AWKWARD)
    columns = {
        "sentence": "他来了。",
        "=odd, name": AWKWARD,
        "^p.*$": [0.1 + 0.2, np.nan, np.inf, 1e-300] * 3,
        "n": pd.array([2**40, None] * 6, "Int64"),
        "ok": pd.array([True, None, False] * 4, "boolean"),
        "level": pd.Categorical(["low", None, "high"] * 4, ["low", "mid", "high"], ordered=True),
        "day": pd.date_range("2026-03-01", periods=size, freq="12h"),
    }
    result = starter.score(pd.DataFrame(columns))
    result.save(tmp_path / f"out.{suffix}")
    assert_same(psynorm.load(tmp_path / f"out.{suffix}"), result)


@pytest.mark.parametrize("suffix", ["xlsx", "csv"])
@settings(max_examples=15)
@given(
    st.lists(
        st.text(st.sampled_from("'=+-_x0A1 \t\r\n\",") | st.characters(codec="utf-8"), min_size=1),
        min_size=4,
        max_size=4,
    )
)
def test_any_text_comes_back(tmp_path_factory, result, suffix, texts):
    path = tmp_path_factory.mktemp("text") / f"out.{suffix}"
    changed = result.with_frames(sentences=result.sentences.assign(condition=texts))
    changed.settings, changed.vectors = result.settings | {"by": []}, {}
    sheets.write([(changed, None)], path)
    assert psynorm.load(path).sentences["condition"].tolist() == texts


def test_text_never_becomes_a_formula(tmp_path):
    frame = pd.DataFrame({"text": ["=1+1", "+cmd", "-2+3", "@SUM(A1)", "-3", "-"]})
    sheets.write_tables(tmp_path / "x.xlsx", {"a": frame})
    column = openpyxl.load_workbook(tmp_path / "x.xlsx")["a"]["A"][1:]
    assert [(cell.value, cell.data_type) for cell in column] == [
        (text, "s") for text in frame["text"]
    ]
    written = sheets.write_tables(tmp_path / "x.csv", {"a": frame, "b": frame})
    assert [path.name for path in written] == ["x.csv", "x.b.csv"]
    expected = ["\ufefftext", "'=1+1", "+cmd", "-2+3", "'@SUM(A1)", "-3", "-"]
    assert written[0].read_text("utf-8").split() == expected


def test_the_users_workbook_comes_back_whole(tmp_path, starter):
    path = workbook(tmp_path / "in.xlsx", [HEADER, *ROWS], words=[["mine", "=1+1"]])
    book = openpyxl.load_workbook(path)
    sheet = book["Main"]
    sheet["C2"].font, sheet["C2"].comment = Font(italic=True), Comment("check", "lab")
    sheet["E3"].number_format = "0%"
    sheet.column_dimensions.group("B", "H", outline_level=0)
    (chart := BarChart()).add_data(Reference(sheet, 1, 1, 1, 5))
    sheet.add_chart(chart, "A9")
    Image.new("RGB", (4, 4), "red").save(tmp_path / "picture.png")
    sheet.add_image(openpyxl.drawing.image.Image(tmp_path / "picture.png"), "H9")
    sheet.add_table(Table(displayName="Items", ref="A1:C5"))
    book.save(path)
    result = starter.score(path)
    result.save(output := tmp_path / "out.xlsx")

    before, after = zipfile.ZipFile(path), zipfile.ZipFile(output)
    changed = {name for name in before.namelist() if before.read(name) != after.read(name)}
    assert "xl/media/image1.png" in after.namelist()
    assert {name.rpartition("/")[2] for name in changed} == {
        *("[Content_Types].xml", "workbook.xml", "workbook.xml.rels", "styles.xml"),
        *("sheet1.xml", "sheet1.xml.rels", "table1.xml"),
    }
    book = openpyxl.load_workbook(output)
    sheet = book["Main"]
    assert book.sheetnames == [
        "Main",
        "words",
        "words (2)",
        "regions",
        "tokens",
        "problems",
        "about",
    ]
    assert (sheet["C2"].font.i, sheet["C2"].comment.text, sheet.freeze_panes) == (
        True,
        "check",
        "D2",
    )
    assert sheet.tables["Items"].column_names == header_of(output) == list(result.sentences)
    total = sheet.cell(3, list(result.sentences).index("ngram_surprisal_bits") + 1)
    assert (total.value, total.number_format) == (
        result.sentences["ngram_surprisal_bits"][1],
        "0.000_)_)",
    )
    assert_same(psynorm.load(output), result)


def test_workbooks_from_other_programs(tmp_path, starter, source):
    """Some prefix every tag, and some leave cells' addresses out."""
    original = zipfile.ZipFile(source)
    with zipfile.ZipFile(path := tmp_path / "other.xlsx", "w") as archive:
        for name in original.namelist():
            xml = original.read(name).decode()
            if name.endswith(("sheet1.xml", "workbook.xml", "styles.xml")):
                xml = re.sub(r"<(/?)(?=\w)", r"<\1x:", xml).replace("xmlns=", "xmlns:x=")
            archive.writestr(name, re.sub(r' r="\w+"', "", xml))
    result = starter.score(path)
    result.save(tmp_path / "out.xlsx")
    assert header_of(tmp_path / "out.xlsx") == list(result.sentences)
    assert_same(psynorm.load(tmp_path / "out.xlsx"), result)


def test_macros_stay_in_an_xlsm_only(tmp_path, starter, source):
    link = '<Relationship Id="v" Type="http://x/vbaProject" Target="vbaProject.bin"/></Rel'
    original = zipfile.ZipFile(source)
    with zipfile.ZipFile(path := tmp_path / "in.xlsm", "w") as archive:
        archive.writestr("xl/vbaProject.bin", "code")
        for name in original.namelist():
            xml = original.read(name).decode()
            archive.writestr(
                name, xml.replace("</Rel", link) if "workbook.xml.rels" in name else xml
            )
    result = starter.score(path)
    (kept,) = result.save(sheets.default_output(path))
    assert (kept.name, zipfile.ZipFile(kept).read("xl/vbaProject.bin")) == (
        "in.normed.xlsm",
        b"code",
    )
    assert "macros" in result.save(tmp_path / "out.xlsx").notes[0]
    assert "xl/vbaProject.bin" not in zipfile.ZipFile(tmp_path / "out.xlsx").namelist()


@pytest.mark.parametrize("suffix", FORMATS)
@pytest.mark.parametrize("kind", ["xlsx", "csv"])
def test_scoring_an_output_replaces_our_columns(tmp_path, starter, source, kind, suffix):
    if kind == "csv":
        source = text_file(
            tmp_path / "in.csv", lines([["Title"], HEADER, [0, "-x", "好。"], *ROWS])
        )
    starter.score(source).save(first := tmp_path / f"first.{suffix}")
    again = starter.score(first, unit="nats")
    again.save(second := tmp_path / f"second.{suffix}")
    expected = starter.score(source, unit="nats").sentences.drop(columns="row")
    pd.testing.assert_frame_equal(again.sentences.drop(columns="row"), expected)
    assert_same(psynorm.load(second), again)
    if suffix == "xlsx":
        assert len(openpyxl.load_workbook(second).sheetnames) == 6


def test_a_table_parted_from_its_about_is_still_known(tmp_path, starter, result):
    result.save(tmp_path / "x.csv")
    (tmp_path / "x.about.csv").unlink()
    for source in (tmp_path / "x.csv", result.sentences):
        assert list(starter.score(source).sentences) == list(result.sentences)


def test_an_output_that_the_user_has_worked_on(tmp_path, starter, source):
    result = starter.score(source)
    result.save(path := tmp_path / "out.xlsx")
    book = openpyxl.load_workbook(path)
    sheet, width = book["Main"], result.sentences.shape[1]
    sheet.move_range(f"A2:{sheet.cell(2, width).coordinate}", rows=4)
    for row, value in ((1, "rating"), (6, 7)):
        sheet.cell(row, width + 1, value)
    sheet.insert_rows(1)
    sheet.title = "Renamed"
    book.save(path)
    loaded = psynorm.load(path)
    assert loaded.user_columns == [*HEADER, "rating"]
    assert loaded.sentences["rating"].iloc[-1] == 7
    moved = result.scores.iloc[[1, 2, 3, 0]].reset_index(drop=True)
    moved = moved.assign(row=[4, 5, 6, 7], sentence_index=[1, 2, 3, 4])
    pd.testing.assert_frame_equal(loaded.scores, moved)
    starter.score(path).save(tmp_path / "again.xlsx")
    assert header_of(tmp_path / "again.xlsx", "Renamed", 2) == [*result.sentences, "rating"]


def test_another_layout_clears_the_earlier_columns_and_sheets(tmp_path, starter, source):
    starter.score(source).save(tmp_path / "a.xlsx")
    starter.score(tmp_path / "a.xlsx", regions="condition?,sentence").save(tmp_path / "b.xlsx")
    assert header_of(tmp_path / "b.xlsx") == HEADER
    starter.score(tmp_path / "b.xlsx", text="sentence").save(tmp_path / "c.xlsx")
    names = [openpyxl.load_workbook(tmp_path / f"{name}.xlsx").sheetnames for name in "ac"]
    assert names[0] == names[1]


@pytest.mark.parametrize("suffix", ["xlsx", "csv"])
def test_word_values_go_back_on_their_rows(tmp_path, starter, suffix):
    rows = [
        ["id", "position", "word"],
        [1, 2, "来了。"],
        [2, 1, None],
        [1, 1, "他"],
        [1, 2, "来了。"],
    ]
    result = starter.score(workbook(tmp_path / "in.xlsx", rows), word="word", sentence_id="id")
    result.save(path := tmp_path / f"out.{suffix}")
    back = pd.read_excel(path, engine="openpyxl") if suffix == "xlsx" else pd.read_csv(path)
    first, second = result.words["ngram_surprisal_bits"]
    np.testing.assert_allclose(back["ngram_surprisal_bits"], [second, np.nan, first, second])
    assert (
        list(starter.score(path, word="word", sentence_id="id").source.origin.table.cells)
        == rows[0]
    )


@pytest.mark.parametrize("suffix", ["xlsx", "csv"])
def test_several_sheets_in_one_output(tmp_path, starter, suffix):
    path = workbook(tmp_path / "in.xlsx", [HEADER, *ROWS], **{"实验 2": [HEADER, ROWS[0]]})
    results = {
        name: starter.score(path, sheet=name, vectors="words") for name in ("Main", "实验 2")
    }
    sheets.write(
        [(each, each.source) for each in results.values()], output := tmp_path / f"out.{suffix}"
    )
    for name, result in results.items():
        assert_same(psynorm.load(output, name), result)
    with pytest.raises(PsynormError, match="Main, 实验 2"):
        psynorm.load(output, "Other")
    written = starter.score(["好"]).save(output)
    assert set(tmp_path.glob("out.*")) == set(written)


def test_a_table_past_excels_limit_goes_to_a_side_file(tmp_path, result, monkeypatch):
    monkeypatch.setattr(cells, "MOST_ROWS", len(result.tokens))
    written = result.save(tmp_path / "x.xlsx")
    assert "x.xlsx.tokens.csv" in written.notes[0]
    assert_same(psynorm.load(tmp_path / "x.xlsx"), result)
    monkeypatch.undo()
    assert set(result.save(tmp_path / "x.xlsx")) == set(tmp_path.iterdir())


def test_vectors_of_another_run_are_not_loaded(tmp_path, starter, result):
    result.save(tmp_path / "x.xlsx")
    starter.score(["他来了。"], vectors="words").save(tmp_path / "x.csv")
    with pytest.warns(UserWarning, match="another run"):
        assert psynorm.load(tmp_path / "x.xlsx").vectors == {}


@pytest.mark.parametrize("suffix", ["xlsx", "csv"])
def test_a_full_disk_leaves_the_earlier_output_whole(
    tmp_path, starter, result, monkeypatch, suffix
):
    result.save(path := tmp_path / f"x.{suffix}")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}

    def fail(file, **arrays):
        file.write_bytes(b"half")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(np, "savez", fail)
    with pytest.raises(PsynormError, match="No space left"):
        starter.score(["他来了。"], vectors="words").save(path)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_a_kill_in_mid_write_leaves_the_earlier_output_whole(tmp_path, result):
    result.save(path := tmp_path / "x.csv")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    script = """
import os, sys, numpy, psynorm
changed = psynorm.load(sys.argv[1])
changed.words, changed.vectors = changed.words[:1], {"lm": numpy.ones((1, 2))}
numpy.savez = lambda *_, **__: os._exit(9)
changed.save(sys.argv[1])
"""
    assert subprocess.run([sys.executable, "-c", script, path]).returncode == 9
    assert {file: file.read_bytes() for file in before} == before


def test_an_output_that_excel_has_locked_is_named_and_left_whole(tmp_path, result, monkeypatch):
    result.save(path := tmp_path / "x.xlsx")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}

    def refuse(*_):
        raise PermissionError(errno.EACCES, "Permission denied")

    monkeypatch.setattr(type(path), "replace", refuse)
    with pytest.raises(PsynormError, match=r"Cannot write .*x\..*open in Excel"):
        result.save(path)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("x.doc", "xlsx"),
        ("no/x.csv", "no folder"),
        ("x.words.csv", "an input"),
        ("x.csv", "an input"),
        ("folder.xlsx", "Cannot write"),
    ],
)
def test_outputs_that_are_refused(tmp_path, name, message):
    (tmp_path / "folder.xlsx").mkdir()
    with pytest.raises(PsynormError, match=message):
        sheets.check_output(tmp_path / name, [text_file(tmp_path / "x.words.csv", "好")], ["words"])


def test_an_edited_csv_in_a_folder_with_brackets(tmp_path, result):
    (folder := tmp_path / "[实验 1]").mkdir()
    result.save(path := folder / "x.csv")
    path.write_bytes(path.read_bytes().replace(b"\n2,a", b"\n2b,a"))
    assert psynorm.load(path).sentences["item"].tolist() == ["1", "1", "2b", "2"]


def test_load_refuses_what_it_cannot_trust(tmp_path, result, source):
    with pytest.raises(PsynormError, match="not an output"):
        psynorm.load(source)
    result.save(path := tmp_path / "x.csv")
    (tmp_path / "x.words.csv").unlink()
    with pytest.raises(PsynormError, match=r"x\.words\.csv is missing"):
        psynorm.load(path)
    about = tmp_path / "x.about.csv"
    about.write_bytes(about.read_bytes().replace(b"psynorm format,2", b"psynorm format,3"))
    with pytest.raises(PsynormError, match="format 3"):
        psynorm.load(path)
