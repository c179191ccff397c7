from collections import Counter
from pathlib import Path

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import psynorm
from psynorm.human.counterbalance import Pool, deal
from psynorm.human.key import Role, read_key
from psynorm.human.questionnaire import Question, SourceStimulus

CHINESE = Path(__file__).parents[2] / "stimuli" / "chinese_2x2.xlsx"
ENGLISH = pd.DataFrame(
    [
        (1, "high", "It rained.", "He opened his [[umbrella]] at once."),
        (1, "low", "It was late.", "He opened his [[umbrella]] at once."),
        (2, "high", "", "She  stirred her tea with a [[spoon]] today."),
        (2, "low", "", "She  stirred her tea with a [[pencil]] today."),
        (3, "filler", "", "The dog slept on the porch."),
    ],
    columns=["item", "condition", "context", "sentence"],
)


@pytest.fixture(scope="module")
def chinese():
    return psynorm.score(CHINESE, preset="starter", lm="none")


def texts(made, role="item"):
    return set(made.key["text"][made.key["role"] == role])


# Each item is a list of its conditions' texts. Small numbers make conditions and items share them.
@given(
    st.lists(st.lists(st.integers(0, 40), min_size=1, max_size=5), min_size=1, max_size=15),
    st.lists(st.integers(1, 3), max_size=12),
    st.integers(3, 30),
    st.integers(0, 9),
)
def test_nobody_sees_two_versions_of_an_item(items, filler_versions, max_length, seed):
    origins = {}
    for item, versions in enumerate(items):
        for condition, text in enumerate(versions):
            origins.setdefault(str(text), []).append(SourceStimulus(str(item), f"c{condition}"))
    fillers = [
        [Question(f"F{n} {v}", Role.FILLER, (SourceStimulus(f"F{n}"),)) for v in range(versions)]
        for n, versions in enumerate(filler_versions)
    ]
    questions = [Question(text, Role.ITEM, tuple(each)) for text, each in origins.items()]
    checks = [Question("one", Role.CHECK), Question("two", Role.CHECK)]
    lists = deal(Pool(questions, fillers, checks=checks), max_length, seed)
    for each in lists:
        seen = Counter(item for q in each for item in {origin.item for origin in q.origins})
        assert set(seen.values()) == {1}
        assert len(each) <= max_length
        assert [q for q in each if q.role == Role.CHECK] == checks
    asked = [q.text for each in lists for q in each if q.role == Role.ITEM]
    assert sorted(asked) == sorted(origins)


@pytest.mark.parametrize(
    ("options", "lists", "of_each_condition"),
    [({}, 2, 12), ({"task": "rating"}, 4, 6), ({"task": "rating", "max_length": 26}, 8, 3)],
)
def test_every_list_has_the_conditions_equally_often(chinese, options, lists, of_each_condition):
    key = psynorm.survey(chinese, **options).key.query("role == 'item'")
    counts = pd.crosstab(key["list"], key["condition"])
    assert counts.to_numpy().tolist() == [[of_each_condition] * 4] * lists
    assert key.groupby(["list", "item"])["question"].nunique().max() == 1


def test_the_seed_changes_the_order_and_not_the_lists(chinese):
    first, again, other = (psynorm.survey(chinese, seed=seed).key for seed in (1, 1, 2))
    assert first.equals(again) and not first.equals(other)
    assert first.groupby("list")["text"].agg(set).equals(other.groupby("list")["text"].agg(set))


def test_frames_are_as_typed_with_their_context_and_asked_once():
    made = psynorm.survey(ENGLISH)
    frames = {"It rained. He opened his", "It was late. He opened his"}
    assert texts(made) == {*frames, "She  stirred her tea with a"}
    assert texts(made, "filler") == {"The dog slept on the"}
    shared = made.key.query("item == '2'")
    assert shared["target"].tolist() == ["spoon", "pencil"] and shared["list"].nunique() == 1


def test_ratings_may_stop_at_the_target():
    made = psynorm.survey(ENGLISH, task="rating", show="target", scale="1-3", labels="Odd,Fine")
    assert "She  stirred her tea with a pencil" in texts(made)
    assert made.questionnaires[0].choices == ("1 - Odd", "2", "3 - Fine")
    assert "1 (Odd) to 3 (Fine)" in made.questionnaires[0].instructions


def test_targets_named_in_a_column_and_ready_made_frames():
    named = pd.DataFrame({"sentence": ["The cat ate a rat today."], "word": ["rat"]})
    assert texts(psynorm.survey(named, target="word")) == {"The cat ate a"}
    frames = pd.DataFrame({"sentence": ["The cat ate a ____.", "The dog ate a"]})
    assert texts(psynorm.survey(frames, show="sentence")) == {"The cat ate a", "The dog ate a"}


@pytest.mark.parametrize(
    ("frame", "target"), [("Er öffnete schnell den", "Schirm"), ("Он быстро открыл", "зонт")]
)
def test_other_languages(frame, target):
    assert texts(psynorm.survey(pd.DataFrame({"sentence": [f"{frame} [[{target}]]."]}))) == {frame}


def test_the_instructions_follow_the_stimuli_and_can_be_replaced(chinese, tmp_path):
    def instructions(source, **options):
        return psynorm.survey(source, **options).questionnaires[0].instructions

    assert "请填写" in instructions(chinese)
    assert "請填寫" in instructions(pd.DataFrame({"sentence": ["他買了一把【雨傘】。"]}))
    assert "Type the one word" in instructions(chinese, instructions="en")
    (tmp_path / "mine.txt").write_text("Bitte {ein} Wort.\n", "utf-8")
    assert instructions(chinese, instructions=tmp_path / "mine.txt") == "Bitte {ein} Wort."
    made = psynorm.survey(ENGLISH, checks=1, check_text="Tippen Sie {answer}.")
    assert texts(made, "check") == {"Tippen Sie apple."}


def test_a_sentence_stays_text_in_every_format(tmp_path):
    sentence = "=2. He typed <b> & ${x} [[PageBreak]] twice."
    table = pd.DataFrame({"sentence": [sentence]})
    options = {"task": "rating", "target_marks": "none", "marks": "none"}
    psynorm.survey(table, for_="qualtrics", output=tmp_path, **options)
    escaped = "&lt;b&gt; &amp; $&#123;x&#125; &#91;&#91;PageBreak&#93;&#93;"
    assert escaped in (tmp_path / "list1.txt").read_text("utf-8")
    psynorm.survey(table, for_="sheet", output=tmp_path, **options)
    assert f"'{sentence}" in (tmp_path / "list1.csv").read_text("utf-8")
    assert read_key(tmp_path / "key.csv")[0].text == sentence


def test_running_again_removes_old_lists_and_keeps_edits(run_command, tmp_path):
    command = ["survey", CHINESE, "--for", "wenjuanxing", "-o", tmp_path / "new"]
    status, output, _ = run_command(*command, "--task", "rating")
    assert status == 0 and "4 lists of 50 questions" in output
    (tmp_path / "new" / "list1.txt").write_text("edited")
    assert run_command(*command)[0] == 0
    names = {path.name for path in (tmp_path / "new").iterdir() if "backup" not in path.name}
    assert names == {"key.csv", "list1.txt", "list2.txt"}
    assert (tmp_path / "new" / "list1.backup-1.txt").read_text() == "edited"


def test_a_key_that_was_sorted_and_saved_as_a_workbook(tmp_path):
    made = psynorm.survey(ENGLISH, task="rating")
    made.key.assign(mine=1)[::-1].to_excel(tmp_path / "key.xlsx", index=False)
    rows = [row for each in made.questionnaires for row in each.key]
    assert read_key(tmp_path / "key.xlsx") == rows[::-1]


@pytest.mark.parametrize(
    ("sentence", "options", "message"),
    [
        ("The cat ate a rat.", {}, "no target to stop at"),
        ("[[Cats]] eat rats daily.", {}, "frame is empty"),
        ("Cats eat [[rats]].", {"show": "target"}, "give the answer away"),
        ("Cats eat [[rats]].", {"scale": 5}, "are for ratings"),
        ("Cats eat [[rats]].", {"task": "rating", "scale": "0-10"}, "number their choices from 1"),
        ("Cats eat [[rats]].", {"task": "rating", "labels": "Odd"}, "two ends"),
        ("Cats eat [[rats]].", {"max_length": 2}, "Use at least 3"),
        ("Cats eat [[rats]].", {"instructions": "de"}, "Cannot read --instructions de"),
    ],
)
def test_refusals(sentence, options, message):
    with pytest.raises(psynorm.PsynormError, match=message):
        psynorm.survey(pd.DataFrame({"sentence": [sentence]}), **options)
