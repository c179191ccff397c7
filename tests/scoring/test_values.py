"""Each column against a computation that shares no code with ours."""

import lzma
import math
from string import whitespace
from unicodedata import category

import kenlm
import numpy as np
import pandas as pd
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoModelForCausalLM, AutoModelForMaskedLM, AutoTokenizer

import psynorm
from psynorm.core.files import BUNDLED
from psynorm.scoring import pipeline
from tests.tiny_models import save_causal, save_masked

SENTENCE = (
    "妹妹/昨天/买了/【雨伞】，/很/高兴。"  # sister / yesterday / bought / umbrella, / very / glad.
)
PLAIN = "妹妹昨天买了雨伞，很高兴。"
MODELS = ("starter_gpt2", "ngram", "char_ngram")


def close(expected, tolerance=1e-3):
    return pytest.approx(expected, abs=tolerance, nan_ok=True)


def plain_pass(folder, ids):
    network = AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    with torch.no_grad():
        output = network(torch.tensor([ids]), output_hidden_states=True)
    bits = -output.logits[0].double().log_softmax(-1).numpy() / math.log(2)
    return bits, [each[0].numpy() for each in output.hidden_states]


@pytest.fixture(scope="module")
def by_hand():
    """The starter's surprisal, entropy and states. Entry i is about character i."""
    folder = BUNDLED / "starter_gpt2"
    ids = AutoTokenizer.from_pretrained(folder)(PLAIN)["input_ids"]
    bits, states = plain_pass(folder, ids[:-1])
    surprisal, entropy = bits[range(len(bits)), ids[1:]], (2**-bits * bits).sum(-1)
    return surprisal, entropy, [each[1:] for each in states]


def test_tokens_equal_a_plain_forward_pass(starter, by_hand):
    tokens = starter.score([SENTENCE]).tokens.query("model == 'starter_gpt2'")
    assert tokens["token"].tolist() == [*PLAIN, "[SEP]"]
    assert tokens["surprisal_bits"].tolist() == close(by_hand[0])
    assert tokens["entropy_bits"].tolist() == close(by_hand[1])


def test_ngram_tokens_equal_kenlms_own_scores(starter, tmp_path):
    tokens = starter.score([SENTENCE], unit="log10").tokens
    for label, name in [("ngram", "wiki_words"), ("char_ngram", "wiki_chars")]:
        (tmp_path / name).write_bytes(
            lzma.decompress((BUNDLED / name / "model.arpa.xz").read_bytes())
        )
        mine = tokens[tokens["model"] == label]
        scores = kenlm.Model(str(tmp_path / name)).full_scores(" ".join(mine["token"][:-1]))
        assert mine["surprisal_log10"].tolist() == close([-each[0] for each in scores], 1e-4)


def test_word_target_and_sentence_columns(starter, by_hand):
    surprisal, entropy, _ = by_hand
    result = starter.score([SENTENCE])
    row = result.sentences.iloc[0]
    starts = [0, 2, 4, 5, 6, 9, 10]  # of the words that are not punctuation
    expected = {
        "starter_gpt2_surprisal_bits": surprisal[:-1].sum(),
        "starter_gpt2_mean_surprisal_bits": np.delete(surprisal, [8, 12, 13]).sum() / 7,
        "starter_gpt2_mean_entropy_bits": entropy[starts].mean(),
        "target_starter_gpt2_surprisal_bits": surprisal[6:8].sum(),
        "target_starter_gpt2_onset_surprisal_bits": surprisal[6],
        "target_starter_gpt2_entropy_bits": entropy[6],
        "target_starter_gpt2_entropy_drop_bits": entropy[6] - entropy[8],
        "pre1_starter_gpt2_surprisal_bits": surprisal[4:6].sum(),
        "spill1_starter_gpt2_surprisal_bits": surprisal[9],
        "spill2_starter_gpt2_surprisal_bits": surprisal[10:13].sum(),
        "n_words": 7,
        "n_chars": 11,
        "target_strokes": 8 + 6,
    }
    assert row[list(expected)].to_dict() == close(expected, 3e-3)
    assert row["starter_gpt2_perplexity"] == pytest.approx(2 ** surprisal[:-1].mean(), rel=1e-4)
    texts = ["words", "target_text", "target_pinyin", "pre1_text", "spill1_text", "spill2_text"]
    assert row[texts].tolist() == [
        "妹妹 昨天 买 了 雨伞 ， 很 高兴 。",
        "雨伞",
        "yǔ sǎn",
        "买了",
        "很",
        "高兴。",
    ]
    assert result.words["target_offset"].tolist() == [-4, -3, -2, -1, 0, pd.NA, 1, 2, pd.NA]


def test_neighbours_are_words_of_the_same_sentence_where_there_are_no_regions(starter):
    sentences = starter.score(["他说：“【下雨】了。”", "【他】来了", "他来了"]).sentences
    found = sentences[["pre1_text", "spill1_text", "spill2_text"]].fillna("")
    assert found.to_numpy().tolist() == [["说", "了", ""], ["", "来", "了"], ["", "", ""]]


def test_vectors_are_hidden_states_averaged_over_a_word(starter, by_hand):
    states = by_hand[2]
    result = starter.score(["他来了。", SENTENCE], vectors="words", marks="/")
    umbrella = result.vectors["starter_gpt2"][result.words["word"] == "雨伞"]
    np.testing.assert_allclose(umbrella[0], states[-1][6:8].mean(0), atol=1e-3)
    tokens = starter.score([SENTENCE], vectors="tokens", layer="all").vectors["starter_gpt2"]
    np.testing.assert_allclose(tokens[:-1], np.stack(states, 1), atol=2e-3)
    assert np.isnan(tokens[-1]).all()
    with pytest.raises(psynorm.PsynormError, match="layers 0 to 9"):
        starter.score([SENTENCE], vectors="words", layer=10)


@pytest.mark.parametrize(("unit", "per_bit"), [("nats", math.log(2)), ("log10", math.log10(2))])
def test_one_unit_serves_all_models(starter, unit, per_bit):
    bits = starter.score([SENTENCE]).words.filter(regex="_bits$")
    other = starter.score([SENTENCE], unit=unit).words.filter(regex=f"_{unit}$")
    np.testing.assert_allclose(other, bits * per_bit, atol=1e-4)


def test_with_no_start_token_the_first_word_is_empty_and_left_out(starter):
    result = starter.score([PLAIN, "雨伞"], no_bos=True)
    words = result.words.query("row == 1")
    for model in MODELS:
        column = f"{model}_surprisal_bits"
        assert words[column].isna().tolist() == [True] + [False] * 8
        assert result.sentences[column].tolist() == close([words[column].sum(), np.nan])


def test_bounded_surprisal_follows_its_formula(tmp_path):
    folder = save_causal(tmp_path)
    tokenizer, text = AutoTokenizer.from_pretrained(folder), "The boy did"
    bits, _ = plain_pass(folder, [0, *tokenizer(text)["input_ids"]])
    initials = {i: tokenizer.decode([i])[0] for i in range(1, len(tokenizer))}
    starters = [0] + [i for i, c in initials.items() if c in whitespace or category(c)[0] == "P"]
    ends = [len(tokenizer(text[:end])["input_ids"]) for end in (3, 7, 11)]
    after = np.log2((2 ** -bits[ends][:, starters]).sum(-1))
    words = psynorm.score([text], preset="english", lm=folder).words
    expected = words["lm_surprisal_bits"] - after + [0, *after[:-1]]
    assert words["lm_bounded_surprisal_bits"].tolist() == close(expected.tolist())


@pytest.mark.parametrize("positions", [64, 8], ids=["whole", "windowed"])
def test_pseudo_surprisal_equals_a_loop_over_masks(tmp_path, positions):
    folder, texts = save_masked(tmp_path, positions), ["妹妹昨天买了西瓜。", "哥哥回家"]
    result = psynorm.score(
        texts, preset="starter", lm="none", ngram="none", masked_lm=folder, vectors="words"
    )
    tokenizer, network = (
        AutoTokenizer.from_pretrained(folder),
        AutoModelForMaskedLM.from_pretrained(folder),
    )

    def run(ids, i):
        start = min(max(i - (positions - 2) // 2, 0), max(len(ids) - positions + 2, 0))
        window = [2, *ids[start : start + positions - 2], 3]
        with torch.no_grad():
            output = network(torch.tensor([window]), output_hidden_states=True)
        return output.logits[0, i - start + 1], output.hidden_states[-1][0, i - start + 1]

    for place, word in enumerate(result.words.itertuples()):
        ids = tokenizer(texts[word.row - 1], add_special_tokens=False)["input_ids"]
        nats = 0
        for i in range(word.start, word.end):
            masked = ids[:i] + [tokenizer.mask_token_id] * (word.end - i) + ids[word.end :]
            nats -= run(masked, i)[0].log_softmax(-1)[ids[i]].item()
        assert word.masked_lm_pseudo_surprisal_bits == close(nats / math.log(2))
        state = np.mean([run(ids, i)[1].numpy() for i in range(word.start, word.end)], 0)
        np.testing.assert_allclose(result.vectors["masked_lm"][place], state, atol=1e-3)
    assert "masked_lm_surprisal_bits" not in result.words


PARTS = st.lists(
    st.text("妹昨天买了一把雨伞车辆的很好，。", min_size=1, max_size=5), min_size=2, max_size=6
)


@given(PARTS, st.integers(0, 5), st.sampled_from(["", "雨停了。", "他说"]))
def test_marks_change_no_total_and_words_sum_to_regions(starter, parts, target, context):
    marked = [f"【{part}】" if i == target else part for i, part in enumerate(parts)]
    sheet = pd.DataFrame({"text": ["他" + "".join(parts), "他/" + "/".join(marked)], "c": context})
    result = starter.score(sheet, text="text", context="c", marks="/")
    words = result.words.query("row == 2")
    text = result.sentences["scored_text"][1]
    assert [text[w.start : w.end] for w in words.itertuples()] == words["word"].tolist()
    assert "".join(words["word"]) == text
    for model in MODELS:
        column = f"{model}_surprisal_bits"
        unmarked, total = result.sentences[column]
        assert total == close(unmarked)
        by_region = words.groupby("region", sort=False)[column].sum(skipna=False)
        assert by_region.tolist() == close(result.regions.query("row == 2")[column].tolist())
        assert by_region.sum(skipna=False) == close(total)
        assert not (words[column] < 0).any()


def test_batches_and_repeats_change_nothing(starter, monkeypatch):
    texts = ["他来了。", SENTENCE, "雨停了。", "他来了。", "河边有一只𪚥。", SENTENCE]
    whole = starter.score(texts, marks="/", vectors="words")
    monkeypatch.setattr(pipeline.plan_batches, "__defaults__", (6,))
    parted = starter.score(texts, marks="/", vectors="words")
    for name in ("sentences", "words", "regions", "tokens", "problems"):
        pd.testing.assert_frame_equal(getattr(parted, name), getattr(whole, name), atol=1e-3)
    np.testing.assert_allclose(*(r.vectors["starter_gpt2"] for r in (parted, whole)), atol=1e-3)
    assert whole.sentences["scored_text"][5] == PLAIN
