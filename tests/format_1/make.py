"""Write the files in `stored/`, and record what psynorm 0.1.0 reads back from them.

Run this only with psynorm 0.1.0, in an empty `stored/`. The files stand for what users have
kept from that release, so later releases must open them as they are.
"""

import json
import lzma
import os
from pathlib import Path

import openpyxl
import pandas as pd

import psynorm

TABLES = ("sentences", "words", "regions", "tokens", "problems", "about")
ITEMS = [
    ("妹妹", "带了一把", "雨伞", "椅子"),
    ("爷爷", "喝了一杯", "绿茶", "墨水"),
    ("老师", "写了一封", "书信", "面包"),
    ("哥哥", "买了一辆", "汽车", "冰箱"),
]
LONG = [["item", "condition", "cloze", "sentence"]] + [
    [number, condition, cloze + number / 100, f"{who}/{did}/【{noun}】/就走了。"]
    for number, (who, did, *nouns) in enumerate(ITEMS, 1)
    for condition, cloze, noun in zip(("expected", "unexpected"), (0.8, 0), nouns, strict=True)
]
WIDE = [["item", "expected", "unexpected"]] + [
    [number, *(f"{who}{did}【{noun}】就走了。" for noun in nouns)]
    for number, (who, did, *nouns) in enumerate(ITEMS, 1)
]
FRAMES = [["frame", "expected", "unexpected"]] + [
    [f"{who}{did}____就走了。", *nouns] for who, did, *nouns in ITEMS
]
REGIONS = [["subject", "verb", "expected", "unexpected", "end"]] + [
    [*item, "就走了。"] for item in ITEMS
]
WORDS = [["story", "position", "word"]] + [
    [story, position, word]
    for story, item in enumerate(ITEMS, 1)
    for position, word in enumerate(item[:3], 1)
]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save("input.xlsx")
    return "input.xlsx"


def normed_files():
    scorer = psynorm.Scorer(preset="starter")
    long = scorer.score(workbook(items=[["Nouns"], [], *LONG], notes=[["Keep this sheet."]]))
    for suffix in ("xlsx", "csv", "parquet"):
        long.save(f"long.{suffix}")
    for name, rows, layout in [
        ("wide", WIDE, {"wide": "expected,unexpected"}),
        ("frames", FRAMES, {"frame": "frame", "fill": "expected,unexpected"}),
        ("crossed", REGIONS, {"regions": "subject,verb,expected|unexpected,end"}),
        ("words", WORDS, {"word": "word", "sentence_id": "story"}),
        ("headerless", [row[-1:] for row in LONG[1:]], {"header": "none"}),
    ]:
        scorer.score(workbook(items=rows), **layout).save(f"{name}.xlsx")
    scorer.score(workbook(items=WIDE), wide="expected,unexpected").save("wide.csv")
    scorer.score(["猫在【睡觉】。"], vectors="words", unit="nats").save("vectors.xlsx")
    psynorm.match("long.xlsx", 3, output="matched.xlsx")
    psynorm.match("frames.xlsx", 3, output="matched_frames.xlsx")
    two = workbook(first=LONG[:5], second=LONG[:1] + LONG[5:])
    psynorm.score_files(two, output="sheets.xlsx", sheet="all", preset="starter")
    Path("input.xlsx").unlink()


def model_folders():
    lines = [f"{who} {did} {noun} 。" for who, did, *nouns in ITEMS for noun in nouns]
    Path("corpus.txt").write_text("\n".join(lines * 5), "utf-8")
    psynorm.prepare_corpus("corpus.txt", output="corpus", segmenter="jieba", workers=1)
    psynorm.train_ngram("corpus", output="ngram", order=2)
    psynorm.train_vectors("corpus", output="word_vectors", dimensions=4, min_count=1)
    labelled = pd.DataFrame({"text": lines * 5, "label": ["usual", "odd"] * 20})
    labelled["text"] += [" 妹妹" * number for number in labelled.index]
    psynorm.train_classifier(
        labelled,
        text="text",
        label="label",
        output="classifier",
        embeddings="word_vectors",
        preset="starter",
        epochs=1,
    )
    Path("corpus.txt").unlink()


def record():
    def tables(result):
        return {name: json.loads(getattr(result, name).to_json(orient="split")) for name in TABLES}

    names = [path.name for path in Path().glob("*.xlsx") if path.name != "sheets.xlsx"]
    names += ["long.csv", "long.parquet", "wide.csv"]
    found = {name: tables(psynorm.load(name)) for name in sorted(names)}
    for sheet in ("first", "second"):
        found[f"sheets.xlsx:{sheet}"] = tables(psynorm.load("sheets.xlsx", sheet))
    models = {"ngram": "ngram", "embeddings": "word_vectors", "classifier": "classifier"}
    scored = psynorm.score(["妹妹带了一把【雨伞】。"], preset="starter", lm="none", **models)
    found["model folders"] = tables(scored)
    Path("expected.json.xz").write_bytes(lzma.compress(json.dumps(found).encode()))


if __name__ == "__main__":
    assert psynorm.__version__ == "0.1.0"
    os.chdir(Path(__file__).with_name("stored"))
    normed_files()
    model_folders()
    record()
