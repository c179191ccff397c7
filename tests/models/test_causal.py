import json
import shutil
from pathlib import Path

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoModel, AutoModelForCausalLM, AutoTokenizer

from psynorm import PsynormError
from psynorm.models import kernels, tuning
from psynorm.models.causal import load_causal
from psynorm.models.causal.readout import windows
from psynorm.models.masked import MaskedModel
from psynorm.models.protocol import Flag, Passage, Request
from tests.tiny_models import ARCHITECTURES, save_causal, save_masked

TOLERANCE = 1e-3 * np.log(2)
TEXTS = [
    "The boy didn't eat the cake, so I did.",
    "The boy didn't eat the pie.",
    "The boy",
    "A",
    "The old man the boats, and the young man the oars, while everyone else just watches them.",
    "The boy",
]


def plain_pass(folder, ids):
    """Log-probabilities and hidden states from transformers alone, one text at a time."""
    network = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    for each in ids:
        with torch.no_grad():
            output = network(torch.tensor([each]), output_hidden_states=True)
        yield output.logits[0].double().log_softmax(-1).numpy(), output.hidden_states


def assert_equals_plain_pass(model, folder, texts=TEXTS):
    scores = model.score([Passage(text) for text in texts], Request(layers=[0, -1]))
    ids = AutoTokenizer.from_pretrained(folder)(texts, add_special_tokens=False)["input_ids"]
    for i, (log_probs, states) in enumerate(plain_pass(folder, [[0, *each] for each in ids])):
        mine = scores.passage == i
        expected = -log_probs[np.arange(len(log_probs)), [*ids[i], 0]]
        np.testing.assert_allclose(scores.surprisal[mine], expected, atol=TOLERANCE)
        entropy = -(np.exp(log_probs) * log_probs).sum(-1)
        np.testing.assert_allclose(scores.entropy[mine], entropy, atol=TOLERANCE)
        for place, layer in enumerate([0, -1]):
            vectors = scores.vectors[mine][:-1, place]
            np.testing.assert_allclose(vectors, states[layer][0, 1:], atol=1e-3)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return save_causal(tmp_path_factory.mktemp("gpt2"))


@pytest.fixture(scope="module")
def model(folder):
    return load_causal(folder)


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_every_architecture_equals_a_plain_pass(architecture, tmp_path):
    folder = save_causal(tmp_path, architecture)
    model = load_causal(folder)
    takes_plain_batches = architecture in ("bloom", "sliding_mistral", "softcapped_gemma2")
    assert model.engine.shares_prefixes != takes_plain_batches
    assert_equals_plain_pass(model, folder)


@pytest.mark.parametrize("architecture", ["gpt2", "llama", "qwen2", "gpt_neox"])
def test_plain_batches_agree_with_shared_prefixes(architecture, tmp_path, monkeypatch):
    folder = save_causal(tmp_path, architecture)
    passages = [Passage(text) for text in TEXTS]
    shared = load_causal(folder).score(passages, Request())
    monkeypatch.setattr("psynorm.models.causal.engine.TREE_ARCHITECTURES", ())
    plain = load_causal(folder)
    assert not plain.engine.shares_prefixes
    expected = plain.score(passages, Request())
    np.testing.assert_allclose(shared.surprisal, expected.surprisal, atol=TOLERANCE)
    np.testing.assert_allclose(shared.entropy, expected.entropy, atol=TOLERANCE)


@pytest.mark.parametrize("kernel", kernels.KERNELS)
def test_results_do_not_depend_on_the_kernel(kernel, folder, monkeypatch):
    if not kernels._works(kernels.KERNELS[kernel]):
        pytest.skip("this build of PyTorch lacks the kernel")
    monkeypatch.setattr(tuning, "fastest_on_cpu", lambda: tuning.Tuning(kernel, 512))
    assert_equals_plain_pass(load_causal(folder, "cpu"), folder)


def test_the_fastest_settings_are_timed_once_for_each_processor(tmp_path, monkeypatch):
    timed = []

    def token_time(network, tokens):
        timed.append(tokens)
        return {"slow": 2, "fast": 1}[network] * {2048: 0.9}.get(tokens, 1)

    monkeypatch.setenv("PSYNORM_CACHE", str(tmp_path))
    monkeypatch.setattr(kernels, "usable_kernels", lambda: ["slow", "fast"])
    monkeypatch.setattr(tuning, "_feed_forward_blocks", str)
    monkeypatch.setattr(tuning, "_token_time", token_time)
    in_a_new_process = tuning.fastest_on_cpu.__wrapped__
    assert in_a_new_process() == ("fast", 2048)
    once = len(timed)
    assert in_a_new_process() == ("fast", 2048)
    assert len(timed) == once
    monkeypatch.setattr(tuning.platform, "node", lambda: "another node")
    in_a_new_process()
    assert len(timed) == 2 * once


def test_a_context_is_read_but_its_own_values_are_not_computed(model):
    context = "The boy didn't"
    whole = model.score([Passage(TEXTS[0])], Request())
    scores = model.score([Passage(TEXTS[0], context_length=len(context))], Request())
    late = scores.end > len(context)
    assert np.isnan(scores.surprisal[~late]).all()
    for name in ("surprisal", "entropy", "entropy_after"):
        expected = getattr(whole, name)[late]
        np.testing.assert_allclose(getattr(scores, name)[late], expected, atol=TOLERANCE)


@given(
    st.lists(st.text("ab ", max_size=120), min_size=1, max_size=8), st.sampled_from([7, 64, 1024])
)
def test_a_text_scores_the_same_in_any_company(model, texts, batch_tokens):
    model.engine.batch_tokens = batch_tokens
    together = model.score([Passage(text) for text in texts], Request())
    alone = [model.score([Passage(text)], Request()).surprisal for text in texts]
    np.testing.assert_allclose(together.surprisal, np.concatenate(alone), atol=TOLERANCE)


def test_a_notebooks_reduced_precision_is_set_aside_and_put_back(model):
    passages, seen = [Passage(text) for text in TEXTS], []
    expected = model.score(passages, Request()).surprisal
    torch.set_float32_matmul_precision("medium")
    try:
        with model.engine.network.base_model.register_forward_pre_hook(
            lambda *_: seen.append(torch.get_float32_matmul_precision())
        ):
            found = model.score(passages, Request()).surprisal
        assert torch.get_float32_matmul_precision() == "medium"
    finally:
        torch.set_float32_matmul_precision("highest")
    assert set(seen) == {"highest"}
    np.testing.assert_allclose(found, expected, atol=TOLERANCE)


def test_running_out_of_memory_shrinks_the_batch(folder):
    model = load_causal(folder)
    failures = []

    def fail_when_large(_module, _arguments, keywords):
        if keywords["input_ids"].numel() > 80:
            failures.append(keywords["input_ids"].numel())
            raise torch.OutOfMemoryError("CUDA out of memory")

    model.engine.network.base_model.register_forward_pre_hook(fail_when_large, with_kwargs=True)
    assert_equals_plain_pass(model, folder)
    assert failures
    with pytest.raises(PsynormError, match="bfloat16"):
        model.score([Passage("z" * 200)], Request())


@given(st.integers(1, 400), st.integers(4, 40), st.integers(0, 1))
def test_windows_read_each_token_once_with_half_a_window_before_it(length, size, opening):
    found = windows(length, size, opening)
    assert [i for _, new, stop in found for i in range(new, stop)] == list(range(length))
    for start, new, stop in found[1:]:
        assert new - start >= size / 2
        assert stop - start + opening <= size


def test_a_long_text_is_windowed_and_flagged(tmp_path):
    folder = save_causal(tmp_path, positions=16)
    text = "zq" * 12  # one token a letter
    scores = load_causal(folder).score([Passage("zq"), Passage(text)], Request())
    ids = AutoTokenizer.from_pretrained(folder)(text)["input_ids"]
    mine = scores.passage == 1
    assert list(np.flatnonzero(scores.flags[mine] & Flag.WINDOWED)) == list(range(16, 24))
    [(log_probs, _)] = plain_pass(folder, [[0, *ids[7:16]]])
    assert scores.surprisal[mine][16] == pytest.approx(-log_probs[-1, ids[16]], abs=TOLERANCE)


def test_a_cut_inside_a_token_follows_the_chain_rule(model, folder):
    tokenizer = AutoTokenizer.from_pretrained(folder)
    text = "小王买了一把雨伞。"
    scores = model.score([Passage(text, range(len(text) + 1))], Request())
    assert len(scores.splits.token) > 2
    ids = tokenizer(text)["input_ids"]
    [(log_probs, _)] = plain_pass(folder, [[0, *ids]])
    vocabulary, spelled = tokenizer.get_vocab(), tokenizer.convert_ids_to_tokens(ids)
    for token, offset, found in zip(*vars(scores.splits).values(), strict=True):
        # Every hanzi is three bytes, and a byte-level token has one letter a byte.
        left, i = 3 * offset, 0
        while left >= len(spelled[i]):
            left, i = left - len(spelled[i]), i + 1
        sharing = [j for name, j in vocabulary.items() if name.startswith(spelled[i][:left])]
        up_to_cut = -log_probs[range(i), ids[:i]].sum() - np.logaddexp.reduce(log_probs[i, sharing])
        assert scores.surprisal[:token].sum() + found == pytest.approx(up_to_cut, abs=TOLERANCE)


def test_a_masked_model_is_refused(tmp_path):
    with pytest.raises(PsynormError, match="--masked-lm"):
        load_causal(save_masked(tmp_path))


def test_a_model_saved_without_its_output_layer_is_not_called_damaged(tmp_path):
    encoder, decoder = save_masked(tmp_path / "a"), save_causal(tmp_path / "b", "llama")
    for load, folder in [(MaskedModel, encoder), (load_causal, decoder)]:
        AutoModel.from_pretrained(folder).save_pretrained(folder)
        with pytest.raises(PsynormError, match=r"no output layer.*sentence encoder"):
            load(folder)


def edit_config(folder, **changes):
    path = folder / "config.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


@pytest.mark.parametrize(
    "damage",
    [
        lambda folder: (folder / "config.json").unlink(),
        lambda folder: (folder / "config.json").write_text("{"),
        lambda folder: (folder / "model.safetensors").unlink(),
        lambda folder: (folder / "model.safetensors").write_bytes(b"cut short"),
        lambda folder: [path.unlink() for path in folder.glob("tokenizer*")],
        lambda folder: edit_config(folder, n_layer=3),
    ],
    ids=["no config", "bad config", "no weights", "bad weights", "no tokenizer", "missing layer"],
)
def test_a_broken_folder_gets_one_line_that_names_it(damage, folder, tmp_path):
    broken = Path(shutil.copytree(folder, tmp_path / "broken"))
    damage(broken)
    with pytest.raises(PsynormError, match="broken") as refusal:
        load_causal(str(broken))
    assert "\n" not in str(refusal.value)


def test_a_models_own_code_does_not_run_unasked(folder, tmp_path):
    custom = Path(shutil.copytree(folder, tmp_path / "custom"))
    (custom / "own.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w').close()")
    edit_config(custom, model_type="own", auto_map={"AutoConfig": "own.Config"})
    with pytest.raises(PsynormError, match="--trust-remote-code"):
        load_causal(str(custom))
    assert not (tmp_path / "ran").exists()
