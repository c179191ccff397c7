import pandas as pd
import pytest

import psynorm
from psynorm import PsynormError

BEFORE = "外面下雨了，他买了一把"


@pytest.fixture(scope="module")
def ngram():
    return psynorm.Scorer(preset="starter", lm="none", ngram="wiki_words")


def test_one_text(starter):
    found = psynorm.predict(BEFORE, scorer=starter)
    words = found.words[found.words["model"] == "starter_gpt2"]
    assert words["rank"].tolist() == list(range(1, 11))
    assert words["probability"].is_monotonic_decreasing
    assert "雨伞" in words["word"].tolist()
    assert found.summary["model"].tolist() == ["starter_gpt2", "ngram", "char_ngram"]
    assert found.summary["constraint"][0] == words["probability"].iloc[0]
    assert len(found.tokens) == 30


@pytest.mark.parametrize(
    "source",
    [
        "外面下雨了,他买了一把 ",
        f"{BEFORE}【雨伞】就回家了。",
        f"{BEFORE}____就回家了。",
        f"{BEFORE}（ ）。",
        f"{BEFORE}【】就回家了。",
        f"{BEFORE}[[ ]]就回家了。",
        ["外面/下雨了，/他/买了/一把"],
    ],
    ids=["untidy", "target", "blank", "brackets", "【】", "[[]]", "regions"],
)
def test_ways_to_show_the_place(ngram, source):
    assert psynorm.predict(source, scorer=ngram).summary["text"].tolist() == [BEFORE]


def test_the_context_comes_first(ngram):
    sheet = pd.DataFrame({"before": ["外面下雨了，"], "sentence": ["他买了一把【伞】。"]})
    found = psynorm.predict(sheet, scorer=ngram, text="sentence", context="before")
    assert found.summary["text"].tolist() == [BEFORE]


def test_a_sheet_is_predicted_at_its_targets(ngram):
    sheet = pd.DataFrame(
        {
            "item": [1, 1, 2],
            "constraint": ["high", "low", "filler"],
            "sentence": ["他买了一把雨伞。", "他看见雨伞了。", "天亮了。"],
            "noun": ["雨伞", "雨伞", None],
        }
    )
    found = psynorm.predict(
        sheet, 2, scorer=ngram, text="sentence", target="noun", by="constraint", unit="nats"
    )
    assert found.summary[["row", "constraint_user", "text", "target"]].to_numpy().tolist() == [
        [1, "high", "他买了一把", "雨伞"],
        [2, "low", "他看见", "雨伞"],
    ]
    assert "word_entropy_nats" in found.summary
    assert "no target: 1 row." in found.notes[-1]


def test_score_adds_the_same_predictions(ngram):
    scored = ngram.score([f"{BEFORE}【雨伞】。", "天亮了。"], predictions=3).sentences
    summary = psynorm.predict(BEFORE, 3, scorer=ngram).summary.iloc[0]
    for name in ("predictions", "covered", "constraint", "word_entropy_bits"):
        assert scored[f"target_ngram_{name}"][0] == summary[name]
        assert pd.isna(scored[f"target_ngram_{name}"][1])


def test_traditional_text_gets_traditional_words(ngram):
    assert "東西" in psynorm.predict("他們喜歡吃", scorer=ngram).words["word"].tolist()


@pytest.mark.parametrize(
    ("source", "options", "cause"),
    [
        ("absent.xlsx", {}, "no file"),
        ("我的实验材料第三版.xlsxx", {}, "no file"),
        (BEFORE, {"top": 0}, "--top"),
        (BEFORE, {"beam": 10**6}, "--beam"),
        (BEFORE, {"lexicon": []}, "no words"),
        (BEFORE, {"lm": "none", "ngram": "none"}, "needs a model"),
        ("The boy ate the", {}, "--preset english"),
    ],
)
def test_refusals(source, options, cause):
    with pytest.raises(PsynormError, match=cause):
        psynorm.predict(source, preset="starter", **options)


def test_the_command(run_command, tmp_path):
    (tmp_path / "words.txt").write_text("雨伞\n钥匙\n", "gbk")
    models = ["--preset", "starter", "--lm", "none", "--ngram", "wiki_words"]
    lexicon = ["--lexicon", tmp_path / "words.txt"]
    status, out, _ = run_command("predict", BEFORE, *models, *lexicon, "-o", tmp_path / "x.csv")
    assert status == 0 and "constraint" in out and "钥匙" in out
    assert pd.read_csv(tmp_path / "x.csv")["word"].tolist() == ["钥匙", "雨伞"]
    assert (tmp_path / "x.summary.csv").exists()


@pytest.mark.parametrize("blank", ["__________", "（ ）", "(___)"])
def test_a_sheet_of_cloze_frames(ngram, tmp_path, blank):
    path = tmp_path / "frames.csv"
    path.write_text("sentence\n" + f"{BEFORE}{blank}。\n" * 3, encoding="utf-8")
    assert psynorm.predict(path, scorer=ngram).summary["text"].tolist() == [BEFORE] * 3
