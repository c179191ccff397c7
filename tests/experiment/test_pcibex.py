"""The PCIbex script, run against a stand-in that records its commands. PCIbex itself is not run.

The stand-in knows only commands that PennController has, and results are written as its source
writes them.
"""

import csv

import pytest

import psynorm
from tests.experiment.studies import MARKUP, chinese, maze_words, scored

STAND_IN = """([script, rows]) => {
  const shown = ["print", "remove", "css", "center"];
  const commands = {
    Text: shown, Controller: [...shown, "log", "wait"], Button: ["wait"], Function: ["call"],
    Key: ["log", "wait", "disable", "failure"], TextInput: [...shown, "log", "wait"],
  };
  let made = [];
  const trials = [];
  const chain = (element) => {
    const handle = {test: {pressed: () => handle, text: () => handle}};
    for (const name of commands[element.type]) {
      handle[name] = () => { element.calls.push(name); return handle; };
    }
    return handle;
  };
  for (const type in commands) {
    window["new" + type] = (name, ...values) => {
      if (made.some((each) => each.name === name)) throw Error(`two elements are called ${name}`);
      made.push({type, name, values: values.filter((v) => typeof v !== "function"), calls: []});
      return chain(made.at(-1));
    };
    window["get" + type] = (name) => chain(made.find((e) => e.name === name && e.type === type));
  }
  const nothing = () => {};
  Object.assign(window, {
    PennController: {ResetPrefix: nothing}, Sequence: nothing, SendResults: nothing,
    SetCounter: nothing, GetURLParameter: nothing, Template: (_, trial) => rows.forEach(trial),
    newTrial(label) {
      const trial = {label, elements: made, logs: {}};
      made = [];
      trials.push(trial);
      const handle = {log(name, value) { trial.logs[name] = value; return handle; }};
      return handle;
    },
  });
  eval(script);
  return trials.filter((trial) => trial.label === "trial");
}"""
COLUMNS = ["Results reception time", "MD5 hash of participant's IP address", "Controller name"]
COLUMNS += ["Order number of item", "Inner element number", "Label", "Latin Square Group"]
COLUMNS += ["PennElementType", "PennElementName", "Parameter", "Value", "EventTime"]


@pytest.fixture(scope="module")
def result():
    table = chinese().replace({"问题": {"是雨伞吗？": MARKUP}})
    table.loc[0, "sentence"] = "妹妹/带了50%的1,000把/【雨伞】/就走了。"
    return scored(table)


def trials_of(browser, folder):
    with (folder / "trials.csv").open(encoding="utf-8-sig") as file:
        rows = [row for row in csv.DictReader(file) if row["group"] == "1"]
    page = browser.new_page()
    trials = page.evaluate(STAND_IN, [(folder / "main.js").read_text("utf-8"), rows])
    page.close()
    return trials


def events_of(element):
    """What one element logs. Region n takes 100 n ms, and a maze's second step is first missed."""
    kind, name = element["type"], element["name"]
    if "log" not in element["calls"]:
        return
    if kind == "Controller":
        for number, word in enumerate(element["values"][1]["s"], 1):
            yield "Controller-DashedSentence", number, word, 0, {"Reading time": 100 * number}
    elif kind == "TextInput":
        yield kind, "Final", "雨伞", 50, {}
    elif name.startswith("region-"):
        _, number, right = name.split("-")
        if number == "2":
            yield kind, "PressedKey", "IE"[right == "i"], 200, {}
        yield kind, "PressedKey", right.upper(), 100 * int(number), {}
    else:
        yield kind, "PressedKey", {"question": "F", "rating": "6"}.get(name, " "), 50, {}


def results_file(trials, path):
    lines, time = [], 1_700_000_000_000
    for number, trial in enumerate(trials):
        for element in trial["elements"]:
            for kind, parameter, value, ms, more in events_of(element):
                time += ms
                added = {**trial["logs"], **more, "Comments": "NULL"}
                lines += [f"# {n}. {name}." for n, name in enumerate([*COLUMNS, *added], 1)]
                values = [1_700_000_999, "ab" * 16, "PennController", number, 0, "trial", "NULL"]
                values += [kind, element["name"], parameter, value, time, *added.values()]
                lines.append(
                    ",".join(str(v).replace("%", "%25").replace(",", "%2C") for v in values)
                )
    path.write_text("\n".join(lines), "utf-8")
    return path


@pytest.mark.parametrize("task", ["spr", "maze"])
def test_reading_times_come_back(task, result, browser, tmp_path):
    maze = {"distractors": maze_words(result)} if task == "maze" else {}
    made = psynorm.lists(result, task=task, for_="pcibex", output=tmp_path, **maze)
    trials = trials_of(browser, tmp_path)
    texts = [each["values"][0] for t in trials for each in t["elements"] if each["type"] == "Text"]
    assert any("&#60;img" in text for text in texts) and not any("<img" in text for text in texts)
    times = psynorm.responses(results_file(trials, tmp_path / "r.csv"), task, items=result).regions
    same = ["position", "item", "condition", "region_text", "ngram_surprisal_bits"]
    assert times[same].values.tolist() == made.long.query("list == 1")[same].values.tolist()
    assert "带了50%的1,000把" in times["region_text"].array
    assert (times["rt"] == 100 * times["region_index"]).all()
    assert set(times["item"][times["question_correct"].fillna(False)]) == {"3", "4"}
    if maze:
        assert (times["correct"] == (times["region_index"] != 2)).all()
        assert set(times["total_rt"][~times["correct"]]) == {400}


@pytest.mark.parametrize(
    "task, column, value", [("cloze", "modal", "雨伞"), ("rating", "rating_mean", 6)]
)
def test_answers_come_back(task, column, value, result, browser, tmp_path):
    psynorm.lists(result, task=task, for_="pcibex", output=tmp_path)
    saved = results_file(trials_of(browser, tmp_path), tmp_path / "r.csv")
    items = psynorm.responses(saved, task, items=result, keep_all=True).items
    assert len(items) >= 4 and set(items[column]) == {value}
    assert any(text.startswith("外面下雨了。妹妹带了50%的1,000把") for text in items["text"])


def test_rsvp_has_the_stated_pace(result, browser, tmp_path):
    psynorm.lists(result, task="rsvp", for_="pcibex", region_ms=250, blank_ms=50, output=tmp_path)
    elements = trials_of(browser, tmp_path)[0]["elements"]
    [options] = [each["values"][1] for each in elements if each["type"] == "Controller"]
    assert (options["wordTime"], options["wordPauseTime"], options["s"][0]) == (250, 50, "邻居")
