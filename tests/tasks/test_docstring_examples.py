"""The example in each of these functions' docstrings runs as it is written."""

import random
import re
import shutil
from pathlib import Path
from textwrap import dedent

import pandas as pd
import pytest

import psynorm

STIMULI = Path(__file__).parents[2] / "stimuli" / "chinese_2x2.xlsx"
FUNCTIONS = [
    *("compare", "match", "lists", "survey", "report", "plot", "describe", "similar"),
    *("prepare_corpus", "train_ngram", "train_vectors", "train_classifier"),
]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """A folder with the files that the examples name."""
    folder = tmp_path_factory.mktemp("examples")
    psynorm.score(STIMULI, preset="starter", lm="none").save(folder / "items.normed.xlsx")
    shutil.copy(folder / "items.normed.xlsx", folder / "pool.normed.xlsx")
    choose = random.Random(0).choice
    news = [f"{choose('他她我')}买了{choose(['雨伞', '袜子', '苹果'])}。" for _ in range(200)]
    (folder / "news.txt").write_text("\n".join(news), "utf-8")
    reviews = [
        (f"这个{thing}很{word}。", label)
        for thing in ("电影", "房间", "手机", "故事", "地方")
        for word, label in (("好", "good"), ("棒", "good"), ("差", "bad"), ("糟", "bad"))
    ]
    pd.DataFrame(reviews, columns=["review", "label"]).to_csv(folder / "reviews.csv", index=False)
    return folder


@pytest.mark.parametrize("name", FUNCTIONS)
def test_the_example_runs(name, folder, monkeypatch):
    example = dedent(
        re.search(r"Example:\n(.*?)\n\nArgs:", getattr(psynorm, name).__doc__, re.S)[1]
    )
    assert f"psynorm.{name}(" in example
    monkeypatch.chdir(folder)
    exec(example, {"psynorm": psynorm})
