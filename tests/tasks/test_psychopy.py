"""The rules tested here are those in the source of PsychoPy's `data.utils.importConditions`."""

import re

import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

import psynorm
from psynorm.tasks.lists.psychopy import for_psychopy


def is_valid_name(name):
    return bool(name) and not name[0].isdigit() and not re.search(r"\W", name)


def test_each_list_has_names_and_cells_that_psychopy_takes(tmp_path):
    table = pd.DataFrame(
        {
            "item": [1, 1, 2, 2],
            "cond": ["a", "b"] * 2,
            "sentence": ["[The dog] [ran]", "[The cat] [ran]", "[A dog] [sat]", "[A cat] [sat]"],
            "noun": ["[[dog]]", "[[cat]]"] * 2,
            "correct answer": "yes",
            "2nd question?": "[sic] Who?",
            "place": "[0.5, -1]",
        }
    )
    made = psynorm.lists(table, item="item", by="cond", output=tmp_path / "x.csv")
    first = pd.read_csv(tmp_path / "x.list1.csv", encoding="utf-8-sig").sort_values("item")
    assert all(map(is_valid_name, first.columns))
    assert set(first["noun"]) == {"dog", "cat"}
    assert all(
        cell.endswith("] ") and cell[:-1] in set(table["sentence"]) for cell in first["sentence"]
    )
    kept = first.iloc[0][["correct_answer", "column_2nd_question", "place"]]
    assert kept.tolist() == ["yes", "[sic] Who?", "[0.5, -1]"]
    assert "correct answer" in made.lists  # PCIbex takes any name
    assert "correct answer is correct_answer" in made.notes[-1]


@given(st.lists(st.text("aA1² _.?答", min_size=1, max_size=3), unique=True, min_size=1))
def test_names_become_valid_and_stay_distinct(names):
    new = list(for_psychopy(pd.DataFrame(columns=names)).columns)
    assert all(map(is_valid_name, new)) and len(set(new)) == len(names)
    assert all(old == name for old, name in zip(names, new, strict=True) if is_valid_name(old))
