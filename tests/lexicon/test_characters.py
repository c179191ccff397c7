import math

import pytest

from psynorm.lexicon.hanzi import stroke_count


@pytest.mark.parametrize(("word", "count"), [("一", 1), ("雨伞", 14), ("雨傘", 20)])
def test_strokes_are_those_of_the_typed_script(word, count):
    assert stroke_count(word) == count


@pytest.mark.parametrize("word", ["T恤", "。", "cat", ""])
def test_a_word_that_is_not_all_hanzi_has_no_strokes(word):
    assert math.isnan(stroke_count(word))
