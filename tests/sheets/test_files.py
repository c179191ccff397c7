"""A file as people save it reads as the clean one does, or is refused with the cause."""

import csv
import io
import re
import shutil
import subprocess
import zipfile

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import psynorm
from psynorm import PsynormError
from psynorm.sheets import limits
from psynorm.sheets.reading import delimited
from psynorm.text.decoding import read_text
from tests.sheets.samples import (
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


@pytest.mark.parametrize("delimiter", [",", ";", "\t", "|", ", "])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("name", ["x.csv", "x.txt"])
def test_delimiters_and_line_ends(tmp_path, delimiter, end, name):
    table = read(text_file(tmp_path / name, lines([HEADER, *ROWS], delimiter, end)))
    assert shown(table) == SHOWN
    assert table.frame["condition"].tolist() == ["a", "b", "a", "b"]


@pytest.mark.parametrize(
    ("encoding", "sentence"),
    [
        *(
            (name, "妹妹昨天买了一把雨伞。")
            for name in ("utf-8", "utf-8-sig", "gbk", "utf-16", "utf-16-le")
        ),
        ("big5", "妹妹昨天買了一把雨傘。"),
        ("cp949", "동생이 어제 우산을 샀다."),
        ("cp932", "妹は昨日傘を買いました。"),
        ("cp1252", "Ma sœur a acheté un café à côté."),
    ],
)
def test_encodings(tmp_path, encoding, sentence):
    path = text_file(tmp_path / "x.csv", f"item,sentence\n1,{sentence}\n", encoding)
    assert shown(read(path)) == shown(read(path, encoding=encoding)) == [sentence]
    assert read_text(path) == f"item,sentence\n1,{sentence}\n"


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        (
            "As he ran, it fell.\nAs she sat, it rose.\n",
            ["As he ran, it fell.", "As she sat, it rose."],
        ),
        ("sentence\nAs he ran, it fell.\nIt rose.\n", ["As he ran, it fell.", "It rose."]),
        ('"Go," he said.\nIt rose.\n', ['"Go," he said.', "It rose."]),
        ('id\tsentence\n1\t"Go," he said.\n', ['"Go," he said.']),
        ('id\tsentence\n1\t"Go now.\n2\tPlease do."\n', ['"Go now.', 'Please do."']),
        ('item,sentence\n1,"It\nrose."\n', ["It rose."]),
        ("sep=;\nitem;sentence\n1;As he ran, it fell.\n", ["As he ran, it fell."]),
        ("item;cloze;sentence\n1;0,5;It rose.\n2;0,25;It fell.\n", ["It rose.", "It fell."]),
        ('"item","sentence"\n"1",7,"It rose."\n"2",8,"It fell."\n', ["It rose.", "It fell."]),
        ("# Made on Monday, by us\nIt rose.\n#The idea slept.\n", ["It rose.", "#The idea slept."]),
        ("It|rose|fast.\nIt|fell|fast.\n", ["It| rose| fast.", "It| fell| fast."]),
        ("No, he left.\nIt rose.\nIt fell.\n", ["No, he left.", "It rose.", "It fell."]),
        ("The|word|fell.\nIt|rose|too.\n", ["The| word| fell.", "It| rose| too."]),
        ("雨伞\n问题\n材料\n椅子\n", ["雨伞", "问题", "材料", "椅子"]),
        ("好\n他来了\n", ["好", "他来了"]),
    ],
)
@pytest.mark.parametrize("name", ["x.csv", "x.txt"])
def test_commas_quotes_and_comments(tmp_path, name, text, sentences):
    assert shown(read(text_file(tmp_path / name, text))) == sentences


def test_a_spreadsheet_quotes_commas_even_in_one_column(tmp_path):
    path = text_file(tmp_path / "x.csv", 'sentence\n"As he ran, it fell."\nIt rose.\n')
    assert shown(read(path)) == ["As he ran, it fell.", "It rose."]


def test_ascii_commas_in_chinese_lines_are_text(tmp_path):
    path = text_file(tmp_path / "x.txt", "他说,好。\n下雨了,我们回家。\n")
    assert shown(read(path)) == ["他说，好。", "下雨了，我们回家。"]


@given(
    st.lists(st.lists(st.text('ab雨 ,;"\n', max_size=6), min_size=2, max_size=2), max_size=6),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_whatever_a_csv_writer_writes_is_read_back(rows, delimiter, quoting):
    rows = [["item", "sentence"], *rows]
    csv.writer(text := io.StringIO(), delimiter=delimiter, quoting=quoting).writerows(rows)
    assert delimited.split(text.getvalue(), None, ".csv", "x.csv").cells == rows


@pytest.mark.skipif(not shutil.which("soffice"), reason="LibreOffice makes these files")
@pytest.mark.parametrize("suffix", ["xls", "ods"])
def test_other_workbooks_keep_their_merges(tmp_path, starter, suffix):
    rows = [["Title"], HEADER, ROWS[0], [None, *ROWS[1][1:]], *ROWS[2:]]
    source = workbook(tmp_path / "x.xlsx", rows, ["A3:A4"], notes=[["kept"]])
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--convert-to", suffix, "--outdir", tmp_path, source]
    subprocess.run(command, check=True, capture_output=True)
    result = starter.score(tmp_path / f"x.{suffix}")
    assert result.sentences["item"].tolist() == [1, 1, 2, 2]
    assert "formatting" in result.save(tmp_path / "out.xlsx").notes[0]
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert (book["notes"]["A1"].value, book["Main"]["D2"].value) == ("kept", "target_text")
    pd.testing.assert_frame_equal(psynorm.load(tmp_path / "out.xlsx").sentences, result.sentences)


def test_a_workbook_is_known_by_its_content(tmp_path):
    path = workbook(tmp_path / "x.xlsx", [HEADER, *ROWS]).rename(tmp_path / "x.csv")
    assert shown(read(path)) == SHOWN


def _zip(name):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr(name, "<a/>")
    return data.getvalue()


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("x.csv", b"", "is empty"),
        ("x.csv", b"\n,,\n", "no rows"),
        ("x.csv", b"item,sentence\n", "no rows"),
        ("x.xlsx", b"item,sentence\n1,It rose.\n", "rename it"),
        ("x.xlsx", b"PK\x03\x04 cut short", "damaged"),
        ("x.xlsx", _zip("xl/styles.xml"), "not a spreadsheet"),
        ("x.xlsx", b"\xd0\xcf\x11\xe0" + "EncryptedPackage".encode("utf-16-le"), "password"),
        ("x.xls", b"<html><table>", "web page"),
        ("x.csv", ("It rose.\n" * 30 + "He didn’t go.").encode("gbk"), "may be in gbk"),
        ("x.csv", "He didn’t go.".encode("gbk"), "may be in gbk"),
        ("x.csv", b"id,text,note\n1,It rose.,\n2,So, it fell.,\n", "Row 3 .* 4 cells"),
        ("x.csv", b"1,It rose.\n2,It fell.\n3,So, it fell.\n", "Row 3 .* 3 cells"),
        ("x.txt", b'item cond sentence\n1 a "It rose."\n', "--delimiter space"),
        ("x.csv", b"%PDF-1.7", "PDF"),
        ("x.csv", bytes(range(256)) * 4, "--encoding"),
        ("x.csv", b'item,sentence\n1,"It rose.\n2,It fell.\n', "Row 2 .* quotation mark"),
        ("x.csv", b"item,sentence\n1,It rose.\n2,As he ran, it fell.\n", "Row 3 .* 3 cells"),
    ],
)
def test_refusals_are_one_line_that_names_the_file(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(PsynormError, match=message) as refusal:
        read(tmp_path / name)
    assert name in str(refusal.value)
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize("limit", ["FILE_BYTES", "UNPACKED_BYTES", "CELLS", "CELL_CHARACTERS"])
def test_limits(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 10)
    with pytest.raises(PsynormError, match="the limit is 10"):
        read(workbook(tmp_path / "x.xlsx", [HEADER, *ROWS]))


def test_a_far_cell_is_refused_only_if_it_has_a_value(tmp_path):
    book = openpyxl.load_workbook(path := workbook(tmp_path / "x.xlsx", [HEADER, *ROWS]))
    book.active["XFD1048576"].number_format = "0.0"
    book.save(path)
    assert shown(read(path)) == SHOWN
    for stray in ("stray", "=1+1"):
        book.active["XFD1048576"] = stray
        book.save(path)
        with pytest.raises(PsynormError, match="stray cells"):
            read(path)


@pytest.mark.parametrize(
    ("rows", "cells", "message"),
    [(1, 1, "999,994 empty rows"), (1, 1024, "1,024,000,000 cells"), (10**9, 1, "cells")],
)
def test_a_far_cell_in_an_ods_file_is_refused(tmp_path, rows, cells, message):
    def row(values, down=1, across=1):
        cell = '<table:table-cell office:value-type="string" table:number-columns-repeated="{}">'
        xml = "".join(
            f"{cell.format(across)}<text:p>{v}</text:p></table:table-cell>" for v in values
        )
        return f'<table:table-row table:number-rows-repeated="{down}">{xml}</table:table-row>'

    body = "".join(map(row, [HEADER, *ROWS])) + row([], 999_994) + row(["x"], rows, cells)
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(path := tmp_path / "x.ods", "w") as archive:
        table = f'<table:table table:name="Main">{body}</table:table>'
        archive.writestr("content.xml", f"<office:document {spaces}>{table}</office:document>")
    with pytest.raises(PsynormError, match=f"{message}.*stray cells"):
        read(path)


def test_formulas_give_their_stored_value_or_a_problem(tmp_path):
    rows = [["a", "b"], *(["It", f'=UPPER("{word}")'] for word in ("rose", "fell", "sank", ""))]
    source = zipfile.ZipFile(workbook(tmp_path / "plain.xlsx", rows))
    stored = {"B2": ("str", "ROSE"), "B3": ("e", "#REF!"), "B5": ("str", "")}
    with zipfile.ZipFile(tmp_path / "x.xlsx", "w") as archive:
        for name in source.namelist():
            xml = source.read(name).decode()
            for cell, (kind, value) in stored.items():
                new = rf'<c r="{cell}" t="{kind}">\1<v>{value}</v></c>'
                xml = re.sub(rf'<c r="{cell}">(<f>.*?</f>).*?</c>', new, xml)
            archive.writestr(name, xml)
    table = read(tmp_path / "x.xlsx", regions="a,b", header=1)
    assert shown(table) == ["It| ROSE", "", "", "It"]
    assert problems(table) == [("", "note"), ("B3", "error"), ("B4", "error")]
