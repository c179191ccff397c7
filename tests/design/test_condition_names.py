"""Conditions that psynorm makes keep their names beside their factors, and --paired is recorded."""

import pandas as pd
import pytest

import psynorm

LIGHT = {"preset": "english", "lm": "none", "ngram": "none"}
NOUNS = ["dog", "teacher", "boy", "farmer", "doctor", "child"]
HIGH, LOW = "sing + loudly", "whistle + no loudly"


@pytest.fixture(scope="module")
def normed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("crossed")
    table = pd.DataFrame({"item": range(1, 7), "start": [f"The {noun} will" for noun in NOUNS]})
    table = table.assign(sing="sing", whistle="whistle", loudly="very loudly", end="today.")
    table.to_excel(folder / "items.xlsx", index=False)
    result = psynorm.score(folder / "items.xlsx", regions="start,sing|whistle,loudly?,end", **LIGHT)
    result.save(folder / "items.normed.xlsx")
    return folder / "items.normed.xlsx"


def test_words_and_regions_have_the_condition_and_its_factors(normed):
    result = psynorm.load(normed)
    for table in (result.words, result.regions):
        assert table.loc[0, ["condition", "factor1", "factor2"]].tolist() == [
            HIGH,
            "sing",
            "loudly",
        ]


@pytest.mark.parametrize("higher", [HIGH, "sing/loudly"])
def test_a_claim_names_a_condition_either_way(normed, higher):
    found = psynorm.compare(normed, differ=f"n_words:{higher}>{LOW}")
    assert found.verdicts[["a", "b", "holds"]].to_numpy().tolist() == [[HIGH, LOW, True]]
    assert set(found.effects["effect"]) == {"factor1", "factor2", "factor1 × factor2"}


def test_naming_only_the_factors_joins_their_levels(normed):
    assert psynorm.compare(normed, by="factor1,factor2").means["condition"][0] == "sing/loudly"


def test_paired_is_given_once(tmp_path):
    first = [f"The {noun} walked home slowly." for noun in NOUNS]
    second = [
        "Rain fell all night.",
        "Prices rose again there.",
        "Nobody knows why not.",
        "Snow melts very fast.",
    ]
    second += ["Her keys were lost.", "We ate early today."]
    table = pd.DataFrame({"item": [*range(6)] * 2, "condition": [*"aaaaaabbbbbb"]})
    table.assign(sentence=first + second).to_excel(tmp_path / "x.xlsx", index=False)
    with pytest.raises(psynorm.PsynormError, match="--paired"):
        psynorm.compare(psynorm.score(tmp_path / "x.xlsx", **LIGHT))

    result = psynorm.score(tmp_path / "x.xlsx", paired=True, **LIGHT)
    assert "unrelated sentences" not in set(result.problems["kind"])
    result.save(tmp_path / "x.normed.xlsx")
    for source in (tmp_path / "x.normed.xlsx", psynorm.score(tmp_path / "x.normed.xlsx", **LIGHT)):
        assert "Welch" not in set(psynorm.compare(source).pairs["test"])
        assert psynorm.lists(source).lists["list"].max() == 2
