"""People's norms reach the table of predictors, even where the user's columns share their names."""

import pandas as pd
import pytest

import psynorm
from tests.experiment.studies import chinese, scored


@pytest.fixture(scope="module")
def normed(tmp_path_factory):
    """Three of four people complete each frame with the fitting word."""
    table = chinese().drop(columns="context").rename(columns={"fit": "constraint"})
    result = scored(table.assign(cloze_n=range(100, 110)), by="constraint")
    frames = {"妹妹带了": "雨伞", "他买了": "报纸", "老师擦了": "黑板", "医生治好了": "病人"}
    answers = [
        (person, frame, word if person else "东西")
        for person in range(4)
        for frame, word in frames.items()
    ]
    path = tmp_path_factory.mktemp("cloze") / "answers.csv"
    pd.DataFrame(answers, columns=["participant", "sentence", "answer"]).to_csv(path, index=False)
    return psynorm.responses([path], "cloze", items=result)


def test_norms_factors_and_own_numbers_keep_their_names(normed):
    long = psynorm.lists(normed.result, long=True).long.query("role == 'experimental'")
    assert set(zip(long["constraint"], long["cloze"], strict=True)) == {("good", 0.75), ("odd", 0)}
    assert "constraint_user" not in long and set(long["constraint_psynorm"]) == {0.75}
    assert set(long["cloze_n"]) == set(range(100, 108))


def test_fillers_with_no_target_are_not_said_to_lack_answers(normed):
    assert not [note for note in normed.notes if "No answers" in note]
