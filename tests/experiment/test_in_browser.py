"""Whole lists, played by key presses in a real browser with the real jsPsych.

JSPSYCH_MODULES names a node_modules folder that holds jsPsych; .ci/run makes one.
"""

import base64
import hashlib
import json
import os
import re
import threading
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler
from pathlib import Path

import pandas as pd
import pytest

import psynorm
from psynorm.human.experiment.programs.scripts import bundled
from tests.experiment.studies import MARKUP, chinese, maze_words, scored

SLOW_MS = 250


@pytest.fixture(scope="module")
def modules():
    folder = Path(os.environ.get("JSPSYCH_MODULES", "node_modules")).resolve()
    if not (folder / "jspsych").is_dir():
        pytest.skip("jsPsych is not installed; see .ci/run")
    return folder


@pytest.fixture(scope="module")
def result():
    return scored(chinese())


@pytest.fixture
def open_page(browser, modules, tmp_path):
    """Open the experiment in tmp_path. Nothing outside this machine can be requested."""
    (tmp_path / "node_modules").symlink_to(modules)
    context = browser.new_context(viewport={"width": 1000, "height": 400})
    faults = []
    context.route("https://**", lambda route: (faults.append(route.request.url), route.abort()))

    def open_(query, address=None):
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.goto((address or (tmp_path / "index.html").as_uri()) + f"?{query}")
        page.wait_for_selector(".message")
        return page

    yield open_
    context.close()
    assert faults == []


def play(page, respond):
    """Go through every screen, as someone who sees only the page. Return the saved file."""
    with page.expect_download(timeout=60_000) as download:
        while not page.query_selector("a[download]"):
            if not respond(page):
                page.keyboard.press("Space")
    return download.value.path()


def text_of(page, selector):
    return page.evaluate("s => document.querySelector(s)?.textContent", selector)


def answers_yes(page):
    if "F：是" in (text_of(page, ".hint") or ""):
        page.keyboard.press("f")
        return True
    return False


def test_the_pinned_version_and_its_hash_are_those_of_the_package(modules):
    script = bundled("experiment.js")
    version = json.loads((modules / "jspsych/package.json").read_text())["version"]
    assert set(re.findall(r"jspsych@([\d.]+)", script)) == {version}
    digest = hashlib.sha384((modules / "jspsych/dist/index.browser.min.js").read_bytes()).digest()
    assert f'"sha384-{base64.b64encode(digest).decode()}"' in script


def test_self_paced_reading_comes_back_on_the_right_regions(result, open_page, tmp_path):
    made = psynorm.lists(result, task="spr", break_every=3, output=tmp_path)
    targets = set(result.sentences["target_text"].dropna())
    read, messages = [], []

    def respond(page):
        messages.append(text_of(page, ".message"))
        if region := text_of(page, ".shown"):
            read.append(region)
            assert page.inner_text(".window").split() == [region]  # the rest cannot be seen
            page.wait_for_timeout(SLOW_MS * (region in targets))
        return answers_yes(page)

    saved = play(open_page("list=2&participant=Zhang_San"), respond)
    assert list(filter(None, messages))[1:] == [
        "首先是练习。",
        "练习结束，下面开始正式实验。",
        "请稍作休息。",
    ]
    found = psynorm.responses([saved, saved], "spr", items=result, output=tmp_path / "times.csv")
    times = found.regions
    assert times["region_text"].tolist() == read[-len(times) :]
    planned = made.long[made.long["list"] == 2].reset_index(drop=True)
    pd.testing.assert_frame_equal(times[planned.columns], planned, check_dtype=False)
    at_target = times[times["target_offset"] == 0]
    assert len(at_target) == 4 and (at_target["rt"] >= SLOW_MS).all()
    marked = dict(zip(at_target["item"], at_target["question_correct"], strict=True))
    assert marked == {"1": False, "2": False, "3": True, "4": True}
    assert found.participants[["list", "trials", "question_accuracy"]].values.tolist() == [
        [2, 6, 0.5]
    ]
    assert not any("Zhang" in path.read_text("utf-8") for path in found.written)


def test_hidden_hanzi_keep_their_true_width(result, open_page, tmp_path, chinese_font):
    psynorm.lists(result, task="spr", output=tmp_path)
    page = open_page("list=1")
    while not page.query_selector(".window"):
        page.keyboard.press("Space")
    boxes = "all => all.map(e => [e.textContent, e.offsetLeft, e.offsetWidth])"
    hidden = page.eval_on_selector_all(".region", boxes)
    assert [width for _, _, width in hidden] == [28 * len(text) for text, _, _ in hidden]
    page.keyboard.press("Space")
    assert text_of(page, ".shown") and page.eval_on_selector_all(".region", boxes) == hidden


def test_a_maze_records_the_mistake_where_it_was_made(result, open_page, tmp_path):
    words = maze_words(result)
    psynorm.lists(result, task="maze", distractors=words, output=tmp_path)
    practice = [
        "邻居",
        "每天",
        "早上",
        "都",
        "去",
        "公园",
        "散步。",
        "小王",
        "昨天",
        "买了",
        "两本",
        "新",
        "杂志。",
    ]
    real = {*words["word"], *practice}

    def respond(page):
        if pair := page.eval_on_selector_all(
            ".stimulus.pair div", "a => a.map(e => e.textContent)"
        ):
            right, wrong = "ei" if pair[0] in real else "ie"
            if "买了" in pair and any(each.startswith("假") for each in pair):
                page.keyboard.press(wrong)
                assert text_of(page, ".error") == "选错了，请重选。"
                page.wait_for_timeout(600)
            page.keyboard.press(right)
        return bool(pair) or answers_yes(page)

    times = psynorm.responses(play(open_page("list=1"), respond), "maze", items=result).regions
    [mistake] = times[~times["correct"]].to_dict("records")
    row = result.sentences.query("item == 2 and fit == @mistake['condition']")["row"].item()
    assert (mistake["item"], mistake["region_text"]) == ("2", "买了")
    assert mistake["distractor"] == f"假{row}之2" and mistake["total_rt"] >= mistake["rt"] + 500
    assert times[times["after_mistake"]][["item", "region_index"]].values.tolist() == [
        ["2", 3],
        ["2", 4],
    ]
    assert times["position"].nunique() == 6 and times["ngram_surprisal_bits"].notna().all()


def test_rsvp_shows_every_region_in_order(result, open_page, tmp_path):
    made = psynorm.lists(result, task="rsvp", region_ms=20, blank_ms=5, output=tmp_path)
    page = open_page("list=1")
    page.evaluate("""() => new MutationObserver(() => (window.seen ??= []).push(
        document.querySelector(".stimulus")?.textContent
    )).observe(document.body, {childList: true, subtree: true})""")
    saved = play(page, answers_yes)
    planned = made.long.query("list == 1")["region_text"].tolist()
    seen = iter(page.evaluate("seen"))
    assert all(region in seen for region in planned)
    rows = pd.read_csv(saved).query("screen == 'region' and role != 'practice'")
    assert rows["region_text"].tolist() == planned and (rows["shown_ms"] >= 19).all()
    with pytest.raises(psynorm.PsynormError, match="results of --task rsvp"):
        psynorm.responses(saved, "spr")


@pytest.mark.parametrize("command", [psynorm.lists, partial(psynorm.survey, for_="web")])
def test_cloze_answers_come_back_on_their_items(command, result, open_page, tmp_path):
    command(result, task="cloze", output=tmp_path)
    typed = {"带了": "雨伞", "买了": "面包", "擦了": "=1+黑板", "治好了": "病人"}

    def respond(page):
        if frame := text_of(page, "form"):
            asked = re.findall("“(..)”", frame) or [
                w for end, w in typed.items() if frame.endswith(end)
            ]
            page.keyboard.press("Enter")  # an empty answer is not taken
            page.keyboard.type([*asked, "东西"][0])
            page.keyboard.press("Enter")
        return bool(frame)

    saved = play(open_page("list=1"), respond)
    assert "'=1+黑板" in saved.read_text("utf-8")
    key = next(tmp_path.glob("key.csv"), None)
    found = psynorm.responses(saved, "cloze", items=result, key=key, keep_all=True)
    cloze = found.result.sentences.set_index("target_text").filter(regex="cloze$").iloc[:, 0]
    assert cloze[["雨伞", "椅子", "报纸", "病人", "窗帘"]].tolist() == [1, 0, 0, 1, 0]
    assert "check" not in " ".join(found.participants.astype(str).iloc[0])
    assert not any("邻居" in note for note in found.notes + found.left_out)


@pytest.mark.parametrize("command", [psynorm.lists, partial(psynorm.survey, for_="web")])
def test_ratings_come_back_on_their_items(command, result, open_page, tmp_path):
    command(result, task="rating", scale="1-5", output=tmp_path)
    given = {"雨伞": 5, "椅子": 1, "报纸": 4, "保险": 2, "黑板": 3, "轮胎": 1, "病人": 5, "窗帘": 2}

    def respond(page):
        if has_scale := page.query_selector("button"):
            sentence = text_of(page, ".stimulus")
            asked = re.findall(r"\d", sentence) or [
                n for word, n in given.items() if word in sentence
            ]
            page.keyboard.press(str([*asked, 3][0]))
        return bool(has_scale)

    saved = [play(open_page(f"list={number}"), respond) for number in (1, 2)]
    key = next(tmp_path.glob("key.csv"), None)
    found = psynorm.responses(saved, "rating", items=result, key=key, keep_all=True)
    rated = found.result.sentences.dropna(subset="target_text").set_index("target_text")
    assert rated["rating_mean"].to_dict() == given


def test_users_text_stays_text(open_page, tmp_path):
    table = chinese().replace({"问题": {"是雨伞吗？": MARKUP}, "fit": {"odd": MARKUP}})
    table.loc[9, "sentence"] = "孩子们<b>都&lt喜欢唱歌。"
    (words := tmp_path / "words.txt").write_text(MARKUP)
    psynorm.lists(scored(table), task="spr", instructions=words, output=tmp_path)
    page, seen = open_page("list=1"), set()

    def respond(page):
        seen.add(text_of(page, ".stimulus, .message"))
        assert not page.query_selector("img, b")
        return answers_yes(page)

    play(page, respond)
    assert {MARKUP, "孩子们<b>都&lt喜欢唱歌。"} <= seen and page.title() == "Experiment"


def test_a_list_that_does_not_exist_is_refused(result, open_page, tmp_path):
    psynorm.lists(result, task="spr", output=tmp_path)
    assert "from 1 to 2" in text_of(open_page("list=3"), ".error")


def test_results_are_posted_and_else_downloaded(result, open_page, tmp_path):
    posted = []

    class Handler(SimpleHTTPRequestHandler):
        def do_POST(self):
            posted.append(self.rfile.read(int(self.headers["Content-Length"])).decode())
            self.send_response(200 if len(posted) == 1 else 500)
            self.end_headers()

    psynorm.lists(result, task="rating", upload="save", output=tmp_path)
    with HTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        for ending in ("结果已保存", "结果已下载"):
            page = open_page("list=1", f"http://127.0.0.1:{server.server_port}/")
            while "谢谢" not in page.inner_text("body"):
                page.keyboard.press("4" if page.query_selector("button") else "Space")
            assert ending in page.inner_text("body")
        server.shutdown()
    assert 'name="results"; filename="rating-list1-' in posted[0] and "就走了。" in posted[0]
