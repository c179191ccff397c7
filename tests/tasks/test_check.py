"""The check command, and the example files."""

import runpy
import shlex
import subprocess
import sys

import pandas as pd
import pytest

import psynorm
from tests.sheets.samples import EXAMPLES, read, text_file


def test_check_shows_the_reading_and_the_problems(tmp_path, run_command):
    text = "Title\nitem,sentence,noun\n1,她/花钱/买花,花\n2,,\n3,他/买了/【车】,\n"
    path = text_file(tmp_path / "x.csv", text)
    status, out, _ = run_command("check", path, "--target", "noun")
    assert status == 0
    for expected in ("Header: row 2.", "他 | 买了 | [[车]]", "B4      error", "花 occurs 2 times"):
        assert expected in out
    options = next(line for line in out.splitlines() if line.startswith("As options:"))
    assert options in run_command("check", path, *shlex.split(options)[2:])[1]


def test_one_bad_file_does_not_stop_the_check(tmp_path, run_command):
    status, out, err = run_command("check", tmp_path / "absent.csv", EXAMPLES / "chinese_2x2.csv")
    assert (status, err.count("\n")) == (2, 1)
    assert "120 sentences" in out


def test_check_in_a_notebook():
    check = psynorm.check(["<b>It</b> rose.", ""], marks="none")
    assert check.sentences["text"].tolist() == ["<b>It</b> rose.", ""]
    assert check.problems["cell"].tolist() == ["A1", "A1", "A2"]
    assert "<b>" not in check._repr_html_()
    with pytest.raises(psynorm.PsynormError, match="Did you mean target"):
        psynorm.check(["好"], taget="noun")


def test_check_takes_a_score_command_as_it_is(tmp_path, run_command):
    path = EXAMPLES / "chinese_2x2.csv"
    extra = ("--preset", "starter", "--lm", "absent", "--no-bos", "-o", tmp_path / "x.xlsx")
    assert run_command("check", path, *extra) == run_command("check", path)
    assert "--preset" not in run_command("check", "--help")[1]
    assert "--preset" in run_command("score", "--help")[1]


def test_check_imports_no_model():
    code = "import sys, psynorm; repr(psynorm.check(sys.argv[1])); print(*sys.modules)"
    modules = subprocess.check_output(
        [sys.executable, "-c", code, EXAMPLES / "chinese_2x2.xlsx"], text=True
    )
    assert not {"torch", "transformers", "hanlp", "rjieba", "kenlm"} & set(modules.split())


@pytest.mark.parametrize(
    "name", ["chinese_2x2.xlsx", "chinese_2x2.csv", "english_garden_path.xlsx"]
)
def test_the_examples_need_no_options_and_match_their_script(tmp_path, name):
    runpy.run_path(str(EXAMPLES / "build.py"))["build"](tmp_path)
    table = read(EXAMPLES / name)
    pd.testing.assert_frame_equal(table.frame, read(tmp_path / name).frame)
    assert table.layout.item
    assert table.layout.by
    assert not table.problems
