import pytest
from hypothesis import given
from hypothesis import strategies as st

from psynorm.text.script import main_script
from psynorm.text.segmenters import SegmenterSpec, load_segmenter
from psynorm.text.segmenters.user_words import read_user_words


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
    ("name", "text", "word"),
    [
        ("jieba", "玛丽·居里很有名。", "玛丽·居里"),
        ("jieba", "瑪麗•居里很有名。", "瑪麗•居里"),
        ("jieba", "我喜欢Blue Sky乐队。", "Blue Sky乐队"),
        ("jieba", "他建了一个qq群。", "qq群"),
        ("jieba", "他买了一个device。", "device"),
        ("jieba", "他加入了AQQ群。", "AQQ"),
        ("whitespace", "I love New York.", "New York"),
        ("whitespace", "A New Yorker ate ice-cream.", "Yorker"),
        ("whitespace", "A New Yorker ate ice-cream.", "ice-cream"),
    ],
)
def test_user_words_stay_whole_and_match_no_part_of_a_latin_word(name, text, word):
    words = ("玛丽·居里", "Blue Sky乐队", "QQ群", "ice", "New York")
    assert word in load_segmenter(SegmenterSpec(name, user_words=words)).terms([text])[0]


@pytest.mark.parametrize("name", ["jieba", "whitespace"])
@given(st.text("雨伞a·- İ", max_size=20))
def test_user_words_lose_no_character(name, text):
    spec = SegmenterSpec(name, user_words=("a雨", "伞·", "a a", "雨伞", "a"))
    [words] = load_segmenter(spec).terms([text])
    assert "".join(words).replace(" ", "") == text.replace(" ", "")
    assert all(word and word == word.strip() for word in words)


def test_a_dictionary_file_may_have_counts_and_tags(tmp_path):
    lines = [
        "云计算 5",
        "李小福 2 nr",
        "创新办 i",
        "攻城狮 nz 10",
        "파란우산\tNNP",
        "iPhone nz",
        "",
    ]
    lines += ["Blue Sky乐队", " ＱＱ群 ", "give up", "Edu Trust认证 2000"]
    (path := tmp_path / "words.txt").write_text("\n".join(lines), "utf-8")
    assert read_user_words(path) == (
        *("云计算", "李小福", "创新办", "攻城狮", "파란우산", "iPhone"),
        *("Blue Sky乐队", "QQ群", "give up", "Edu Trust认证"),
    )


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
