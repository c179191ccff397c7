"""Small designs for the tests."""

from itertools import product

import numpy as np
import pandas as pd


def crossed(items, seed=0, measures=("x",), **factors):
    """Every item in every condition, with normal noise in each measure."""
    cells = list(product(range(1, items + 1), *factors.values()))
    table = pd.DataFrame(cells, columns=["item", *factors])
    noise = np.random.default_rng(seed).normal(size=(len(table), len(measures)))
    return table.assign(**dict(zip(measures, noise.T, strict=True)))


def long(**conditions):
    """The column x, given as each condition's values for items 1, 2 and so on."""
    rows = [
        (item, condition, value)
        for condition, values in conditions.items()
        for item, value in enumerate(values, start=1)
    ]
    return pd.DataFrame(rows, columns=["item", "cond", "x"])


# Who, what they use, the expected object and an unexpected one.
_FRAMES = [
    ("农民", "种了很多", "玉米", "鲸鱼"),
    ("学生", "参加了这次", "考试", "骆驼"),
    ("医生", "治好了他的", "疾病", "窗帘"),
    ("工人", "修建了一条", "铁路", "饺子"),
    ("作家", "出版了一本", "小说", "螃蟹"),
    ("歌手", "发行了一张", "专辑", "茄子"),
    ("导演", "拍摄了一部", "电影", "袜子"),
    ("球队", "赢得了这场", "比赛", "枕头"),
    ("政府", "颁布了新的", "法律", "蘑菇"),
    ("公司", "推出了新的", "产品", "膝盖"),
]


def sentences():
    """Ten minimal pairs with regions and targets, and two fillers."""
    rows = [
        (item, condition, f"{who}/{verb}/【{target}】/之后/就休息了。")
        for item, (who, verb, *targets) in enumerate(_FRAMES, start=1)
        for condition, target in zip(("high", "low"), targets, strict=True)
    ]
    rows += [("F1", "filler", "窗外/飘着/小雪。"), ("F2", "filler", "大家/都/笑了。")]
    return pd.DataFrame(rows, columns=["item", "cond", "sentence"])


LAYOUT = {"text": "sentence", "item": "item", "by": "cond"}
