import itertools
import random
import subprocess
import sys
from collections import Counter
from math import log10

import kenlm
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import psynorm
from psynorm.core import streams
from psynorm.training import ngram
from psynorm.training.kneser_ney import parts, workspace
from psynorm.training.kneser_ney.arrays import group
from tests.training import textbook


def zipfian(count, types=300, seed=0):
    rng, words = random.Random(seed), [f"词{n}" for n in range(types)]
    weights = list(itertools.accumulate(1 / (n + 1) ** 1.3 for n in range(types)))
    return [rng.choices(words, cum_weights=weights, k=rng.randint(1, 12)) for _ in range(count)]


def train(folder, sentences, **options):
    path = folder / "corpus.txt"
    path.write_text("".join(" ".join(sentence) + "\n" for sentence in sentences), "utf-8")
    return psynorm.train_ngram(path, folder / "model", prepared=True, **options)


def assert_same(trained, expected):
    model = textbook.read_arpa(trained.folder / "model.arpa")
    assert model.keys() == expected.keys()
    np.testing.assert_allclose([model[g] for g in expected], list(expected.values()), atol=5e-6)


@pytest.fixture
def small_pieces(monkeypatch):
    """Many blocks and parts, as a large corpus has."""
    monkeypatch.setattr(parts, "PART_SIZE", 150)
    monkeypatch.setattr(streams, "BLOCK", 2000)
    monkeypatch.setattr(ngram, "BLOCK", 2000)


def test_a_case_worked_by_hand(tmp_path):
    # Bigrams: <s> a 2, a b 1, a </s> 1, b </s> 1. The discounts fall back to 0.5, 1 and 1.5.
    # a and b follow one word each, and </s> two. So the unigrams free (0.5 + 0.5 + 1) / 4 = 1/2,
    # which a, b, </s> and <unk> share evenly. Every other context frees 1/2 as well.
    a = b = 0.5 / 4 + 1 / 8
    end = 1 / 4 + 1 / 8
    expected = {
        "<unk>": (1 / 8, 1),
        "<s>": (1, 1 / 2),
        "</s>": (end, 1),
        "a": (a, 1 / 2),
        "b": (b, 1 / 2),
        "<s> a": (1 / 2 + a / 2, 1),
        "a b": (0.5 / 2 + b / 2, 1),
        "a </s>": (0.5 / 2 + end / 2, 1),
        "b </s>": (0.5 / 1 + end / 2, 1),
    }
    trained = train(tmp_path, [["a", "b"], ["a"]], order=2)
    assert_same(trained, {tuple(g.split()): tuple(map(log10, v)) for g, v in expected.items()})
    assert "fallback discounts" in trained.notes[0]


@pytest.mark.parametrize("prune", [[0], [0, 1], [1, 1, 2]])
@pytest.mark.parametrize("order", [3, 4, 5, 6])
def test_equals_the_textbook_estimator(tmp_path, small_pieces, order, prune):
    sentences = zipfian(600)
    trained = train(tmp_path, sentences, order=order, prune=prune)
    assert_same(trained, textbook.estimate(sentences, (prune + prune[-1:] * 6)[:order]))
    assert not {2, 3} & set(trained.manifest.training["fallback_orders"])


@given(
    st.lists(st.lists(st.sampled_from("abc雨"), min_size=1, max_size=7), min_size=1, max_size=25),
    st.lists(st.integers(0, 3), min_size=2, max_size=6).map(sorted),
    st.sampled_from([1, 5, 1000]),
)
def test_any_odd_corpus_gives_a_model_that_loads(tmp_path_factory, sentences, prune, part_size):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(parts, "PART_SIZE", part_size)
        trained = train(tmp_path_factory.mktemp("odd"), sentences, order=len(prune), prune=prune)
    assert_same(trained, textbook.estimate(sentences, prune))
    assert np.isfinite(kenlm.Model(str(trained.folder / "model.arpa")).score("a b z"))


@pytest.mark.parametrize(("order", "prune"), [(2, 0), (3, 0), (4, "1,1,2")])
def test_every_context_sums_to_one_in_kenlm(tmp_path, order, prune):
    path = train(tmp_path, zipfian(200, types=40), order=order, prune=prune).folder / "model.arpa"
    model, grams = kenlm.Model(str(path)), textbook.read_arpa(path)
    words = [gram[0] for gram in grams if len(gram) == 1 and gram != ("<s>",)]
    for context in [(), ("unseen",), *(gram for gram in grams if len(gram) < order)]:
        state = kenlm.State()
        model.NullContextWrite(state)
        for word in context:
            before, state = state, kenlm.State()
            model.BaseScore(before, word, state)
        total = sum(10 ** model.BaseScore(state, word, kenlm.State()) for word in words)
        assert total == pytest.approx(1, abs=1e-5), context


def test_characters_and_raw_counts(tmp_path):
    words = [["雨伞", "a𠮷"], ["雨", "é"], ["雨伞"]]
    characters = [list("".join(sentence)) for sentence in words]
    trained = train(tmp_path, words, tokens="char", prune=1)
    assert_same(trained, textbook.estimate(characters, [1, 1, 1]))
    counts = Counter(itertools.chain(*characters)).most_common()
    expected = "".join(f"{character}\t{count}\n" for character, count in counts)
    assert (trained.folder / "counts.tsv").read_bytes() == expected.encode()
    assert trained.manifest.corpus["tokens"] == 8


def test_spilling_to_disk_changes_no_byte(tmp_path, small_pieces, monkeypatch):
    sentences, spilled = zipfian(600), []
    in_memory = (train(tmp_path, sentences, order=4).folder / "model.arpa").read_bytes()
    scratch_file = workspace._ScratchFile
    monkeypatch.setattr(workspace, "_DEFAULT_SPARE", 0)
    monkeypatch.setattr(workspace, "_SCRATCH_FILE", 20_000)
    monkeypatch.setattr(workspace, "_ScratchFile", lambda f: spilled.append(f) or scratch_file(f))
    folder = train(tmp_path, sentences, order=4).folder
    assert len(spilled) > 1
    assert (folder / "model.arpa").read_bytes() == in_memory
    assert {path.name for path in folder.iterdir()} == {"model.arpa", "counts.tsv", "manifest.json"}


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak from /proc")
def test_memory_bounds_the_whole_process(tmp_path):
    words = np.random.default_rng(0).zipf(1.1, (100_000, 20)) % 30_000
    (tmp_path / "c.txt").write_text("\n".join(" ".join(map(str, s)) for s in words.tolist()))
    script = """if True:
        import sys, psynorm
        psynorm.train_ngram("c.txt", "m", prepared=True, order=5, memory=sys.argv[1])
        print(open("/proc/self/status").read().split("VmHWM:")[1].split()[0])
        assert not {"pandas", "torch"} & set(sys.modules)
    """
    bounded, free = (
        int(subprocess.check_output([sys.executable, "-c", script, memory], cwd=tmp_path)) / 1024
        for memory in ("180M", "8G")
    )
    assert bounded < 180 < free


@given(st.lists(st.tuples(*[st.sampled_from([0, 1, 7, 2**32 - 1])] * 2)))
def test_grouping_with_and_without_spare_bits(pairs):
    groups = group(*np.array(pairs, np.uint32).reshape(-1, 2).T)
    distinct = list(zip(groups.major.tolist(), groups.minor.tolist(), strict=True))
    assert list(zip(distinct, groups.sizes, strict=True)) == sorted(Counter(pairs).items())
    assert [pairs[row] for row in groups.rows] == [distinct[label] for label in groups.labels()]
