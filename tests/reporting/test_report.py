"""The report, read in a real browser."""

import pytest

import psynorm
from tests.design.designs import LAYOUT, crossed, sentences

MARKUP = "<img src=x onerror=\"document.title='run'\">$x_$"


@pytest.fixture(scope="module")
def result(starter):
    table = sentences().replace({"cond": {"low": MARKUP}, "item": {2: "</table><b>"}})
    table.loc[5, "sentence"] = "医生/治好了他的/【窗帘】/之后/就<b>&lt了。"
    return starter.score(table.assign(**{MARKUP: range(len(table))}), **LAYOUT)


@pytest.fixture(scope="module")
def page(browser, result, tmp_path_factory):
    path = psynorm.report(result, tmp_path_factory.mktemp("report") / "报告.html", equal="n_chars")
    page = browser.new_page()
    page.complaints = []
    page.on("console", lambda message: page.complaints.append(message.text))
    page.on("request", lambda sent: sent.url == path.as_uri() or page.complaints.append(sent.url))
    page.goto(path.as_uri())
    return page


def means_table(page):
    return page.locator("#materials table").nth(1)


def test_the_page_is_self_contained_and_every_picture_loads(page):
    widths = page.eval_on_selector_all("img", "all => all.map(image => image.naturalWidth)")
    assert page.complaints == []
    assert len(widths) >= 5 and min(widths) > 0


def test_users_text_is_text(page):
    assert page.title() == "Stimuli"
    assert page.locator("img[src=x], #sentences b").count() == 0
    assert means_table(page).locator("th").all_inner_texts()[2] == MARKUP
    assert "就<b>&lt了" in page.locator("#row6").inner_text()


def test_the_matching_table_has_the_means(page, result):
    values = result.sentences.query("cond == 'high'")["target_starter_gpt2_surprisal_bits"]
    cells = means_table(page).locator("tbody tr").first.locator("td").all_inner_texts()
    assert cells[:2] == [
        "Target surprisal, psynorm starter GPT-2 (bits)",
        f"{values.mean():.2f} ({values.std():.2f})",
    ]


@pytest.mark.parametrize("model", ["starter_gpt2", "ngram"])
def test_words_are_darker_as_the_chosen_model_finds_them_more_surprising(page, result, model):
    page.get_by_role("radio", name=model).first.check()
    script = "all => all.map(word => getComputedStyle(word).backgroundColor.match(/\\d+/g)[2])"
    blue = page.eval_on_selector_all("#row1 .word", script)
    words = result.words.query("row == 1").assign(blue=list(map(int, blue)))
    assert words.sort_values(f"{model}_surprisal_bits")["blue"].is_monotonic_decreasing
    assert words["blue"].nunique() > 3
    assert page.locator("#row1 .target").all_inner_texts() == ["玉米"]


def test_a_flag_links_to_its_sentence(page):
    page.locator("#flagged li", has_text="differ after the target").get_by_role("link").click()
    assert page.locator("tr:target").get_attribute("id") == "row6"


def test_a_phone_does_not_scroll_sideways(page):
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_sentences_with_no_design_still_get_a_report(starter, run_command, tmp_path):
    starter.score(["雨停了。", "天亮了。"]).save(tmp_path / "x.normed.xlsx")
    assert run_command("report", tmp_path / "x.normed.xlsx")[0] == 0
    html = (tmp_path / "x.report.html").read_text("utf-8")
    assert "There is no matching table" in html and "normed with psynorm" in html


def test_refusals(result, tmp_path):
    for source, output, message in [
        (crossed(4, cond="ab"), "x.html", "Run psynorm score on it first"),
        (result, "x.xlsx", "End it in .html"),
        (result, "nowhere/x.html", "does not exist"),
    ]:
        with pytest.raises(psynorm.PsynormError, match=message):
            psynorm.report(source, tmp_path / output)
    assert not list(tmp_path.iterdir())


def test_notebook_views_escape_users_text(result):
    for shown in (result, psynorm.compare(result), psynorm.lists(result), psynorm.match(result, 4)):
        html = shown._repr_html_()
        assert "&lt;img src=x" in html and "<img" not in html
