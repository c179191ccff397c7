import random

import numpy as np
import pytest

import psynorm
from psynorm import PsynormError
from psynorm.lexicon.embeddings import load_embeddings

FRUIT = ["苹果", "香蕉", "西瓜", "葡萄"]
VEHICLES = ["汽车", "火车", "飞机", "轮船"]
SMALL = {"dimensions": 8, "epochs": 5}


def write_corpus(path, space=" "):
    choose = random.Random(0).choices
    lines = [space.join([*choose(topic, k=6), "。"]) for topic in [FRUIT, VEHICLES] * 150]
    path.write_text("\n".join(lines), "utf-8")
    return path


@pytest.fixture
def corpus(tmp_path):
    return write_corpus(tmp_path / "corpus.txt")


def test_words_that_keep_company_become_neighbours(corpus, tmp_path, run_command):
    status, out, _ = run_command("train-vectors", corpus, "-o", tmp_path / "v", "--dimensions", 8)
    assert status == 0
    assert "8 words, 8 dimensions, trained on 1,800 words" in out
    neighbours = psynorm.similar("蘋果", embeddings=tmp_path / "v", top=3)
    assert set(neighbours["word"]) == set(FRUIT[1:])


def test_the_seed_decides_the_vectors(corpus, tmp_path):
    revisions = [
        psynorm.train_vectors(corpus, tmp_path / name, seed=seed, **SMALL).card.revision
        for name, seed in [("a", 1), ("b", 1), ("a", 2)]
    ]
    assert revisions[0] == revisions[1] != revisions[2]


@pytest.mark.parametrize("name", ["v.txt", "v.bin"])
def test_a_word2vec_file_holds_the_same_vectors(corpus, tmp_path, name):
    from gensim.models import KeyedVectors

    folder = psynorm.train_vectors(corpus, tmp_path / "v", **SMALL)
    psynorm.train_vectors(corpus, tmp_path / name, **SMALL)
    file = KeyedVectors.load_word2vec_format(tmp_path / name, binary=name.endswith("bin"))
    assert file.index_to_key == folder.words
    np.testing.assert_array_equal(file.vectors, folder.matrix)


def test_raw_text_is_refused_until_it_is_cut(tmp_path):
    raw = write_corpus(tmp_path / "raw.txt", space="")
    with pytest.raises(PsynormError, match="not cut into words"):
        psynorm.train_vectors(raw, tmp_path / "v")
    prepared = psynorm.prepare_corpus(raw, tmp_path / "prepared", segmenter="jieba", workers=1)
    in_two_steps = psynorm.train_vectors(prepared, tmp_path / "v", **SMALL)
    in_one = psynorm.train_vectors(raw, tmp_path / "w", segmenter="jieba", **SMALL)
    assert in_one.card.revision == in_two_steps.card.revision
    assert load_embeddings(in_one).segmenter.name == "jieba"
    with pytest.raises(PsynormError, match="same segmenter"):
        psynorm.train_vectors(prepared, tmp_path / "v", segmenter="whitespace")


@pytest.mark.parametrize(
    ("output", "options", "message"),
    [
        ("corpus.txt", {}, "the input"),
        (".", {}, "holds other files"),
        ("absent/v.txt", {}, "folder that exists"),
        ("corpus.txt/v", {}, "the input"),
        ("v", {"min_count": 1000}, "lower --min-count"),
        ("v", {"dimensions": 0}, "--dimensions cannot be 0"),
    ],
)
def test_refusals_leave_nothing_behind(corpus, tmp_path, output, options, message):
    with pytest.raises(PsynormError, match=message):
        psynorm.train_vectors(corpus, tmp_path / output, **options)
    assert list(tmp_path.iterdir()) == [corpus]
