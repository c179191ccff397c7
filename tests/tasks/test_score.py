import os
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import psynorm
from psynorm.scoring import pipeline
from tests.dask_cluster import local_cluster

EXAMPLE = Path(__file__).parents[2] / "stimuli" / "chinese_2x2.xlsx"
QUICK = ("--preset", "starter", "--lm", "none")
KEYWORDS = {"preset": "starter", "lm": "none"}


def sheet(path, *sentences):
    rows = [f"{i},{sentence}\n" for i, sentence in enumerate(sentences, 1)]
    path.parent.mkdir(exist_ok=True)
    path.write_text("item,sentence\n" + "".join(rows), encoding="utf-8")
    return path


@pytest.fixture
def scored(monkeypatch):
    """The texts that reach the models."""
    texts, score_batch = [], pipeline.score_batch

    def spy(stimuli, *arguments):
        texts.extend(each.text for each in stimuli)
        return score_batch(stimuli, *arguments)

    monkeypatch.setattr(pipeline, "score_batch", spy)
    return texts


@pytest.mark.parametrize("suffix", ["xlsx", "csv", "tsv", "parquet"])
def test_the_example_is_saved_and_loaded_whole(starter, tmp_path, suffix):
    result = starter.score(EXAMPLE, vectors="words")
    result.save(tmp_path / f"x.{suffix}")
    loaded = psynorm.load(tmp_path / f"x.{suffix}")
    for name in ("sentences", "words", "regions", "tokens", "problems"):
        pd.testing.assert_frame_equal(getattr(loaded, name), getattr(result, name))
    assert (loaded.vectors["starter_gpt2"] == result.vectors["starter_gpt2"]).all()
    assert loaded.settings == result.settings


def test_about_explains_every_column_and_states_the_corpus_size(starter):
    result = starter.score(EXAMPLE)
    meanings = result.about.query("section == 'columns'").set_index("name")["value"]
    assert {*result.scores, *result.tokens} <= set(meanings.index)
    assert not meanings.str.contains("--norms").any()
    assert "4,460,441" in result.about.query("name == 'methods'")["value"].item()


def test_a_users_column_with_one_of_our_names_is_kept(starter):
    frame = pd.DataFrame({"word": ["a"], "pos": ["mine"], "text": ["他买书。"]})
    result = starter.score(frame, text="text", item="word")
    assert result.sentences["pos"][0] == "mine"
    assert (
        result.sentences["pos_psynorm"][0]
        == result.scores["pos"][0]
        == result.words["pos"].str.cat(sep=" ")
    )
    assert result.words[["word_user", "word"]].iloc[0].tolist() == ["a", "他"]


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        (["absent.csv"], "absent.csv"),
        ([EXAMPLE, "--sheet", "nowhere"], "nowhere"),
        ([EXAMPLE, "--text", "sentense"], "sentense"),
        ([EXAMPLE, "--unit", "bans"], "bits, nats, log10"),
        ([EXAMPLE, "--preset", "klingon"], "starter"),
        ([EXAMPLE, "--layer", "top"], "--layer"),
        ([EXAMPLE, "--device", "abacus"], "--device"),
        ([EXAMPLE, "--colour"], "--colour"),
        ([EXAMPLE, "--lm", "a", "--lm", "b"], "label"),
        ([EXAMPLE, "--lm", "none", "--vectors", "words"], "--vectors"),
        ([EXAMPLE, "-o", "no/such/folder/x.xlsx"], "folder"),
        ([EXAMPLE, "-o", "x.pdf"], "x.pdf"),
        ([EXAMPLE, "-o", EXAMPLE], EXAMPLE.name),
        ([EXAMPLE, "--config", "absent.toml"], "absent.toml"),
    ],
)
def test_a_slip_gets_one_line_before_any_model_loads(
    arguments, named, run_command, monkeypatch, tmp_path
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(
        "psynorm.tasks.score.batch.load_toolkit", lambda _: pytest.fail("models loaded")
    )
    status, _, error = run_command("score", *arguments)
    assert status == 2
    assert named in error
    assert error.count("\n") == 1


def test_a_loaded_scorer_refuses_other_models(starter):
    with pytest.raises(psynorm.PsynormError, match="new Scorer"):
        starter.score(["他来了。"], lm="none")
    with pytest.raises(psynorm.PsynormError, match="Did you mean context"):
        starter.score(["他来了。"], contxt="a")


def test_a_batch_scores_each_sentence_once_and_outlives_a_bad_file(tmp_path, run_command, scored):
    sheet(tmp_path / "in" / "a.csv", "他来了。", "【雨】停了。")
    sheet(tmp_path / "in" / "b.csv", "天黑了。", "他来了。")
    (tmp_path / "in" / "broken.xlsx").write_bytes(b"not a workbook")
    status, output, error = run_command("score", tmp_path / "in", *QUICK, "-o", tmp_path / "out")
    assert status == 2
    assert "Scored 2 of 3" in output
    assert "broken.xlsx" in error
    assert sorted(scored) == sorted(["他来了。", "雨停了。", "天黑了。"])
    a, b = (psynorm.load(tmp_path / "out" / f"{name}.normed.xlsx").sentences for name in "ab")
    assert a["ngram_surprisal_bits"][0] == b["ngram_surprisal_bits"][1]
    assert "target_text" in a
    assert "target_text" not in b


def test_inputs_of_one_name_get_outputs_of_their_own(tmp_path):
    inputs = [sheet(tmp_path / name / "x.csv", f"他叫{name}。") for name in "甲乙丙丁戊"]
    outcomes = psynorm.score_files(inputs, output=tmp_path / "out", format="csv", **KEYWORDS)
    texts = [psynorm.load(each.output).sentences["scored_text"][0] for each in outcomes]
    assert texts == [f"他叫{name}。" for name in "甲乙丙丁戊"]


def test_a_config_file_or_a_normed_file_repeats_a_run(tmp_path, run_command):
    source, config = sheet(tmp_path / "a.csv", "他 来 了。"), tmp_path / "lab.toml"
    config.write_text('preset = "starter"\nlm = "none"\nunit = "nats"\ntarget-region = -1\n')
    assert run_command("score", source, "--config", config, "--unit", "log10")[0] == 0
    first = tmp_path / "a.normed.xlsx"
    assert run_command("score", source, "--config", first, "-o", tmp_path / "again.xlsx")[0] == 0
    again = psynorm.load(tmp_path / "again.xlsx").sentences
    assert "target_ngram_surprisal_log10" in again
    pd.testing.assert_frame_equal(again, psynorm.load(first).sentences)


def test_a_repeated_run_does_not_guess_columns_that_were_turned_off(tmp_path, starter):
    starter.score(EXAMPLE, item="none", by="none").save(tmp_path / "x.xlsx")
    assert not {"item", "expectancy"} & set(
        starter.score(EXAMPLE, config=tmp_path / "x.xlsx").words
    )


def test_watch_outlives_a_half_written_save(tmp_path):
    path = tmp_path / "a.xlsx"

    def save(*sentences):
        pd.DataFrame({"sentence": sentences}).to_excel(path, index=False)

    save("他来了。", "雨停了。")
    outcomes = psynorm.watch(path, **KEYWORDS)
    assert next(outcomes).error is None
    path.write_bytes(path.read_bytes()[:500])
    assert "a.xlsx" in next(outcomes).error
    save("天黑了。", "他来了。")
    written = psynorm.load(next(outcomes).output)
    pd.testing.assert_frame_equal(written.words, psynorm.score(path, **KEYWORDS).words)


def test_a_cluster_gives_the_same_tables(tmp_path, monkeypatch):
    monkeypatch.setattr("psynorm.tasks.score.dask_cluster.TASK_CHARACTERS", 400)
    with local_cluster() as (address, _):
        [outcome] = psynorm.score_files(
            EXAMPLE, output=tmp_path / "x.parquet", scheduler=address, **KEYWORDS
        )
    pd.testing.assert_frame_equal(
        outcome.results[0].words, psynorm.score(EXAMPLE, **KEYWORDS).words
    )


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], "torch pandas numpy"),
        (["check", EXAMPLE], "torch"),
        (["score", EXAMPLE, *QUICK, "-o", "x.xlsx"], "torch scipy sklearn gensim dask"),
    ],
)
def test_light_commands_import_nothing_heavy(arguments, unwanted, tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "psynorm", *map(os.fspath, arguments)]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in run.stderr.decode().splitlines()}
    assert "click" in imported
    assert not imported & set(unwanted.split())
