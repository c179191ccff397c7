import pytest
from hypothesis import given
from hypothesis import strategies as st

from psynorm.text.typography import separator, tidy


@pytest.mark.parametrize(
    ("typed", "clean", "slip"),
    [
        ("He didn’t go.", "He didn't go.", "curly apostrophes"),
        ("the boys’ toys", "the boys' toys", "curly apostrophes"),
        ("It  rose. ", "It rose.", "stray spaces"),
        ("It\xa0rose .", "It rose.", "stray spaces"),
        ("他\u3000来了。", "他来了。", "stray spaces"),
        ("他\u200b来了\ufeff", "他来了", "invisible characters"),
        ("他说,好。", "他说，好。", "ASCII punctuation beside Chinese"),
        ("他(小王)来了.", "他（小王）来了。", "ASCII punctuation beside Chinese"),
        ("today ，and（so）3：30。", "today, and (so) 3:30.", "Chinese punctuation but no Chinese"),
        ("yes，no", "yes, no", "Chinese punctuation but no Chinese"),
        ("９９个ＫＴＶ", "99个KTV", "full-width letters or digits"),
        ("cafe\u0301 ⼈", "café人", "decomposed or look-alike characters"),
    ],
)
def test_slips_are_mended_and_named(typed, clean, slip):
    tidied = tidy(typed)
    assert (tidied.text, tidied.slips[0]) == (clean, slip)


@pytest.mark.parametrize(
    "text",
    [
        "他住在New York 3 1/2年。",
        "这件T恤卖3.5元，共1,000件，12:30开售。",
        "他打开了www.example.org网站。",
        "OK，走吧。",
        "はい、OK。",
        "，",
        "She said ‘yes’ twice.",
        "Tu viens déjà ?",
        "동생이 우산을 샀다.",
        "می\u200cروم",  # Persian spells with a joiner
    ],
)
def test_correct_text_is_left_alone(text):
    assert tidy(text) == (text, [], [])


SLIPPY = st.text("雨伞ab1Ａ’ \u3000\u200b\u0301,.?()。，（）\n", max_size=20)


@given(SLIPPY)
def test_tidy_text_stays_as_it_is(text):
    once = tidy(text).text
    assert tidy(once).text == once


@given(SLIPPY, SLIPPY)
def test_offsets_follow_their_text(before, after):
    tidied = tidy(f"{before}好{after}", [len(before), len(before) + 1])
    start, end = tidied.offsets
    assert tidied.text[start:end].rstrip("\u0301") == "好"


@pytest.mark.parametrize(
    ("left", "right", "between"),
    [
        ("一把", "雨伞", ""),
        ("用", "iPhone", ""),
        ("他说：“好。”", "OK", ""),
        ("the", "umbrella", " "),
        ("He left", ", sadly", ""),
        ("about", ".5 miles", " "),
        ("He said", "“no”", " "),
        ("(", "so", ""),
        ("did", "n't", ""),
        ("동생이", "샀다", " "),
        ("", "It", ""),
    ],
)
def test_separator(left, right, between):
    assert separator(left, right) == between
