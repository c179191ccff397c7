"""`psynorm responses`, from a long table of answers to norms."""

import math
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scipy import stats

import psynorm
from psynorm import PsynormError
from psynorm.human.reliability import split_half
from psynorm.human.wording import without_instructions
from psynorm.scoring.options import RunOptions
from psynorm.scoring.pipeline import score_stimuli
from psynorm.scoring.stimulus import with_word
from psynorm.tasks.suggest.edit import with_scores
from tests.human import exported

SENTENCES = [
    (1, "high", "下雨了，他撑开【雨伞】出门。"),
    (1, "low", "下雨了，他撑开【报纸】出门。"),
    (2, "high", "她渴了，想喝【水】解渴。"),
    (2, "low", "她渴了，想喝【汤】解渴。"),
    (3, "high", "爷爷戴上【眼镜】看报。"),
    (3, "low", "爷爷戴上【帽子】看报。"),
]
CLOZE = {
    "请补全句子：下雨了，他撑开____": ["雨伞", "一把雨伞", "雨傘。", "伞", "=1+1"],
    "请补全句子：她渴了，想喝____": ["水", "水", "水了", "水", "汤"],
    "请补全句子：爷爷戴上____": ["眼镜", "眼镜", "帽子", "帽子", "手套"],
}


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def export(answers, name="answers.csv"):
    rows = [(f"P{n}", text, a) for text, given in answers.items() for n, a in enumerate(given)]
    pd.DataFrame(rows, columns=["participant", "text", "answer"]).to_csv(name, index=False)
    return name


def ratings():
    texts = [text.replace("【", "").replace("】", "") for *_, text in SENTENCES]
    given = {text: [7 - at % 2 * 4 - n % 3 for n in range(at + 3)] for at, text in enumerate(texts)}
    return export(given, "ratings.csv")


def normed(name="items.normed.xlsx", **options):
    pd.DataFrame(SENTENCES, columns=["item", "condition", "sentence"]).to_excel(
        "items.xlsx", index=False
    )
    psynorm.score("items.xlsx", preset="starter", lm="none", **options).save(name)
    return name


def edit(path, sheet, change):
    book = openpyxl.load_workbook(path)
    change(book[sheet])
    book.save(path)


def test_without_items_the_questions_are_the_items(run_command):
    asked = CLOZE | {"您的母语是什么？": ["粤语"] * 5, "您是否读过这些句子？": ["没有"] * 5}
    status, said, _ = run_command("responses", export(asked), "--task", "cloze", "-o", "out.xlsx")
    tables = pd.read_excel("out.xlsx", sheet_name=None, engine="openpyxl")
    assert status == 0 and "您是否读过" in said
    first = tables["items"].iloc[0].tolist()
    entropy = stats.entropy([3, 1, 1], base=2)
    assert first == ["下雨了，他撑开____", 5, "雨伞", 0.6, pytest.approx(entropy)]
    assert len(tables["items"]) == 3
    assert tables["answers"]["variants"][0] == "雨伞 (2), 一把雨伞 (1)"
    everything = "".join(table.to_csv() for table in tables.values())
    assert not any(word in everything for word in ("母语", "粤语", "读过", "P0"))


def test_the_targets_norms_are_joined():
    found = psynorm.responses(export(CLOZE), "cloze", items=normed(), output="out.xlsx")
    table = psynorm.load("out.xlsx").sentences
    assert table["cloze"].tolist() == [0.6, 0, 0.8, 0.2, 0.4, 0.4]
    assert table["cloze_lenient"][0] == 0.8
    interval = stats.binomtest(3, 5).proportion_ci(method="wilson")
    assert table.loc[0, ["cloze_low", "cloze_high"]].tolist() == pytest.approx(list(interval))
    assert table["cloze_surprisal_bits"][1] == pytest.approx(math.log2(12))
    assert "5 participants" in found.norming.paragraph()
    assert "cloze" in set(psynorm.compare("out.xlsx", differ="cloze:high>low").means["measure"])


@pytest.mark.parametrize("with_items", [False, True])
def test_decisions_are_read_back_and_kept(with_items):
    options = {"items": normed()} if with_items else {}
    run = lambda **more: psynorm.responses(export(CLOZE), "cloze", **options, **more)  # noqa: E731
    assert run(output="out.xlsx").review.loc[0, ["answer", "suggestion"]].tolist() == ["伞", "雨伞"]
    edit("out.xlsx", "cloze_review" if with_items else "review", lambda s: s.cell(2, 6, "Yes"))
    waiting = run(output="out.xlsx")
    assert waiting.items["constraint"][0] == 0.6 and "Not yet in force" in waiting.notes[-1]
    assert run(output="out.xlsx", accept="out.xlsx").items["constraint"][0] == 0.8
    assert run(output="out.xlsx").items["constraint"][0] == 0.8
    if with_items:
        again = psynorm.responses(export(CLOZE), "cloze", items="out.xlsx")
        assert again.result.scores["cloze"][0] == 0.8


@pytest.mark.parametrize("suffix", ["xlsx", "csv"])
def test_norms_survive_the_other_task_and_rescoring(suffix):
    out = f"out.{suffix}"
    psynorm.responses(export(CLOZE), "cloze", items=normed(f"normed.{suffix}"), output=out)
    psynorm.responses(ratings(), "rating", items=out, output=out)
    psynorm.score(out, preset="starter", lm="none").save(f"again.{suffix}")
    again = psynorm.load(f"again.{suffix}")
    assert again.scores["cloze"].tolist() == [0.6, 0, 0.8, 0.2, 0.4, 0.4]
    assert again.scores["rating_mean"][:2].tolist() == [6, 2.25]
    assert {"cloze_review", "rating_items"} <= again.frames.keys()
    assert "cloze" not in again.user_columns


def test_norms_follow_a_sort_and_are_emptied_by_an_edit():
    psynorm.responses(export(CLOZE), "cloze", items=normed(), output="out.xlsx")

    def reverse_and_edit(sheet):
        rows = [row[:3] for row in sheet.iter_rows(min_row=2, values_only=True)][::-1]
        for number, row in enumerate(rows, 2):  # only the user's own columns move
            for column, value in enumerate(row, 1):
                sheet.cell(number, column, value)
        sheet["C2"] = "奶奶戴上【帽子】看报。"

    edit("out.xlsx", "Sheet1", reverse_and_edit)
    expected = pytest.approx([np.nan, 0.4, 0.2, 0.8, 0, 0.6], nan_ok=True)
    with pytest.warns(UserWarning, match="edited"):
        assert psynorm.load("out.xlsx").scores["cloze"].tolist() == expected
    psynorm.score("out.xlsx", preset="starter", lm="none").save("again.xlsx")
    assert pd.read_excel("again.xlsx", engine="openpyxl")["cloze"].tolist() == expected


def test_questions_that_match_no_item_or_two_are_named():
    items = psynorm.score(
        ["When he ate, the 【dog】 barked.", "When he ate the 【dog】 barked."],
        preset="english",
        lm="none",
    )
    asked = {
        "When he ate, the dog barked": [6, 7],
        "when he ate the dog barked": [4, 4],
        "The cat slept.": [5, 5],
    }
    found = psynorm.responses(export(asked), "rating", items=items)
    assert found.result.scores["rating_mean"].tolist() == pytest.approx([6.5, np.nan], nan_ok=True)
    assert "no item: 'The cat slept.'" in found.notes[1]
    assert "more than one item: 'when he ate the dog barked'" in found.notes[2]


def test_ratings_and_screening():
    given = np.random.default_rng(1).integers(1, 8, (8, 5))
    given[:, 3] = 4
    asked = {f"The dog barked {n} times.": row for n, row in zip("abcdefgh", given, strict=True)}
    name = export(asked | {"This is an attention check: please select 2.": [2, 2, 2, 2, 5]})
    found = psynorm.responses(name, "rating")
    assert found.participants["reason"].tolist()[2:] == [
        "",
        "one answer throughout",
        "failed a check",
    ]
    kept = given[:, :3]
    assert found.items["rating_sd"].tolist() == pytest.approx(kept.std(axis=1, ddof=1))
    assert found.items["rating_z"].tolist() == pytest.approx(
        stats.zscore(kept, ddof=1).mean(axis=1)
    )
    everyone = psynorm.responses(name, "rating", keep_all=True)
    assert everyone.items["rating_mean"].tolist() == pytest.approx(given.mean(axis=1))


def test_background_questions_are_not_items_but_stimuli_that_ask_are():
    items = ["The rate rose. He sold it.", "The rate rose. She left.", "Did you see the cat?"]
    items += ["He finished his education.", "I like your hat."]
    others = ["How fluent are you in English?", "Years of education", "English proficiency (1-7)"]
    found = psynorm.responses(
        export(dict.fromkeys(items + others, (3, 5))), "rating", keep_all=True
    )
    assert found.items["text"].tolist() == items


def test_scales():
    def mean(answers, **options):
        name = export({"Rate this sentence: It rained.": answers})
        return psynorm.responses(name, "rating", **options).items["rating_mean"][0]

    assert mean(["1 - Not at all", "Very much (5)", "３分", "N/A"]) == 3
    assert mean(["Bad", "good", "Good", "Good"], scale="Bad,Fair,Good") == 2.5
    with pytest.raises(PsynormError, match="no number: 'Bad'"):
        mean(["Bad", "3"])
    for answers in (["1 - Bad", "1 - Good"], ["1 - Bad", "7 - Bad"]):
        with pytest.raises(PsynormError, match="contradict"):
            mean(answers)


@pytest.mark.parametrize(
    "pattern",
    [
        "{}",
        "Please complete the sentence. {}",
        "How natural is this sentence? (1 = bad, 7 = good) - {}",
        "How plausible is it? [{}]",
        "{} - Write the next word:\n\n[Field-1]...",
        "3. {} (Type one word)",
        "请判断下面的句子是否合理：{}",
        "Read it. Then rate the sentence. Be quick: {}",
    ],
)
def test_an_instruction_is_removed_and_a_shared_context_is_not(pattern):
    texts = [f"Tom came home. {word} was there." for word in ("Al", "Bo", "Cy", "Di")]
    found = without_instructions([pattern.format(text) for text in texts])
    assert [each.text for each in found] == texts


def test_split_half_reliability_recovers_the_true_value():
    random = np.random.default_rng(0)
    person, item = (each.ravel() for each in np.indices((20, 2000)))
    values = random.normal(size=2000)[item] + random.normal(scale=3, size=len(item))
    found = split_half(*map(pd.Series, (person, item, values)))
    assert found == pytest.approx(1 / (1 + 9 / 20), abs=0.03)


def test_compare_sets_the_models_beside_the_people(run_command):
    psynorm.responses(export(CLOZE), "cloze", items=normed(), output="out.xlsx")
    psynorm.responses(ratings(), "rating", items="out.xlsx", output="out.xlsx")
    found, table = psynorm.compare("out.xlsx"), psynorm.load("out.xlsx").scores
    assert set(found.human_agreement["human_measure"]) == {"cloze_surprisal_bits", "rating_mean"}
    for row in found.human_agreement.itertuples():
        both = table[row.model_measure], table[row.human_measure]
        assert row.spearman == pytest.approx(stats.spearmanr(*both).statistic)
    first = found.human_agreement.iloc[0]
    gaps = stats.zscore(table[first["model_measure"]]) - stats.zscore(table["cloze_surprisal_bits"])
    assert found.disagreements["row"][0] == table["row"][np.abs(gaps).argmax()]
    assert "Models and people" in run_command("compare", "out.xlsx")[1]


def test_a_sentence_that_ends_with_its_target_is_one_item():
    items = psynorm.score(["He opened his 【umbrella】."], preset="english", lm="none")
    found = psynorm.responses(export({"he opened his umbrella": [6, 7]}), "rating", items=items)
    assert found.result.scores["rating_mean"].tolist() == [6.5]


@pytest.mark.parametrize(
    ("language", "words"), [("en", "5 participants completed 3"), ("zh", "共5名被试对3个")]
)
def test_the_report_describes_the_norming(language, words, chinese_font):
    psynorm.responses(export(CLOZE), "cloze", items=normed(), output="out.xlsx")
    psynorm.report("out.xlsx", "report.docx", write_in=language, plots="plots")
    with zipfile.ZipFile("report.docx") as file:
        text = file.read("word/document.xml").decode()
    assert text.index(words) < text.index({"en": "Further Tests", "zh": "补充检验"}[language])
    assert list(Path("plots").glob("people.*"))


def test_matched_items_keep_their_norms_when_scored_again():
    psynorm.responses(export(CLOZE), "cloze", items=normed(), output="out.xlsx")
    chosen = psynorm.match("out.xlsx", 2, differ="cloze:high>low", output="chosen.xlsx")
    again = psynorm.score("chosen.xlsx", preset="starter", lm="none")
    assert again.scores["cloze"].tolist() == chosen.sentences["cloze"].tolist()


def test_a_word_that_suggest_puts_in_has_no_norms():
    psynorm.responses(export(CLOZE), "cloze", items=normed(), output="out.xlsx")
    tables = psynorm.load("out.xlsx")
    scorer = psynorm.Scorer(preset="starter", lm="none")
    stimulus = with_word(tables.source.stimuli[0], "大衣")
    edited = with_scores(tables, [0], score_stimuli([stimulus], scorer.toolkit, RunOptions()))
    assert edited.scores["cloze"].isna().tolist() == [True, *[False] * 5]


def test_previews_and_unfinished_hasty_or_repeated_responses_are_excluded():
    people = [{"It rained.": str(n % 7 + 1), "The dog barked.": "4"} for n in range(8)]
    header, *rows = exported.qualtrics_rows(people)
    changes = [
        ("Status", "Survey Preview"),
        ("Finished", "False"),
        ("Duration (in seconds)", "59"),  # the others took 180
        ("Duration (in seconds)", "61"),
        ("PROLIFIC_PID", exported.prolific_id(5)),
    ]
    for row, (column, value) in zip(rows[2:], changes, strict=False):
        row[header.index(column)] = value
    found = psynorm.responses(exported.write_table(Path("q.csv"), [header, *rows]), "rating")
    reasons = ["preview", "unfinished", "too fast", "", "", "repeated", "", ""]
    assert found.participants["reason"].tolist() == reasons
    assert found.items["rating_mean"][0] == pytest.approx((4 + 5 + 7 + 1) / 4)


@pytest.mark.parametrize("suffix", ["xlsx", "csv"])
def test_scoring_the_original_sheet_again_keeps_the_norms(suffix, run_command):
    out = normed(f"items.normed.{suffix}")
    for _ in range(2):
        psynorm.responses(export(CLOZE), "cloze", items=out, output=out)
        psynorm.responses(ratings(), "rating", items=out, output=out)
    edit("items.xlsx", "Sheet1", lambda sheet: sheet.cell(7, 3, "奶奶戴上【帽子】看报。"))
    _, said, _ = run_command("score", "items.xlsx", "--preset=starter", "--lm=none", "-o", out)
    assert "People's norms are empty in row 7." in said
    expected = [0.6, 0, 0.8, 0.2, 0.4]
    assert psynorm.load(out).scores["cloze"].dropna().tolist() == expected
    normed(out)  # from Python, and with the sentence as it was
    assert psynorm.load(out).scores["cloze"].tolist() == [*expected, 0.4]
    assert not list(Path().glob("*backup*"))


def test_norms_that_another_study_replaces_are_backed_up():
    psynorm.responses(export(CLOZE), "cloze", items=normed(), output="out.xlsx")
    psynorm.score(["他买了一双【袜子】。"], preset="starter", lm="none").save("out.xlsx")
    assert "cloze" not in psynorm.load("out.xlsx").scores
    assert "cloze" in psynorm.load("out.backup-1.xlsx").scores


def test_a_decision_counts_all_the_answers_that_it_moves():
    name = export({"他撑开____": ["雨伞", "雨伞", "雨伞", "伞", "一把伞"]})
    psynorm.responses(name, "cloze", output="out.xlsx")
    edit("out.xlsx", "review", lambda sheet: sheet.cell(2, 6, "是"))
    found = psynorm.responses(name, "cloze", accept="out.xlsx")
    assert found.review["n"].tolist() == [2] and found.norming.merged_in_review == 2


def test_a_question_on_which_nobody_agrees_is_not_a_frame():
    nicknames = [first + second for first in "星月云风雨雪" for second in "儿宝崽酱哥姐"]
    found = psynorm.responses(export(CLOZE | {"请补全句子：大家都叫我____": nicknames}), "cloze")
    assert len(found.items) == len(CLOZE) and "大家都叫我" in found.left_out[0]
