import numpy as np
import pytest

import psynorm
from psynorm import PsynormError

WORDS = ["king", "queen", "man", "woman", "prince", "apple", "river", "stone"]


@pytest.fixture(scope="module")
def vectors(tmp_path_factory):
    from gensim.models import KeyedVectors

    reference = KeyedVectors(6)
    reference.add_vectors(WORDS, np.random.default_rng(0).normal(size=(8, 6)))
    path = tmp_path_factory.mktemp("similar") / "vectors.txt"
    reference.save_word2vec_format(str(path))
    return path, reference


@pytest.mark.parametrize(
    ("plus", "minus"), [([], []), (["woman"], ["man"]), (["man", "apple"], [])]
)
def test_neighbours_and_analogies_equal_gensims(vectors, plus, minus):
    path, reference = vectors
    found = psynorm.similar("King", plus=",".join(plus), minus=minus, top=4, embeddings=path)
    words, cosines = zip(*reference.most_similar(["king", *plus], minus, topn=4), strict=True)
    assert tuple(found["word"]) == words
    np.testing.assert_allclose(found["similarity"], cosines, atol=1e-5)


def test_the_command_gives_cosines_and_leaves_an_unknown_word_empty(vectors, run_command):
    path, reference = vectors
    status, out, err = run_command("similar", "king", "--to", "queen，pear", "--embeddings", path)
    assert (status, out) == (0, f"queen\t{reference.similarity('king', 'queen'):.3f}\npear\t\n")
    assert "no vector for pear" in err


@pytest.mark.parametrize(
    ("word", "options", "message"),
    [
        ("pear", {}, "no vector for pear"),
        ("king", {"minus": "pear"}, "no vector for pear"),
        ("king", {"minus": "king"}, "cancel"),
        (" ", {}, "no word"),
        ("king", {"top": 0}, "--top"),
        ("king", {"lm": "starter_gpt2"}, "just one source"),
    ],
)
def test_refusals(vectors, word, options, message):
    with pytest.raises(PsynormError, match=message):
        psynorm.similar(word, embeddings=vectors[0], **options)


def test_a_model_finds_neighbours_among_common_words(monkeypatch):
    monkeypatch.setattr("psynorm.tasks.similar.run.N_CANDIDATES", 600)
    found = psynorm.similar("妈妈", preset="starter", top=3)  # mum
    assert "妈妈" not in found["word"].tolist()
    assert {"孩子", "父母", "母亲", "爸爸"} & set(found["word"])  # child, parents, mother, dad
    direct = psynorm.similar("妈妈", to=found["word"].tolist(), preset="starter")
    np.testing.assert_allclose(found["similarity"], direct["similarity"], atol=1e-4)


def test_a_preset_refuses_a_word_of_another_language():
    with pytest.raises(PsynormError, match="not in the language of the starter preset"):
        psynorm.similar("butter", preset="starter")
