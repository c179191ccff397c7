"""Stored scores equal fresh ones, and no sentence reaches a neural model twice."""

import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import transformers
from hypothesis import given, settings
from hypothesis import strategies as st

import psynorm
from psynorm.core import stored
from psynorm.models.causal.model import CausalModel
from tests.default_models import build_parser
from tests.mirror import serving
from tests.network_guard import CLOSED_PORT
from tests.tasks import test_presets
from tests.tiny_models import SIZES, save_causal, save_masked, wordpiece_tokenizer

TEXTS = ["the cat sat on the mat.", "the dog ran home."]
PIECES = ["the ", "cat", " sat", "妹妹", "买了", "西瓜", "。", "，", "镊", "😀", "“", " ", "12"]
phrases = st.lists(st.sampled_from(PIECES), max_size=4).map("".join)
marked = st.builds("{}【{}】{}".format, phrases, st.sampled_from(["买", "西瓜", "at"]), phrases)
rows = st.lists(st.tuples(phrases, phrases | marked), min_size=1, max_size=4)


@pytest.fixture(scope="module", autouse=True)
def store_on():
    with pytest.MonkeyPatch.context() as patch:
        patch.delenv("PSYNORM_NO_STORE")
        yield


@pytest.fixture(autouse=True)
def empty_store(store_on):
    psynorm.clear_store()


@pytest.fixture
def english(tmp_path):
    return {"preset": "english", "lm": save_causal(tmp_path / "model")}


@pytest.fixture
def reached(monkeypatch):
    """The texts that reach a causal model."""
    texts, score = [], CausalModel.score

    def spy(model, passages, request):
        texts.extend(each.text for each in passages)
        return score(model, passages, request)

    monkeypatch.setattr(CausalModel, "score", spy)
    return texts


@pytest.fixture(scope="module")
def scorers(store_on, tmp_path_factory, tiny_hanlp):
    """Two Scorers with every kind of model that is stored: one with the store, and one without."""
    folder = tmp_path_factory.mktemp("models")
    tokenizer = wordpiece_tokenizer()
    config = transformers.BertConfig(vocab_size=len(tokenizer), intermediate_size=48, **SIZES)
    transformers.BertForSequenceClassification(config).save_pretrained(folder / "classifier")
    tokenizer.save_pretrained(folder / "classifier")
    options = {
        "lm": {"bytes": save_causal(folder / "causal", positions=32), "chars": "starter_gpt2"},
        "masked_lm": save_masked(folder / "masked"),
        "classifier": folder / "classifier",
        "ngram": "none",
        "hanlp_tok": tiny_hanlp.tok,
        "hanlp_pos": tiny_hanlp.pos,
        "hanlp_dep": build_parser(folder, tiny_hanlp),
    }
    return psynorm.Scorer(**options), psynorm.Scorer(**options, no_store=True)


def assert_same(ours, fresh):
    for name in ("sentences", "words", "regions", "tokens", "problems", "about"):
        pd.testing.assert_frame_equal(getattr(ours, name), getattr(fresh, name), atol=1e-3)
    assert ours.vectors.keys() == fresh.vectors.keys()
    for label, values in fresh.vectors.items():
        np.testing.assert_allclose(ours.vectors[label], values, atol=1e-3)


@settings(max_examples=20)
@given(
    earlier=rows,
    added=rows,
    options=st.sampled_from([{}, {"no_bos": True}, {"vectors": "words"}, {"add": "syntax"}]),
)
def test_stored_results_equal_fresh_ones(scorers, earlier, added, options):
    def score(scorer, rows):
        table = pd.DataFrame([("", "妹妹买了西瓜。"), *rows], columns=["context", "sentence"])
        return scorer.score(table, text="sentence", context="context", **options)

    with_store, without = scorers
    score(with_store, earlier)
    edited = [*added, *reversed(earlier)]
    assert_same(score(with_store, edited), score(without, edited))


def test_every_model_of_the_property_test_is_stored(scorers):
    toolkit = scorers[0].toolkit
    parts = [*toolkit.neural.values(), *toolkit.classifiers.values()]
    for part in (*parts, toolkit.segmenter, toolkit.load_parser()):
        part.each("question", ["text"], lambda model, missing: ["first"])
        assert part.each("question", ["text"], lambda model, missing: ["second"]) == ["first"]


def test_only_an_edited_sentence_is_scored_again(english, reached):
    psynorm.score(TEXTS, **english)
    edited = ["the cat ran.", TEXTS[1]]
    result = psynorm.score(edited, **english, unit="nats")
    assert reached == [*TEXTS, "the cat ran."]
    assert_same(result, psynorm.score(edited, **english, unit="nats", no_store=True))


def test_watch_and_batches_share_the_store(english, reached, tmp_path):
    path = tmp_path / "a.csv"
    path.write_text(f"sentence\n{TEXTS[0]}\n")
    psynorm.score_files(path, **english)
    outcomes = psynorm.watch(path, **english)
    next(outcomes)
    path.write_text(f"sentence\n{TEXTS[1]}\n{TEXTS[0]}\n")
    assert len(next(outcomes).results[0].sentences) == 2
    assert reached == TEXTS


@pytest.mark.parametrize("change", ["weights", "config", "code", "dtype", "no_bos", "context"])
def test_a_change_that_could_move_a_value_is_noticed(english, reached, monkeypatch, change):
    psynorm.score(TEXTS, **english)
    folder, source = Path(english["lm"]), TEXTS
    if change == "weights":
        content = (folder / "model.safetensors").read_bytes()
        (folder / "model.safetensors").write_bytes(content[:-4] + bytes(4))
    elif change == "config":
        config = json.loads((folder / "config.json").read_text())
        (folder / "config.json").write_text(json.dumps(config | {"layer_norm_epsilon": 0.1}))
    elif change == "code":
        monkeypatch.setattr(stored, "_software", lambda: ["another version"])
    elif change == "context":  # the same characters, divided differently
        source = pd.DataFrame({"context": ["the"] * 2, "sentence": [t[4:] for t in TEXTS]})
        english |= {"text": "sentence", "context": "context"}
    else:
        english[change] = {"dtype": "bfloat16", "no_bos": True}[change]
    psynorm.score(source, **english)
    assert reached == TEXTS * 2


def test_a_model_that_is_replaced_during_a_session_stores_nothing(english, tmp_path):
    scorer = psynorm.Scorer(**english)
    shutil.move(english["lm"], tmp_path / "first")
    save_causal(tmp_path / "model", "llama")
    scorer.score(TEXTS)
    assert_same(psynorm.score(TEXTS, **english), psynorm.score(TEXTS, **english, no_store=True))


def test_the_store_can_be_turned_off_and_cleared(english, reached, run_command, monkeypatch):
    psynorm.score(TEXTS, **english, no_store=True)
    assert psynorm.clear_store() == 0
    psynorm.score(TEXTS, **english)
    status, printed, _ = run_command("models", "--clear-store")
    assert status == 0 and "Cleared" in printed
    psynorm.score(TEXTS, **english)
    monkeypatch.setenv("PSYNORM_NO_STORE", "1")
    psynorm.score(TEXTS, **english)
    assert reached == TEXTS * 4


def test_predictions_and_similarity_use_the_model_behind_the_store(english):
    options = english | {"predictions": 2, "similarity": True}
    fresh = psynorm.score("the cat 【sat】.", **options, no_store=True)
    for _ in range(2):
        assert_same(psynorm.score("the cat 【sat】.", **options), fresh)


def test_with_no_edit_the_default_preset_imports_no_torch(default_site, tmp_path, monkeypatch):
    (tmp_path / "items.csv").write_text("sentence\n妹妹昨天买了【西瓜】。\n", encoding="utf-8")
    report = "import atexit, sys; atexit.register(lambda: print('torch' in sys.modules))\n"
    monkeypatch.setattr(test_presets, "GUARDED_COMMAND", report + test_presets.GUARDED_COMMAND)
    with serving(default_site) as mirror:
        first = test_presets.run_psynorm(tmp_path, mirror.url, "score", "items.csv", "-o", "1.csv")
    second = test_presets.run_psynorm(tmp_path, CLOSED_PORT, "score", "items.csv", "-o", "2.csv")
    assert (first.stderr, second.stderr) == ("", "")
    assert (first.stdout.split()[-1], second.stdout.split()[-1]) == ("True", "False")
    assert_same(psynorm.load(tmp_path / "2.csv"), psynorm.load(tmp_path / "1.csv"))
