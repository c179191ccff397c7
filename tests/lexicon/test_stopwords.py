import pytest

from psynorm.core.errors import PsynormError
from psynorm.lexicon.stopwords import listed_word_test, stop_word_test
from psynorm.text.languages import language_for


@pytest.mark.parametrize(
    ("language", "stop_words", "content_words"),
    [
        ("zh", "的 了 我们 我們 這個", "伞 人 买 好"),  # umbrella, person, buy, good
        ("en", "the The didn't didn’t", "man fire home today"),
        ("en-GB", "of", "tea"),
        ("ko", "-은 -었 그리고 하다", "은 학교 가다"),  # silver, school, go
        ("de", "der Und", "Hund"),
    ],
)
def test_function_words_go_and_content_words_stay(language, stop_words, content_words):
    words = f"{stop_words} {content_words}".split()
    assert list(filter(stop_word_test(language_for(language)), words)) == stop_words.split()


def test_an_unknown_language_is_refused():
    with pytest.raises(PsynormError, match="--stopwords none"):
        stop_word_test(language_for("xx"))


def test_a_users_list_may_spell_korean_particles_without_the_hyphen():
    assert listed_word_test(["를"])("-를")
