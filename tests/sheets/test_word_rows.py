"""One word a row, where the rows leave words out."""

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from psynorm import PsynormError, check
from psynorm.sheets.reading.placing import place_words
from psynorm.text.spans import runs
from tests.sheets.samples import problems, read, shown

CAT = "The cat saw the dog."


def rows(*sentences, **columns):
    """Each sentence is a dict of positions and words."""
    cells = [(n, *word) for n, words in enumerate(sentences, 1) for word in words.items()]
    return pd.DataFrame(cells, columns=["id", "position", "word"]).assign(**columns)


def read_words(frame, **layout):
    return read(frame, word="word", sentence_id="id", **layout)


@pytest.mark.parametrize(
    ("first", "second", "cell"),
    [
        ({1: "It", 2: "rained."}, {1: "The", 2: "cat", 4: "the", 5: "dog."}, "B5"),
        ({1: "It", 2: "rained."}, {2: "cat", 3: "slept."}, "B3"),
        ({0: "It", 1: "rained."}, {1: "cat", 2: "slept."}, "B3"),
        ({1: "It", 2: "rained."}, {4: "cat", 5: "slept."}, "B3"),
        ({1: "It", 2: "rained."}, {3: "slept", 4: "well."}, "B3"),
    ],
)
def test_a_sentence_that_lacks_a_word_is_not_scored(first, second, cell):
    table = read_words(rows(first, second))
    assert (shown(table), problems(table)) == (["It rained.", ""], [(cell, "error")])
    assert "--text" in table.problems[0].fix


def test_positions_may_run_on_through_a_story():
    table = read_words(rows({1: "It", 2: "fell."}, {3: "We", 4: "ran."}, {5: "It", 6: "ended."}))
    assert shown(table) == ["It fell.", "We ran.", "It ended."]


def test_a_sheet_with_no_whole_sentence_is_refused():
    with pytest.raises(PsynormError, match=r"B3: The positions jump from 2 to 4.*--text"):
        read_words(rows({1: "The", 2: "cat", 4: "the", 5: "dog."}))


@pytest.mark.parametrize(
    ("text", "words", "spans"),
    [
        (CAT, {4: "the", 5: "dog."}, [(12, 15), (16, 20)]),
        (CAT, {2: "CAT", 5: "DOG"}, [(4, 7), (16, 19)]),
        (CAT, {4: "the"}, [(12, 15)]),
        (CAT, {3: "the"}, [(12, 15)]),  # counted from 0
        (CAT, {1: "cat", 2: "dog."}, [(4, 7), (16, 20)]),  # numbered after words were dropped
        ("He didn’t go.", {2: "did", 3: "n’t"}, [(3, 6), (6, 9)]),
        ("我的朋友的书,丢了。", {4: "的", 5: "书,"}, [(4, 5), (5, 7)]),
    ],
)
def test_words_are_placed_in_the_full_sentence(text, words, spans):
    table = read_words(rows(words, full=text), text="full")
    assert list(table.stimuli[0].words) == spans


@pytest.mark.parametrize(
    ("text", "words", "cell"),
    [(CAT, {2: "cow"}, "C1"), (CAT, {2: "at"}, "C1"), ("He had had it.", {2: "had"}, "D1")],
)
def test_a_word_with_no_place_or_with_two_is_not_guessed(text, words, cell):
    table = read_words(rows(words, full=text), text="full")
    assert (shown(table), problems(table)) == ([""], [(cell, "error")])


def test_a_sentence_column_shows_that_first_words_are_missing():
    table = read_words(rows({1: "cat", 2: "saw", 3: "the", 4: "dog."}, sentence=CAT))
    assert (shown(table), table.layout.text) == ([CAT], "sentence")


def test_two_texts_for_one_sentence_are_refused():
    with pytest.raises(PsynormError, match="D1 and D2"):
        read_words(rows({1: "The", 2: "cat"}, full=["The", "The cat"]), text="full")


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.lists(st.tuples(st.sampled_from(["a", "an", "A", "man,", "n"]), st.booleans()), max_size=8),
    st.sampled_from([0, 1]),
)
def test_a_word_is_never_put_in_another_words_place(drawn, first):
    text = " ".join(word for word, _ in drawn)
    kept = [at for at, (_, has_row) in enumerate(drawn) if has_row]
    spans = place_words(text, [drawn[at][0] for at in kept], [at + first for at in kept])
    right = [runs(text, 0, len(text))[at] for at in kept]
    assert spans == right or (spans is None and len(kept) < len(drawn))


def test_the_full_sentence_shows_which_rows_belong_together_and_their_order():
    cells = [(CAT, 3, "the"), ("It fell.", 1, "fell."), (CAT, 1, "cat"), (CAT, 2, "saw")]
    table = read(pd.DataFrame(cells, columns=["full", "before", "w"]), word="w", text="full")
    assert [each.words for each in table.stimuli] == [((4, 7), (8, 11), (12, 15)), ((3, 8),)]


@pytest.mark.parametrize("header", ["Word_In_Sentence_Number", "IA_INDEX", "词号"])
def test_a_gap_is_seen_under_any_header(header):
    words = ["The", "old", "chased", "a", "cat.", "A", "bird", "sang."]
    rows = {"sid": [1] * 5 + [2] * 3, "rt": range(300, 380, 10), header: [1, 2, 4, 5, 6, 1, 2, 3]}
    found = check(pd.DataFrame(rows | {"word": words}), word="word", sentence_id="sid")
    assert found.sentences["text"].tolist() == ["", "A bird sang."]
