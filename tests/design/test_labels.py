"""Slips in item numbers and conditions that would show a participant two versions of an item."""

import pandas as pd
import pytest

import psynorm
from psynorm import PsynormError
from tests.design.designs import LAYOUT, crossed, sentences

LETTERED = [f"{item}{version}" for item in range(1, 11) for version in "ab"]


@pytest.fixture(scope="module")
def ngram():
    return psynorm.Scorer(preset="starter", lm="none", ngram="wiki_words")


def changed(rows, **cells):
    table = sentences()
    for name, value in cells.items():
        table.loc[rows, name] = value
    return table


def said(result, text):
    return result.problems[result.problems["problem"].str.contains(text)]


@pytest.mark.parametrize("items", [LETTERED, list(range(1, 21))], ids=["1a", "serial"])
def test_versions_that_are_numbered_apart(ngram, items):
    result = ngram.score(changed(range(20), item=items), **LAYOUT)
    assert "one item number" in said(result, "20 of 20 rows look like versions")["fix"].item()
    for command in (psynorm.compare, psynorm.lists, lambda source: psynorm.match(source, 4)):
        with pytest.raises(PsynormError, match=f"item {items[0]} and item {items[1]}.*--item none"):
            command(result)
    assert set(psynorm.compare(result, item="none", measures="mean_zipf").pairs["test"]) == {
        "Welch"
    }


def test_lettered_items_need_no_scores():
    with pytest.raises(PsynormError, match="item 1a and item 1b have one number"):
        psynorm.lists(crossed(10, cond="xy").assign(item=LETTERED), item="item", by="cond")


@pytest.mark.parametrize("frame", ["【{}】", "下一个词是【{}】。", None])
def test_a_real_between_items_design_passes(ngram, frame):
    table = sentences()[:20].assign(item=range(20))
    if frame:
        table["sentence"] = table["sentence"].str.extract("【(.+)】")[0].map(frame.format)
    else:
        table = table.iloc[[0, 3, 4, 7, 8, 11]]
    result = ngram.score(table, **LAYOUT)
    assert said(result, "versions").empty
    assert len(psynorm.lists(result).lists) == len(table)


@pytest.mark.parametrize("rows", [[5], range(1, 20, 2)])
@pytest.mark.parametrize("command", [psynorm.compare, psynorm.lists])
def test_an_empty_item_cell(command, rows):
    table = crossed(10, cond="ab")
    table.loc[rows, "item"] = None
    with pytest.raises(PsynormError, match=f"row {rows[0] + 1}: item is empty"):
        command(table, item="item", by="cond")


@pytest.mark.parametrize(
    "table",
    [
        changed([4, 5], cond=None),
        changed([4, 5, 20, 21], cond=None),
        changed([4], cond=None).drop(5),
    ],
    ids=["both signs", "two versions", "fillers have labels"],
)
def test_an_item_without_its_conditions_is_no_filler(ngram, table):
    result = ngram.score(table, **LAYOUT)
    assert len(said(result, "Item 3 looks experimental")) == 1
    with pytest.raises(PsynormError, match=r"row 5: Item 3 .* no condition"):
        psynorm.lists(result)
    assert psynorm.lists(result, fillers="item=3,F1,F2").counts["filler"].min() > 2


@pytest.mark.parametrize("items", [[11, 12, 13], [1, 2, 3], [0, 0, 0], ["F", "F", "G"], None])
def test_fillers_may_go_without_a_condition(ngram, items):
    fillers = pd.DataFrame(
        {"item": items, "sentence": ["【天】亮了。", "下【雨】了。", "【花】开了。"]}
    )
    result = ngram.score(pd.concat([sentences()[:20], fillers]), **LAYOUT)
    assert said(result, "looks experimental").empty
    assert psynorm.lists(result).counts["filler"].tolist() == [3, 3]


def test_a_misspelt_condition_is_cited_at_its_own_row(ngram):
    checks = psynorm.compare(
        ngram.score(changed([5], cond="lwo"), **LAYOUT), measures="n_chars"
    ).checks
    assert checks.loc[checks["check"] == "missing cell", "row"].tolist() == [6, 6]
