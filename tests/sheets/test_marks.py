"""Marks become spans, and never change the text."""

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from psynorm import PsynormError
from tests.sheets.samples import problems, read, shown


@pytest.mark.parametrize(
    ("typed", "options", "expected"),
    [
        ("他买了一辆【车】", {}, "他买了一辆<车>"),
        ("He bought an [[ umbrella ]] today.", {}, "He bought an <umbrella> today."),
        ("妹妹 昨天 买 了 雨伞", {}, "妹妹|昨天|买|了|雨伞"),
        ("妹妹　买了 【雨伞】 。", {}, "妹妹|买了|<雨伞>|。"),
        ("他 住在 New York 三年", {}, "他|住在|New York|三年"),
        ("Anna*was*late", {}, "Anna| was| late"),
        ("*他*来*了。*", {}, "他|来|了。"),
        ("He left / , she said/.", {}, "He left|, she said|."),
        ("他／来了｜吗", {"marks": "/", "strip": "｜"}, "他|来了吗"),
        ("他/【买了/雨伞】/吗", {}, "他|<买了|雨伞>|吗"),
        ("他/【买了】/【雨伞】", {}, "他|<买了|雨伞>"),
        ("他住在New York 3 1/2年。", {}, "他住在New York 3 1/2年。"),
        ("他/吃了1/2个", {}, "他|吃了1/2个"),
        ("Bring tea and/or milk.", {}, "Bring tea and/or milk."),
        ("Il voit/#le chat.", {"marks": "/#"}, "Il voit| le chat."),
        ("his *kettle* here", {"target_marks": "*,*"}, "his <kettle> here"),
        ("【通知】明天放假", {"target_marks": "none"}, "【通知】明天放假"),
        ("It rose . <eos>", {"strip": "<eos>"}, "It rose."),
        ("It rose fast.", {"marks": "space", "target_region": -2}, "It| <rose>| fast."),
        ("他/来了/【吗】", {"target_region": 2}, "他|<来了>|吗"),
        ("他\u200b买了【ＫＴＶ】票,好。", {}, "他买了<KTV>票，好。"),
    ],
)
def test_marks(typed, options, expected):
    assert shown(read([typed], **options)) == [expected]


@pytest.mark.parametrize(
    ("texts", "fix"),
    [
        (["his *kettle* here"], r"--target-marks '\*,\*'"),
        (["他买了*雨伞*回家"], "--target-marks"),
        (["his **kettle** here"], r"--target-marks '\*\*,\*\*'"),
        (["他买了[雨伞]回家。"] * 3, r"--target-marks '\[,\]'"),
        (["他-买了-雨伞。"] * 3, "--marks '-'"),
        (["a/b|c"], "--marks"),
        (["Il voit/#le chat."] * 3, "--strip '#'"),
        (["He hit the ____."] * 3, "--frame"),
        (["他/来/了"] * 3 + ["他走了"] * 4, "--marks '/'"),
    ],
)
def test_ambiguous_marks_are_refused(texts, fix):
    with pytest.raises(PsynormError, match=fix):
        read(texts)


@pytest.mark.parametrize(
    ("typed", "severity", "words"),
    [
        ("他【来】了【吗】", "error", "exactly one"),
        ("他【来了", "error", "exactly one"),
        ("他【】来了", "error", "exactly one"),
        ("他[SEP]来了", "warning", "special token [SEP]"),
        ("It<|endoftext|> rose", "warning", "special token <|endoftext|>"),
        ("他/她来了", "warning", "markup"),
        ("*Him rose.", "warning", "markup"),
        ("他来了。 ", "note", "stray spaces"),
        ("He didn’t.", "note", "curly apostrophes"),
    ],
)
def test_one_odd_row_is_a_problem_of_its_cell(typed, severity, words):
    table = read(["他来了。", typed, "他走了。"])
    assert problems(table) == [("A2", severity)]
    assert words in table.problems[0].problem
    assert table.stimuli[1].text
    assert table.stimuli[1].target is None


@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("妹妹 买 了 雨伞。", ["妹妹", "买", "了", "雨伞", "。"]),
        ("他 说, “好 T恤”", ["他", "说", "，", "“", "好", "T恤", "”"]),
        ("He didn't go...", ["He", "didn't", "go", "..."]),
    ],
)
def test_spaces_as_the_users_own_words(typed, words):
    (stimulus,) = read([typed], spaces="words").stimuli
    assert [stimulus.text[start:end] for start, end in stimulus.words] == words
    assert not stimulus.regions


@pytest.mark.parametrize(
    ("sentence", "word", "candidates", "target"),
    [
        ("她花钱买了一朵花", "花", ((1, 2), (7, 8)), None),
        ("她花钱买了一朵【花】", "花", (), (7, 8)),
        ("The party liked Art.", "art ", ((16, 19),), None),
        ("他买了【雨伞】", "", (), (3, 5)),
        ("The party ended.", "art", (), None),
    ],
)
def test_a_target_column(sentence, word, candidates, target):
    table = read(pd.DataFrame({"sentence": [sentence], "noun": [word]}), target="noun")
    assert (table.stimuli[0].candidates, table.stimuli[0].target) == (candidates, target)
    assert bool(table.problems) == (not candidates and not target)


@pytest.mark.parametrize(
    ("context", "text", "joined"),
    [
        ("他买了一把", "雨伞", "他买了一把"),
        ("It rained.", "He left.", "It rained. "),
        ("It rained", ", so he left.", "It rained"),
        ("雨/停了【吗】", "他/走了", "雨停了吗"),
        (None, "He left.", ""),
    ],
)
def test_contexts_join_as_the_script_does(context, text, joined):
    table = read(pd.DataFrame({"c": [context], "t": [text]}), context="c", text="t")
    assert table.stimuli[0].context == joined


@pytest.mark.parametrize(
    ("numbers", "kept"),
    [("1. |2. |5. ", False), ("(1a) |1b |2、", False), ("1 |2 |3 ", False), ("3 |7 |2.5 ", True)],
)
def test_list_numbers_are_not_scored(numbers, kept):
    texts = [number + "boxes fell." for number in numbers.split("|")]
    assert shown(read(texts)) == (texts if kept else ["boxes fell."] * 3)


WORDS = st.lists(
    st.sampled_from(
        ["妹妹", "买了", "雨伞", "，", "T恤", "the", "didn’t", "Ａ", "3.5", "é", "。", "New York"]
    ),
    min_size=2,
    max_size=8,
)


@settings(max_examples=15)
@given(words=WORDS, mark=st.sampled_from(["/", " | ", "*"]), data=st.data())
def test_marks_change_neither_the_text_nor_its_total(starter, words, mark, data):
    words = ["他们昨天在学校的图书馆里", *words, "了"]
    first = data.draw(st.integers(0, len(words) - 1))
    last = data.draw(st.integers(first, len(words) - 1))
    marked = list(words)
    marked[first] = "【" + marked[first]
    marked[last] += "】"
    options = {"marks": mark.strip()}
    typed = " ".join(words), f" {mark} ".join(marked)
    plain, result = (starter.score([text], **options) for text in typed)
    text = result.sentences["scored_text"][0]
    assert text == plain.sentences["scored_text"][0]
    assert [text[w.start : w.end] for w in result.words.itertuples()] == result.words[
        "word"
    ].tolist()
    assert len(result.regions) == len(words)
    totals = [f"{model}_surprisal_bits" for model in ("starter_gpt2", "ngram", "char_ngram")]
    pd.testing.assert_frame_equal(result.sentences[totals], plain.sentences[totals], atol=1e-3)


@given(
    st.text(
        st.sampled_from("雨伞ab1 \u3000\u200b\u0301/|*【】[],.（\n") | st.characters(), max_size=25
    ),
    st.sampled_from(["/", "space", "none"]),
    st.sampled_from([None, "words"]),
)
def test_any_cell_gives_spans_that_cover_its_text(typed, marks, spaces):
    (stimulus,) = read([typed], marks=marks, spaces=spaces).stimuli
    text = stimulus.text
    regions = [(region.start, region.end) for region in stimulus.regions]
    for spans in filter(None, (regions, stimulus.words)):
        assert "".join(text[a:b] for a, b in spans).replace(" ", "") == text.replace(" ", "")
    for start, end in filter(None, (*regions, *(stimulus.words or ()), stimulus.target)):
        assert text[start:end] == text[start:end].strip() != ""
