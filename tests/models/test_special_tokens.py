"""Which token starts a text, and what becomes of the end token where a text goes on."""

import json
import math
import shutil

import numpy as np
import pytest
import torch
from transformers import AutoModelForCausalLM, AutoTokenizer, GPT2Config

import psynorm
from psynorm import PsynormError
from psynorm.core.files import BUNDLED
from psynorm.models.causal import load_causal
from psynorm.models.causal.special_tokens import start_and_end_ids
from psynorm.models.masked import MaskedModel
from psynorm.models.protocol import Flag, Passage, Request
from psynorm.models.stops import closes_sentence
from tests.tiny_arpa import Backoff, load
from tests.tiny_models import byte_tokenizer, save_causal, save_masked, wordpiece_tokenizer

TOLERANCE = 1e-3 * math.log(2)
STARTER = BUNDLED / "starter_gpt2"
CONTEXT, TEXT = "小明今天很累。", "他很早就睡了。"


@pytest.mark.parametrize(
    ("bos", "eos", "start", "end"),
    [
        ("<|im_start|>", "<|im_end|>", "<|endoftext|>", "<|endoftext|>"),
        (None, "<|im_end|>", "<|endoftext|>", "<|endoftext|>"),
        ("<|begin_of_text|>", "<|eot_id|>", "<|begin_of_text|>", "<|endoftext|>"),
        ("<s>", "</s>", "<s>", "</s>"),
    ],
)
def test_a_chat_turn_neither_starts_nor_ends_a_text(bos, eos, start, end):
    tokenizer = byte_tokenizer()
    tokenizer.bos_token = None
    tokenizer.add_special_tokens({"eos_token": eos} | ({"bos_token": bos} if bos else {}))
    config = GPT2Config(vocab_size=len(tokenizer), bos_token_id=tokenizer.bos_token_id)
    assert tokenizer.convert_ids_to_tokens(list(start_and_end_ids(tokenizer, config))) == [
        start,
        end,
    ]


def test_tokens_past_the_embeddings_are_not_used(tmp_path):
    folder, tokenizer = save_causal(tmp_path), byte_tokenizer()
    expected = load_causal(folder).score([Passage("The boy")], Request())
    tokenizer.add_special_tokens({"bos_token": "<new>", "eos_token": "<new>"})
    tokenizer.add_tokens(["zebra"])
    tokenizer.save_pretrained(folder)
    model = load_causal(folder)
    assert "its start token is <|endoftext|>" in model.card.details
    found = model.score([Passage("The boy")], Request(spaced=True))
    assert found.surprisal == pytest.approx(expected.surprisal, abs=TOLERANCE)
    assert len(model.subwords.spellings) == model.engine.vocabulary_size
    with pytest.raises(PsynormError, match=r"'zebra'.*not to its weights"):
        model.score([Passage("The zebra")], Request())


def test_a_model_with_no_usable_start_token_needs_no_bos(tmp_path):
    folder, tokenizer = (
        save_causal(tmp_path, tokenizer=wordpiece_tokenizer()),
        wordpiece_tokenizer(),
    )
    tokenizer.add_special_tokens({"cls_token": "<new>", "sep_token": "<new>"})
    tokenizer.save_pretrained(folder)
    model = load_causal(folder)
    with pytest.raises(PsynormError, match="--no-bos"):
        model.score([Passage("雨伞")], Request())
    scores = model.score([Passage("雨伞")], Request(bos=False))
    assert np.isnan(scores.surprisal).tolist() == [True, False]


def test_a_mask_token_past_the_embeddings_is_refused(tmp_path):
    folder, tokenizer = save_masked(tmp_path), wordpiece_tokenizer()
    tokenizer.add_special_tokens({"mask_token": "<new>"})
    tokenizer.save_pretrained(folder)
    with pytest.raises(PsynormError, match="that its weights lack"):
        MaskedModel(folder)


def test_a_stop_takes_its_closing_quotes_but_not_those_of_the_next_text():
    text = "好。”他”吗？" + "”好"
    found = closes_sentence(np.array(list(map(ord, text))), np.array([0, 7]), chr)
    assert np.flatnonzero(found).tolist() == [1, 2, 6]


@pytest.fixture(scope="module")
def plain():
    """The starter's own logits and ids for the context and the text, from transformers alone."""
    ids = AutoTokenizer.from_pretrained(STARTER)(CONTEXT + TEXT)["input_ids"]
    network = AutoModelForCausalLM.from_pretrained(STARTER, dtype=torch.float32)
    with torch.no_grad():
        return network(torch.tensor([ids[:-1]])).logits[0].double(), ids[1:]


def assert_follows(scores, logits, ids):
    log_probs, mine = logits.log_softmax(-1), scores.passage == 0
    surprisal, entropy = -log_probs[range(len(ids)), ids], -(log_probs.exp() * log_probs).sum(-1)
    np.testing.assert_allclose(scores.surprisal[mine], surprisal, atol=TOLERANCE)
    np.testing.assert_allclose(scores.entropy[mine], entropy, atol=TOLERANCE)


def test_the_starters_end_token_is_ruled_out_only_where_the_text_goes_on(starter, plain):
    model, (own, ids) = load_causal(str(STARTER)), plain
    logits = own.clone()
    logits[len(CONTEXT), model.end_id] = -1e9
    # The second passage ends at a node that it shares with the first.
    scores = model.score([Passage(CONTEXT + TEXT), Passage(CONTEXT)], Request())
    assert_follows(scores, logits, ids)
    assert not scores.flags.any()
    ending = -own[len(CONTEXT)].log_softmax(-1)[model.end_id].item()
    assert scores.surprisal[-1] == pytest.approx(ending, abs=TOLERANCE)

    tokens = psynorm.predict([CONTEXT], scorer=starter).tokens.query("model == 'starter_gpt2'")
    expected = logits[len(CONTEXT)].softmax(-1).topk(len(tokens)).values.tolist()
    assert tokens["probability"].tolist() == pytest.approx(expected, rel=1e-3)


def test_another_model_keeps_its_values_and_is_flagged(tmp_path, plain):
    folder = shutil.copytree(STARTER, tmp_path / "other")
    manifest = json.loads((folder / "manifest.json").read_text("utf-8"))
    (folder / "manifest.json").write_text(json.dumps(manifest | {"training": {}}), "utf-8")
    scores = load_causal(str(folder)).score([Passage(CONTEXT + TEXT)], Request())
    assert_follows(scores, *plain)
    assert np.flatnonzero(scores.flags & Flag.END_EXPECTED).tolist() == [len(CONTEXT)]

    scorer = psynorm.Scorer(preset="starter", lm=str(folder), ngram="none")
    result = scorer.score([CONTEXT + TEXT])
    flagged = result.words["flags"].str.contains("lm:end_expected")
    assert result.words["word"][flagged].tolist() == ["他"]
    assert "expected the text to end before 他" in result.problems.to_string()
    summary = psynorm.predict([CONTEXT, "小明"], scorer=scorer).summary
    assert summary["flags"].fillna("").tolist() == ["end_expected", ""]


@pytest.mark.parametrize(("p_end", "flagged"), [(0.9, [2]), (0.2, [])])
def test_an_ngram_is_flagged_where_it_reads_on_past_a_stop(tmp_path, p_end, flagged):
    ngrams = {(word,): (-1, 0) for word in ("<s>", "</s>", "<unk>", "he", "left", ".")}
    ngrams |= {(".", "</s>"): (math.log10(p_end), 0)}
    scores = load(tmp_path, Backoff(ngrams).arpa()).score([Passage("left. he left.")], Request())
    assert np.flatnonzero(scores.flags & Flag.END_EXPECTED).tolist() == flagged
