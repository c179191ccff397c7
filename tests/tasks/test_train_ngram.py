import json
import lzma
import math

import kenlm
import pytest

import psynorm
from psynorm.core.files import BUNDLED
from psynorm.models.manifest import read_manifest

RAW = "妹妹買了雨傘。哥哥買了ＣＤ。\n妹妹喜歡雨傘。\n"


@pytest.fixture(autouse=True)
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "raw.txt").write_text(RAW, "utf-8")
    (tmp_path / "cut.txt").write_text("The  Rain\t停 了\r\n\n雨傘\u3000a\n", "utf-8")


def test_the_command_writes_a_model_that_score_uses(run_command, tmp_path):
    status, out, err = run_command(
        "train-ngram", "--prune", 0, 0, 1, "raw.txt", "-o", "模型", "--segmenter", "jieba"
    )
    assert status == 0
    assert "14 tokens in 3 sentences" in out
    assert "fallback discounts" in err
    folder = tmp_path / "模型"
    assert {path.name for path in folder.iterdir()} == {"model.arpa", "counts.tsv", "manifest.json"}
    manifest = json.loads((folder / "manifest.json").read_bytes())
    assert (manifest["format_version"], manifest["training"]["prune"]) == (1, [0, 0, 1])

    result = psynorm.score(["哥哥喜歡ＣＤ。"], preset="starter", lm="none", ngram=folder)
    (tmp_path / "copy.arpa").write_bytes((folder / "model.arpa").read_bytes())
    expected = -kenlm.Model("copy.arpa").score("哥哥 喜欢 cd 。", eos=False) * math.log2(10)
    assert result.sentences["ngram_surprisal_bits"].item() == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("tokens", ["word", "char"])
def test_one_prepared_corpus_serves_several_models(tokens):
    prepared = psynorm.prepare_corpus("raw.txt", "corpus", segmenter="jieba")
    indirect = psynorm.train_ngram(prepared, "a", tokens=tokens)
    direct = psynorm.train_ngram("raw.txt", "b", tokens=tokens, segmenter="jieba")
    for name in ("model.arpa", "counts.tsv"):
        assert (indirect.folder / name).read_bytes() == (direct.folder / name).read_bytes()
    for field in ("tokens", "preparation", "segmenter"):
        assert getattr(indirect.manifest, field) == getattr(direct.manifest, field)


def test_prepared_text_is_taken_as_it_is():
    trained = psynorm.train_ngram("cut.txt", "model", prepared=True)
    counts = (trained.folder / "counts.tsv").read_text("utf-8")
    assert counts == "The\t1\nRain\t1\n停\t1\n了\t1\n雨傘\u3000a\t1\n"
    assert trained.manifest.preparation.normalise("The 傘") == "The 傘"
    assert (trained.manifest.segmenter, trained.manifest.corpus["sentences"]) == (None, 2)


def test_unsegmented_chinese_given_as_prepared_is_pointed_out():
    notes = psynorm.train_ngram("raw.txt", "model", prepared=True).notes
    assert "unsegmented Chinese" in notes[0]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing.txt", "There is no file or folder missing.txt"),
        ("cut.txt --order 1", "--order cannot be 1"),
        ("cut.txt --order 7", "--order cannot be 7"),
        ("cut.txt --prune 2 1", "none smaller than the one before"),
        ("cut.txt --prune 0 0 0 1", "up to 3 whole numbers"),
        ("cut.txt --prune -1", "--prune cannot be -1"),
        ("cut.txt --memory 8", "such as 500M or 8G"),
        ("cut.txt --memory 20M", "--memory is too small"),
        ("cut.txt --tokens bytes", "Use one of: word, char"),
        ("cut.txt --segmenter scissors", "--segmenter cannot be"),
        ("cut.txt --encoding rot13", "--encoding cannot be"),
        ("cut.txt --segmenter jieba --workers 0", "--workers cannot be 0"),
        ("reserved.txt --prepared", "holds the token <unk>"),
        ("blank.txt --prepared", "holds no text"),
        ("list.json --prepared", "Leave out --prepared"),
        ("corpus --segmenter whitespace", "prepared with another --segmenter"),
        ("corpus raw.txt", "Prepare the others too"),
        ("model", "holds a model, not a corpus"),
        ("corpus -o corpus", "is, or is inside, the input"),
        ("cut.txt --prepared -o corpus", "of another kind"),
        ("cut.txt --prepared -o raw.txt", "Cannot write to the folder"),
        ("cut.txt --prepared -o theirs", "already holds model.arpa"),
    ],
)
def test_a_refusal_is_one_line_and_loses_nothing(run_command, tmp_path, arguments, message):
    files = {"reserved.txt": "a <unk>", "blank.txt": " \n", "list.json": '["a"]'}
    (tmp_path / "theirs").mkdir()
    for name, text in {**files, "theirs/model.arpa": "from another tool"}.items():
        (tmp_path / name).write_text(text)
    psynorm.train_ngram(psynorm.prepare_corpus("raw.txt", "corpus", segmenter="jieba"), "model")

    def contents():
        return {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}

    before = contents()
    status, _, err = run_command("train-ngram", "-o", "model", *arguments.split())
    assert (status, err.count("\n")) == (2, 1)
    assert message in err
    assert contents() == before


@pytest.mark.parametrize("name", ["wiki_words", "wiki_chars"])
def test_the_bundled_manifests_describe_their_files(name):
    manifest = read_manifest(BUNDLED / name)
    with lzma.open(BUNDLED / name / "counts.tsv.xz", "rt", encoding="utf-8") as counts:
        assert sum(int(line.split("\t")[1]) for line in counts) == manifest.corpus["tokens"]
    with lzma.open(BUNDLED / name / "model.arpa.xz", "rt", encoding="utf-8") as model:
        header = model.read(99).split("\n")[1:4]
    assert [int(line.split("=")[1]) for line in header] == manifest.training["ngrams"]


def test_a_corpus_that_lies_in_the_model_folder_is_never_lost(tmp_path):
    raw = tmp_path / "model" / "unfinished-corpus" / "mine.txt"
    raw.parent.mkdir(parents=True)
    raw.write_text("妹妹买了雨伞。", "utf-8")
    model = psynorm.train_ngram(raw, tmp_path / "model", segmenter="jieba")
    assert list(raw.parent.iterdir()) == [raw]
    with pytest.raises(psynorm.PsynormError, match="is an input"):
        psynorm.train_ngram(model.folder / "counts.tsv", model.folder, prepared=True)
