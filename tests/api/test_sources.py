"""What `score` takes from Python, and how its results line up with it."""

import pandas as pd
import polars as pl
import pytest

import psynorm

TEXTS = ["It fell.", "The cat sat.", "The old cat sat.", "The big old cat sat."]
ITEMS = pd.DataFrame({"item": [1, 1, 2, 2], "condition": list("abab"), "sentence": TEXTS})


@pytest.fixture(scope="module")
def scorer():
    return psynorm.Scorer(preset="english", lm="none", ngram="none")


@pytest.mark.parametrize("text", ["The cat sat.", "cat", "Dr. Lee left", "It / fell."])
def test_one_sentence(scorer, text):
    assert scorer.score(text).scores["scored_text"].tolist() == [text.replace("/ ", "")]


@pytest.mark.parametrize("name", ["items.csv", "items.xslx", "my items.xslx", "data/items"])
def test_a_misspelt_file_name_is_not_scored_as_a_sentence(scorer, name):
    with pytest.raises(psynorm.PsynormError, match="no file"):
        scorer.score(name)


def test_a_polars_frame(scorer):
    frame = pl.from_pandas(ITEMS)
    for source in (frame, frame.lazy()):
        pd.testing.assert_frame_equal(scorer.score(source).sentences, scorer.score(ITEMS).sentences)


def test_word_rows_come_back_with_the_values_of_the_full_sentence():
    scorer = psynorm.Scorer(preset="starter", lm="none")
    sentence = "妹妹昨天买了一把雨伞。"
    rows = pd.DataFrame({"n": [6, 3, 6], "w": ["雨伞", "买", "雨伞"], "s": sentence}, [7, 5, 3])
    result = scorer.score(rows, word="w", text="s", sentence_id="s", word_order="n")
    whole = scorer.score(sentence).words
    assert result.words["word"].tolist() == whole["word"].tolist()
    pd.testing.assert_frame_equal(result.word_rows[list(rows)], rows)
    expected = whole.set_index("word")["ngram_surprisal_bits"][rows["w"]]
    assert result.word_rows["ngram_surprisal_bits"].tolist() == expected.tolist()
