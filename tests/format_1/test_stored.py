"""What psynorm 0.1.0 wrote opens whole. `make.py` says how the files were made."""

import json
import lzma
import shutil
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

import psynorm

STORED = Path(__file__).with_name("stored")
EXPECTED = json.loads(lzma.decompress((STORED / "expected.json.xz").read_bytes()))
NORMED = [name for name in EXPECTED if name != "model folders"]


@pytest.fixture(autouse=True)
def in_a_copy(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(STORED, tmp_path / "stored"))


def assert_holds(table, recorded):
    """`table` has every recorded column, with the recorded values."""
    now = json.loads(table[recorded["columns"]].to_json(orient="split"))
    pd.testing.assert_frame_equal(
        pd.DataFrame(now["data"], columns=now["columns"]),
        pd.DataFrame(recorded["data"], columns=recorded["columns"]),
        atol=1e-3,
    )


@pytest.mark.parametrize("name", NORMED)
def test_a_normed_file_opens_with_every_value(name):
    result = psynorm.load(*name.split(":"))
    for table in ("sentences", "words", "regions", "tokens"):
        assert_holds(getattr(result, table), EXPECTED[name][table])
    about = {tuple(row) for row in result.about.to_numpy().tolist()}
    recorded = {tuple(row) for row in EXPECTED[name]["about"]["data"] if row[0] != "checksums"}
    assert recorded <= about


@pytest.mark.parametrize(
    "name", ["long.xlsx", "long.csv", "wide.xlsx", "wide.csv", "frames.xlsx", "crossed.xlsx"]
)
def test_lists_and_tests_can_be_made_from_it(name):
    assert psynorm.lists(name).lists.groupby("list").size().tolist() == [4, 4]
    assert "starter_gpt2_surprisal_bits" in " ".join(psynorm.compare(name).pairs["measure"])


@pytest.mark.parametrize(("name", "header"), [("long.xlsx", 3), ("wide.xlsx", 1)])
def test_edits_to_it_are_followed(name, header):
    before, book = psynorm.load(name), openpyxl.load_workbook(name)
    book["items"].delete_rows(header + 1)
    book["regions"].move_range("A2:CZ2", rows=book["regions"].max_row)
    book.save(name)
    after = psynorm.load(name)
    assert after.sentences["row"][0] == header + 1
    for table, column in (("words", "word"), ("regions", "text")):
        now, then = (each.frames[table][column].tolist() for each in (after, before))
        assert now == then[len(then) - len(now) :]
    book["items"].cell(header + 1, 3 + (name == "long.xlsx")).value = "他走了。"
    book.save(name)
    with pytest.raises(psynorm.PsynormError, match=f"row {header + 1} has been edited"):
        psynorm.lists(name)


def test_vectors_open():
    result = psynorm.load("vectors.xlsx")
    assert len(result.vectors["starter_gpt2"]) == len(result.words)


def test_model_folders_give_the_values_that_they_gave():
    models = {"ngram": "ngram", "embeddings": "word_vectors", "classifier": "classifier"}
    result = psynorm.score(["妹妹带了一把【雨伞】。"], preset="starter", lm="none", **models)
    recorded = EXPECTED["model folders"]["sentences"]
    [values] = [dict(zip(recorded["columns"], row, strict=True)) for row in recorded["data"]]
    for column in ("ngram_surprisal_bits", "target_embeddings_similarity", "classifier_p_odd"):
        assert result.sentences.loc[0, column] == pytest.approx(values[column], abs=1e-3)


def test_a_prepared_corpus_still_trains_the_same_model():
    psynorm.train_ngram("corpus", output="again", order=2)
    again, stored = (Path(name, "model.arpa").read_text("utf-8") for name in ("again", "ngram"))
    assert sorted(again.splitlines()) == sorted(stored.splitlines())
