"""Which cloze answers count as one, and which are left for review."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from psynorm.human.cloze.grouping import Grouper, rules_for
from psynorm.text.languages import CHINESE, ENGLISH


def grouped(language, answers, targets=(), decisions=None):
    rules = rules_for(language)
    found = Grouper(rules).group(Counter(map(rules.clean, answers)), targets, decisions or {})
    doubts = {doubt.answer: doubt.suggestion for doubt in found.doubts}
    return {answer: found.group_of[rules.clean(answer)] for answer in answers}, doubts


@pytest.mark.parametrize(
    ("word", "variants"),
    [
        ("umbrella", ["Umbrella.", " ｕmbrella", "an umbrella", "the umbrellas", "umbrela"]),
        ("umbrella", ["umberella", "umbrlela"]),
        ("beehive", ["bee hive", "bee-hive"]),
        ("run", ["runs", "ran", "running"]),
        ("hope", ["hoped", "hopes"]),
        ("child", ["children"]),
        ("berry", ["berries"]),
        ("receive", ["recieve"]),
    ],
)
def test_english_variants_are_one_answer(word, variants):
    groups, _ = grouped(ENGLISH, [word] * 3 + variants)
    assert set(groups.values()) == {word}


@pytest.mark.parametrize(
    "pair",
    [
        "scam/sham",
        "new/news",
        "hop/hoped",
        "car/caring",
        "build/building",
        "well/we'll",
        "see/seed",
        "his/hi",
        "a/an",
        "3.5/35",
        "drummer/drumset",
        "desert/dessert",
        "bus/buss",
        "even/evening",
        "horse/house",
        "bed/be",
    ],
)
def test_different_english_words_stay_apart(pair):
    first, second = pair.split("/")
    groups, _ = grouped(ENGLISH, [first] * 9 + [second])
    assert groups[first] != groups[second]


def test_chinese_measure_words_particles_and_continuations():
    same = ["雨伞", "雨傘", "雨 伞。", "一把雨伞", "那把雨伞", "雨伞了", "一把雨伞吧", "雨伞回家"]
    doubtful = ["伞", "雨伞架", "雨散"]
    groups, doubts = grouped(CHINESE, [*same, *doubtful, "三轮车", "酒吧", "一本书", "书包"])
    assert {groups[answer] for answer in same} == {"雨伞"}
    assert all(groups[answer] == answer and doubts[answer] == "雨伞" for answer in doubtful)
    assert [groups[each] for each in ("三轮车", "酒吧", "一本书", "书包")] == [
        "三轮车",
        "酒吧",
        "书",
        "书包",
    ]


def test_a_measure_word_may_itself_be_the_target():
    groups, _ = grouped(CHINESE, ["把", "把雨伞", "本书"], ["把"])
    assert groups == {"把": "把", "把雨伞": "把", "本书": "本书"}
    assert grouped(CHINESE, ["一把雨伞"], ["一把"])[0] == {"一把雨伞": "一把"}


def test_targets_that_differ_only_in_inflection_stay_apart():
    groups, _ = grouped(ENGLISH, ["key", "Keys", "the keys"], ["key", "keys"])
    assert groups == {"key": "key", "Keys": "keys", "the keys": "keys"}


def test_decisions_merge_whole_groups_and_undo_rules():
    decisions = {"伞": "雨伞", "雨伞了": "雨伞了"}
    groups, doubts = grouped(CHINESE, ["雨伞", "雨伞", "伞", "一把伞", "雨伞了"], (), decisions)
    assert groups == {"雨伞": "雨伞", "伞": "雨伞", "一把伞": "雨伞", "雨伞了": "雨伞了"}
    assert not doubts


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.text("一把雨伞了的 athes'-.", min_size=1, max_size=6), min_size=1, max_size=8))
def test_groups_do_not_depend_on_the_order_of_the_answers(answers):
    for language in (CHINESE, ENGLISH):
        answers = [answer for answer in answers if rules_for(language).clean(answer)]
        assert grouped(language, answers) == grouped(language, answers[::-1])
