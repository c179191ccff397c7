"""Tidying is for the models alone: the text as typed is kept for participants."""

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import psynorm
from psynorm.scoring.stimulus import with_word
from tests.sheets.samples import read

TYPED = ["Who’s there, / [[Paul]] ?", "M.\xa0Roy / saw a [[cafe\u0301]] / today.", "It / [[fell]]."]
SHOWN = ["Who’s there, Paul ?", "M.\xa0Roy saw a cafe\u0301 today.", "It fell."]
ENGLISH = {"preset": "english", "lm": "none", "ngram": "none"}


@pytest.mark.parametrize("suffix", ["xlsx", "csv"])
def test_the_typed_text_survives_a_normed_file(tmp_path, suffix):
    psynorm.score(TYPED, **ENGLISH).save(tmp_path / f"x.{suffix}")
    result = psynorm.load(tmp_path / f"x.{suffix}")
    assert result.scores["scored_text"][0] == "Who's there, Paul?"
    assert result.scores["typed_text"].tolist() == SHOWN
    assert result.regions.groupby("sentence_index")["typed_text"].agg(" ".join).tolist() == SHOWN
    replaced = with_word(result.source.stimuli[0], "Annabel")
    assert replaced.typed_regions == ["Who’s there,", "Annabel ?"]


def test_a_tidy_sheet_has_no_second_copy_of_its_text():
    result = psynorm.score(TYPED[2:], **ENGLISH)
    assert "typed_text" not in {*result.sentences, *result.regions}


@settings(derandomize=True, deadline=None, max_examples=150)
@given(
    st.lists(
        st.text("ab 他，,?’\xa0\u0301Ａ", max_size=4).map("x{}".format), min_size=2, max_size=3
    )
)
def test_regions_are_kept_as_typed(cells):
    frame = pd.DataFrame([cells], columns=["p", "q", "r"][: len(cells)])
    (stimulus,) = read(frame, regions=list(frame)).stimuli
    assert stimulus.typed_regions == [cell.strip() for cell in cells]


def test_lists_give_participants_the_typed_text():
    texts = [f"Who’s {n} there,\xa0Paul ?" for n in ("up", "down", "in", "out")]
    items = pd.DataFrame({"item": [1, 1, 2, 2], "condition": list("abab"), "sentence": texts})
    trials = psynorm.lists(psynorm.score(items, **ENGLISH)).lists
    shown = trials.drop(columns="sentence").select_dtypes("str").to_numpy().ravel().tolist()
    assert set(texts) <= set(shown)
