import pandas as pd
import pytest

import psynorm


def warnings(*arguments, **options):
    problems = psynorm.check(*arguments, **options).problems
    return problems.loc[problems["severity"] == "warning", "problem"].tolist()


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("他喜欢吃【西红】柿。", "西红柿"),
        ("他喜欢吃西【红柿】。", "西红柿"),
        ("他买了雨【伞】。", "雨伞"),
        ("他們買了【葡】萄。", "葡萄"),
        ("她在【图书】馆。", "图书馆"),
        ("今天的【太】阳很好。", "太阳"),
    ],
)
def test_a_target_inside_a_chinese_word_is_warned_of(text, word):
    assert warnings([text]) == [f"A target mark stands inside {word}."]


@pytest.mark.parametrize(
    "text",
    [
        *("他喜欢吃【西红柿】。", "他养了一【只】猫。", "他【看】到了猫。", "她会【弹】钢琴。"),
        *("他送了一朵【玫瑰】。", "他坐公共【交通】上班。", "这条路很【长】。"),
    ],
)
def test_a_target_inside_a_phrase_is_not(text):
    assert warnings([text]) == []


def test_a_target_region_is_checked_too():
    table = pd.DataFrame({"sentence": ["他|喜欢吃|西红|柿。", "他|喜欢吃|苹果|和梨。"]})
    assert warnings(table, target_region=3) == ["A target mark stands inside 西红柿."]


@pytest.mark.parametrize("text", ["他买了一本【书】。", "门口停着两辆【车】。"])
def test_a_classifier_and_its_noun_are_two_words(text):
    assert warnings([text]) == []
