"""Whole-word probabilities against the chain rule, and against listing every continuation."""

import itertools
import math
from collections import Counter

import numpy as np
import pytest
import torch
import transformers
from hypothesis import given
from hypothesis import strategies as st

import psynorm
from psynorm.core.files import BUNDLED
from psynorm.models.protocol import Flag
from psynorm.scoring.prediction.search import Query, search_words
from psynorm.scoring.prediction.spelling import LexiconSpeller, SpacedSpeller
from psynorm.scoring.prediction.tables import PredictionSettings, predict_after
from tests.tiny_models import save_causal, wordpiece_tokenizer

TEXT = "外面下雨了，他买了一把"


class Table:
    """A model whose next token depends on the last one alone."""

    def __init__(self, rows):
        self.rows = np.array(rows, float) / np.sum(rows, axis=1, keepdims=True)

    def after(self, sequences):
        return self.rows[[ids[-1] for ids in sequences]]

    def search(self, speller, text="x", beam=10_000):
        return search_words(self, speller, [Query(text, (0,), self.rows[0], beam)])[0]


UMBRELLA = "雨伞".encode()
# Tokens that hold part of a hanzi, two hanzi, and a hanzi with what follows the word.
TOKENS = [
    b"",
    UMBRELLA[:2],
    UMBRELLA[2:3],
    *(t.encode() for t in ("雨", "伞", "雨伞", "伞。", "水")),
]
ENTRIES = ["雨", "雨伞", "伞", "雨水伞", "水伞"]


@given(
    st.lists(st.lists(st.integers(1, 9), min_size=8, max_size=8), min_size=8, max_size=8),
    st.sets(st.sampled_from(ENTRIES), min_size=1),
)
def test_the_search_equals_a_sum_over_every_continuation(rows, lexicon):
    model, expected = Table(rows), Counter()
    for path in itertools.product(range(len(TOKENS)), repeat=4):
        spelt = b"".join(TOKENS[token] or b"#" for token in path)
        if fitting := [word for word in lexicon if spelt.startswith(word.encode())]:
            steps = itertools.pairwise((0, *path))
            expected[max(fitting, key=len)] += math.prod(model.rows[step] for step in steps)
    speller = LexiconSpeller(TOKENS, lexicon)
    words, unfinished = model.search(speller)
    assert {word: p for word, p in words.items() if p > 1e-12} == pytest.approx(expected, abs=1e-5)
    assert unfinished.sum() < 1e-5

    narrow, unfinished = model.search(speller, beam=1)
    assert all(p <= expected[word] + 1e-9 for word, p in narrow.items())
    assert sum(narrow.values()) + unfinished.sum() >= sum(expected.values()) - 1e-9


def test_a_spaced_word_must_end_and_keeps_its_apostrophe():
    tokens = [b"", b" did", b"n", "’t".encode(), b"."]
    rows = [[0, 1, 0, 0, 1], [0, 0, 3, 0, 1], [0, 0, 0, 1, 0], [1, 1, 0, 0, 0], [1, 0, 0, 0, 0]]
    words, _ = Table(rows).search(SpacedSpeller(tokens))
    assert words == pytest.approx({"did": 1 / 8, "didn": 0, "didn't": 3 / 8})


def next_tokens(network, ids):
    with torch.no_grad():
        return network(torch.tensor([ids])).logits[0, -1].softmax(-1).numpy()


def test_the_starter_equals_a_plain_forward_pass(starter):
    folder = BUNDLED / "starter_gpt2"
    network = transformers.AutoModelForCausalLM.from_pretrained(folder, dtype=torch.float32)
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)
    history, (rain, umbrella) = tokenizer(TEXT).input_ids[:-1], tokenizer("雨伞").input_ids[1:-1]
    p_rain = next_tokens(network, history)[rain]
    p_umbrella = next_tokens(network, [*history, rain])[umbrella]

    search = PredictionSettings(50, lexicon=["雨", "雨傘"])
    (found,) = predict_after([TEXT], starter.toolkit, search)["starter_gpt2"]
    expected = {"雨伞": p_rain * p_umbrella, "雨": p_rain * (1 - p_umbrella)}
    assert dict(found.words) == pytest.approx(expected, rel=1e-3)
    assert [dict(found.tokens)["雨"], found.covered] == pytest.approx([p_rain, p_rain], rel=1e-3)
    shares = np.array([p_umbrella, 1 - p_umbrella])
    assert found.entropy == pytest.approx(-shares @ np.log(shares), abs=1e-3)


def test_an_ngram_predicts_what_it_scores(starter):
    found = predict_after(["雨停了。他吃", "雨停了。", ""], starter.toolkit, PredictionSettings(3))
    word, probability = found["ngram"][0].words[0]
    scored = starter.score([f"雨停了。他吃【{word}】"]).sentences
    assert 2 ** -scored["target_ngram_surprisal_bits"][0] == pytest.approx(probability, 1e-4)
    for label in ("ngram", "char_ngram"):  # a new sentence starts afresh
        assert found[label][1].words == found[label][2].words


def test_a_wider_beam_covers_more_and_barely_moves_the_rest(starter):
    narrow, wide = (
        predict_after([TEXT], starter.toolkit, PredictionSettings(5, beam=beam))["starter_gpt2"][0]
        for beam in (256, 768)
    )
    assert narrow.covered < wide.covered <= 1
    assert dict(narrow.words) == pytest.approx(dict(wide.words), rel=0.03)
    assert narrow.entropy == pytest.approx(wide.entropy, rel=0.03)


def test_doubtful_places_are_flagged_or_empty(starter):
    texts = ["他看见龘了", "他买了一把" * 40, ""]
    found = predict_after(texts, starter.toolkit, PredictionSettings(1, bos=False, beam=4))
    assert [p.flags for p in found["starter_gpt2"]] == [
        Flag.AFTER_UNKNOWN,
        Flag.WINDOWED,
        Flag.NO_START,
    ]
    assert all(math.isnan(each[-1].covered) for each in found.values())


def test_english_gpt2_gives_its_published_value(hub_model):
    hub_model("openai-community/gpt2")
    toolkit = psynorm.Scorer(preset="english").toolkit
    texts = ["The apple doesn't fall far from the", "He said he"]
    apple, said = predict_after(texts, toolkit, PredictionSettings(10, bos=False, beam=20))["gpt2"]
    assert apple.tokens[0] == (" tree", pytest.approx(math.exp(-0.2808024), 1e-3))  # pangoling
    assert apple.words[0][0] == "tree"
    assert 0.98 < apple.constraint / apple.tokens[0][1] < 1  # less treetop and the like
    assert "didn't" in dict(said.words) and "didn" not in dict(said.words)


@pytest.mark.parametrize(
    ("language", "wordpiece", "text"),
    [("zh", False, "小王买了"), ("en", False, "The"), ("en", True, "a")],
)
def test_no_fragment_is_a_word(tmp_path, language, wordpiece, text):
    folder = save_causal(tmp_path, tokenizer=wordpiece_tokenizer() if wordpiece else None)
    scorer = psynorm.Scorer(preset="starter", language=language, lm=folder, ngram="none")
    (found,) = predict_after([text], scorer.toolkit, PredictionSettings(20))["lm"]
    assert found.words and all(word.replace("'", "").isalnum() for word, _ in found.words)
    assert 0 < sum(p for _, p in found.words) <= found.covered <= 1


def test_texts_that_are_searched_together_get_what_each_gets_alone(starter):
    texts = ["他买了一把", "外面下雨了，", "妹妹喝了一杯"]
    together = psynorm.predict(texts, scorer=starter, beam=40).summary
    for text in texts:
        alone = psynorm.predict(text, scorer=starter, beam=40).summary
        for name in ("covered", "constraint", "word_entropy_bits"):
            values = together.loc[together["text"] == text, name].tolist()
            assert values == pytest.approx(alone[name].tolist(), abs=1e-4)
