from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import psynorm
from psynorm.text.segmenters import SegmenterSpec, load_segmenter

pytest.importorskip("kiwipiepy")


@pytest.fixture(scope="module")
def kiwi():
    return load_segmenter(SegmenterSpec("kiwi"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        # I went to school: 가 and 았 share the syllable 갔.
        ("나는 학교에 갔다.", "나/NP 는/JX 학교/NNG 에/JKB 갔/VV+EP 다/EF ./SF"),
        # It is a student: the ending's ㅂ lies inside the copula's syllable.
        ("학생입니다.", "학생/NNG 입니다/VCP+EF ./SF"),
        # It is a doctor: the copula is not written at all.
        ("의사다.", "의사/NNG 다/VCP+EF ./SF"),
        # Offsets count characters, also past U+FFFF.
        ("😀 쥐를 잡았다.", "😀/W_EMOJI 쥐/NNG 를/JKO 잡/VV 았/EP 다/EF ./SF"),
        ("", ""),
    ],
)
def test_ngrams_count_morphemes_merged_where_they_share_a_syllable(kiwi, text, expected):
    (spans,) = kiwi.cut_for_ngrams([text])
    (tags,) = kiwi.tag([text], [spans])
    assert [f"{text[a:b]}/{tag}" for (a, b), tag in zip(spans, tags, strict=True)] == (
        expected.split()
    )


def test_measures_belong_to_the_spaced_word():
    # The student read a book.
    words = psynorm.score("학생이 책을 읽었다.", segmenter="kiwi", lm="none").words
    assert words[["word", "pos", "lemma"]].to_numpy().tolist() == [
        ["학생이", "NNG+JKS", "학생"],
        ["책을", "NNG+JKO", "책"],
        ["읽었다", "VV+EP+EF", "읽다"],
        [".", "SF", "."],
    ]
    assert words["n_chars"].tolist()[:3] == [3, 2, 3]
    assert words["flags"].tolist()[:3] == ["zipf:from_parts"] * 3


def test_the_users_own_words_are_tagged(kiwi):
    assert kiwi.tag(["학교에 갔다."], [[(0, 3), (4, 7)]]) == [["NNG+JKB", "VV+EP+EF"]]


def test_terms_are_dictionary_forms(kiwi):
    # The child went: the particle 가 and the verb stem 가 stay apart.
    assert kiwi.terms(["아이가 갔다."]) == [["아이", "-가", "가다", "-었", "-다", "."]]


def test_a_user_word_stays_whole(kiwi):
    text = "파란우산가게에 갔다."
    custom = load_segmenter(SegmenterSpec("kiwi", user_words=("파란우산가게",)))
    assert kiwi.cut_for_ngrams([text])[0][0] != (0, 6)
    assert custom.cut_for_ngrams([text])[0][0] == (0, 6)


PIECES = [
    "갔다",
    "했어요",
    "학생",
    "입니다",
    "그건",
    "뭐였",
    "ㅋㅋ",
    " ",
    "\u3000",
    "New",
    "3.5",
    ".",
]


@settings(max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.characters(exclude_categories=["C"])).map("".join))
def test_words_hold_every_character_but_the_spaces_once(kiwi, text):
    (spans,) = kiwi.cut([text])
    assert "".join(text[a:b] for a, b in spans) == "".join(text.split())
    assert all(left[1] <= right[0] for left, right in pairwise(spans))
    assert len(kiwi.tag([text], [spans])[0]) == len(spans)
