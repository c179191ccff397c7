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


@pytest.mark.parametrize("index", [[9, 4, 7, 1], pd.Index(list("wxyz"), name="key")])
def test_a_column_of_results_can_be_assigned_back(scorer, index):
    frame = ITEMS.set_axis(index).iloc[1:]
    assert frame.assign(n=scorer.score(frame).sentences["n_words"])["n"].tolist() == [3, 4, 5]


def test_later_steps_do_not_depend_on_the_index(scorer, tmp_path):
    plain, repeated = scorer.score(ITEMS), scorer.score(ITEMS.set_axis([5, 5, 0, 0]))
    for step in (psynorm.compare, psynorm.lists):
        for name, table in step(plain).tables.items():
            pd.testing.assert_frame_equal(step(repeated).tables[name], table)
    assert repeated._repr_html_() == plain._repr_html_()
    repeated.save(tmp_path / "x.xlsx")
    pd.testing.assert_frame_equal(psynorm.load(tmp_path / "x.xlsx").sentences, plain.sentences)
