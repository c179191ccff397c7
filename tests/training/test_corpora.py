import bz2
import gzip
import json
import lzma
import subprocess
import sys
import time
from xml.sax.saxutils import escape

import pyarrow as pa
import pytest
from pyarrow import parquet

import psynorm
from psynorm import PsynormError
from psynorm.core import streams
from psynorm.training import shards
from psynorm.training.corpus import finished_shards, read_sentences
from tests.dask_cluster import local_cluster

PARAGRAPHS = ["妹妹買了雨傘。她說：“很好！”", "我們喜歡ＫＴＶ,也喜歡New York。"]
TEXT = "\n".join(PARAGRAPHS) + "\n"
SENTENCES = ["妹妹 买 了 雨伞 。", "她 说 ： “ 很 好 ！ ”", "我们 喜欢 ktv ， 也 喜欢 new york 。"]


def page(text, namespace=0, extra=""):
    revision = f"<revision><text>{escape(text)}</text></revision>"
    return f"<page><title>伞</title><ns>{namespace}</ns>{extra}{revision}</page>\n"


def dump(*pages):
    opening = '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">'
    return f"{opening}\n{''.join(pages)}</mediawiki>\n"


def as_parquet(**columns):
    parquet.write_table(pa.table(columns), sink := pa.BufferOutputStream(), row_group_size=1)
    return sink.getvalue().to_pybytes()


DUMP = dump(
    page(PARAGRAPHS[0], extra="<revision><text>旧的。</text></revision>"),
    page("讨论。", namespace=1),
    page("别名。", extra='<redirect title="伞"/>'),
    page(f"{{{{Infobox|a=b}}}}\n{PARAGRAPHS[1]}"),
)
FILES = {
    "plain.txt": TEXT.encode(),
    "windows.txt": TEXT.replace("\n", "\r\n\r\n").encode("utf-8-sig"),
    "old_mac.txt": TEXT.replace("\n", "\r").encode(),
    "notepad.txt": TEXT.encode("utf-16"),
    "gbk.txt": TEXT.encode("gbk"),
    "big5.txt": TEXT.encode("big5"),
    "text.gz": gzip.compress(TEXT.encode()),
    "text.XZ": lzma.compress(TEXT.encode()),
    "dump.xml": DUMP.encode(),
    "dump.xml-p1p9.bz2": bz2.compress(DUMP[:99].encode()) + bz2.compress(DUMP[99:].encode()),
    "wiki_00": f'<doc id="1" url="u" title="伞">\n伞\n\n{TEXT}公式formula_1。\n</doc>\n'.encode(),
    "wiki_01": json.dumps({"title": "伞", "url": "u", "text": f"伞\n\n{TEXT}（）"}).encode(),
    "lines.jsonl": "\n".join(json.dumps({"text": text}) for text in [*PARAGRAPHS, None]).encode(),
    "rows.parquet": as_parquet(id=[1, 2, 3], text=[*PARAGRAPHS, None]),
    "renamed_parquet": as_parquet(title=["伞"], url=["u"], text=[f"{TEXT}\n参见 \n雨。"]),
    "list.json": json.dumps(PARAGRAPHS, indent=1).encode(),
    "list_bom.json": json.dumps(PARAGRAPHS, ensure_ascii=False).encode("utf-8-sig"),
    "objects.json.gz": gzip.compress(json.dumps([{"text": TEXT}]).encode("utf-16")),
}


def prepare(source, output, **options):
    return psynorm.prepare_corpus(source, output, **{"segmenter": "jieba", **options})


def lines(corpus):
    return [" ".join(sentence) for sentence in read_sentences(corpus)]


def many_lines(path, count):
    path.write_text("".join(f"第{n}个学生买了雨伞。\n" for n in range(count)), "utf-8")
    return path


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_same_corpus(tmp_path, name):
    (tmp_path / name).write_bytes(FILES[name])
    corpus = prepare(tmp_path / name, tmp_path / "out")
    assert lines(corpus) == SENTENCES
    assert (corpus.manifest.corpus["tokens"], corpus.manifest.corpus["sentences"]) == (22, 3)


@pytest.mark.parametrize(
    ("text", "options", "expected"),
    [
        ("这是A。", {"tokens": "char", "script": "traditional"}, ["這 是 a 。"]),
        ("這是A。", {"tokens": "char", "script": "keep", "keep_case": True}, ["這 是 A 。"]),
        ("<b>好</b>,好<br />&amp;a<b c>d", {}, ["好 ， 好 & a < b c > d"]),
        ("好,好", {"keep_typography": True}, ["好 , 好"]),
        ("I didn’t. Dr. Li did.", {"segmenter": "whitespace"}, ["i didn't .", "dr . li did ."]),
        ('{"body": "雨伞"}', {"field": "body"}, ["雨伞"]),
        ('["雨伞"]是词', {"tokens": "char"}, ['[ " 雨 伞 " ] 是 词']),
    ],
)
def test_options(tmp_path, text, options, expected):
    (tmp_path / "in").write_text(text, "utf-8")
    assert lines(prepare(tmp_path / "in", tmp_path / "out", **options)) == expected


def test_only_a_dump_needs_the_wiki_parser(tmp_path):
    for name in ("renamed_parquet", "wiki_00", "dump.xml"):
        (tmp_path / name).write_bytes(FILES[name])
    script = """import sys, psynorm
sys.modules["mwparserfromhell"] = None
for name in sys.argv[2:]:
    folder = sys.argv[1]
    print(psynorm.prepare_corpus(f"{folder}/{name}", f"{folder}/out", tokens="char").notes)
"""
    command = [sys.executable, "-c", script, tmp_path, "renamed_parquet", "wiki_00", "dump.xml"]
    run = subprocess.run(command, capture_output=True, text=True)
    assert run.stdout.split() == ["[]", "[]"]
    assert 'pip install ".[wiki]"' in run.stderr


def test_a_folder_is_read_in_order_without_its_hidden_files(tmp_path):
    for name, text in {"AB/wiki_00": "二", "AA/wiki_00": "一", ".DS_Store": "\0"}.items():
        (tmp_path / "in" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "in" / name).write_text(text, "utf-8")
    assert lines(prepare(tmp_path / "in", tmp_path / "out")) == ["一", "二"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b" \n\n", "holds no text"),
        ("a.gz", gzip.compress(TEXT.encode())[:-9], "truncated"),
        ("a.bz2", TEXT.encode(), "Cannot read"),
        ("a.xml", DUMP.encode()[:-30], "truncated"),
        ("a.xml", DUMP.replace("</ns>", "</sn>").encode(), "damaged dump"),
        ("a.html", b"<!DOCTYPE html><p>Rain.</p>", "no MediaWiki dump"),
        ("wiki_00", FILES["wiki_00"][:-7], "truncated"),
        ("a.json", FILES["list.json"][:-9], "truncated"),
        ("a.json", b'// Saved today\n["a"]', "not one JSON list"),
        ("a.json", b'["a", 1]', "Item 2 of .* is not text"),
        ("a.jsonl", b'{"text": "a"}\n{"text": "b', "Line 2 of"),
        ("a.jsonl", b'{"id": 1, "body": "a"}', "--field one of: id, body"),
        ("a.parquet", FILES["rows.parquet"][:-9], "truncated"),
        ("a.parquet", as_parquet(id=[1], body=["a"]), "--field one of: id, body"),
        ("a.parquet", as_parquet(text=[1]), "Row 1 of .* is not text"),
        ("a.zip", b"PK\x03\x04" + bytes(99), "is not text"),
        ("a.txt", TEXT.encode() * 999 + b"\xff", "not all in the encoding utf-8"),
        ("a.txt", b"a " * streams.LONGEST_LINE, "a line of over"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_files_are_refused(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(PsynormError, match=message):
        prepare(tmp_path / name, tmp_path / "out", workers=1)


@pytest.mark.parametrize("workers", [1, 2])
def test_a_truncated_dump_keeps_its_shards_for_the_whole_one(tmp_path, monkeypatch, workers):
    monkeypatch.setattr(shards, "SHARD_SIZE", 20_000)
    whole = dump(*(page(f"第{n}个学生买了雨伞。" * 20) for n in range(600))).encode()
    packed, path = bz2.compress(whole, compresslevel=1), tmp_path / "dump.xml.bz2"
    path.write_bytes(packed[: len(packed) * 3 // 4])
    with pytest.raises(PsynormError, match=r"truncated.*finished shards"):
        prepare(path, tmp_path / "out", workers=workers)
    kept = {shard: shard.stat().st_mtime_ns for shard in finished_shards(tmp_path / "out")}
    with pytest.raises(PsynormError, match="unfinished"):
        psynorm.train_ngram(tmp_path / "out", tmp_path / "model")

    path.write_bytes(packed)
    resumed = prepare(path, tmp_path / "out", workers=1)
    assert len(kept) > 1
    assert kept == {shard: shard.stat().st_mtime_ns for shard in kept}
    assert resumed.manifest == prepare(path, tmp_path / "fresh", workers=1).manifest


def test_other_text_or_settings_reuse_no_shard(tmp_path):
    path = tmp_path / "in.txt"
    for text, options, expected in [
        ("雨伞", {}, "雨伞"),
        ("雨伞", {"tokens": "char"}, "雨 伞"),
        ("雨衣", {"tokens": "char"}, "雨 衣"),
    ]:
        path.write_text(text, "utf-8")
        assert lines(prepare(path, tmp_path / "out", **options)) == [expected]
    assert len(finished_shards(tmp_path / "out")) == 1


def wait_for_a_shard(folder, process):
    while not finished_shards(folder):
        assert process.poll() is None
        time.sleep(0.005)


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    folder = tmp_path_factory.mktemp("large")
    path = many_lines(folder / "in.txt", 110_000)
    return path, prepare(path, folder / "out", workers=1).manifest


def start(source, output, *options):
    command = ["prepare-corpus", source, "-o", output, "--segmenter", "jieba", *options]
    return subprocess.Popen([sys.executable, "-m", "psynorm", *command], stderr=subprocess.PIPE)


def test_a_killed_run_leaves_no_workers_and_resumes(tmp_path, large):
    source, expected = large
    process = start(source, tmp_path, "--workers", "2")
    wait_for_a_shard(tmp_path, process)
    process.kill()
    process.communicate(timeout=20)  # a worker that lived on would hold the pipe open
    assert len(finished_shards(tmp_path)) < len(expected.corpus["shards"])
    resumed = prepare(source, tmp_path)
    assert resumed.manifest == expected
    assert "Resumed" in resumed.notes[0]


def test_dask_gives_the_same_corpus_though_a_worker_is_killed(tmp_path, large):
    source, expected = large
    with local_cluster() as (address, workers):
        process = start(source, tmp_path, "--scheduler", address)
        wait_for_a_shard(tmp_path, process)
        workers[0].kill()
        assert len(finished_shards(tmp_path)) < len(expected.corpus["shards"])
        _, errors = process.communicate(timeout=120)
    assert process.returncode == 0, errors
    assert json.loads((tmp_path / "manifest.json").read_bytes())["corpus"] == expected.corpus


def test_hanlp_cuts_the_corpus_and_is_recorded(tmp_path, tiny_hanlp):
    from psynorm.text.segmenters import load_segmenter

    source = many_lines(tmp_path / "in.txt", 3)
    corpus = prepare(source, tmp_path / "out", segmenter="hanlp", hanlp_tok=tiny_hanlp.tok)
    segmenter = load_segmenter(corpus.manifest.segmenter, "cpu")
    assert list(read_sentences(corpus)) == segmenter.terms(source.read_text("utf-8").split())
