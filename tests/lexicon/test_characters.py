import math

import pytest

from psynorm.lexicon.characters import pinyin, stroke_count


@pytest.mark.parametrize(("word", "count"), [("一", 1), ("雨伞", 14), ("雨傘", 20)])
def test_strokes_are_those_of_the_typed_script(word, count):
    assert stroke_count(word) == count


@pytest.mark.parametrize("word", ["T恤", "。", "cat", ""])
def test_a_word_that_is_not_all_hanzi_has_no_strokes(word):
    assert math.isnan(stroke_count(word))


@pytest.mark.parametrize(
    ("word", "pos", "reading"),
    [
        ("银行", "NN", "yín háng"),  # bank
        ("銀行", "NN", "yín háng"),
        ("行走", "VV", "xíng zǒu"),  # walk
        ("去银行", None, "qù yín háng"),
        ("地", "DEV", "de"),  # the adverbial particle
        ("地", "NN", "dì"),  # ground
        ("跑得", "v+ud", "pǎo de"),
        ("。", "PU", None),
    ],
)
def test_pinyin(word, pos, reading):
    assert pinyin(word, pos) == reading
