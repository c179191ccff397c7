"""Words that an n-gram can spell only with a character that it does not have as a word."""

import math

import numpy as np
import pytest
from hypothesis import given

import psynorm
from psynorm.models.ngram.backend import open_kenlm
from psynorm.models.protocol import Flag, Passage, Request
from tests.tiny_arpa import WORDS, Backoff, load, models

LN10 = math.log(10)


def last_token(model, text):
    scores = model.score([Passage(text)], Request())
    at = np.flatnonzero(scores.end > scores.start)[-1]
    return -scores.surprisal[at] / LN10, scores.flags[at]


def test_a_kneser_ney_model_gives_what_kenlm_gives_a_word_of_count_zero(tmp_path):
    ngrams = {("<s>",): (-99, -0.5), ("</s>",): (-1, 0), ("<unk>",): (-6, 0)}
    ngrams |= {("昨天",): (-5.5, 0), ("晚",): (-2, 0), ("他",): (-1, -0.25)}
    ngrams |= {("<s>", "他"): (-0.5, 0)}
    scores = load(tmp_path, Backoff(ngrams).arpa()).score([Passage("他 昨晚")], Request())
    expected = [log10 for log10, *_ in open_kenlm(tmp_path / "tiny.arpa").full_scores("他 昨 晚")]
    assert -scores.surprisal / LN10 == pytest.approx(expected)


@pytest.mark.parametrize(
    "unk",
    [{}, {("<unk>",): (-1, 0)}, {("<unk>",): (-1, 0), ("<s>", "<unk>"): (-0.1, 0)}],
    ids=["no unk", "pooled rare words", "and likely here"],
)
def test_the_value_is_never_above_that_of_the_rarest_word(tmp_path, unk):
    ngrams = {("<s>",): (-99, 0), ("昨天",): (-7, 0), ("晚",): (-1, 0), **unk}
    log10, flags = last_token(load(tmp_path, Backoff(ngrams).arpa()), "昨")
    assert (log10, flags) == (pytest.approx(-7), Flag.UNSEEN_CHARACTER)


@given(models())
def test_in_any_context_it_is_no_likelier_than_a_word_that_backs_off(tmp_path_factory, reference):
    model = load(tmp_path_factory.mktemp("arpa"), reference.arpa())
    for before in WORDS:
        log10, _ = last_token(model, f"{before} 伞")
        for word in WORDS:
            if not {(before, word), ("<s>", before, word)} & set(reference.ngrams):
                assert 10**log10 <= reference.p(("<s>", before), word)


@pytest.mark.parametrize(
    ("words", "character", "has_value"),
    [
        (["雨伞"], "婶", True),
        (["雨伞"], "啰", True),  # outside GB2312, but in everyday words
        (["雨伞"], "7", True),
        (["雨伞"], "龘", False),
        (["雨伞"], "傘", False),  # a simplified model, given traditional text
        (["sun"], "雨", False),
        (["café"], "é", True),
        (["sun"], "ж", False),
    ],
)
def test_only_common_characters_get_a_value(tmp_path, words, character, has_value):
    ngrams = {(word,): (-1, 0) for word in ("<s>", "</s>", "<unk>", *words)}
    _, flags = last_token(load(tmp_path, Backoff(ngrams).arpa()), character)
    assert flags == (Flag.UNSEEN_CHARACTER if has_value else Flag.UNKNOWN)


def test_ordinary_words_have_values_in_the_bundled_models():
    nouns = ["西瓜", "昨晚", "大爷", "围巾", "刘烨", "抽屉"]
    result = psynorm.score([f"他说起了【{noun}】。" for noun in nouns], preset="starter", lm="none")
    assert result.words.filter(like="ngram_").notna().all(axis=None)
    known, *unseen = result.sentences["target_ngram_surprisal_bits"]
    assert min(unseen) > known
    assert set(result.problems["severity"]) == {"note"}


def test_a_model_that_the_user_trained_scores_words_outside_its_corpus(tmp_path):
    (tmp_path / "corpus.txt").write_text("妹妹昨天买了雨伞。\n哥哥今天买了西瓜。\n" * 3, "utf-8")
    psynorm.train_ngram(tmp_path / "corpus.txt", tmp_path / "mine", segmenter="jieba")
    words = psynorm.score(
        ["妹妹昨晚买了围巾。"], preset="starter", lm="none", ngram=str(tmp_path / "mine")
    ).words.set_index("word")
    surprisal = words["ngram_surprisal_bits"]
    assert surprisal.notna().all()
    assert surprisal[["昨晚", "围巾"]].min() > surprisal.drop(["昨晚", "围巾"]).max()


def test_a_model_that_has_seen_few_of_the_characters_is_said_not_to_fit(tmp_path):
    load(tmp_path, Backoff({(word,): (-1, 0) for word in ("<s>", "<unk>", "雨伞")}).arpa())
    arpa = str(tmp_path / "tiny.arpa")
    result = psynorm.score(["哥哥昨晚吃西瓜"], preset="starter", lm="none", ngram=arpa)
    assert result.problems["problem"].str.contains("does not fit this text").any()
