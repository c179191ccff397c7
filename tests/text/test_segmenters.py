import pytest
from hypothesis import given
from hypothesis import strategies as st

from psynorm.text.script import main_script
from psynorm.text.segmenters import SegmenterSpec, load_segmenter


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("He didn't, so I did.", "He didn't , so I did ."),
        ('"Mr. Lee\'s well-known U.S. trip..."', '" Mr. Lee\'s well-known U.S. trip ... "'),
        ("It cost $1,000.50 (3/4).", "It cost $ 1,000.50 ( 3/4 ) ."),
        ("Là-bas, l'été", "Là-bas , l'été"),
    ],
)
def test_whitespace_words(text, words):
    assert load_segmenter(SegmenterSpec("whitespace")).terms([text]) == [words.split()]


@pytest.mark.parametrize("name", ["jieba", "whitespace"])
@given(st.text("雨伞顧客a1.,'- 😀。İ", max_size=20))
def test_words_hold_every_character_but_the_spaces(name, text):
    [words] = load_segmenter(SegmenterSpec(name)).terms([text])
    assert "".join(words) == text.replace(" ", "")
    assert all(words)


def test_jieba_cuts_traditional_text_as_it_does_simplified():
    jieba = load_segmenter(SegmenterSpec("jieba"))
    assert jieba.cut(["那個顧客聽說過老闆"]) == jieba.cut(["那个顾客听说过老板"])


def test_a_user_dictionary_changes_only_its_own_segmenter():
    with_word = load_segmenter(SegmenterSpec("jieba", user_words=("买了",)))
    assert with_word.terms(["他买了书"]) == [["他", "买了", "书"]]
    assert "买了" not in load_segmenter(SegmenterSpec("jieba")).terms(["他买了书"])[0]


@pytest.mark.parametrize(
    ("text", "script"),
    [
        ("他住在Massachusetts。", "Han"),
        ("首相は東京大学に来た", "kana"),
        ("비가 온다", "Hangul"),
        ("She wrote 雨 on it", "Latin"),
        ("Идёт дождь", "other"),
        ("42!", None),
    ],
)
def test_main_script(text, script):
    assert main_script(text) == script
