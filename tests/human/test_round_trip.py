"""From `survey`, through simulated participants and each service's export, to known norms.

The participants see only what is in the import files, which are parsed here by each format's rules.
"""

import csv
import html
import re
from functools import cache

import pandas as pd
import pytest

import psynorm
from tests.human import exported

ENGLISH = [
    (f"The {who} [[{verb}]] it.", f"After lunch, the {who} & I [[{verb}]] it.")
    for who, verb in zip(
        ["cook", "nurse", "pilot", "judge", "clerk", "poet"],
        ["salted", "washed", "landed", "read", "filed", "wrote"],
        strict=True,
    )
]
CHINESE = [
    (f"{who}买了一把【{what}】。", f"3天前，{who}看见了【{what}】。")
    for who, what in zip(
        ["老师", "医生", "司机", "厨师", "学生", "演员"],
        ["雨伞", "剪刀", "钥匙", "菜刀", "尺子", "扇子"],
        strict=True,
    )
]
PEOPLE = 4  # for each list, besides one who fails the attention checks


@cache
def scored(language):
    pairs = {"en": ENGLISH, "zh": CHINESE}[language]
    rows = [
        (n, c, text) for n, pair in enumerate(pairs, 1) for c, text in zip("ab", pair, strict=True)
    ]
    table = pd.DataFrame(rows, columns=["item", "condition", "sentence"])
    segmenter = {"en": "whitespace", "zh": "jieba"}[language]
    return psynorm.score(table, preset="starter", lm="none", language=language, segmenter=segmenter)


def from_qualtrics(path):
    """Return each question's id, text and choices."""
    text = path.read_text("utf-8")
    assert text.startswith("[[AdvancedFormat]]\n")
    pattern = (
        r"\[\[Question:(?:TE|MC):.*\]\]\n\[\[ID:(\w+)\]\]\n(.*)\n(?:\[\[Choices\]\]\n((?:.+\n)+))?"
    )
    return [(id, html.unescape(q), c.splitlines()) for id, q, c in re.findall(pattern, text)]


def from_wenjuanxing(path):
    _, instructions, *blocks = (b.splitlines() for b in path.read_text("utf-8").split("\n\n"))
    assert instructions[0].endswith("[段落说明]")
    return [
        ("", re.fullmatch(rf"{number}、(.*)\[(?:填空题|量表题)\]", title)[1], choices)
        for number, (title, *choices) in enumerate(blocks, 1)
    ]


def from_sheet(path):
    rows = csv.DictReader(path.read_text("utf-8-sig").splitlines())
    return [
        (r["question"], r["text"], r["choices"].split(" | ") if "choices" in r else [])
        for r in rows
    ]


def answer(text, choices, person, stimuli):
    """In condition a, 3 of 4 give the target, or rate 6, 7, 6, 7. In b it is 1, or 1, 2, 1, 2."""
    if check := re.search(r"(?:the word |choose |请填写“|请选择)(\w+)", text):
        if person == PEOPLE:
            return choices[3] if choices else "no"
        return choices[int(check[1]) - 1] if choices else check[1]
    [row] = [row for row in stimuli.itertuples() if row.scored_text.startswith(text.rstrip("_"))]
    if choices:
        return choices[(5 if row.condition == "a" else 0) + (person + row.item) % 2]
    others = ["painted", "threw"] if text.isascii() else ["椅子", "吉他"]
    gives_target = person < (3 if row.condition == "a" else 1)
    return row.target_text if gives_target else others[row.item % 2]


def filled_sheet(path, people, ids):
    """Each participant fills in a copy of the list."""
    return [
        exported.write_table(
            path.with_name(f"{path.name}_{number}.xlsx"),
            [("question", "text", "answer"), *zip(ids, answers, answers.values(), strict=True)],
        )
        for number, answers in enumerate(people)
    ]


ROUTES = [
    ("qualtrics", from_qualtrics, exported.qualtrics),
    ("wenjuanxing", from_wenjuanxing, exported.wenjuanxing),
    ("sheet", from_sheet, filled_sheet),
    *(("sheet", from_sheet, write) for write in exported.WRITERS[2:]),
]


@pytest.mark.parametrize(("task", "language"), [("cloze", "zh"), ("cloze", "en"), ("rating", "zh")])
@pytest.mark.parametrize(("service", "parse", "write"), ROUTES, ids=[r[2].__name__ for r in ROUTES])
def test_known_answers_come_back_as_known_norms(service, parse, write, task, language, tmp_path):
    items = scored(language)
    psynorm.survey(items, task=task, for_=service, output=tmp_path / "survey")
    files = []
    for number, path in enumerate(sorted((tmp_path / "survey").glob("list*"))):
        questions = parse(path)
        people = [
            {text: answer(text, choices, person, items.sentences) for _, text, choices in questions}
            for person in range(PEOPLE + 1)
        ]
        ids = [id for id, _, _ in questions]
        if write is filled_sheet:
            files += write(tmp_path / path.stem, people, ids)
        else:
            with_ids = {"ids": ids} if write is exported.qualtrics else {}
            files.append(write(tmp_path / path.stem, people, first=10 * number, **with_ids))

    norms = psynorm.responses(files, task, items=items, key=tmp_path / "survey" / "key.csv")
    assert norms.items["n"].tolist() == [PEOPLE] * 12
    assert norms.participants["reason"].str.contains("failed a check").sum() == 2
    column, known = ("cloze", [0.75, 0.25]) if task == "cloze" else ("rating_mean", [6.5, 1.5])
    assert norms.result.sentences[column].tolist() == known * 6
    everything = "".join(table.to_csv() for table in norms.tables.values()) + " ".join(norms.notes)
    assert [detail for detail in exported.PERSONAL if detail in everything] == []
