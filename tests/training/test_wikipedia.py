"""wikipedia:CODE, against a loopback mirror with the layout of the real data set."""

import hashlib
import json
import os
import subprocess
import sys
import time

import pyarrow as pa
import pytest
from pyarrow import parquet

import psynorm
from psynorm import PsynormError
from psynorm.tasks.train_ngram import run as train_ngram
from psynorm.training.corpus import finished_shards, read_sentences
from tests.mirror import COMMIT

FIRST, SECOND = "train-00000-of-00002.parquet", "train-00001-of-00002.parquet"
# As the set's own cleaning leaves an article: templates are deleted, and headings stay.
UMBRELLA = (
    "雨傘（）是工具。它有-{zh-cn:激光;zh-tw:雷射}-。\n\n歷史 \n它叫「」。他買了雨傘。\n\n"
    "參考文獻 \n 王五：《傘》。\n\n雨具"
)
SUBSETS = {
    "20231101.zh": {FIRST: [UMBRELLA, "妹妹很高兴。"], SECOND: ["我们喜欢雨。"]},
    "20220301.zh": {"train-00000-of-00001.parquet": ["旧的。"]},
    "20231101.zh-yue": {"train-00000-of-00001.parquet": ["佢好開心。"]},
    "20231101.en": {"train-00000-of-00001.parquet": ["It didn't rain. At , it is far.\n\nRain"]},
    "20231101.ja": {"train-00000-of-00001.parquet": ["時間だ。"]},
}
SENTENCES = [
    "雨伞 是 工具 。",
    "它 有 激光 。",
    "他 买 了 雨伞 。",
    "妹妹 很 高兴 。",
    "我们 喜欢 雨 。",
]


def publish(root, subsets):
    siblings = [{"rfilename": "README.md", "size": 9}]
    for subset, files in subsets.items():
        folder = root / "datasets/wikimedia/wikipedia/resolve" / COMMIT / subset
        folder.mkdir(parents=True, exist_ok=True)
        for name, texts in files.items():
            rows = [{"id": "1", "url": "u", "title": "t", "text": text} for text in texts]
            parquet.write_table(pa.Table.from_pylist(rows), folder / name, row_group_size=1000)
            data = (folder / name).read_bytes()
            lfs = {"sha256": hashlib.sha256(data).hexdigest(), "size": len(data), "pointerSize": 1}
            siblings.append({"rfilename": f"{subset}/{name}", "size": len(data), "lfs": lfs})
    listing = root / "api/datasets/wikimedia/wikipedia"
    listing.parent.mkdir(parents=True, exist_ok=True)
    listing.write_text(
        json.dumps({"id": "wikimedia/wikipedia", "sha": COMMIT, "siblings": siblings})
    )


@pytest.fixture
def mirror(mirror, tmp_path, monkeypatch):
    publish(mirror.root, SUBSETS)
    monkeypatch.setenv("PSYNORM_CACHE", str(tmp_path / "cache"))
    monkeypatch.chdir(tmp_path)
    return mirror


def lines(corpus):
    return [" ".join(sentence) for sentence in read_sentences(corpus)]


def fetched(mirror):
    return [name for name, _ in mirror.sent if name.endswith(".parquet")]


def test_one_command_trains_a_model_whose_snapshot_reaches_the_methods(mirror, run_command):
    status, output, errors = run_command("train-ngram", "wikipedia:zh", "-o", "wiki")
    assert status == 0 and "21 tokens in 5 sentences" in output
    assert errors.startswith("Chinese Wikipedia of 2023-11-01 is ") and "kB, in 2 files" in errors
    result = psynorm.score(["他买了雨伞。"], preset="starter", lm="none", ngram="wiki")
    (methods,) = [
        text
        for text in result.about["value"].astype(str)
        if "Wikimedia F" in text and "psynorm" in text
    ]
    assert "Chinese Wikipedia of 2023-11-01" in methods
    assert f"wikimedia/wikipedia 20231101.zh at {COMMIT[:12]}" in methods


def test_the_newest_snapshot_is_cleaned_and_then_needs_no_network(mirror):
    assert lines(psynorm.prepare_corpus("wikipedia:zh", "corpus")) == SENTENCES
    mirror.sent.clear()
    again = psynorm.train_ngram("wikipedia:zh", "direct")
    assert mirror.sent == []
    from_folder = psynorm.train_ngram("corpus", "from_folder")
    assert from_folder.manifest == again.manifest
    assert again.manifest.corpus["wikipedia"] == [
        {
            "data_set": "wikimedia/wikipedia",
            "subset": "20231101.zh",
            "revision": COMMIT,
            "articles": 3,
        }
    ]


def test_a_sample_fetches_only_its_own_files(mirror):
    sample = psynorm.prepare_corpus("wikipedia:zh", "sample", articles=2)
    assert (lines(sample), fetched(mirror)) == (SENTENCES[:4], [FIRST])
    assert sample.manifest.name == "Chinese Wikipedia of 2023-11-01, first 2 articles"
    whole = psynorm.prepare_corpus("wikipedia:zh", "sample", articles=99)
    assert (lines(whole), whole.manifest.name) == (SENTENCES, "Chinese Wikipedia of 2023-11-01")


def test_the_language_decides_the_segmenter_and_script(mirror):
    assert lines(psynorm.prepare_corpus("wikipedia:en", "en")) == ["it didn't rain ."]
    assert lines(psynorm.prepare_corpus("wikipedia:ja", "ja", tokens="char")) == ["時 間 だ 。"]


def test_files_can_be_added_to_it(mirror, tmp_path):
    (tmp_path / "more.txt").write_text("雨伞", "utf-8")
    corpus = psynorm.prepare_corpus(["wikipedia:zh", "more.txt"], "both")
    assert (lines(corpus), corpus.manifest.licence) == ([*SENTENCES, "雨伞"], "not stated")


def test_vectors(mirror, tmp_path):
    vectors = psynorm.train_vectors("wikipedia:zh", "vectors", articles=2, min_count=1, epochs=1)
    assert vectors.card.name == "word2vec of Chinese Wikipedia of 2023-11-01, first 2 articles"
    assert "20231101.zh" in vectors.card.citation
    assert not list(tmp_path.glob("*unfinished*"))


def test_a_large_wikipedia_is_pruned_unless_the_user_chooses(mirror, monkeypatch):
    assert psynorm.train_ngram("wikipedia:zh", "wiki").manifest.training["prune"] == [0, 0, 0]
    monkeypatch.setattr(train_ngram, "_MOST_UNPRUNED_TOKENS", 10)
    pruned = psynorm.train_ngram("wikipedia:zh", "wiki")
    assert pruned.manifest.training["prune"] == [0, 1, 1] and "--prune 0 1" in pruned.notes[0]
    chosen = psynorm.train_ngram("wikipedia:zh", "wiki", prune=0)
    assert chosen.manifest.training["prune"] == [0, 0, 0]


def test_a_damaged_copy_is_fetched_again_and_a_wrong_file_is_refused(mirror, tmp_path):
    psynorm.prepare_corpus("wikipedia:zh", "corpus")
    (copy,) = tmp_path.glob(f"cache/**/*{SECOND}")
    copy.write_bytes(bytes(copy.stat().st_size))
    assert lines(psynorm.prepare_corpus("wikipedia:zh", "corpus")) == SENTENCES
    assert fetched(mirror) == [FIRST, SECOND, SECOND]
    copy.unlink()
    next(mirror.root.rglob(SECOND)).write_text("<html>Please log in</html>")
    with pytest.raises(PsynormError, match="not the file that the hub lists"):
        psynorm.prepare_corpus("wikipedia:zh", "corpus")


def test_a_killed_run_keeps_its_download_and_its_shards(mirror, tmp_path):
    articles = [f"第{n}个学生买了雨伞。" * 100 for n in range(300)]  # more than one shard
    publish(mirror.root, {"20231101.zh": {FIRST: articles, SECOND: ["我们喜欢雨。"]}})
    mirror.faults[SECOND] = ["stall"]
    command = [sys.executable, "-m", "psynorm", "prepare-corpus", "wikipedia:zh", "-o", "corpus"]
    home = os.pathsep.join(psynorm.__path__).removesuffix("psynorm")
    environment = os.environ | {"HF_ENDPOINT": mirror.url, "PYTHONPATH": home}
    with subprocess.Popen([*command, "--workers", "1"], env=environment) as process:
        while process.poll() is None and not list(tmp_path.glob(f"cache/**/*{SECOND}.partial")):
            time.sleep(0.02)
        process.kill()
    assert len(finished_shards(tmp_path / "corpus")) == 1
    resumed = psynorm.prepare_corpus("wikipedia:zh", "corpus", workers=1)
    assert resumed.notes == ["Resumed: 1 finished shards were used again."]
    assert fetched(mirror).count(FIRST) == 1
    assert resumed.manifest == psynorm.prepare_corpus("wikipedia:zh", "fresh", workers=1).manifest


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("wikipedia:", {}, "names no language"),
        ("wikipedia:../zh", {}, "names no language"),
        ("wikipedia:cn", {}, "has no language cn"),
        ("wikipedia:km", {}, "--tokens char"),
        ("wikipedia:th", {"tokens": "char"}, "no final stop"),
        ("wikipedia:zh", {"articles": 0}, "--articles cannot be 0"),
        ("wikipedia:zh", {"prepared": True}, "Leave out --prepared"),
        ("wikipedia:zh", {"segmenter": "jeiba"}, "--segmenter cannot be"),
        ("site", {"articles": 5}, "--articles samples"),
    ],
)
def test_refusals_come_before_any_download(mirror, source, options, message):
    with pytest.raises(PsynormError, match=message):
        psynorm.train_ngram(source, "wiki", **options)
    assert fetched(mirror) == []


@pytest.mark.parametrize("name", ["wikipedia", SECOND])
def test_a_failing_mirror_is_named(mirror, name):
    mirror.faults[name] = [404]
    with pytest.raises(PsynormError, match=r"Cannot get .*answered 404.*HF_ENDPOINT"):
        psynorm.train_ngram("wikipedia:zh", "wiki")
