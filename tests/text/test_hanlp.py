import shutil

import pytest
import torch

from psynorm import PsynormError
from psynorm.text.segmenters import SegmenterSpec, load_segmenter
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
