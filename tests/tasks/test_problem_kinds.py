"""Code knows a problem by its kind, row and model, so its words can change freely."""

import hashlib

import pandas as pd
import pytest

import psynorm
from psynorm.core.problems import Problem

FACTS = ["cell", "severity", "kind", "row", "model", "sentence_index"]
NOUNS = [
    "雨伞",
    "椅子",
    "苹果",
    "桌子",
    "手机",
    "电脑",
    "杯子",
    "衣服",
    "帽子",
    "铅笔",
    "钥匙",
    "报纸",
]
PEOPLE = ["妈妈", "爸爸", "老师", "学生", "医生", "哥哥"]


def faulty_sheet():
    """Six items in two conditions, with a problem from reading, from scoring and of design."""
    table = pd.DataFrame({"item": sorted([*range(1, 7)] * 2), "condition": ["a", "b"] * 6})
    table["target"] = NOUNS
    pairs = zip(sorted(PEOPLE * 2), NOUNS, strict=True)
    table["sentence"] = [f"{person}买了{noun}以后就回家了。" for person, noun in pairs]
    table.loc[1, "sentence"] += " "
    table.loc[10, "sentence"] = table.loc[10, "sentence"].replace("回家", "回𠮷")
    return table


def behaviour(scorer):
    """Everything that depends on telling one problem from another."""
    table = faulty_sheet()
    result = scorer.score(table, target="target")
    table.loc[2, "target"] = "汽车"
    without_target = scorer.score(table, target="target")
    with pytest.raises(psynorm.PsynormError) as refusal:
        psynorm.lists(without_target)
    why = without_target.problems.set_index("kind")["problem"]["no target"]
    chosen = psynorm.match(result, n=4, equal="n_words")
    misfit = scorer.score(["𠮷𠮸，𠮹𠮺，𠮻𠮼。", "𠮽𠮾，𠮿𠯀。"])
    return {
        "problems": result.problems[FACTS].to_csv(),
        "kinds": set(result.problems["kind"]),
        "checks": psynorm.compare(result).checks[["check", "severity", "item", "row"]].to_csv(),
        "matched": chosen.result.problems[FACTS].to_csv(),
        "lists says why": why in str(refusal.value),
        "misfit": set(misfit.problems["kind"]),
    }, result.problems["problem"]


def test_rewording_the_messages_changes_no_behaviour(starter, monkeypatch):
    before, old_words = behaviour(starter)
    assert {"tidied", "unknown character", "differs outside the target"} <= before["kinds"]
    assert before["lists says why"] and "differs outside" not in before["matched"]
    assert "model does not fit" in before["misfit"] and "unknown character" not in before["misfit"]

    make = Problem.__new__

    def reworded(cls, kind, severity, problem, effect, fix, *rest, **named):
        words = (hashlib.sha1(text.encode()).hexdigest() for text in (problem, effect, fix))
        return make(cls, kind, severity, *words, *rest, **named)

    monkeypatch.setattr(Problem, "__new__", reworded)
    after, new_words = behaviour(starter)
    assert set(old_words).isdisjoint(new_words)
    assert after == before


def test_a_problem_names_its_row_model_and_stimulus(starter):
    problems = starter.score(faulty_sheet(), target="target").problems
    unknown = problems[problems["kind"] == "unknown character"]
    assert set(unknown["model"]) <= set(starter.toolkit.models) and unknown["model"].notna().all()
    assert unknown[["cell", "row", "sentence_index"]].iloc[0].tolist() == ["D11", 11, 11]
    assert problems["row"].dropna().is_monotonic_increasing
