"""N-gram scores against KenLM on the whole file, and against loops over the vocabulary."""

import lzma
import math
import subprocess
import sys

import kenlm
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from psynorm.core.files import BUNDLED
from psynorm.models.ngram import load_ngram
from psynorm.models.ngram.backend import open_kenlm
from psynorm.models.protocol import Flag, Passage, Request
from tests.tiny_arpa import WORDS, Backoff, load, models

LN10 = math.log(10)
SENTENCES = ["他在图书馆借了三本历史书。", "这座城市的人口在过去十年里增加了一倍", "好"]


@pytest.fixture(scope="module")
def bundled():
    return {name: load_ngram(BUNDLED / name, None) for name in ("wiki_words", "wiki_chars")}


def score(model, text, bos=True, **passage):
    scores = model.score([Passage(text, **passage)], Request(bos=bos))
    return scores, [text[start:end] for start, end in zip(scores.start, scores.end, strict=True)]


@pytest.mark.parametrize("name", ["wiki_words", "wiki_chars"])
def test_bundled_models_equal_kenlm_on_the_whole_file(bundled, name, tmp_path):
    arpa = tmp_path / "whole.arpa"
    arpa.write_bytes(lzma.decompress((BUNDLED / name / "model.arpa.xz").read_bytes()))
    whole, model = open_kenlm(arpa), bundled[name]
    for sentence in SENTENCES:
        scores, tokens = score(model, sentence)
        expected = [-log10 * LN10 for log10, _, _ in whole.full_scores(" ".join(tokens))]
        assert scores.surprisal == pytest.approx(expected, abs=1e-5)

    scores, tokens = score(model, SENTENCES[0])
    vocabulary = [word for word in model.backend.vocabulary.words if word != "<s>"]
    state, after = kenlm.State(), kenlm.State()
    whole.BeginSentenceWrite(state)
    for token, entropy in zip(tokens[:4], scores.entropy, strict=False):
        p = 10 ** np.array([whole.BaseScore(state, word, after) for word in vocabulary])
        assert entropy == pytest.approx(-p @ np.log(p), abs=1e-4)
        whole.BaseScore(state, token, after)
        state, after = after, state


@given(models(), st.data(), st.booleans())
def test_any_model_follows_the_backoff_rule(tmp_path_factory, reference, data, bos):
    """Orders 1 to 6, with pruned suffixes, and not normalised."""
    model = load(tmp_path_factory.mktemp("arpa"), reference.arpa())
    listed = [[word for word in ngram if word in WORDS] for ngram in reference.ngrams]
    phrases = st.lists(st.sampled_from([*filter(None, listed), ["жж"]]), min_size=1, max_size=4)
    sentences = [sum(parts, []) for parts in data.draw(st.lists(phrases, min_size=1, max_size=3))]  # noqa: RUF017
    texts = [" ".join(words) for words in sentences]
    scores = model.score([Passage(text, range(len(text))) for text in texts], Request(bos=bos))

    expected, splits = [], []
    for words in sentences:
        history = ("<s>",) * bos
        for word in [*words, "</s>"]:
            word = word.replace("жж", "<unk>")
            values = [-math.log(reference.p(history, word)), reference.entropy(history)]
            expected.append(values if history else [math.nan] * 2)
            if word == "<unk>":
                splits.append(expected[-1][0])
            for n in range(1, len(word)) if word in WORDS else ():
                mass = sum(reference.p(history, w) for w in WORDS if w.startswith(word[:n]))
                splits.append(-math.log(mass) if history else math.nan)
            history = (*history, word)
    found = np.column_stack([scores.surprisal, scores.entropy])
    np.testing.assert_allclose(found, expected, atol=1e-4, rtol=1e-5)
    np.testing.assert_allclose(scores.splits.surprisal, splits, atol=1e-4)

    history = ("<s>", *[word for word in sentences[0] if word in WORDS])
    words = model.backend.vocabulary.words
    (distribution,) = model.backend.distributions([[words.index(word) for word in history]])
    assert distribution == pytest.approx(
        [reference.p(history, w) * (w != "<s>") for w in words], 1e-4
    )


def test_a_case_worked_by_hand(tmp_path):
    half, quarter = math.log10(0.5), math.log10(0.25)
    ngrams = {("<s>",): (-99, half), ("</s>",): (quarter, 0), ("cat",): (half, 0)}
    ngrams |= {("car",): (quarter, 0), ("<s>", "cat"): (math.log10(0.75), 0)}
    scores, _ = score(load(tmp_path, Backoff(ngrams).arpa()), "car", cuts=[2])
    # After <s>: cat 3/4, and car and </s> 1/2 x 1/4 each.
    assert scores.surprisal / math.log(2) == pytest.approx([3, 2])
    assert scores.entropy / math.log(2) == pytest.approx([1.061278, 1.5])
    assert scores.splits.surprisal == pytest.approx([-math.log(7 / 8)], abs=1e-6)


@pytest.mark.parametrize("name", ["wiki_words", "wiki_chars"])
def test_a_sentence_after_a_context_restarts(bundled, name):
    alone, _ = score(bundled[name], "但是他没来。")
    context, _ = score(bundled[name], "雨停了。")
    both, tokens = score(bundled[name], "雨停了。但是他没来。")
    assert tokens.count("") == 1  # one end token, the last
    n = len(context.start) - 1
    assert both.surprisal[n:] == pytest.approx(alone.surprisal)
    assert both.entropy[n:] == pytest.approx(alone.entropy)
    assert both.entropy_after[n - 1] == context.entropy[-1] < 1


@pytest.mark.parametrize(("p_end", "restarts"), [(0.9, True), (0.2, False)])
def test_a_foreign_model_restarts_unless_it_was_trained_on_paragraphs(tmp_path, p_end, restarts):
    ngrams = {(word,): (-1, 0) for word in ("<s>", "</s>", "<unk>", "he", "left", ".")}
    ngrams |= {("<s>", "he"): (-0.1, 0), (".", "</s>"): (math.log10(p_end), 0)}
    scores, _ = score(load(tmp_path, Backoff(ngrams).arpa()), "He left. He left.")
    assert scores.surprisal[3] / LN10 == pytest.approx(0.1 if restarts else 1)


def test_rows_do_not_depend_on_each_other(bundled):
    model, passages = bundled["wiki_words"], [Passage(text) for text in ["", *SENTENCES, "龘"]]
    together = model.score(passages, Request())
    for i, passage in enumerate(passages):
        alone = model.score([passage], Request())
        for name in ("start", "surprisal", "entropy", "entropy_after", "flags"):
            np.testing.assert_array_equal(
                getattr(together, name)[together.passage == i], getattr(alone, name)
            )
    assert len(model.score([], Request()).start) == 0


def test_the_manifest_prepares_the_text(bundled):
    plain, _ = score(bundled["wiki_words"], "顾客在ktv唱了99首歌")
    typed, _ = score(bundled["wiki_words"], "顧客在ＫＴＶ唱了９９首歌")
    assert typed.surprisal == pytest.approx(plain.surprisal)


SPLIT, UNKNOWN, PUNCT = Flag.SPLIT_WORD, Flag.UNKNOWN, Flag.UNKNOWN_PUNCT


@pytest.mark.parametrize(
    ("text", "pieces"),
    [
        ("sunhat", [("sun", SPLIT), ("hat", SPLIT)]),
        ("Sun", [("Sun", 0)]),  # the model has no capitals
        ("suny", [("sun", SPLIT), ("y", SPLIT | Flag.UNSEEN_CHARACTER)]),
        ("sunжy", [("sunжy", UNKNOWN)]),  # not sun and an unknown rest
        ("sun-hat", [("sun", SPLIT), ("-", SPLIT | PUNCT), ("hat", SPLIT)]),
        ("雨龘", [("雨", SPLIT), ("龘", SPLIT | UNKNOWN)]),
        ("...", [("...", PUNCT)]),
        ("<s>", [("<", SPLIT | PUNCT), ("s", SPLIT), (">", SPLIT | PUNCT)]),
    ],
)
def test_a_word_that_the_model_lacks(tmp_path, text, pieces):
    words = ("<s>", "</s>", "<unk>", "sun", "hat", "s", "u", "un", "雨")
    model = load(tmp_path, Backoff({(word,): (-1, 0) for word in words}).arpa())
    scores, tokens = score(model, text, words=[(0, len(text))])
    assert list(zip(tokens, scores.flags, strict=True))[:-1] == pieces


def test_with_no_unk_nothing_unknown_gets_a_number(tmp_path):
    model = load(tmp_path, Backoff({("<s>",): (-99, 0), ("sun",): (0, 0)}).arpa())
    scores, tokens = score(model, "sun, sun")
    assert tokens == ["sun", ",", "sun"]  # nor has it an end token
    assert np.isnan(scores.surprisal).tolist() == [False, True, False]
    assert scores.flags[1] & UNKNOWN
    assert any("<unk>" in note for note in model.notes)


def test_the_users_words_are_used_only_where_the_model_has_no_segmenter(bundled, tmp_path):
    words = ("<s>", "</s>", "<unk>", "研究", "研究生", "生命", "命", "他", "来", "了")
    foreign = load(tmp_path, Backoff({(word,): (-1, 0) for word in words}).arpa(), "jieba")
    text, own = "他来了研究生命", [(3, 6), (6, 7)]
    assert score(foreign, text)[1] == ["他", "来", "了", "研究", "生命", ""]
    assert score(foreign, text, words=own)[1] == ["他", "来", "了", "研究生", "命", ""]
    assert score(bundled["wiki_words"], text, words=own)[1][-3:] == ["研究", "生命", ""]


def test_a_vocabulary_of_characters_makes_a_character_model(tmp_path):
    model = load(tmp_path, Backoff({(word,): (-1, 0) for word in ("<s>", "雨", "伞")}).arpa())
    scores, tokens = score(model, "雨伞")
    assert (tokens, scores.flags.tolist(), model.card.unit) == (["雨", "伞"], [0, 0], "character")


def test_no_bos_leaves_only_the_first_word_empty(bundled):
    scores, _ = score(bundled["wiki_chars"], "好。好", bos=False)
    assert scores.flags.tolist() == [Flag.NO_START, 0, 0, 0]
    assert np.isnan(scores.surprisal).tolist() == [True, False, False, False]


def test_the_card_and_counts(bundled):
    assert "4,460,441 tokens" in bundled["wiki_words"].card.details
    assert bundled["wiki_words"].counts_file.name == "counts.tsv.xz"
    assert bundled["wiki_chars"].counts_file is None


def test_a_cached_model_needs_neither_torch_nor_the_parser(bundled):
    code = (
        "import sys; from psynorm.core.files import BUNDLED;"
        "from psynorm.models.ngram import load_ngram;"
        "load_ngram(BUNDLED / 'wiki_chars', None); print({'torch', 'polars'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
