import pandas as pd
import pytest

import psynorm
from psynorm import PsynormError
from psynorm.tasks.shared.design_options import StudyOptions
from psynorm.tasks.shared.study import open_study
from tests.sheets.samples import problems, read, shown


@pytest.mark.parametrize(
    ("text", "position", "expected"),
    [
        ("The old pilot was late.", 3, "The old <pilot> was late."),
        ("If he left, we know.", 3, "If he <left>, we know."),
        ("A well-known pilot won.", 2, "A <well-known> pilot won."),
        ("The pilot was late.", -1, "The pilot was <late>."),
        ("Yes , he left .", 3, "Yes, <he> left."),  # counted as typed
        ("The pilot / was late.", 3, "The pilot| <was> late."),
        ("妹妹 买了 雨伞。", 3, "妹妹|买了|<雨伞>。"),
        ("The pilot was late.", None, "The pilot was late."),
    ],
)
def test_the_target_is_the_word_at_the_position(text, position, expected):
    table = read(pd.DataFrame({"at": [position], "sentence": text}), target_position="A")
    assert shown(table) == [expected]
    assert all(severity == "note" for _, severity in problems(table))


@pytest.mark.parametrize(
    ("text", "position"), [("He left.", 3), ("He left.", 1.5), ("He - left.", 2), ("他走了。", 1)]
)
def test_a_position_that_is_no_word_is_an_error(text, position):
    table = read(pd.DataFrame({"at": [position], "sentence": text}), target_position="at")
    assert (shown(table), problems(table)) == ([text], [("B1", "error")])


WIDE = pd.DataFrame({"p": [3], "plain": "He said that it fell.", "q": 2, "bare": "He said so."})


def test_each_condition_of_a_wide_sheet_has_its_own_position():
    table = read(WIDE, wide="plain,bare", target_position="p,q")
    assert shown(table) == ["He said <that> it fell.", "He <said> so."]
    assert table.frame["target_position"].tolist() == [3, 2]


@pytest.mark.parametrize(
    ("frame", "layout", "message"),
    [
        (WIDE, {"text": "plain", "target_position": "p,q"}, "one for each column of --wide"),
        (WIDE.assign(p=0), {"text": "plain", "target_position": "p"}, "A1 .* from 1"),
    ],
)
def test_doubtful_positions_are_refused(frame, layout, message):
    with pytest.raises(PsynormError, match=message):
        read(frame, **layout)


def test_a_position_is_part_of_the_stimulus_and_not_a_measure():
    texts = ["It fell.", "The cat sat.", "It rose.", "The dog ran."]
    items = pd.DataFrame({"item": [1, 1, 2, 2], "condition": list("abab"), "sentence": texts})
    options = {"preset": "english", "lm": "none", "ngram": "none", "target_position": "at"}
    result = psynorm.score(items.assign(at=[2, 3, 2, 3], cloze=[0.1, 0.2, 0.4, 0.3]), **options)
    assert open_study(StudyOptions(result)).measures.own == ["cloze"]
    result.sentences.loc[0, "at"] = 1
    with pytest.raises(PsynormError, match="edited or added since"):
        psynorm.compare(result)
