"""Model files as toolkits write them, broken ones, KenLM binaries, and the cache."""

import bz2
import gzip
import lzma
import os
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from psynorm.core import checksums
from psynorm.core.errors import PsynormError
from psynorm.models.manifest import Manifest
from psynorm.models.ngram import arpa, indexing
from psynorm.models.protocol import Passage, Request
from psynorm.text.preparation import Preparation
from tests.tiny_arpa import Backoff, load, open_model

WORDS = ("<s>", "</s>", "<unk>", "我们", "今天", "学习", "学生", "中文", '"', "NA", "1")
NGRAMS = {(word,): (-1 - n / 10, -0.25) for n, word in enumerate(WORDS)}
NGRAMS |= {("<s>", "我们"): (-0.5, -0.125), ("我们", "学习"): (-0.75, 0), ("NA", "1"): (-0.3, 0)}
NGRAMS |= {("<s>", "我们", "学习"): (-0.2, 0)}
CLEAN = Backoff(NGRAMS).arpa()
TEXT = '我们 学习 中文 " NA 1 zz'


def values(model):
    scores = model.score([Passage(TEXT, cuts=[4])], Request())
    return np.concatenate([scores.surprisal, scores.splits.surprisal, scores.entropy])


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PSYNORM_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("windows.arpa", CLEAN.replace("\n", "\r\n").encode("utf-8-sig")),
        ("gbk.lm", CLEAN.encode("gbk")),
        ("utf16.txt", CLEAN.encode("utf-16")),
        ("cmu.arpa", ("Made by a toolkit\n\n" + CLEAN.replace("\t", "  \t")).encode()),
        ("irstlm.arpa", CLEAN.replace("=", "=   ").replace("ngram ", "ngram  ").encode()),
        ("padded.arpa", CLEAN.replace("\n", " \n ").rstrip().encode()),
        ("tight.arpa", CLEAN.replace("\n\n", "\n").encode()),
        ("capitals.arpa", CLEAN.replace("<unk>", "<UNK>").encode()),
        ("no_zeros.arpa", CLEAN.replace("\t0\n", "\n").encode()),
        (
            "no_4grams.arpa",
            CLEAN.replace("3=1", "3=1\nngram 4=0").replace("\\end", "\\4-grams:\n\\end").encode(),
        ),
        ("model.arpa.gz", gzip.compress(CLEAN.encode())),
        ("model.arpa.bz2", bz2.compress(CLEAN.encode())),
        ("模型.ARPA.XZ", lzma.compress(CLEAN.encode())),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_other_spellings_of_one_model(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    np.testing.assert_array_equal(
        values(open_model(tmp_path / name)), values(load(tmp_path, CLEAN))
    )


@pytest.mark.parametrize("size", [60, 61, 75, 128])
def test_the_size_of_a_block_changes_nothing(tmp_path, own_cache, monkeypatch, size):
    expected = values(load(tmp_path, CLEAN))
    monkeypatch.setattr(arpa, "_BLOCK", size)
    monkeypatch.setattr(indexing, "_CHUNK", 2)
    assert values(load(tmp_path, CLEAN + "\n")) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "neither ARPA text"),
        ("sentence,item\n他来了,1\n", "neither ARPA text.*Give --ngram"),
        (CLEAN[: CLEAN.index("\\2-grams")], "cut short"),
        (CLEAN.replace("\\end\\", ""), "cut short"),
        (CLEAN.replace("2=3", "2=4"), "announces 4 2-grams but holds 3"),
        (CLEAN.replace("ngram 3=1\n", ""), "does not announce its 3-grams"),
        (
            CLEAN.replace("3=1", "3=1\nngram 7=1"),
            "KenLM stops at 6. Train it with an order of 6 or less.$",
        ),
        (CLEAN.replace("-0.75", "oops"), "2-grams is not a number"),
        (CLEAN.replace("-0.75", "nan"), "'我们 学习' lacks"),
        (CLEAN.replace("-0.75", "0.75"), "'我们 学习' lacks"),
        (CLEAN.replace("NA 1", "NA 2"), "'NA 2' has a word that is not a 1-gram"),
        (CLEAN.replace("NA 1", "我们 学习"), "2-grams twice"),
        (CLEAN.replace("今天", "中文"), "'中文' twice"),
        (CLEAN.replace("<s> 我们 学习", "今天 我们 学习"), "context of '今天 我们 学习'"),
        (CLEAN.replace("\\2-grams", "\\3-grams"), "3-grams stand where 2-grams should"),
        ("\\data\\\nngram 1=1\n\\1-grams:\n0\t<s>\n\\end\\\n", "no words"),
    ],
    ids=range(16),
)
def test_a_broken_file_gets_one_line(tmp_path, text, cause):
    with pytest.raises(PsynormError, match=cause) as refusal:
        load(tmp_path, text)
    assert "tiny.arpa" in str(refusal.value)
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("cut.arpa.xz", lzma.compress(CLEAN.encode())[:-30], "truncated"),
        ("plain.arpa.gz", b"\\data\\", "Not a gzipped file"),
        ("cut.bin", b"mmap lm http://kheafield.com/code format version 5\n", "KenLM binary"),
        ("absent.arpa", None, "No such file"),
        (".", None, "has no model.arpa"),
    ],
    ids=range(5),
)
def test_an_unreadable_source_gets_one_line(tmp_path, name, content, cause):
    if content:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(PsynormError, match=cause):
        open_model(tmp_path / name)


def test_a_file_beside_a_manifest_uses_it(tmp_path):
    Manifest("ngram", "Mine", "word", Preparation("simplified")).write(tmp_path)
    (tmp_path / "counts.tsv").write_text("学习\t1\n", "utf-8")
    model = load(tmp_path, CLEAN)
    assert not model.score([Passage("學習")], Request()).flags.any()
    assert (model.card.name, model.counts_file) == ("Mine", tmp_path / "counts.tsv")


@pytest.mark.skipif(not shutil.which("build_binary"), reason="KenLM's build_binary is not on PATH")
@pytest.mark.parametrize("structure", ["probing", "trie"])
def test_a_binary_gives_surprisal_and_says_why_it_has_no_entropy(tmp_path, structure):
    text, binary = load(tmp_path, CLEAN), tmp_path / "model.bin"
    subprocess.run(
        ["build_binary", structure, tmp_path / "tiny.arpa", binary], check=True, capture_output=True
    )
    model = open_model(binary)
    found, known = values(model), ~np.isnan(values(model))
    assert known.tolist() == [True] * 9 + [False] * 8
    assert found[known] == pytest.approx(values(text)[known], abs=1e-5)
    assert "no entropy" in model.notes[0]
    history = [[1, model.backend.vocabulary.find("我们")]]
    np.testing.assert_allclose(
        model.backend.distributions(history), text.backend.distributions(history), 1e-5
    )

    (tmp_path / "cut.bin").write_bytes(binary.read_bytes()[:-10])
    with pytest.raises(PsynormError, match="cut short"):
        open_model(tmp_path / "cut.bin")


@pytest.mark.parametrize("quick_to_hash", [0, 1 << 24])
def test_the_cache_follows_content(tmp_path, own_cache, monkeypatch, quick_to_hash):
    monkeypatch.setattr(checksums, "_QUICK_TO_HASH", quick_to_hash)
    first = values(load(tmp_path, CLEAN))
    written = (tmp_path / "tiny.arpa").stat().st_mtime_ns
    shutil.copy(tmp_path / "tiny.arpa", tmp_path / "copy.arpa")
    open_model(tmp_path / "copy.arpa")
    assert len(list(own_cache.rglob("key.npy"))) == 1

    (tmp_path / "tiny.arpa").write_text(CLEAN.replace("-0.5\t", "-0.6\t"), "utf-8")
    os.utime(tmp_path / "tiny.arpa", ns=(written, written))  # the same size and date
    assert values(open_model(tmp_path / "tiny.arpa"))[0] == pytest.approx(first[0] * 6 / 5)


def test_a_large_file_and_its_index_are_hashed_once(tmp_path, own_cache, monkeypatch):
    monkeypatch.setattr(checksums, "_QUICK_TO_HASH", 0)
    revision = load(tmp_path, CLEAN).card.revision
    monkeypatch.setattr(checksums, "content_hash", None)
    assert open_model(tmp_path / "tiny.arpa").card.revision == revision


def test_a_damaged_cache_is_rebuilt_once_for_many_users(tmp_path, own_cache):
    expected = values(load(tmp_path, CLEAN))
    (damaged,) = own_cache.rglob("entropy.npy")
    damaged.write_bytes(damaged.read_bytes()[:-4])
    with ThreadPoolExecutor(4) as pool:
        for model in pool.map(open_model, [tmp_path / "tiny.arpa"] * 4):
            np.testing.assert_array_equal(values(model), expected)


@pytest.mark.parametrize("quick_to_hash", [0, 1 << 24])
def test_any_half_zeroed_cache_file_is_noticed(tmp_path, own_cache, monkeypatch, quick_to_hash):
    monkeypatch.setattr(checksums, "_QUICK_TO_HASH", quick_to_hash)
    expected = values(load(tmp_path, CLEAN))
    files = [path for path in own_cache.rglob("*") if path.is_file()]
    assert len(files) > 7
    for path in files:
        content = path.read_bytes()
        header = content.index(b"\n") + 1 if path.suffix == ".npy" else 0
        path.write_bytes(content[: (header + len(content)) // 2].ljust(len(content), b"\0"))
        np.testing.assert_array_equal(values(open_model(tmp_path / "tiny.arpa")), expected)


def test_damage_that_leaves_a_large_files_dates_alone_is_noticed(tmp_path, own_cache, monkeypatch):
    monkeypatch.setattr(checksums, "_QUICK_TO_HASH", 0)
    path = tmp_path / "large"
    path.write_bytes(b"x" * 100_000)
    status, stat = path.stat(), type(path).stat
    monkeypatch.setattr(type(path), "stat", lambda p, **k: status if p == path else stat(p, **k))
    whole = checksums.remembered_hash(path)
    path.write_bytes(b"x" * 60_000 + bytes(2_000) + b"x" * 38_000)
    assert checksums.remembered_hash(path) != whole
