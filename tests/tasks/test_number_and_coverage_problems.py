"""Doubtful numbers and gaps in word lists are reported, by `check` where no model is needed."""

import pandas as pd
import pytest

import psynorm

MODELS = {"preset": "english", "lm": "none"}


def sheet(cloze=("0.85", "0.9", "0.7", "0.95"), nouns=("dog", "cat", "cup", "pen")):
    rows = [
        (item, condition, f"{name} saw the [[{noun}]].", value if condition == "a" else "0.1")
        for item, (name, noun, value) in enumerate(
            zip(["I", "We", "He", "She"], nouns, cloze, strict=True), 1
        )
        for condition in "ab"
    ]
    table = pd.DataFrame(rows, columns=["item", "cond", "sentence", "cloze"])
    table.loc[table["cond"] == "b", "sentence"] = table["sentence"].str.replace("saw", "had")
    return table


def about(problems, start):
    return problems[problems["problem"].str.contains(start)]


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_a_percentage_among_proportions_is_a_proportion(tmp_path, suffix):
    table, path = sheet([0.85, 0.9, "70%", 0.95]), tmp_path / f"x.{suffix}"
    (table.to_csv if suffix == "csv" else table.to_excel)(path, index=False)
    assert about(psynorm.check(path).problems, "cloze").empty
    pairs = psynorm.compare(path, item="item", by="cond", measures="cloze").pairs
    assert pairs["mean_a"].tolist() == pytest.approx([0.85])


@pytest.mark.parametrize("cell", ["4,250", "4 5", "4.5¹", "inf"])
def test_check_score_and_compare_name_the_same_doubtful_cell(tmp_path, cell):
    sheet(["4.125", "3.875", cell, "2.625"]).to_csv(path := tmp_path / "x.csv", index=False)
    result = psynorm.score(path, **MODELS)
    for problems in (psynorm.check(path).problems, result.problems):
        [(address, problem)] = about(problems, "cloze")[["cell", "problem"]].to_numpy()
        assert address == "D6" and cell in problem
    assert "cloze" not in psynorm.compare(result).pairs["measure"].tolist()
    with pytest.raises(psynorm.PsynormError, match=r"row 6: .*cloze"):
        psynorm.compare(result, equal="cloze")


@pytest.mark.parametrize("header", ["SentenceID", "ItemNo", "sentnum", "句子编号", "题号"])
def test_a_column_that_numbers_the_rows_is_no_measure(header):
    compared = psynorm.compare(sheet().assign(**{header: range(8)}), item="item", by="cond")
    assert compared.pairs["measure"].tolist() == ["cloze"]


@pytest.mark.parametrize(
    ("words", "severity", "counts"),
    [
        ("雨伞 苹果", "warning", "0 of 32 words and 0 of 8 targets. It lacks dog, cat, cup and"),
        ("dog cat", "warning", "4 of 32 words and 4 of 8 targets. It lacks cup, pen, I and"),
        ("dog cat cup pen", "note", "8 of 32 words and 8 of 8 targets."),
    ],
)
def test_the_coverage_of_norms_is_reported(tmp_path, words, severity, counts):
    pd.DataFrame({"word": words.split(), "valence": 5}).to_csv(tmp_path / "n.csv", index=False)
    problems = psynorm.score(sheet(), norms=tmp_path / "n.csv", **MODELS).problems
    assert about(problems, f"n.csv has norms for {counts}")["severity"].tolist() == [severity]


def test_gaps_in_zipf_are_reported():
    assert about(psynorm.score(sheet(), **MODELS).problems, "zipf has").empty
    problems = psynorm.score(sheet(nouns=("dog", "cat", "cup", "blorft")), **MODELS).problems
    expected = "zipf has a value for 30 of 32 words and 6 of 8 targets. It lacks blorft."
    assert about(problems, expected)["severity"].tolist() == ["warning"]
