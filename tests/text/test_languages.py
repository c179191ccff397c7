import ast
from pathlib import Path

import pandas as pd
import pytest

import psynorm
from psynorm.core.errors import PsynormError
from psynorm.lexicon.stopwords import stop_word_test
from psynorm.text import languages
from psynorm.text.languages import CHINESE, LANGUAGES, Language, language_for, language_of_script
from psynorm.training.wikipedia import Wikipedia

NO_MODELS = {"lm": "none", "ngram": "none"}


def test_a_code_with_no_entry_is_an_alphabet_with_spaces():
    german = language_for("de-AT")
    assert (german.code, german.default_segmenter, german.has_hanzi) == ("de", "whitespace", False)
    assert language_for("ZH_tw") is CHINESE
    assert language_of_script("other") is None


def test_one_entry_adds_a_language(monkeypatch):
    sheet = pd.DataFrame(
        {"sentence": ["佢哋食咗飯。", "我哋買咗雨遮。"]}
    )  # They ate. We bought umbrellas.
    with pytest.raises(PsynormError, match="mostly in Han script"):
        psynorm.score(sheet, language="yue", segmenter="jieba", **NO_MODELS)

    cantonese = Language(
        "yue",
        "Cantonese",
        ("Han",),
        spaced=False,
        segmenters=("jieba",),
        stop_words="佢哋 咗 個",
        has_hanzi=True,
    )
    monkeypatch.setattr(languages, "LANGUAGES", [*LANGUAGES, cantonese])
    words = psynorm.score(sheet, language="yue", segmenter="jieba", **NO_MODELS).words
    assert words.loc[~words["is_punct"], "strokes"].gt(0).any()
    assert list(filter(stop_word_test(language_for("yue")), ["咗", "飯", "个"])) == ["咗", "个"]
    assert Wikipedia("wikipedia:yue").usual_segmenter() == "jieba"


def test_no_source_file_compares_a_language_code():
    codes = {language.code for language in LANGUAGES} - {"dz", "no"}  # an effect size, and a word
    package = Path(psynorm.__file__).parent
    comparing = {
        path.relative_to(package).as_posix()
        for path in package.rglob("*.py")
        for test in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(test, ast.Compare | ast.MatchValue)
        for node in ast.walk(test)
        if isinstance(node, ast.Constant) and node.value in codes
    }
    assert comparing == set()
