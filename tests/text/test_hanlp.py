import json
import shutil
from pathlib import Path

import pytest
import torch
from hanlp.pretrained import ALL

from psynorm import PsynormError
from psynorm.text import hanlp_hub
from psynorm.text.segmenters import SegmenterSpec, load_segmenter
from psynorm.text.segmenters.hanlp import HanLPSegmenter
from tests.default_models import TOKENIZER
from tests.tiny_models import TAGGED

TEXTS = ["".join(word for word, _ in sentence) for sentence in TAGGED]


def hanlp(tok, pos, words=()):
    return load_segmenter(SegmenterSpec("hanlp", str(tok), str(pos), words))


def test_words_and_tags_are_those_it_was_fitted_on(tiny_hanlp):
    segmenter = hanlp(tiny_hanlp.tok, tiny_hanlp.pos)
    tags = segmenter.tag(TEXTS, segmenter.cut(TEXTS))
    found = [
        list(zip(*each, strict=True)) for each in zip(segmenter.terms(TEXTS), tags, strict=True)
    ]
    assert found == TAGGED


@pytest.mark.parametrize(
    "text",
    ["", " ", "。", " 哥哥买了雨伞", "哥哥在New York 3 1/2年", "😀鸬鹚\ufffd了", "妹妹" * 400],
)
def test_words_hold_every_character_but_the_spaces(tiny_hanlp, text):
    segmenter = hanlp(tiny_hanlp.tok, tiny_hanlp.pos, ("了雨",))
    [words] = segmenter.terms([text])
    assert "".join(words) == text.replace(" ", "")
    assert len(segmenter.tag([text], segmenter.cut([text]))[0]) == len(words)


def test_a_user_dictionary_keeps_its_words_whole(tiny_hanlp):
    segmenter = hanlp(tiny_hanlp.tok, tiny_hanlp.pos, ("买了",))
    assert segmenter.terms(["哥哥买了雨伞。"]) == [["哥哥", "买了", "雨伞", "。"]]


def test_missing_weights_are_refused(tiny_hanlp, tmp_path):
    folder = shutil.copytree(tiny_hanlp.tok, tmp_path / "tok")
    torch.save({}, folder / "model.pt")
    with pytest.raises(PsynormError, match=r"model\.pt lacks"):
        hanlp(folder, tiny_hanlp.pos)


def test_a_tagger_is_not_taken_for_a_tokenizer(tiny_hanlp):
    with pytest.raises(PsynormError, match="--hanlp-tok"):
        hanlp(tiny_hanlp.pos, tiny_hanlp.pos)


def test_hanlp_stays_on_the_cpu_beside_an_apple_gpu(tiny_hanlp, monkeypatch):
    apple = torch.device("mps", 0)
    monkeypatch.setattr("psynorm.text.segmenters.hanlp.choose_device", lambda _: apple)
    spec = SegmenterSpec("hanlp", str(tiny_hanlp.tok), str(tiny_hanlp.pos))
    segmenter = HanLPSegmenter(spec, "auto")
    assert segmenter.tag(TEXTS[:1], segmenter.cut(TEXTS[:1])) == [[tag for _, tag in TAGGED[0]]]


@pytest.mark.parametrize(
    "classpath",
    ["collections.OrderedDict", "hanlp.utils.io_util.Path", "hanlp.utils.io_util.hanlp_home"],
)
@pytest.mark.parametrize("place", ["config", "a list in the config", "vocabulary"])
def test_only_hanlps_own_classes_are_built(tiny_hanlp, tmp_path, classpath, place):
    folder = shutil.copytree(tiny_hanlp.tok, tmp_path / "tok")
    part = {"classpath": classpath}
    file, addition = {
        "config": ("config.json", part),
        "a list in the config": ("config.json", {"transforms": [part]}),
        "vocabulary": ("vocabs.json", {"idx_to_token": [], "type": classpath}),
    }[place]
    contents = json.loads((folder / file).read_bytes())
    (folder / file).write_text(json.dumps({**contents, "extra": addition}))
    with pytest.raises(PsynormError, match=f"asks to run {classpath}"):
        hanlp(folder, tiny_hanlp.pos)


def test_a_named_model_reads_its_character_table(default_site, mirror):
    shutil.copytree(default_site / "hanlp", mirror.root / "hanlp")
    segmenter = HanLPSegmenter(SegmenterSpec("hanlp"), "cpu")
    assert segmenter.terms(["哥哥買了雨傘。"]) == [["哥哥", "買", "了", "雨傘", "。"]]
    assert len(mirror.sent) == 3  # the tokenizer, the table and the encoder, but not the tagger


def test_a_damaged_archive_is_not_kept(default_site, mirror):
    shutil.copytree(default_site / "hanlp", mirror.root / "hanlp")
    archive = mirror.root / "hanlp" / f"{TOKENIZER}.zip"
    whole = archive.read_bytes()
    archive.write_bytes(whole[: len(whole) // 2])
    with pytest.raises(PsynormError, match="damaged archive"):
        hanlp_hub.fetch(SegmenterSpec.hanlp_tok)
    archive.write_bytes(whole)
    assert (hanlp_hub.fetch(SegmenterSpec.hanlp_tok) / "model.pt").is_file()


def test_a_config_cannot_have_a_file_saved_outside_hanlps_home(mirror, tmp_path):
    config = {"transform": {"mapper": f"{mirror.url}/../../../table.json"}}
    (tmp_path / "config.json").write_text(json.dumps(config))
    with pytest.raises(PsynormError, match="leads out of HANLP_HOME"):
        hanlp_hub.fetch(str(tmp_path))


@pytest.mark.parametrize("archive_format", ["zip", "gztar"])
def test_a_name_may_stand_for_one_file_of_an_archive(mirror, monkeypatch, archive_format):
    (folder := mirror.root / "vectors").mkdir()
    for name in ("words.txt", "characters.txt"):
        (folder / name).write_text(name)
    archive = Path(shutil.make_archive(folder, archive_format, mirror.root, folder.name))
    monkeypatch.setitem(ALL, "WORDS", f"{mirror.url}/{archive.name}#words.txt")
    monkeypatch.setitem(ALL, "BOTH", f"{mirror.url}/{archive.name}")
    assert hanlp_hub.fetch_file("WORDS").read_text() == "words.txt"
    assert hanlp_hub.fetch_file("BOTH") is hanlp_hub.fetch_file("UNKNOWN") is None
    assert len(mirror.sent) == 1
