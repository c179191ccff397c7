"""A transformers model that the user has loaded can be scored with, and is left as it was."""

import math

import pytest
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer

import psynorm
from psynorm import PsynormError
from tests.tiny_models import save_causal

TEXT = "The horse raced past the barn fell."


@pytest.fixture(scope="module", params=["gpt2", "llama"])
def folder(request, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny")
    save_causal(folder, request.param)
    return folder


@pytest.fixture
def loaded(folder):
    return AutoModelForCausalLM.from_pretrained(folder), AutoTokenizer.from_pretrained(folder)


def total(result):
    return result.sentences["lm_surprisal_nats"].item()


def test_each_way_to_give_it_scores_as_its_folder_does(folder, loaded):
    options = {"preset": "english", "unit": "nats"}
    expected = total(psynorm.score(TEXT, lm=folder, **options))
    assert math.isfinite(expected)
    for result in [
        psynorm.Scorer(loaded, **options).score(TEXT),
        psynorm.Scorer(*loaded, **options).score(TEXT),
        psynorm.score(TEXT, lm=loaded, **options),
        psynorm.score(TEXT, lm={"lm": loaded, "other": folder}, **options),
    ]:
        assert total(result) == pytest.approx(expected)


def test_the_users_model_is_left_as_it_was(loaded):
    model = loaded[0].train()

    def state():
        weights = {name: each.tolist() for name, each in model.state_dict().items()}
        trainable = all(each.requires_grad for each in model.parameters())
        config = model.config.to_dict(), model.config._attn_implementation
        return weights, trainable, model.training, repr(model), config

    model.config.architectures = None  # saving a model fills this in
    before = state()
    psynorm.score(TEXT, lm=loaded, preset="english", dtype="bfloat16")
    assert state() == before


def test_the_weights_in_memory_are_scored_and_named_in_about(folder, loaded):
    first = psynorm.Scorer(loaded, preset="english", unit="nats")
    before = first.score(TEXT)
    with torch.no_grad():
        loaded[0].get_input_embeddings().weight.mul_(3)
    second = psynorm.Scorer(loaded, preset="english", unit="nats")
    assert total(second.score(TEXT)) != pytest.approx(total(before))
    assert total(first.score(TEXT)) == total(before)
    revisions = [each.toolkit.cards["lm"].revision for each in (first, second)]
    assert revisions[0] != revisions[1]
    about = before.about.to_csv()
    assert f"{folder.name} (loaded in Python)" in about and revisions[0] in about


def test_its_normed_file_asks_for_the_model_again(loaded, tmp_path):
    psynorm.score(TEXT, lm=loaded, preset="english").save(tmp_path / "a.xlsx")
    with pytest.raises(PsynormError, match="was loaded in Python"):
        psynorm.Scorer(config=tmp_path / "a.xlsx")
    assert "lm" in psynorm.Scorer(loaded, config=tmp_path / "a.xlsx").toolkit.causal


def test_what_could_not_be_scored_faithfully_is_refused(folder, loaded):
    model, tokenizer = loaded
    with pytest.raises(PsynormError, match="needs its tokenizer"):
        psynorm.Scorer(model, preset="english")
    with pytest.raises(PsynormError, match="and then its tokenizer"):
        psynorm.Scorer(tokenizer, model, preset="english")
    another = AutoModelForCausalLM.from_pretrained(folder), tokenizer
    with pytest.raises(PsynormError, match="to a new Scorer"):
        psynorm.Scorer(loaded, preset="english").score(TEXT, lm=another)
    model.get_input_embeddings().register_forward_hook(lambda layer, given, out: out * 0)
    with pytest.raises(PsynormError, match="code of its own"):
        psynorm.Scorer(loaded, preset="english")
