"""No command overwrites an input, or loses what the user has put in an output."""

import json
import subprocess
import sys
from pathlib import Path

import openpyxl
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import psynorm
from psynorm import PsynormError
from psynorm.core.destination import write_files
from psynorm.core.options import Setting, declarations
from psynorm.tasks.score.options import ScoreCommandOptions
from tests.sheets.samples import HEADER, ROWS, lines, text_file, workbook

QUICK = {"preset": "starter", "lm": "none"}


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    workbook(Path("x.xlsx"), [HEADER, *ROWS])


def contents():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def score(source="x.xlsx", **options):
    return psynorm.score_files(source, **QUICK, **options)[0]


def add_rating(path):
    book = openpyxl.load_workbook(path)
    book["Main"]["DZ1"], book["Main"]["DZ2"] = "rating", 7
    book.save(path)


def design_file(name, conditions):
    rows = [[item, each, f"Item {item} in {each}."] for item in range(6) for each in conditions]
    return text_file(Path(name), lines([HEADER, *rows]))


def write_lists(source, output):
    return psynorm.lists(source, item="item", by="condition", output=output)


def test_an_untouched_output_is_replaced_and_an_edited_one_is_kept(capsys):
    score(), score(unit="nats")
    assert sorted(map(str, contents())) == ["x.normed.xlsx", "x.xlsx"]
    for number in (1, 2):
        add_rating("x.normed.xlsx")
        assert not score().error
        assert psynorm.load(f"x.normed.backup-{number}.xlsx").sentences["rating"][0] == 7
        assert f"x.normed.backup-{number}.xlsx" in capsys.readouterr().err


@pytest.mark.parametrize("is_loaded", [True, False])
def test_ratings_that_were_added_in_python_are_kept(is_loaded):
    score()
    result = psynorm.load("x.normed.xlsx") if is_loaded else psynorm.score("x.xlsx", **QUICK)
    result.sentences["rating"] = 7
    result.save("x.normed.xlsx")
    score()
    assert psynorm.load("x.normed.backup-1.xlsx").sentences["rating"][0] == 7


def test_a_watch_keeps_an_edited_output():
    watching = psynorm.watch("x.xlsx", **QUICK)
    next(watching)
    add_rating("x.normed.xlsx")
    workbook(Path("x.xlsx"), [HEADER, *ROWS[:2]])
    assert len(next(watching).results[0].sentences) == 2
    assert "rating" in psynorm.load("x.normed.backup-1.xlsx").sentences


def test_the_backup_of_a_csv_output_can_be_loaded():
    score(output="k.csv")
    pd.read_csv("k.words.csv").assign(mine=1).to_csv("k.words.csv", index=False)
    score(output="k.csv")
    assert "mine" in psynorm.load("k.backup-1.csv").words
    assert "mine" not in psynorm.load("k.csv").words


def test_an_output_from_another_computer_is_backed_up_once(monkeypatch, tmp_path_factory):
    write_lists(design_file("in.csv", "ab"), "e.csv")
    monkeypatch.setenv("PSYNORM_CACHE", str(tmp_path_factory.mktemp("other")))
    write_lists(design_file("in.csv", "cd"), "e.csv")
    write_lists(design_file("in.csv", "ef"), "e.csv")
    assert Path("e.backup-1.list2.csv").exists()
    assert not Path("e.backup-2.csv").exists()


@pytest.mark.parametrize(
    "options",
    [
        {"norms": "n.csv", "output": "n.csv"},
        {"frequency": "n.csv", "output": "link.csv"},
        {"user_dict": "n.csv", "output": "./n.csv"},
        {"config": "old.xlsx", "output": "old.xlsx"},
    ],
)
def test_a_file_that_an_option_names_is_an_input(options):
    Path("link.csv").hardlink_to(text_file(Path("n.csv"), "word,valence\n雨伞,5\n"))
    score(output="old.xlsx")
    before = contents()
    assert "is an input" in score(**options).error
    assert contents() == before


def test_no_result_is_saved_over_what_it_was_made_from():
    text_file(Path("n.csv"), "word,valence\n雨伞,5\n")
    score(), score(output="k.csv"), design_file("exp.lme4.csv", "ab")
    before = contents()
    scored = psynorm.score("x.xlsx", norms="n.csv", **QUICK)
    for attempt in [
        lambda: scored.save("n.csv"),
        lambda: scored.save("x.xlsx"),
        lambda: psynorm.load("k.csv").save("k.words.csv"),
        lambda: psynorm.compare(scored).save("x.xlsx"),
        lambda: psynorm.compare("k.csv", output="k.words.csv"),
        lambda: psynorm.lists(psynorm.load("x.normed.xlsx")).save("x.normed.xlsx"),
        lambda: psynorm.match("x.normed.xlsx", 2).save("x.normed.xlsx"),
        lambda: psynorm.predict("妹妹买了", lexicon="n.csv", output="n.csv", **QUICK),
        lambda: psynorm.describe("x.xlsx", stopwords="n.csv", output="n.csv", preset="starter"),
        lambda: write_lists("exp.lme4.csv", "exp.csv"),
    ]:
        with pytest.raises(PsynormError, match="is an input"):
            attempt()
    assert contents() == before


def test_an_unrelated_file_with_a_side_files_name_stops_the_run():
    text_file(Path("k.words.csv"), "mine"), text_file(Path("k.csv"), "mine too")
    before = contents()
    assert "would also replace k.words.csv" in score(output="k.csv").error
    assert contents() == before


def test_only_our_own_untouched_lists_are_deleted():
    text_file(Path("e.list6.csv"), "unrelated")
    write_lists(design_file("five.csv", "abcde"), "e.csv")
    text_file(Path("e.list4.csv"), "edited")
    write_lists(design_file("two.csv", "ab"), "e.csv")
    assert sorted(path.name[6] for path in Path().glob("e.list?.csv")) == list("1246")


def test_training_leaves_the_users_files_in_its_folder():
    Path("model/unfinished-corpus").mkdir(parents=True)
    corpus = text_file(Path("model/unfinished-corpus/raw.txt"), "他来了。\n她走了。\n" * 20)
    psynorm.train_ngram(corpus, "model", tokens="char", workers=1)
    assert list(corpus.parent.iterdir()) == [corpus]
    with pytest.raises(PsynormError, match="is an input"):
        psynorm.train_ngram("model/counts.tsv", "model", tokens="char")


@given(st.lists(st.tuples(st.booleans(), st.sets(st.sampled_from("abc"))), max_size=8))
def test_whatever_the_user_writes_survives_any_runs(tmp_path_factory, steps):
    folder, theirs = tmp_path_factory.mktemp("runs"), {}
    for step, (is_run, sides) in enumerate(steps):
        paths = [folder / "x.csv", *(folder / f"x.{side}.csv" for side in sides)]
        if is_run:
            try:
                write_files({path: lambda file: file.write_text("ours") for path in paths})
            except PsynormError:
                assert sides
        else:
            theirs.pop(paths[-1].read_text() if paths[-1].exists() else None, None)
            paths[-1].write_text(text := f"work {step}")
            theirs[text] = True
        assert theirs.keys() <= {path.read_text() for path in folder.iterdir()}


def with_settings(path, **settings):
    book = openpyxl.load_workbook(path)
    for name, value in settings.items():
        book["about"].append(["settings", name, json.dumps(value)])
    book.save(path)


def test_a_normed_config_gives_only_layout_and_model_settings():
    score(output="sent.xlsx", unit="nats")
    text_file(Path("trust.toml"), "trust_remote_code = true")
    acting = {"output": "mine.csv", "format": "csv", "scheduler": "none", "watch": True}
    with_settings("sent.xlsx", **acting, config="trust.toml", trust_remote_code=True)
    options = ScoreCommandOptions.from_keywords({"inputs": "mine.csv", "config": "sent.xlsx"})
    assert not options.given.keys() & {*acting, "trust_remote_code"}
    assert (options.unit, options.config) == ("nats", "sent.xlsx")


@pytest.mark.parametrize(
    "setting",
    [{"norms": ["//share.invalid/n.csv"]}, {"user_dict": ["a", "b"]}, {"lm": 5}, {"text": {}}],
)
def test_a_recorded_setting_that_is_no_name_or_local_path_is_refused(setting):
    score(output="sent.xlsx")
    with_settings("sent.xlsx", **setting)
    with pytest.raises(PsynormError, match=r"local path|have been changed"):
        psynorm.check("他买了一把雨伞。", config="sent.xlsx")


def test_a_normed_file_may_give_no_option_that_acts():
    withheld = {
        each.name
        for each in declarations(ScoreCommandOptions)
        if not isinstance(each.option, Setting)
    }
    acting = {"inputs", "output", "format", "config", "watch", "scheduler"}
    acting |= {"trust_remote_code", "no_store"}
    assert withheld == acting


@pytest.mark.parametrize("length", [81, 83, 90])
def test_a_name_that_is_too_long_gets_one_line(run_command, length):
    name = "雨" * length + ".csv"
    if length < 84:
        text_file(Path(name), lines([HEADER, *ROWS]))
    status, _, error = run_command("score", name, "--format", "csv", "--preset", "starter")
    assert (status, error.count("\n")) == (2, 1)
    assert "too long" in error


def test_an_input_with_a_long_name_is_scored_to_a_short_one():
    source = text_file(Path("雨" * 83 + ".csv"), lines([HEADER, *ROWS]))
    assert score(source, output="short.xlsx").written == [Path("short.xlsx")]


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_standard_output_gets_one_line(monkeypatch):
    monkeypatch.chdir(Path(psynorm.__file__).parents[1])
    with Path("/dev/full").open("w") as full:
        command = [sys.executable, "-m", "psynorm", "--help"]
        run = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (run.returncode, run.stderr.count("\n")) == (2, 1)
    assert "No space left" in run.stderr
