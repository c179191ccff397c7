"""Files that are not tables are read by their own rules, or refused by name."""

import io
import json
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

import psynorm
from psynorm import PsynormError, sheets
from psynorm.sheets.reading.formats import json_lines, linger
from tests.sheets.samples import read, shown, text_file

LINGER = """\
# The agreement study

# agr 1 a
The key to the doors
was rusty.
? Was the key rusty? Y

# agr 1 b
The key to the doors were rusty.
?late Was the key new? N
!who What was rusty? {a_key "a door"} a_key
# filler 1 -
\\*Nobody came, it seems.
* Who came?
"""


def cells(table, column):
    return table.frame[column].fillna("").tolist()


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r", "\t\n"])
@pytest.mark.parametrize("name", ["items", "items.txt"])
def test_a_linger_file(tmp_path, name, end):
    table = read(text_file(tmp_path / name, LINGER.replace("\n", end)), marks="none")
    assert shown(table) == [
        "The key to the doors was rusty.",
        "The key to the doors were rusty.",
        "*Nobody came, it seems.",
    ]
    assert cells(table, "experiment") == ["agr", "agr", "filler"]
    assert cells(table, "condition") == ["a", "b", "filler"]
    assert cells(table, "question") == ["Was the key rusty?", "Was the key new?", "Who came?"]
    assert cells(table, "answer") == ["Y", "N", ""]
    second = table.frame.loc[1, ["question_2", "choices_2", "answer_2"]].tolist()
    assert second == ["What was rusty?", "a key; a door", "a key"]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("The_key was@verb un|usable.", "The key| <was>| unusable."),
        ("妹妹|昨天|买了@verb|雨伞。", "妹妹|昨天|<买了>|雨伞。"),
        ("Ann:@ She gave@verb up@verb", "Ann:| She| <gave| up>"),
    ],
)
def test_lingers_regions_and_tags(tmp_path, typed, expected):
    path = text_file(tmp_path / "items", f"# e 1 a\n{typed}\n? 对吗？Y\n")
    table = read(path, target="tag_verb")
    (stimulus,) = table.stimuli
    table.stimuli = [stimulus._replace(target=stimulus.candidates[0])]
    assert shown(table) == [expected]


def test_comments_in_a_plain_list_are_not_linger_headers(tmp_path):
    block = "".join(f"The bell rang {number} times.\n" for number in range(2, 10))
    path = text_file(tmp_path / "x.txt", f"# Block 1 items\n{block}# Block 2 items\n{block}")
    assert len(read(path).stimuli) == 16


_WORD = st.text("abcY1", min_size=1, max_size=4)
_SENTENCE = st.lists(_WORD, min_size=1, max_size=6)


@given(
    st.lists(st.tuples(_WORD, _SENTENCE, _SENTENCE), min_size=1, max_size=5), st.sampled_from(" \n")
)
def test_any_linger_items_come_back(items, gap):
    text = "".join(
        f"# e {number} {condition}\n{gap.join(words)}\n? {' '.join(question)} N\n"
        for number, (condition, words, question) in enumerate(items)
    )
    assert linger.matches(text)
    assert linger.read(text, "items").grid.cells[1:] == [
        ["e", str(number), condition, " ".join(words), " ".join(question), "N"]
        for number, (condition, words, question) in enumerate(items)
    ]


PAIRS = [
    {"good": "他买了一本书。", "bad": "他买了一条书。", "verb": {"forms": ["买", "买了"]}},
    {"bad": "她养了一张猫。", "good": "她养了一只猫。", "checked": True, "verb": {"forms": [None]}},
]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("x.jsonl", "\n\n".join(json.dumps(pair, ensure_ascii=False) for pair in PAIRS)),
        ("x.txt", "\ufeff" + "\r\n".join(map(json.dumps, PAIRS))),
        ("x.json", json.dumps(PAIRS, indent=2)),
    ],
)
def test_json_objects_are_rows(tmp_path, name, text):
    path = text_file(tmp_path / name, text)
    table = read(path, wide="good,bad")
    assert shown(table) == [pair[key] for pair in PAIRS for key in ("good", "bad")]
    assert cells(table, "item") == [1, 1, 2, 2]
    frame = sheets.read_frame(path).fillna("")
    assert list(frame) == ["good", "bad", "verb_forms_1", "verb_forms_2", "checked"]
    assert frame.iloc[:, 2:].to_numpy().tolist() == [["买", "买了", ""], ["", "", "TRUE"]]


@given(st.lists(st.dictionaries(st.text(), st.text(), min_size=1), min_size=1), st.booleans())
def test_any_json_text_comes_back(records, escaped):
    text = "\n".join(json.dumps(record, ensure_ascii=escaped) for record in records)
    header, *rows = json_lines.read(json_lines.parse(text, "x"), "x").grid.cells
    assert rows == [[record.get(key, "") for key in header] for record in records]
    assert set(header) == {key for record in records for key in record}


def suite(**changes):
    def condition(name, *texts):
        regions = [{"region_number": n, "content": text} for n, text in enumerate(texts, 1)]
        return {"condition_name": name, "regions": regions[::-1]}

    items = [
        {
            "item_number": float(number),
            "conditions": [
                condition("good", subject, "", "来了", "。"),
                condition("bad", subject, "很", "来了", "。"),
            ],
        }
        for number, subject in enumerate(["老师", "妹妹"], 1)
    ]
    old = {"region_number": 4, "l_operand": "bad", "relation": "greaterthan", "r_operand": "good"}
    predictions = [{"type": "formula", "formula": "(3;%good%) < (3;%bad%)"}, old]
    names = {"1": "item", "2": "adverb", "3": "verb"}
    return json.dumps({"region_meta": names, "predictions": predictions, "items": items} | changes)


@pytest.mark.parametrize("suffix", ["xlsx", "csv"])
def test_a_syntaxgym_suite_from_raw_to_lists(tmp_path, starter, suffix):
    path = text_file(tmp_path / "suite.json", suite())
    assert shown(read(path, target_region=3))[:2] == ["老师|<来了>|。", "老师|很|<来了>|。"]
    starter.score(path, target_region="verb").save(output := tmp_path / f"out.{suffix}")
    result = starter.score(output)
    assert result.settings["regions"] == ["item_2", "adverb", "verb", "region_4"]
    assert set(result.sentences["prediction"]) == {"(3;%good%) < (3;%bad%)"}
    assert set(result.sentences["prediction_2"]) == {"(4;%bad%) > (4;%good%)"}
    trials = psynorm.lists(output).lists
    for _, one in trials.groupby("list"):
        assert sorted(one["item"]) == [1, 2]
        assert sorted(one["condition"]) == ["bad", "good"]


def zipped(*names, mimetype=None):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        if mimetype:
            archive.writestr("mimetype", f"application/vnd.oasis.opendocument.{mimetype}")
        for name in names:
            archive.writestr(name, "<a/>")
    return data.getvalue()


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("x.docx", zipped("word/document.xml"), "a Word file"),
        ("x.doc", b"\xd0\xcf\x11\xe0" + "WordDocument".encode("utf-16-le"), "a Word file"),
        ("x.odt", zipped("content.xml", mimetype="text"), "OpenDocument text"),
        ("x.zip", zipped("items.csv"), "zip archive"),
        ("x.sav", b"$FL2@(#) SPSS", "SPSS"),
        ("x.txt", '// Items\nvar items = [\n["a", "Form", {}]];', "an Ibex script"),
        ("x.txt", '[["a", 1], "DashedSentence", {s: "It rose."}],', "an Ibex script"),
        ("x.js", 'PennController.ResetPrefix(null)\nnewTrial("a")', "a PCIbex script"),
        ("x.R", 'items <- c("It rose.")', "an R script"),
        ("x.jsonl", '{"a": "It rose."}\n{"a": "It fell.}\n', "line 2"),
        ("x.jsonl", '{"a": "It rose.", "a": "It fell."}', "'a' twice"),
        ("x.json", '{"data": [{"a": "It rose."}]}', "not one object a line"),
        ("x.json", "[]", "no items"),
        pytest.param("x.json", "[" * 100_000, "too deeply", id="nested"),
        ("x.json", suite(items=[{"conditions": [{"regions": []}]}]), "entry 1 .* 'condition_name'"),
        ("x.json", suite().replace('"region_number": 2', '"region_number": 1'), "repeated"),
        ("x.json", suite().replace('"region_number": 2', '"region_number": 9999'), "limit"),
        ("x.json", suite(predictions=[3.5, []]), "its predictions"),
        ("items", LINGER.replace("# agr 1 b", "# agr 1"), "Line 8 .* not a Linger header"),
        ("items", LINGER.replace("# agr 1 b", ""), "Line 9 .* no item"),
        ("items", LINGER.replace("new? N", "new? No"), "Line 10 .* not a Linger question"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_refusals_name_the_file_and_its_kind(tmp_path, name, data, message):
    (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
    with pytest.raises(PsynormError, match=message) as refusal:
        read(tmp_path / name)
    assert name in str(refusal.value)
    assert "\n" not in str(refusal.value)
