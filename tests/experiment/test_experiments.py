"""What `lists --task` and `lists --long` make, and how results find their predictors."""

import random

import numpy as np
import pandas as pd
import pytest

import psynorm
from psynorm import PsynormError
from tests.experiment.studies import chinese, maze_words, scored


@pytest.fixture(scope="module")
def result():
    return scored(chinese())


def trials(made):
    return {(t.item, t.condition): t for each in made.experiment.lists for t in each}


def pairs(good, odd):
    """Two items, of which the second repeats the first with something added."""
    sentences = [good, odd, f"{good}2", f"{odd}2"]
    return pd.DataFrame({"item": [1, 1, 2, 2], "fit": ["good", "odd"] * 2, "sentence": sentences})


def test_unmarked_sentences_are_shown_by_words_with_their_punctuation(result):
    shown = trials(psynorm.lists(result, task="spr"))
    assert shown["1", "odd"].regions == ("妹妹", "带了", "椅子", "就走了。")
    assert (shown["1", "odd"].context, shown["1", "odd"].target) == ("外面下雨了。", 2)
    assert shown["11", ""].regions[:3] == ("他", "说：", "“今天")
    assert shown["11", ""].regions[-1].endswith("看。”")
    english = pairs('She said, "the well-known [[dog]] didn’t — go."', "She saw the (old) [[cat]].")
    shown = trials(psynorm.lists(english, task="spr", item="item", by="fit"))
    expected = ("She", "said,", '"the', "well-known", "dog", "didn’t —", 'go."')
    assert shown["1", "good"].regions == expected and shown["1", "odd"].regions[3] == "(old)"


def test_the_regions_spell_the_sentence_as_it_was_typed():
    parts = ["猫", "喜欢", "DVD", "，", ",", "“", "”", "（", "１２", "。", "\u200b", "?"]
    rng = random.Random(0)
    typed = [f"我们{''.join(rng.choices(parts, k=6))}来了{n}" for n in range(400)]
    table = pd.DataFrame({"item": np.arange(400) // 2, "fit": ["a", "b"] * 200, "sentence": typed})
    shown = trials(psynorm.lists(scored(table, paired=True), task="rsvp"))
    for item, fit, sentence in table.itertuples(index=False):
        regions = shown[str(item), fit].regions
        assert "".join(regions) == sentence and all(any(map(str.isalnum, r)) for r in regions)


def test_the_long_table_has_the_values_of_regions_and_words(result, run_command, tmp_path):
    result.save(tmp_path / "x.xlsx")
    assert run_command("lists", tmp_path / "x.xlsx", "--long", "-o", tmp_path / "long.csv")[0] == 0
    long = pd.read_csv(tmp_path / "long.csv")
    assert not long.duplicated(["list", "position", "region_index"]).any()
    marked = long.merge(
        result.regions,
        left_on=["item", "condition", "region"],
        right_on=["item", "fit", result.regions["region"].astype(int)],
    )
    assert len(marked) == 32 and (marked["region_text"] == marked["text"]).all()
    assert np.allclose(marked["ngram_surprisal_bits_x"], marked["ngram_surprisal_bits_y"])
    filler, words = long.query("item == 12 and list == 1"), result.words.query("item == 12")
    assert filler["zipf"].tolist() == pytest.approx(words["zipf"].tolist()[:-1])
    assert filler["ngram_surprisal_bits"].sum() == pytest.approx(
        words["ngram_surprisal_bits"].sum()
    )
    assert long.query("item == 2 and condition == 'odd'")["target_offset"].tolist() == [
        -2,
        -1,
        0,
        1,
    ]
    assert set(long.query("item == 2 and condition == 'odd'")["rating"]) == {3}
    assert filler["fit_c"].isna().all()


def test_contrast_codes_follow_the_stated_order(result):
    def codes(**options):
        made = psynorm.lists(result, long=True, **options)
        assert dict(made.lme4[["fit", "fit_c"]].values) == dict(
            made.long[["fit", "fit_c"]].dropna().values
        )
        return dict(made.contrasts.values)

    assert codes() == {"good": -0.5, "odd": 0.5}
    assert codes(levels="fit:odd,good") == codes(levels=["FIT=Odd"]) == {"good": 0.5, "odd": -0.5}
    for wrong in ("fit:bad", "size:odd", "fit", "fit:odd,odd"):
        with pytest.raises(PsynormError, match="--levels"):
            codes(levels=wrong)


def test_answers_are_read_and_their_balance_is_reported(result):
    assert "balanced: list 1 has 2 yes and 2 no" in psynorm.lists(result, task="spr").notes[-1]
    coded = scored(chinese().assign(答案=[2] * 2 + [1] * 6 + [None] * 2))
    with pytest.raises(PsynormError, match=r"answer '2' is not yes or no.*--yes"):
        psynorm.lists(coded, task="spr")
    assert (
        "NOT balanced: list 1 has 1 yes and 3 no"
        in psynorm.lists(coded, task="spr", yes=2).notes[-1]
    )
    assert not trials(psynorm.lists(coded, task="spr", question="none"))["1", "odd"].question


def test_the_sheets_own_practice_replaces_the_built_in_one():
    table = chinese()
    table.loc[9, "type"] = "practice"
    first, second, *_ = psynorm.lists(
        scored(table), task="spr", instructions="en"
    ).experiment.lists[0]
    assert (first.item, first.position, first.message) == ("12", 1, "First, some practice.")
    assert second.message.startswith("The practice is over")


@pytest.mark.parametrize("name", ["maze.xlsx", "maze.csv"])
def test_distractors_follow_their_sentences_when_the_sheet_is_sorted(name, result, tmp_path):
    words = maze_words(result)
    write = words.to_csv if name.endswith("csv") else words.to_excel
    write(tmp_path / name, index=False)
    turned = scored(chinese()[::-1].reset_index(drop=True))
    before, after = (
        trials(psynorm.lists(each, task="maze", distractors=tmp_path / name))
        for each in (result, turned)
    )
    assert after["2", "odd"].distractors == before["2", "odd"].distractors
    assert len({each.distractors for each in after.values()}) == 11
    edited = scored(chinese().replace({"sentence": {"孩子们都喜欢唱歌。": "孩子们都喜欢跳舞。"}}))
    with pytest.raises(PsynormError, match="Run psynorm maze on the sheet as it is now"):
        psynorm.lists(edited, task="maze", distractors=tmp_path / name)


def test_distractors_can_be_a_column():
    table = pairs("他/买了/报纸。", "他/买了/保险。").assign(
        alternative=["X-X-X 虽然 吨。", "x|虽然|吨。"] * 2
    )
    assert trials(psynorm.lists(scored(table), task="maze"))["1", "odd"].distractors == (
        "x-x-x",
        "虽然",
        "吨。",
    )
    with pytest.raises(PsynormError, match=r"2 distractors for 3 regions \(他\|买了\|报纸。\)"):
        psynorm.lists(scored(table.assign(alternative="虽然 吨。")), task="maze")


@pytest.mark.parametrize(
    "options, message",
    [
        ({"task": "cloze", "for_": "eprime"}, "cannot write --task cloze for E-Prime"),
        ({"for_": "pcibex"}, "--for needs --task"),
        ({"task": "spr", "region_ms": 300}, "--region-ms needs --task rsvp"),
        ({"task": "maze"}, "needs distractors"),
        ({"task": "spr", "output": "lists.csv"}, "-o names a folder"),
        ({"task": "rating", "for_": "pcibex", "scale": "1-10", "output": "x"}, "--scale 1-9"),
    ],
)
def test_what_cannot_work_is_refused(options, message, result, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(PsynormError, match=message):
        psynorm.lists(result, **options)
    assert not any(tmp_path.iterdir())


def test_a_second_run_keeps_an_edited_file(result, run_command, tmp_path):
    result.save(tmp_path / "x.xlsx")
    command = ("lists", tmp_path / "x.xlsx", "--task", "spr", "-o", tmp_path / "web")
    assert "Open index.html" in run_command(*command)[1]
    (tmp_path / "web/experiment.css").write_text("mine")
    assert run_command(*command, "--seed", "1")[0] == 0
    assert (tmp_path / "web/experiment.backup-1.css").read_text() == "mine"


def test_psychopy_gets_triggers_and_text_that_stays_text(tmp_path):
    table = pairs("None|cost|1,000|[[more]]|[sic]|=1+1", "None|cost|12|[[less]]|[sic]|now.")
    psynorm.lists(table, task="spr", for_="psychopy", item="item", by="fit", output=tmp_path)
    rows = pd.read_csv(tmp_path / "list2.csv").query("item == 1")
    assert rows["region_text"].tolist() == [
        "\u200bNone",
        "cost",
        "\u200b12",
        "less",
        "\u200b[sic]",
        "now.",
    ]
    assert rows["window_text"].iloc[1] == "____ cost __ ____ _____ ____"
    codes = dict(pd.read_csv(tmp_path / "triggers.csv").values)
    assert rows["trigger"].tolist() == [250, 250, 250, codes["odd"], 250, 250] and codes["odd"] == 2
    with pytest.raises(PsynormError, match="E-Prime list cannot hold"):
        psynorm.lists(table, task="spr", for_="eprime", item="item", by="fit", output=tmp_path)


def test_eprime_lists_and_their_results(result, tmp_path):
    psynorm.lists(result, task="spr", for_="eprime", output=tmp_path)
    rows = pd.read_csv(tmp_path / "list1.txt", sep="\t", encoding="utf-16", dtype=str)
    assert list(rows)[:3] == ["Weight", "Nested", "Procedure"]
    assert rows["window_text"][1] == "＿＿每天" + "＿" * 9
    data = rows.assign(Subject=7, **{"Reading.RT": rows["region_index"] + "00"})
    data.to_csv(tmp_path / "data.txt", sep="\t", index=False, encoding="utf-16")
    times = psynorm.responses(tmp_path / "data.txt", "spr", items=result).regions
    assert (times["rt"] == 100 * times["region_index"]).all()
    assert times["ngram_surprisal_bits"].notna().all() and times["position"].nunique() == 6


@pytest.fixture
def psychopy_data(result, tmp_path):
    """Write what PsychoPy saves: the conditions file's columns, and the responses in seconds."""
    psynorm.lists(result, task="spr", for_="psychopy", output=tmp_path)

    def write(name, participant):
        rows = pd.read_csv(tmp_path / "list1.csv")
        rows.assign(participant=participant, **{"reading.rt": 0.25}).to_csv(
            tmp_path / name, index=False
        )
        return tmp_path / name

    return write


def test_an_edited_sentence_gets_no_predictors(psychopy_data):
    table = chinese().replace(
        {"sentence": {"妹妹/带了/【雨伞】/就走了。": "姐姐/带了/【雨伞】/就走了。"}}
    )
    found = psynorm.responses(
        psychopy_data("a.csv", "p1"), "spr", items=scored(table[::-1]), levels="fit:good"
    )
    times = found.regions
    assert (times["ngram_surprisal_bits"].isna() == (times["item"] == "1")).all()
    assert set(times["rt"]) == {250} and set(times.query("item == '1'")["fit_c"]) == {-0.5}
    assert "No predictors for 1 item, such as 1" in found.notes[-2]
    assert "contrast codes is good" in found.notes[-1]


def test_rows_may_be_deleted_from_the_results(psychopy_data, result):
    path = psychopy_data("a.csv", "p1")
    whole = psynorm.responses(path, "spr", items=result).regions
    pd.read_csv(path).query("region_index != 2")[::-1].to_csv(path, index=False)
    rest = psynorm.responses(path, "spr", items=result).regions
    same = ["position", "region_index", "region_text", "ngram_surprisal_bits"]
    kept = whole.query("region_index != 2")
    assert sorted(rest[same].values.tolist()) == kept[same].values.tolist()


def test_a_second_run_by_one_person_is_left_out(psychopy_data, result, run_command, tmp_path):
    files = [psychopy_data(f"{n}.csv", who) for n, who in enumerate(["p1", "p2", "p1"])]
    found = psynorm.responses(files, "spr")
    assert found.participants["excluded"].tolist() == ["", "", "repeats participant 1"]
    assert set(found.regions["participant"]) == {1, 2}
    assert set(psynorm.responses(files, "spr", keep_all=True).regions["participant"]) == {1, 2, 3}
    [items] = result.save(tmp_path / "x.xlsx")
    status, _, error = run_command(
        "responses", *files, "--task", "spr", "--items", items, "-o", items
    )
    assert status == 2 and "is an input" in error
    with pytest.raises(PsynormError, match="no reading times"):
        psynorm.responses(tmp_path / "triggers.csv", "spr")
