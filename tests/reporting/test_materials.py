"""The Materials section, read back from the Word file."""

import json
import re
import runpy
from pathlib import Path

import docx
import pandas as pd
import pytest
from lxml import html
from scipy import stats

import psynorm
from psynorm.core.provenance import cited
from psynorm.measures import all_measures
from psynorm.models.references import hub_references
from tests.design.designs import LAYOUT, crossed, sentences

pytestmark = pytest.mark.usefixtures("chinese_font")

STIMULI = Path(__file__).parents[2] / "stimuli"
MARKUP = "<i>*a*</i>{0}&"
CLAIMS = {
    "differ": ["target_surprisal:low>high", "target_surprisal:high>low", "noise:low>high"],
    "equal": ["target_n_chars", "target_surprisal", "noise"],
    "measures": "target_zipf",
}


def paragraphs(path, style="Body Text"):
    found = docx.Document(path).paragraphs
    return [each.text.replace("\xa0", " ") for each in found if each.style.name == style]


def cells(path, number):
    table = docx.Document(path).tables[number - 1]
    return [[cell.text for cell in row.cells] for row in table.rows]


def t_test(differences):
    test = stats.ttest_1samp(differences, 0)
    low, high = test.confidence_interval()
    return f"{differences.mean():.2f}", f"[{low:.2f}, {high:.2f}]", f"t({test.df}) = {test[0]:.2f}"


@pytest.fixture(scope="module")
def result(starter):
    table = sentences()
    return starter.score(table.assign(noise=crossed(11, cond="ab")["x"]), **LAYOUT)


@pytest.fixture(scope="module")
def english(result, tmp_path_factory):
    path = tmp_path_factory.mktemp("word") / "materials.docx"
    with pytest.warns(UserWarning, match="A claim is not met, and materials.docx says so"):
        return psynorm.report(result, path, **CLAIMS)


def test_each_claim_is_stated_as_met_or_failed(english):
    text = paragraphs(english)
    start = next(at for at, each in enumerate(text) if "failed 4 of the 6" in each)
    met, reversed_, unreliable, identical, different, inconclusive = text[start + 1 : start + 7]
    assert "was higher for low" in met and "failed" not in met
    assert "failed: it was reliably lower for high" in reversed_
    assert "failed: low" in unreliable and "did not differ reliably" in unreliable
    assert identical == "Target length (characters) was identical across the conditions."
    assert "the match failed: conditions differed" in different
    assert "the match failed: the tests did not show equivalence" in inconclusive


def test_the_file_has_real_styles_italics_and_fonts(english):
    file = docx.Document(english)
    italic = {run.text for each in file.paragraphs for run in each.runs if run.italic}
    assert {"M", "SD", "t", "p", "d", "Cognition"} <= italic
    assert {table.style.name for table in file.tables} == {"APA Table"}
    assert 'w:eastAsia="SimSun"' in file.styles["Normal"].element.xml
    assert paragraphs(english, "Heading 1") == ["Materials", "References"]
    assert len(file.inline_shapes) == 3
    assert "2 fillers" in paragraphs(english)[0]


def test_every_citation_has_a_reference_and_every_reference_is_cited(english):
    text = " ".join(paragraphs(english) + paragraphs(english, "Note"))
    listed = {cited(entry) for entry in paragraphs(english, "Bibliography")}
    assert set(re.findall(r"(?<=[(;]) ?(\w[^();]+, (?:\d{4}|n\.d\.))(?=[;)])", text)) == listed
    assert {"Levy, 2008", "Speer, 2022", "van Heuven et al., 2014", "Heafield, 2011"} <= listed
    assert "Shannon, 1948" not in listed  # entropy was computed, but is not shown


def test_the_page_and_the_word_file_say_the_same(english, result, tmp_path):
    page = html.parse(psynorm.report(result, tmp_path / "x.html", **CLAIMS))
    shown = page.xpath("//section[@id='materials']/p[not(@class='reference')]")
    assert [each.text_content() for each in shown] == paragraphs(english)
    assert len(page.xpath("//p[@class='failed']")) == 4


def test_users_text_stays_text_and_an_edited_file_is_kept(starter, tmp_path):
    scored = starter.score(sentences().replace({"low": MARKUP}), **LAYOUT)
    path = psynorm.report(scored, tmp_path / "m.docx", measures="target_zipf")
    assert cells(path, 2)[0] == ["Measure", "high", MARKUP, "n"]
    edited = docx.Document(path)
    edited.add_paragraph("My own words.", "Body Text")
    edited.save(path)
    psynorm.report(scored, path, measures="target_zipf")
    assert paragraphs(tmp_path / "m.backup-1.docx")[-1] == "My own words."


def test_sixteen_conditions_get_a_row_each(tmp_path):
    table = crossed(3, a="hl", b="hl", c="hl", d="hl")
    table["sentence"] = [f"Item {item} has word {at}." for at, item in enumerate(table["item"])]
    scored = psynorm.score(table, preset="english", lm="none", item="item", by="a,b,c,d")
    header, *rows = cells(psynorm.report(scored, tmp_path / "m.docx", measures="x"), 2)
    means = table.groupby(list("abcd"))["x"].agg(["mean", "std"])
    assert header == [*"abcd", "x", "n"] and len(rows) == 16
    assert rows[5][4].replace("−", "-") == "{:.2f} ({:.2f})".format(*means.loc[tuple(rows[5][:4])])


def test_english_attraction_from_sheet_to_word(hub_model, run_command, tmp_path):
    hub_model("openai-community/gpt2")
    normed, word = tmp_path / "a.normed.xlsx", tmp_path / "a.docx"
    run_command("score", STIMULI / "english_attraction.xlsx", "--preset", "english", "-o", normed)
    contrast = (
        "(ungrammatical/singular-ungrammatical/plural)>(grammatical/singular-grammatical/plural)"
    )
    claim = ["--differ", f"target_surprisal:{contrast}", "--region", "all"]
    assert run_command("report", normed, "-o", word, *claim)[0] == 0

    cell = pd.read_excel(normed, "stimuli", engine="calamine").pivot(
        index="item", columns=["grammaticality", "attractor"], values="target_gpt2_surprisal_bits"
    )
    attraction = {g: cell[g, "singular"] - cell[g, "plural"] for g in cell.columns.levels[0]}
    estimate, interval, t = t_test(attraction["ungrammatical"] - attraction["grammatical"])
    text = " ".join(paragraphs(word))
    assert f"difference = {estimate}, 95% CI {interval}, {t}, p < .001" in text
    assert "With openai-community/gpt2, it was reliably positive in region 4." in text
    assert cells(word, 3)[5][:2] == ["4: was", f"{estimate} {interval}"]
    assert any(entry.startswith("Radford") for entry in paragraphs(word, "Bibliography"))


def test_chinese_predictability_by_frequency_from_sheet_to_word(run_command, tmp_path):
    normed, word = tmp_path / "p.normed.xlsx", tmp_path / "材料.docx"
    sheet = STIMULI / "chinese_predictability.xlsx"
    run_command("score", sheet, "--preset", "starter", "--ngram", "none", "-o", normed)
    claims = [
        "--differ",
        "target_zipf:高频>低频",
        "--equal",
        "target_zipf@预测性,target_strokes@词频",
    ]
    assert run_command("report", normed, "-o", word, "--write-in", "zh", *claims)[0] == 0

    zipf = pd.read_excel(normed, "stimuli", engine="calamine").pivot_table(
        "target_zipf", "item", "词频"
    )
    estimate, interval, t = t_test(zipf["高频"] - zipf["低频"])
    text = "".join(paragraphs(word))
    assert "2（预测性：高预测、低预测） × 2（词频：高频、低频）设计" in text
    assert f"差值为{estimate}，95% CI {interval}，{t}" in text
    assert "在同一词频水平下的不同预测性条件间完全相同" in text
    assert "有1项未得到满足" in text and "等效性检验未通过" in text
    assert cells(word, 2)[0][1:5] == ["高预测", "高预测", "低预测", "低预测"]


def test_the_example_sheets_hold_what_their_script_builds():
    build = runpy.run_path(str(STIMULI / "build.py"))
    for name in ("english_attraction", "chinese_predictability"):
        header, *rows = build[name.split("_")[1] + "_rows"]()
        assert (
            pd.read_excel(STIMULI / f"{name}.xlsx", engine="calamine")[header].to_numpy().tolist()
            == rows
        )


@pytest.mark.parametrize(
    ("reference", "expected"),
    [
        ("Oh, B.-D., & Schuler, W. (2024). Title.", "Oh & Schuler, 2024"),
        ("Řehůřek, R. (2010). Title (2nd ed.).", "Řehůřek, 2010"),
        (hub_references("gpt2@main")[0], "Radford et al., 2019"),
        (hub_references("Qwen/Qwen2.5-0.5B")[0], "Qwen, n.d."),
    ],
)
def test_a_reference_gives_its_citation(reference, expected):
    assert cited(reference) == expected


def test_each_measures_references_are_whole_entries():
    entries = {entry for measure in all_measures() for entry in measure.references}
    assert [each for each in entries if cited(each) == each or each.count("*") % 2] == []


def test_a_suites_prediction_is_stated_in_words(starter, tmp_path):
    items = []
    for number, rows in sentences().head(12).groupby("item"):
        conditions = []
        for condition, text in zip(rows["cond"], rows["sentence"], strict=True):
            parts = re.sub("[【】]", "", text).split("/")
            regions = [{"region_number": at, "content": each} for at, each in enumerate(parts, 1)]
            conditions.append({"condition_name": condition, "regions": regions})
        items.append({"item_number": number, "conditions": conditions})
    formula = "((1;%high%) = (1;%low%)) & (((3;%high%) < (3;%low%)) | ((1;%high%) > 0))"
    (tmp_path / "suite.json").write_text(json.dumps({"items": items, "predictions": [formula]}))
    path = psynorm.report(starter.score(tmp_path / "suite.json"), tmp_path / "suite.docx")
    text = next(each for each in paragraphs(path) if "the prediction" in each)
    assert text.startswith(
        "With psynorm starter GPT-2, the prediction that high[region_1] = low[region_1] and "
        "(low[region_3] > high[region_3] or high[region_1] > 0) was met; it held in 100% of the "
        "items. Summed surprisal, psynorm starter GPT-2 (bits) was identical between"
    )
