"""--segmenter spacy and --add syntax, on tiny models that have learnt a few trees by heart."""

import shutil
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import psynorm
from psynorm import PsynormError
from psynorm.text.parsing import Arc, arcs_of_words
from psynorm.text.segmenters.analyser import Token
from tests.default_models import TREES, build_parser
from tests.tiny_spacy import fit_spacy

SENTENCES = ["The dog didn't chase [[cats]].", "Sadly, [[a well-known man]] left."]


@pytest.fixture(scope="module")
def english(tmp_path_factory):
    pytest.importorskip("spacy")
    pipeline = fit_spacy(tmp_path_factory.mktemp("spacy"))
    return {"preset": "english", "lm": "none", "spacy_model": pipeline}


def lengths_by_counting(words):
    """Walk from each word to its head, and count the words on the way."""
    lengths = []
    for _, sentence in words.groupby("sentence_index"):
        is_punct = dict(zip(sentence["word_index"], sentence["is_punct"], strict=True))
        for own, head in zip(sentence["word_index"], sentence["dep_head_index"], strict=True):
            between = sum(not is_punct[i] for i in range(min(own, head) + 1, max(own, head)))
            lengths.append(np.nan if head == 0 or is_punct[own] or is_punct[head] else between + 1)
    return lengths


def test_a_spaced_word_joins_the_tags_and_lemmas_of_its_tokens(english):
    result = psynorm.score(SENTENCES, segmenter="spacy", **english)
    words = result.words.set_index("word")
    assert words.loc["didn't", ["pos", "lemma"]].tolist() == ["AUX+PART", "do+not"]
    assert words.loc["well-known", ["pos", "lemma"]].tolist() == ["ADV+VERB", "well+know"]
    assert result.sentences["target_lemma"].tolist() == ["cat", "a well+know man"]
    assert "dep_length" not in words
    assert "lemma" not in psynorm.score(SENTENCES, **english).words


@pytest.mark.parametrize("segmenter", ["spacy", "whitespace"])
def test_words_and_targets_get_their_place_in_the_tree(english, segmenter):
    result = psynorm.score(SENTENCES, add="syntax", segmenter=segmenter, **english)
    words, sentences = result.words, result.sentences
    assert words["dep_head_index"].tolist() == [2, 4, 4, 0, 4, 4, 6, 6, 5, 5, 6, 0, 6]
    assert words["dep_relation"].tolist()[:5] == ["det", "nsubj", "aux", "root", "dobj"]
    assert words["lemma"].tolist()[3:5] == ["chase", "cat"]
    np.testing.assert_array_equal(words["dep_length"].astype(float), lengths_by_counting(words))
    assert words["dep_length"][6] == 4  # from Sadly to left, without the comma
    targets = sentences[["target_dep_relation", "target_dep_head", "target_dep_length"]]
    assert targets.to_numpy().tolist() == [["dobj", "chase", 1], ["nsubj", "left", 1]]
    assert sentences["mean_dep_length"].tolist() == [(1 + 2 + 1 + 1) / 4, (4 + 2 + 1 + 1) / 4]
    assert "parsed by spaCy" in result.about.set_index("name").loc["methods", "value"]


def test_a_normed_file_is_compared_and_scored_again(english, tmp_path, run_command):
    texts = ["[[Sadly]], a well-known man left.", "The [[dog]] didn't chase cats.", ""]
    texts += ["Sadly, [[a]] well-known man left.", "The [[cats]] left."]
    sheet = pd.DataFrame({"item": [1, 1, 3, 2, 2], "condition": list("abaab"), "sentence": texts})
    sheet.to_csv(source := tmp_path / "items.csv", index=False)
    options = [f"--{name.replace('_', '-')}={value}" for name, value in english.items()]
    assert run_command("score", source, "--add", "syntax", *options)[0] == 0
    normed = tmp_path / "items.normed.xlsx"
    assert psynorm.score(normed, config=normed).sentences[
        "target_dep_length"
    ].dropna().tolist() == [4, 2, 2, 1]
    status, printed, _ = run_command("compare", normed, "--measures", "target_dep_length")
    assert status == 0
    assert "dependency length" in printed or "target_dep_length" in printed


def test_suggest_keeps_the_part_of_speech(english, tmp_path):
    from tests.tiny_models import save_causal

    options = english | {"lm": save_causal(tmp_path / "lm"), "segmenter": "spacy"}
    (lexicon := tmp_path / "words.txt").write_text("dogs\nleft\n")
    scored = psynorm.score(SENTENCES[:1], **options)
    found = psynorm.suggest(scored, item=1, lexicon=lexicon, match="zipf:any")
    assert "dogs" in found.words["word"].tolist()
    assert "left" not in found.words["word"].tolist()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"spacy_model": "json"}, "python -m spacy download json"),
        ({"language": "sw"}, "is for the language en"),
    ],
)
@pytest.mark.parametrize("use", [{"add": "syntax"}, {"segmenter": "spacy"}])
def test_a_pipeline_that_will_not_do_is_refused(english, options, message, use):
    with pytest.raises(PsynormError, match=message):
        psynorm.score(SENTENCES, **english | options | use)


@given(st.data())
def test_any_grouping_of_tokens_into_words_gives_a_tree(data):
    order = data.draw(st.permutations(range(data.draw(st.integers(1, 8)))))
    heads = {
        token: data.draw(st.sampled_from(order[:n])) if n else None for n, token in enumerate(order)
    }
    tokens = [Token(i, i + 1, "", "", head=heads[i], relation=str(i)) for i in range(len(order))]
    edges = sorted({0, len(order), *data.draw(st.sets(st.integers(0, len(order))))})
    arcs = arcs_of_words("a" * len(order), list(pairwise(edges)), tokens)
    assert [arc for arc in arcs if arc.head is None] == [Arc(None, str(order[0]))]
    for word in range(len(arcs)):
        for _ in arcs:
            word = word if word is None else arcs[word].head
        assert word is None  # it has reached the root


def test_hanlp_parses_chinese_with_a_model_from_the_mirror(tiny_hanlp, mirror):
    shutil.rmtree(build_parser(mirror.root, tiny_hanlp))  # only its archive is left
    options = {"preset": "starter", "lm": "none", "ngram": "none", "add": "syntax"}
    result = psynorm.score(["哥哥买了【雨伞】。", "妹妹昨天买了【西瓜】。", "。"], **options)
    words = result.words.iloc[:-1]
    found = list(zip(words["dep_head_index"], words["dep_relation"], strict=True))
    assert found == [*TREES[0], *TREES[1]]
    np.testing.assert_array_equal(words["dep_length"].astype(float), lengths_by_counting(words))
    assert result.sentences["target_dep_length"].tolist()[:2] == [2, 2]
    assert words["lemma"].tolist() == words["word"].tolist()
    assert len(mirror.sent) == 1
    with pytest.raises(PsynormError, match="--hanlp-dep"):
        psynorm.score("哥哥买了雨伞。", hanlp_dep=tiny_hanlp.pos, **options)
