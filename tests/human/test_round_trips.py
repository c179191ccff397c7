"""From `survey`, through simulated answers in each service's export, to known norms."""

from pathlib import Path

import pytest

import psynorm
from psynorm.human.key import read_key
from tests.human import exported

STIMULI = Path(__file__).parents[2] / "stimuli" / "chinese_2x2.xlsx"
PEOPLE = 4  # the last of them fails the attention checks


@pytest.fixture(scope="module")
def items():
    return psynorm.score(STIMULI, preset="starter", lm="none")


def rating_of(text, person):
    return (len(text) + person) % 7 + 1


def answer(row, person):
    if row.role == "check":
        return row.expected if person < PEOPLE - 1 else "4" if row.expected != "4" else "5"
    if row.task == "rating":
        return str(rating_of(row.text, person))
    return f"{row.target}。" if person == 0 else "甲乙丙"[row.position % 3]


@pytest.mark.parametrize("write", exported.WRITERS)
@pytest.mark.parametrize("task", ["cloze", "rating"])
def test_known_answers_give_known_norms(task, write, items, tmp_path):
    psynorm.survey(items, task=task, for_="sheet", output=tmp_path / "survey")
    key = read_key(tmp_path / "survey" / "key.csv")
    rows = [row for row in key if row.list == 1]
    blank = "______" * (task == "cloze")
    people = [{row.text + blank: answer(row, person) for row in rows} for person in range(PEOPLE)]
    export = write(tmp_path / "list1", people)
    found = psynorm.responses(export, task, items=items, key=tmp_path / "survey" / "key.csv")

    assert found.participants["reason"].tolist() == ["", "", "", "failed a check"]
    ours = found.result.scores["cloze" if task == "cloze" else "rating_mean"]
    given = {row.text: row.target for row in rows}  # of a frame's targets, the last was typed
    expected = {
        row.stimulus_key: (given[row.text] == row.target) / 3
        if task == "cloze"
        else sum(rating_of(row.text, person) for person in range(3)) / 3
        for row in rows
        if row.role == "item"
    }
    by_key = dict(zip(items.source.keys, ours, strict=True))
    assert expected and {key: by_key[key] for key in expected} == pytest.approx(expected)
    assert ours.isna().any()  # the stimuli of the other lists
    written = "".join(table.to_csv() for table in found.tables.values()) + "".join(found.notes)
    assert not any(detail in written for detail in exported.PERSONAL)
