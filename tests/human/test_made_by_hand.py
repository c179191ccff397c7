"""Surveys that were made by hand: their background questions, labels and attention checks."""

import pandas as pd
import pytest

import psynorm
from psynorm import PsynormError

PEOPLE = 8
SENTENCES = ["下雨了，他撑开雨伞。", "她渴了，想喝汤。", "爷爷戴上眼镜看报。", "小猫在追老鼠。"]
FIVE = ["非常不合理", "比较不合理", "一般", "比较合理", "非常合理"]
CHINESE_NAMES = ["张伟", "王芳", "李娜", "刘洋", "陈静", "杨帆", "赵磊", "黄敏"]
NAMES = ["Ann Lee", "Bob Wu", "Cy Dee", "Di Fox", "Ed Go", "Flo Hu", "Gus Ito", "Hal Jo"]
FRAMES = {
    "He opened his": ["umbrella", "door"],
    "It was a": ["dog", "day", "trap", "joke", "mess", "good idea", "lie", "gift"],
    "She drank some of the": ["water", "tea", "water"],
    "The dog chased the": ["cat"],
}


@pytest.fixture
def norms(tmp_path):
    def of_wenjuanxing(questions, task, **options):
        """Each question's answers are given in turn, until everyone has answered."""
        own = {"序号": range(1, PEOPLE + 1), "提交答卷时间": "2024/5/1 10:00", "来自IP": "1.2.3.4"}
        columns = {text: (list(given) * PEOPLE)[:PEOPLE] for text, given in questions.items()}
        pd.DataFrame(own | columns).to_csv(tmp_path / "export.csv", index=False)
        return psynorm.responses(tmp_path / "export.csv", task, **options)

    return of_wenjuanxing


def rated(points):
    return {f"{n + 5}、{text}": points[n:] + points[:n] for n, text in enumerate(SENTENCES)}


@pytest.mark.parametrize("place", [0, 2, 4])
@pytest.mark.parametrize(
    "answers",
    [
        NAMES,
        [name.lower() for name in NAMES],
        [name.split()[0] for name in NAMES],
        CHINESE_NAMES,
        [f"S{n}0412" for n in range(PEOPLE)],
    ],
)
def test_names_and_numbers_are_known_by_the_answers_alone(norms, place, answers):
    questions = list(FRAMES.items())
    questions.insert(place, ("Who should we credit", answers))
    found = norms(dict(questions), "cloze")
    assert found.items["text"].tolist() == list(FRAMES)
    assert "Who should we credit" in found.left_out[-1]


def test_chinese_names_are_told_from_answers_that_all_differ(norms):
    things = ["雨伞", "黄瓜", "白菜", "一本书", "马车", "手机回家", "江米条", "高跟鞋"]
    frames = {"他在街上买了____": things, "她渴了，想喝____": ["水"]}
    background = {"同学怎么称呼____": CHINESE_NAMES, "宿舍____": ["东区", "西区"]}
    assert norms(background | frames, "cloze").items["text"].tolist() == list(frames)


def test_coded_background_questions_are_not_rated_items(norms):
    before = {"1、座位号": [3, 4, 5], "2、平时用哪只手写字？": [1, 1, 2], "3、多大了。": [19, 22]}
    found = norms(before | rated([1, 2, 3, 4, 5]) | {"9、Wie oft lesen Sie?": [2, 4]}, "rating")
    assert found.items["text"].tolist() == SENTENCES


def test_a_matrix_loses_its_title_in_every_row(norms):
    rows = {f"3、你觉得呢—{n}.{text}": [n, 5] for n, text in enumerate(SENTENCES, 1)}
    found = norms(rows | {"4、你今年多大": [20, "(空)"]}, "rating")
    assert found.items["text"].tolist() == SENTENCES


@pytest.mark.parametrize(
    "scale",
    [
        ",".join(FIVE),
        "A.很不自然,B.不太自然,C.一般,D.比較自然,E.很自然",
        "完全不能接受,不能接受,有点不能接受,不确定,有点能接受,可以接受,完全可以接受",
        "非常不合理,2,3,4,5,6,非常合理",
        "Strongly disagree,Disagree,Neither agree nor disagree,Agree,Strongly agree",
        "Very implausible,Implausible,Somewhat implausible,Neutral,Somewhat plausible,Plausible,"
        "Very plausible",
        "Not at all natural,2,3,4,Very natural",
    ],
)
def test_the_usual_labels_need_no_scale(norms, scale):
    labels = scale.split(",")
    found = norms(rated(labels), "rating")
    assert found.items.equals(norms(rated(list(range(1, len(labels) + 1))), "rating").items)
    assert "were read as" in found.notes[1]


def test_a_label_that_nobody_chose_keeps_its_place(norms):
    found = norms(rated([FIVE[0], *FIVE[2:]]), "rating")
    assert set(found.answers["answer"]) == {1, 3, 4, 5}


@pytest.mark.parametrize(
    "labels",
    [
        ["非常不合理", "一般", "非常合理"],  # three points, or five?
        ["不合理", "有点不合理", "一般", "有点合理", "合理"],  # perhaps the middle of seven
        ["非常不合理", "不合理", "合理", "非常合理"],  # too few ratings to know of a middle
        ["非常不合理", "不自然", "一般", "合理", "非常合理"],
        ["非常不合理", "2", "4", "非常合理"],
    ],
)
def test_labels_that_make_no_certain_scale_are_refused(norms, labels):
    with pytest.raises(PsynormError, match="--scale"):
        norms(rated(labels), "rating")


@pytest.mark.parametrize("check", ["本题请选择“合理”", "这道题请选择合理"])
def test_a_check_may_ask_for_a_label(norms, check):
    labels = ["非常不合理", "不合理", "一般", "合理", "非常合理"]
    found = norms(rated(labels) | {f"9、{check}": ["合理"] * 7 + ["不合理"]}, "rating")
    assert found.participants["failed_checks"].tolist() == [0] * 7 + [1]
    assert len(found.items) == len(SENTENCES)


def test_a_check_for_a_label_is_not_failed_by_its_number(norms):
    questions = rated([1, 2, 3, 4, 5]) | {"9、本题请选择“非常合理”": [5] * 7 + [1]}
    found = norms(questions, "rating")
    assert not found.participants["excluded"].any() and "not judged" in found.notes[1]
    assert norms(questions, "rating", scale="非常合理=5").participants["excluded"].sum() == 1


def test_a_cloze_check_needs_no_quotation_marks(norms):
    found = norms(FRAMES | {"Please type the word apple": ["Apple"] * 7 + ["pear"]}, "cloze")
    assert found.participants["failed_checks"].tolist() == [0] * 7 + [1]
