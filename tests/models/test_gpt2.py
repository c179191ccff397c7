"""psynorm's own GPT-2 network against that of transformers."""

import json
import subprocess
import sys

import numpy as np
import pytest
import torch
from safetensors.torch import load_file, save_file

from psynorm.core.errors import PsynormError
from psynorm.models.causal import load_causal
from psynorm.models.causal.gpt2 import Gpt2
from psynorm.models.protocol import Passage, Request
from tests.tiny_models import TEXTS, save_causal


@pytest.fixture
def folder(tmp_path):
    save_causal(tmp_path)
    # A new model's biases are all 0 and its layer norms all 1, which would hide a mix-up.
    torch.manual_seed(0)
    weights = load_file(tmp_path / "model.safetensors")
    weights = {name: each + 0.1 * torch.randn_like(each) for name, each in weights.items()}
    save_file(weights, tmp_path / "model.safetensors")
    return tmp_path


def assert_as_in_transformers(folder, monkeypatch, is_ours):
    model = load_causal(str(folder))
    assert isinstance(model.engine.network, Gpt2) == is_ours
    monkeypatch.setattr("psynorm.models.causal.model.load_gpt2", lambda *_: None)
    asked = list(map(Passage, TEXTS)), Request(layers=[0, 1, -1])
    ours, theirs = model.score(*asked), load_causal(str(folder)).score(*asked)
    for name in ("surprisal", "entropy", "vectors"):
        np.testing.assert_allclose(getattr(ours, name), getattr(theirs, name), atol=2e-4)


@pytest.mark.parametrize(
    ("setting", "is_ours"),
    [
        ({}, True),
        ({"activation_function": "gelu_pytorch_tanh", "layer_norm_epsilon": 0.1}, True),
        ({"activation_function": "gelu"}, False),
        ({"scale_attn_weights": False}, False),
        ({"scale_attn_by_inverse_layer_idx": True}, False),
        ({"n_layer": 1}, False),
    ],
)
def test_only_a_plain_gpt2_is_run_here(folder, monkeypatch, setting, is_ours):
    config = json.loads((folder / "config.json").read_text())
    (folder / "config.json").write_text(json.dumps(config | setting))
    assert_as_in_transformers(folder, monkeypatch, is_ours)


@pytest.mark.parametrize("tied", [True, False])
def test_an_older_file_with_masks_and_an_output_layer(folder, monkeypatch, tied):
    weights = load_file(folder / "model.safetensors")
    weights["lm_head.weight"] = weights["transformer.wte.weight"] * (1 if tied else 2)
    weights["transformer.h.0.attn.bias"] = torch.ones(1, 1, 256, 256).tril()
    weights["transformer.h.0.attn.masked_bias"] = torch.tensor(-1e4)
    torch.save(weights, folder / "pytorch_model.bin")
    (folder / "model.safetensors").rename(folder / "unused")
    assert_as_in_transformers(folder, monkeypatch, is_ours=tied)


def test_a_missing_weight_is_refused(folder):
    weights = load_file(folder / "model.safetensors")
    del weights["transformer.h.1.mlp.c_fc.bias"]
    (folder / "model.safetensors").rename(folder / "unused")
    save_file(weights, folder / "model.safetensors")
    with pytest.raises(PsynormError, match="lack weights"):
        load_causal(str(folder))


def test_the_starter_needs_none_of_the_modelling_code_of_transformers():
    script = "import psynorm, sys; psynorm.score('他来了。', preset='starter'); print(*sys.modules)"
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert "torch" in run.stdout.split()
    assert "transformers.modeling_utils" not in run.stdout.split()
