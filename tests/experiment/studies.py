"""Small studies to run as experiments."""

import pandas as pd

import psynorm

MARKUP = "<img/src=x/onerror=document.title='run'></script>"
_ITEMS = [
    ("妹妹/带了/{}/就走了。", "雨伞", "椅子"),
    ("他/买了/{}/才回家。", "报纸", "保险"),
    ("老师/擦了/{}/再上课。", "黑板", "轮胎"),
    ("医生/治好了/{}/很高兴。", "病人", "窗帘"),
]


def chinese():
    """Four items in two conditions with marked regions, and two fillers with no marks."""
    rows = [
        (
            item,
            "item",
            condition,
            frame.format(f"【{word}】"),
            f"是{words[0]}吗？",
            "否是"[item > 2],
        )
        for item, (frame, *words) in enumerate(_ITEMS, 1)
        for condition, word in zip(["good", "odd"], words, strict=True)
    ]
    rows += [
        (11, "filler", None, "他说：“今天的DVD很好看。”", None, None),
        (12, "filler", None, "孩子们都喜欢唱歌。", None, None),
    ]
    table = pd.DataFrame(rows, columns=["item", "type", "fit", "sentence", "问题", "答案"])
    return table.assign(context=["外面下雨了。"] * 2 + [None] * 8, rating=range(10))


def scored(table, **options):
    options = {"item": "item", "by": "fit", "text": "sentence", **options}
    return psynorm.score(table, preset="starter", lm="none", **options)


def maze_words(result):
    """A table like the `words` of `psynorm maze`, whose distractor names its own row and place."""
    long = psynorm.lists(result, long=True).long
    regions = long.drop_duplicates(["item", "condition", "region_index"]).astype({"item": int})
    rows = result.sentences.assign(condition=result.sentences["fit"].fillna(""))
    words = rows[["item", "condition", "row"]].merge(regions, on=["item", "condition"])
    fakes = "假" + words["row"].astype(str) + "之" + words["region_index"].astype(str)
    return pd.DataFrame({"row": words["row"], "word": words["region_text"], "distractor": fakes})
