import pytest
from hypothesis import given
from hypothesis import strategies as st

from psynorm.text.preparation import Preparation, prepare
from psynorm.text.segmenters import SegmenterSpec, load_segmenter

FULL = Preparation("simplified", lower_case=True, ascii_width=True, split_sentences=True)


@pytest.mark.parametrize(
    "marked",
    [
        "雨停了。|他问：“走吗？！”|没人回答",
        "It rained.| We left!| “Why?” she asked.| (Nobody knew.)| So be it.",
        "Mr. Li met J. K. Lee in the U.S. Senate, e.g. Tuesday at 3.30 p.m. sharp.",
        "He was born in 1990.| She was not.",
        "비가 왔다.| 우리는 떠났다.",
    ],
)
def test_sentence_ends(marked):
    text = marked.replace("|", "")
    assert [text[start:end] for start, end in FULL.sentences(text)] == marked.split("|")


def test_capitals_are_read_before_they_are_lowered():
    [(text, sentences)] = prepare(
        ["Go. ＮＯ 傘."], FULL, load_segmenter(SegmenterSpec("whitespace"))
    )
    words = [[text[start:end] for start, end in spans] for spans in sentences]
    assert words == [["go", "."], ["no", "伞", "."]]


def test_the_default_changes_nothing():
    assert prepare(["傘Ａ。b"], Preparation(), None) == [
        ("傘Ａ。b", [[(0, 1), (1, 2), (2, 3), (3, 4)]])
    ]


@given(st.text("雨傘後İßＡa1。！”.? \u3000𠮷"), st.sampled_from([None, "jieba", "whitespace"]))
def test_tokens_hold_every_character_but_the_spaces_once(text, name):
    [(normalised, sentences)] = prepare([text], FULL, name and load_segmenter(SegmenterSpec(name)))
    covered = [i for spans in sentences for start, end in spans for i in range(start, end)]
    assert len(normalised) == len(text)
    assert covered == [i for i, character in enumerate(text) if not character.isspace()]
