"""`problems` says the manipulation once or not at all, and still names a slip in one item."""

import pandas as pd
import pytest

import psynorm

CHINESE = [
    ("他昨晚认真地", "阅读", "越独"),
    ("妈妈买回了新鲜的", "蔬菜", "书蔡"),
    ("工人们正在努力", "修建", "倏健"),
    ("孩子们快乐地", "玩耍", "完刷"),
    ("我们应该好好", "保护", "堡炉"),
    ("科学家最近", "发现", "罚线"),
]
NOUNS = ["baker", "pilot", "nurse", "judge", "poet", "king", "thief", "monk", "clown", "maid"]
FRUIT = ["apple", "orange", "olive", "apricot", "plum", "pear", "lime", "fig", "date", "melon"]


@pytest.fixture(scope="module")
def chinese():
    return psynorm.Scorer(preset="starter", lm="none")


def english(rows):
    sheet = pd.DataFrame(rows, columns=["item", "condition", "sentence"])
    return psynorm.score(sheet, language="en", lm="none", ngram="none").problems


def said(problems, kind):
    return problems["problem"][problems["kind"] == kind].tolist()


def test_previews_share_one_note_and_a_mistyped_target_is_named(chinese):
    rows = [
        (item, condition, f"{frame}【{word}】了很久。")
        for item, (frame, word, _) in enumerate(CHINESE, 1)
        for condition in ("same", "homophone", "similar", "unrelated")
    ]
    rows[4] = (2, "same", rows[4][2].replace("蔬菜", "水果"))
    problems = chinese.score(pd.DataFrame(rows, columns=["item", "condition", "sentence"])).problems
    assert said(problems, "same sentence") == [
        "same, homophone, similar and unrelated are the same sentence in most items."
    ]
    (slip,) = said(problems, "unlike the other items")
    assert "item 2" in slip and "水果" in slip
    (unseen,) = said(problems, "unseen word")
    assert "昨晚" in unseen and "4 times" in unseen


def test_a_condition_of_nonwords_is_said_once(chinese):
    rows = [
        (item, condition, f"{frame}【{word}】了很久。")
        for item, (frame, *words) in enumerate(CHINESE, 1)
        for condition, word in zip(("correct", "homophone"), words, strict=True)
    ]
    problems = chinese.score(pd.DataFrame(rows, columns=["item", "condition", "sentence"])).problems
    (note,) = said(problems, "frequency coverage")
    assert "homophone" in note and "correct" not in note
    assert not problems["problem"].str.contains("倏健|堡炉").any()
    assert set(problems["severity"]) == {"note"}


def test_a_preview_that_a_model_cannot_score_is_an_error(chinese):
    sheet = pd.DataFrame({"sentence": "今天的水很【清】啊。", "preview": ["轻", "𪚥", None]})
    result = chinese.score(sheet, also="preview")
    errors = result.problems.query("severity == 'error' and model == 'ngram'")
    assert result.sentences["preview_ngram_surprisal_bits"].isna().tolist() == [False, True, True]
    assert errors["row"].tolist() == [2]
    assert "preview" in errors["problem"].item()


def test_a_and_an_are_said_once_and_another_word_is_named():
    rows = []
    for item, (noun, fruit) in enumerate(zip(NOUNS, FRUIT, strict=True), 1):
        article = "an" if fruit[0] in "ao" else "a"
        rows += [
            (item, "odd", f"The {noun} {'saw' if item == 8 else 'ate'} a [[{noun}s]] at noon."),
            (item, "usual", f"The {noun} ate {article} [[{fruit}]] at noon."),
        ]
    note, slip = said(english(rows), "differs outside the target")
    assert "in 4 items" in note and "item 8" in slip


def test_a_warning_in_every_row_and_many_shared_targets_are_said_once():
    rows = [
        (item, condition, f"While the {noun} ate{comma} the [[{FRUIT[item % 6]}]] fell <eos>")
        for item, noun in enumerate(NOUNS)
        for condition, comma in (("ambiguous", ""), ("control", ","))
    ]
    problems = english(rows)
    assert sorted(problems["kind"]) == ["differs outside the target", "markup", "repeated target"]
    assert "20 times" in said(problems, "markup")[0]


@pytest.mark.parametrize("command", [psynorm.compare, psynorm.lists])
def test_an_unscored_wide_sheet_is_told_how_to_be_scored(command):
    sheet = pd.DataFrame(
        {
            "high": [f"The {noun} drank a cup of tea today." for noun in NOUNS],
            "low": [f"The {noun} drank a cup of ink today." for noun in NOUNS],
        }
    )
    with pytest.raises(psynorm.PsynormError, match="psynorm score with --wide high,low"):
        command(sheet)
