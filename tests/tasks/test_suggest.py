"""Suggestions against scoring the edited sheet from scratch."""

import pandas as pd
import pytest

import psynorm
from psynorm import PsynormError
from psynorm.design.build import find_design
from psynorm.design.structure import DesignColumns
from psynorm.tasks.suggest.wishes import is_in
from tests.design.designs import crossed

NOUNS = [("雨伞", "椅子"), ("钥匙", "蜡烛"), ("手机", "苹果"), ("地图", "面包")]
LEXICON = [
    "袜子",
    "床单",
    "车票",
    "绳子",
    "瓶子",
    "钱包",
    "学习",
    "桌子",
    "椅子",
    "笔记本",
    "伞",
]


def sheet(first="雨伞"):
    rows = [
        (item, condition, "下雨了。", f"他从包里/拿出/{noun}。", noun, 0.1 * item)
        for item, nouns in enumerate([(first, "椅子"), *NOUNS[1:]], 1)
        for condition, noun in zip(("high", "low"), nouns, strict=True)
    ]
    return pd.DataFrame(rows, columns=["item", "cond", "context", "sentence", "noun", "cloze"])


def score(scorer, frame, **options):
    options = {"text": "sentence", "context": "context", "target_region": -1} | options
    return scorer.score(frame, item="item", by="cond", **options)


@pytest.fixture(scope="module")
def normed(starter):
    return score(starter, sheet())


@pytest.fixture(scope="module")
def ngram():
    return psynorm.Scorer(preset="starter", lm="none", ngram="wiki_chars")


def test_suggestions_match_and_reach_the_surprisal_together(starter, normed):
    found = psynorm.suggest(normed, 1, condition="high", surprisal="20:24", scorer=starter)
    present, words = found.words.iloc[0], found.words.iloc[1:]
    assert (present["rank"], present["word"], len(words)) == (0, "雨伞", 10)
    assert (words[["pos", "n_chars"]] == present[["pos", "n_chars"]]).all(axis=None)
    assert (words["strokes"] - present["strokes"]).abs().max() <= 2
    assert (words["zipf"] - present["zipf"]).abs().max() <= 0.3 + 1e-9
    assert words["surprisal_bits"].between(20, 24).all() and words["reached"].all()

    best = words.iloc[0]
    again = score(starter, sheet(best["word"]))
    column = "target_starter_gpt2_surprisal_bits"
    assert again.sentences[column][0] == pytest.approx(best["surprisal_bits"], abs=1e-3)
    pairs = psynorm.compare(again).pairs.set_index("measure")
    balance = found.balance[found.balance["word"] == best["word"]].set_index("measure")
    assert set(balance.index) == {column, "target_zipf", "target_strokes", "target_n_chars"}
    for name in ("difference", "d", "p_equivalence"):
        assert balance[name].tolist() == pytest.approx(
            pairs[name][balance.index].tolist(), abs=1e-3
        )


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({}, {"袜子", "床单", "车票", "绳子", "瓶子"}),
        ({"match": "strokes:any,zipf:2"}, set(LEXICON) - {"学习", "椅子", "笔记本", "伞"}),
        ({"match": "none"}, set(LEXICON) - {"椅子"}),  # which is another target
        ({"match": "none,pos:n,length:0", "like": "笔记本"}, {"笔记本"}),
        ({"match": "zipf:0"}, set()),
    ],
)
def test_what_is_matched(starter, normed, options, expected):
    found = psynorm.suggest(
        normed, 1, condition="high", lexicon=LEXICON, top=20, scorer=starter, **options
    )
    assert set(found.words["word"][1:]) == expected


@pytest.mark.parametrize(
    ("spec", "wanted"),
    [
        (12, (11, 13)),
        ("10-14", (10, 14)),
        ("<8", (0, 8)),
        ("high=>=15", (15, None)),
        ("15:", (15, None)),
    ],
)
def test_ways_to_ask_for_a_surprisal(starter, normed, spec, wanted):
    found = psynorm.suggest(
        normed, "1", condition="HIGH", surprisal=spec, use="毛巾", scorer=starter
    )
    low, high = found.words.loc[0, ["wanted_low", "wanted_high"]]
    assert (low, None if pd.isna(high) else high) == wanted


@pytest.mark.parametrize(
    ("name", "rows"),
    [("a/comma", [0]), ("comma", [0, 2]), ("A", [0, 1]), ("g=no_comma", [1, 3]), ("no", [])],
)
def test_a_condition_may_be_named_by_a_level(name, rows):
    design = find_design(
        crossed(2, f="ab", g=["comma", "no_comma"]), DesignColumns(("item",), ("f", "g"))
    )
    found = is_in(design, design.rows["condition"].head(4), name)
    assert found.index[found].tolist() == rows


@pytest.mark.parametrize(
    "claims",
    [
        {"differ": "target_surprisal:high-low>0", "equal": "target_zipf@cond:1"},
        {"differ": "starter_gpt2_surprisal_bits:high>low", "region": "3"},
    ],
)
def test_claims_are_tested_as_compare_would_with_the_word_in_place(starter, normed, claims):
    options = {"condition": "high", "lexicon": LEXICON, "match": "none", "scorer": starter}
    found = psynorm.suggest(normed, 1, top=8, **options, **claims)
    agrees = found.claims.dropna(subset="item_agrees")["item_agrees"].tolist()[1:]
    assert agrees[0] and agrees == sorted(agrees, reverse=True)
    word = found.words["word"][1]
    ours = found.claims[found.claims["word"] == word]
    theirs = psynorm.compare(score(starter, sheet(word)), **claims).verdicts
    assert ours["holds"].tolist() == theirs["holds"].tolist()
    assert ours["p"].tolist() == pytest.approx(theirs["p"].tolist(), abs=1e-3)
    with pytest.raises(PsynormError, match="cannot work out cloze"):
        psynorm.suggest(normed, 1, equal="cloze", **options)


def test_by_default_each_target_should_be_like_the_other_items(starter, normed):
    found = psynorm.suggest(normed, 1, lexicon=LEXICON, model="ngram", scorer=starter).words
    assert found["replaces"].unique().tolist() == ["雨伞", "椅子"]
    others = normed.sentences.query("item > 1 and cond == 'high'")["target_ngram_surprisal_bits"]
    assert found.loc[0, ["wanted_low", "wanted_high"]].mean() == pytest.approx(others.mean())


def test_using_a_word_equals_scoring_the_edited_sheet(starter, normed):
    used = psynorm.suggest(normed, 1, condition="high", use="笔记本", scorer=starter).result
    expected = score(starter, sheet("笔记本"))
    expected.sentences.loc[0, "cloze"] = None  # it was the old word's
    for name in ("sentences", "words", "regions", "tokens"):
        pd.testing.assert_frame_equal(getattr(used, name), getattr(expected, name), atol=1e-3)
    assert normed.sentences["noun"][0] == "雨伞"


@pytest.mark.parametrize(
    ("cells", "layout"),
    [
        ({"s": "花钱买【{}】。"}, {"text": "s"}),
        ({"s": "花 钱 买 {}"}, {"text": "s", "spaces": "words", "target_region": -1}),
        ({"r1": "花", "r2": "钱买", "r3": "{}"}, {"regions": "r1,r2,r3", "target_region": "r3"}),
        ({"a": "花钱买【{}】", "b": "花钱买【书】"}, {"wide": "a,b"}),
    ],
    ids=["marks", "own words", "region columns", "wide"],
)
def test_only_the_target_is_retyped(ngram, cells, layout):
    def scored(word):
        rows = [{name: cell.format(each) for name, cell in cells.items()} for each in (word, "米")]
        return ngram.score(pd.DataFrame(rows).assign(item=[1, 2]), item="item", **layout)

    condition = "a" if "wide" in layout else None
    used = psynorm.suggest(scored("花"), 1, condition=condition, use="鸡蛋", scorer=ngram).result
    pd.testing.assert_frame_equal(used.sentences, scored("鸡蛋").sentences)


def test_english(hub_model):
    hub_model("openai-community/gpt2")
    scorer = psynorm.Scorer(preset="english")
    normed = scorer.score(["She ate an [[apple]] for lunch.", "He read a [[book]] at night."])
    lexicon = ["orange", "egg", "pear", "engine"]
    found = psynorm.suggest(normed, 1, surprisal=0, match="none", lexicon=lexicon, scorer=scorer)
    assert set(found.words["word"][1:3]) == {"egg", "orange"}
    assert found.words["word"].tolist()[3:] == ["engine"]  # and no "an pear"
    for word, wrong in (("pear", True), ("egg", False)):
        notes = psynorm.suggest(normed, 1, use=word, scorer=scorer).notes
        assert any(f"“an {word}”" in note for note in notes) == wrong


def test_every_measure_of_the_old_word_is_emptied(ngram):
    theirs = {"rating": range(8), "sure": ["70%"] * 8, "typo": [*"1234567", "4 5"], "list": 1}
    normed = score(ngram, sheet().assign(**theirs))
    used = psynorm.suggest(normed, 1, condition="high", use="车票", scorer=ngram)
    assert "describe the old word: cloze, rating, sure, typo." in used.notes[1]
    first, second = used.result.sentences.loc[:1, list(theirs)].astype("str").fillna("").to_numpy()
    assert (list(first), list(second)) == (["", "", "", "1"], ["1", "70%", "2", "1"])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"item": 9}, "no item 9.*from 1 to 4"),
        ({"condition": "mid"}, "no condition 'mid'.*high, low"),
        ({"surprisal": "14:10"}, "--surprisal cannot"),
        ({"match": "colour"}, "--match cannot.*zipf"),
        ({"model": "bert"}, "--model cannot"),
        ({"use": "毛巾"}, "--condition"),
        ({"use": 99, "condition": "low", "lexicon": LEXICON}, "Give a rank or a word"),
        ({"use": "雨伞", "condition": "low"}, "make low the same sentence as high"),
        ({"top": 0}, "--top"),
        ({"unit": "nats"}, "no option unit"),
    ],
)
def test_refusals(starter, normed, options, cause):
    with pytest.raises(PsynormError, match=cause):
        psynorm.suggest(normed, scorer=starter, **{"item": 1} | options)


def test_other_models_than_the_files_are_refused(ngram, normed):
    with pytest.raises(PsynormError, match="the model or the row has changed"):
        psynorm.suggest(normed, 1, model="ngram", scorer=ngram)


@pytest.mark.parametrize("suffix", ["xlsx", "csv"])
def test_the_command_loads_the_files_models_and_writes_a_normed_file(
    run_command, ngram, tmp_path, suffix
):
    first, second = tmp_path / f"first.{suffix}", tmp_path / f"second.{suffix}"
    score(ngram, sheet(), unit="nats").save(first)
    status, out, _ = run_command(
        "suggest", first, "--item", 1, "--condition", "high", "--use", 1, "--top", 1, "-o", second
    )
    new = psynorm.load(second).sentences
    assert status == 0 and f"{new['noun'][0]} replaces 雨伞" in out
    assert new["scored_text"][0] == f"他从包里拿出{new['noun'][0]}。"
    assert run_command("compare", second)[0] == 0
    assert run_command("suggest", first, "--item", 1, "-o", first)[0] == 2
