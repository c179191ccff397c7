"""`score --spillover`, held to a plain pandas shift."""

import pandas as pd
import pytest

import psynorm

SURPRISAL = "ngram_surprisal_bits"
SHEET = pd.DataFrame(
    {
        "item": [1, 1, 2, 2],
        "condition": ["a", "b", "a", "b"],
        "context": ["外面下雨了。", "", "他很累。", "他很累。"],
        "sentence": [
            "所以，/他/买了/一把/【雨伞】/回家。",
            "所以，/他/买了/一把/【椅子】/回家。",
            "“/我/想/【睡觉】/了。”",
            "【跑步】/吧。",
        ],
    }
)


@pytest.fixture(scope="module")
def scorer():
    return psynorm.Scorer(preset="starter", lm="none", spillover=3)


def assert_shifted(table, names, texts="sentence_index"):
    for name in names:
        for distance in (1, 2, 3):
            expected = table.groupby(texts)[name].shift(distance).astype(float)
            found = table[f"prev{distance}_{name}"].astype(float)
            pd.testing.assert_series_equal(found, expected, check_names=False)
        assert table[f"prev1_{name}"].notna().any()


def test_words_and_regions_skip_punctuation_and_stay_within_their_text(scorer):
    result = scorer.score(SHEET)
    words, regions = result.words, result.regions
    lexical = [SURPRISAL, f"char_{SURPRISAL}", "n_chars"]
    assert_shifted(words[~words["is_punct"]], [*lexical, "zipf"])
    assert words[words["is_punct"]].filter(like="prev").isna().all(axis=None)
    assert_shifted(regions[regions["n_words"] > 0], [*lexical, "mean_zipf"])
    assert "prev4_zipf" not in words


def test_the_word_before_is_the_texts_where_the_sheet_has_no_row_for_it(scorer):
    rows = pd.DataFrame(
        {"id": 1, "position": [1, 3], "word": ["我们", "音乐"], "text": "我们喜欢音乐。"}
    )
    result = scorer.score(rows, word="word", sentence_id="id", text="text")
    zipf = result.words.set_index("word")["zipf"]
    assert result.word_rows.loc[1, ["prev1_zipf", "prev2_zipf"]].tolist() == [
        zipf["喜欢"],
        zipf["我们"],
    ]


@pytest.mark.parametrize("marks", ["/", ""])
def test_the_long_table_shifts_the_regions_that_are_shown(scorer, marks):
    sheet = SHEET.assign(sentence=SHEET["sentence"].str.replace("“/", "“").str.replace("/", marks))
    long = psynorm.lists(scorer.score(sheet), long=True).long
    assert_shifted(long, [SURPRISAL, "n_chars"], ["list", "item"])


def test_a_saved_file_keeps_the_columns_and_the_option(tmp_path, run_command):
    source, normed = tmp_path / "items.csv", tmp_path / "items.normed.xlsx"
    SHEET.to_csv(source, index=False)
    run_command("score", source, "--preset", "starter", "--lm", "none", "--spillover", "3")
    result = psynorm.load(normed)
    assert_shifted(result.words[~result.words["is_punct"]], [SURPRISAL, "zipf"])
    assert "2 before" in result.about.set_index("name")["value"]["prev2_zipf"]
    assert list(psynorm.score(normed, config=normed).words) == list(result.words)
    compared = psynorm.compare(normed, region="target", measures="surprisal")
    printed = "".join(table.to_csv() for table in compared.tables.values())
    assert SURPRISAL in printed and "prev1" not in printed
