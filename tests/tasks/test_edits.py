"""A normed file that was edited by hand must not pass its old scores off as new."""

import openpyxl
import pandas as pd
import pytest

import psynorm
from psynorm import PsynormError

PAIRS = [("雨伞", "椅子"), ("钥匙", "蜡烛"), ("手机", "苹果")]
LONG = pd.DataFrame(
    [
        (item, condition, "下雨了。", f"他拿出【{noun}】就走了。", 0.5)
        for item, nouns in enumerate(PAIRS, 1)
        for condition, noun in zip("ab", nouns, strict=True)
    ],
    columns=["item", "cond", "context", "sentence", "cloze"],
)
NOUNS = pd.DataFrame(PAIRS, columns=["a", "b"]).assign(item=[1, 2, 3])
SHEETS = {
    "long": (LONG, {"text": "sentence", "context": "context", "by": "cond"}),
    "wide": (NOUNS.replace("(.+)", r"他拿出【\1】。", regex=True), {"wide": "a,b"}),
    "frames": (NOUNS.assign(frame="他拿出___。"), {"frame": "frame", "fill": "a,b"}),
    "regions": (NOUNS.assign(start="他拿出", n=[1, 2.5, None]), {"regions": "start,n,a|b"}),
    "words": (
        LONG.assign(word=[["拿出", noun] for pair in PAIRS for noun in pair])
        .drop(columns="sentence")
        .explode("word"),
        {"word": "word", "sentence_id": "item,cond", "by": "cond"},
    ),
}


@pytest.fixture(scope="module")
def ngram():
    return psynorm.Scorer(preset="starter", lm="none", ngram="wiki_words")


def normed(scorer, folder, shape="long", suffix="xlsx"):
    table, layout = SHEETS[shape]
    table.to_excel(folder / "in.xlsx", index=False)
    return scorer.score(folder / "in.xlsx", item="item", **layout).save(folder / f"x.{suffix}")[0]


def retype(path, old, new):
    book = openpyxl.load_workbook(path)
    cell = next(cell for row in book.worksheets[0] for cell in row if old in str(cell.value))
    cell.value = str(cell.value).replace(old, new)
    book.save(path)


@pytest.mark.parametrize("shape", SHEETS)
def test_an_edited_word_is_refused_in_every_layout(ngram, tmp_path, shape):
    path = normed(ngram, tmp_path, shape)
    assert len(psynorm.lists(path).lists) == 6
    retype(path, "蜡烛", "鲸鱼")
    with pytest.raises(PsynormError, match=r"x.xlsx, row \d has been edited .* Score"):
        psynorm.lists(path)


@pytest.mark.parametrize(
    "command", [["compare"], ["lists"], ["report"], ["match", "--n", 2], ["suggest", "--item", 3]]
)
def test_every_command_refuses_an_edited_context(ngram, tmp_path, run_command, command):
    retype(path := normed(ngram, tmp_path), "下雨", "天晴")
    status, _, error = run_command(*command, path)
    assert status == 2 and "row 2 has been edited" in error


@pytest.mark.parametrize(
    ("shape", "row"),
    [
        ("long", [4, "a", "天黑了。", "他点起【蜡烛】。"]),
        ("wide", ["他拿出【书】。", "他拿出【笔】。", 4]),
    ],
)
def test_an_added_row_is_refused(ngram, tmp_path, shape, row):
    book = openpyxl.load_workbook(path := normed(ngram, tmp_path, shape))
    book.worksheets[0].append(row)
    book.save(path)
    with pytest.raises(
        PsynormError, match=f"row {book.worksheets[0].max_row} has been edited or add"
    ):
        psynorm.lists(path)


def test_a_moved_target_is_an_edit(ngram):
    result = ngram.score(LONG, **SHEETS["long"][1])
    result.sentences.loc[1, "sentence"] = "他【拿出】椅子就走了。"
    with pytest.raises(PsynormError, match="row 2 has been edited"):
        psynorm.compare(result)


def test_sorting_deleting_and_editing_other_columns_are_allowed(ngram, tmp_path):
    path = normed(ngram, tmp_path, suffix="csv")
    table = pd.read_csv(path).replace({"cond": {"a": "high"}}).assign(cloze=0.25)
    table[table["item"] != 2][::-1].to_csv(path, index=False)
    assert psynorm.lists(path).counts["high"].tolist() == [1, 1]
