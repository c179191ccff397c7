"""A reading is stated alone only where it is right. The sentences' readings are model-labelled."""

import re

import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import psynorm
from psynorm.core.errors import PsynormError
from psynorm.lexicon.reading_table import ReadingTable
from psynorm.lexicon.readings import dictionary_syllables, read_between, read_word, spell
from psynorm.lexicon.syllables import tone, toneless, with_tone

NO_MODELS = {"preset": "starter", "lm": "none", "ngram": "none"}

# Each character's reading follows it.
EVERYDAY = """
我家有一只zhī猫。 这只zhī是我的。 那只zhī有点胖。 她的头发很长cháng。 他会弹tán钢琴。
请把书还huán给我。 他还hái给我买了花。 大dài夫来了。 请把音量调tiáo低。 他在总行háng上班。
我得děi走了。 我得děi到学校去。 这里买得de到菜。 他跑得de很快。 我今天去不了liǎo。
这事他办得了liǎo。 她高兴地de点了点头。 他慢慢地de上楼。 奶奶在院子里种zhòng菜。 这种zhǒng花很香。
请重chóng写一遍。 他很好hào面子。 她教jiāo我们数学。 你数shǔ一数。 给我盛chéng碗饭。
先量liáng一下体温。 我睡了一觉jiào。 明天你有空kòng吗？ 他背bēi着书包。 把水倒dào掉。
他中zhòng了大奖。 衣服已经干gān了。 他把伞落là在车上了。 她穿着zhe红裙子。 孩子睡着zháo了。
这是最美的de风景。 妈妈在和huó面。 他姓单shàn。 请看第三行háng。 纸上有一行háng字。
门上有条缝fèng。 我们去划huá船。 他系jì好了鞋带。 爸爸在炸zhá鱼。 别把苹果削xiāo坏了。
他正在看kān门。 水没mò过了膝盖。 她买了一打dá鸡蛋。 我有点晕yùn船。 他吐tù了一地。
这药得děi天天吃。 他们都dōu会游泳。 车轮转zhuàn得很快。 他把钱藏cáng在床下。 我和他处chǔ得不错。
他去理了个发fà。 这件衣服很便pián宜。 他被派去出差chāi。 羊都关在圈juàn里。 你扇shān扇扇子。
他著zhù有三本书。 她笑著zhe說話。 我們去銀行háng。 请你称chēng一下。 他应yìng了一声。
花都dōu开了。 球弹tán了起来。 请调tiáo一下闹钟。 他看得de见。 小王得děi到北京开会。
"""
CASES = [
    (before, character, syllable, re.sub("[^\u3000-\uffff]", "", after))
    for before, character, syllable, after in re.findall(
        r"([^\sa-z]*)([^\sa-z])([a-z][a-z\u00e0-\u01dc]*)(\S*)", EVERYDAY
    )
]


@pytest.fixture(scope="module")
def scorer():
    return psynorm.Scorer(**NO_MODELS)


@pytest.mark.parametrize("marks", ["{}", "【{}】"])
def test_no_everyday_sentence_gets_a_wrong_reading(scorer, marks):
    assert len(CASES) == len(EVERYDAY.split())
    texts = [before + marks.format(own) + after for before, own, _, after in CASES]
    words = scorer.score(texts).words.dropna(subset="pinyin")
    read = words.groupby("sentence_index")["pinyin"].agg(" ".join).str.split()
    wrong = [
        (text, syllables)
        for text, syllables, (before, _, right, _) in zip(texts, read, CASES, strict=True)
        if right not in syllables[len(before)].split("/")
    ]
    assert wrong == []


@pytest.mark.parametrize(
    ("word", "tag", "pinyin"),
    [
        ("银行", "NN", "yín háng"),
        ("銀行", "NN", "yín háng"),
        ("行走", "VV", "xíng zǒu"),
        ("去银行", None, "qù yín háng"),
        ("妹妹", None, "mèi mei"),
        ("不要", None, "bù yào"),  # tones are as cited, with no sandhi
        ("髮", None, "fà"),
        ("T恤", None, "T xù"),
        ("地", "DEV", "de"),
        ("地", "NN", "dì"),
        ("只", "M", "zhī"),
        ("只", "d", "zhǐ/zhī"),  # jieba gives every 只 this tag
        ("。", "PU", None),
    ],
)
def test_the_word_or_its_tag_settles_a_reading(word, tag, pinyin):
    assert spell(read_word(word, tag), word) == pinyin


def test_a_batch_is_read_as_if_each_word_were_read_between_its_neighbours(scorer):
    texts = [f"{before}【{own}】{after}" for before, own, _, after in CASES]
    words = scorer.score([*texts, "目【的】不明。", "他是【會】計。", "还没", "【了】解"]).words
    for _, sentence in words.groupby("sentence_index"):
        padded = ["", *sentence["word"], ""]
        contexts = zip(padded, padded[1:], sentence["pos"], padded[2:], strict=False)
        expected = [spell(read_between(*each), each[1]) or "" for each in contexts]
        assert sentence["pinyin"].fillna("").tolist() == expected


def test_common_particles_are_not_put_in_doubt():
    assert read_between("获得", "了", None, "奖") == (("le",),)
    assert read_between("节目", "的", None, "名字") == (("de",),)
    assert read_between("目", "的", None, "") == (("de", "dì"),)


def test_candidates_are_flagged_and_a_target_gets_a_note(scorer):
    result = scorer.score(["我家有一【只】猫。", "他买了【雨伞】。"])
    assert result.sentences["target_pinyin"].tolist() == ["zhǐ/zhī", "yǔ sǎn"]
    flagged = result.words["flags"].str.contains("pinyin:several_readings")
    assert flagged.tolist() == result.words["pinyin"].str.contains("/").tolist()
    notes = result.problems[result.problems["kind"] == "several readings"]
    assert notes["sentence_index"].tolist() == [1]


def test_the_users_table_settles_readings_and_is_used_again(tmp_path):
    table = tmp_path / "readings.csv"
    table.write_text(
        "词,拼音\n长,cháng\n【长】高,zhang3\n一只,yīzhī\n大夫,dà/dài fu5\n还,\n", "gbk"
    )
    texts = ["头发很【长】。", "他【长】高了。", "【校长】来了。", "【一只】猫。", "【大夫】来了。"]
    expected = ["cháng", "zhǎng", "xiào zhǎng", "yī zhī", "dà/dài fu"]
    result = psynorm.score(texts, readings=table, **NO_MODELS)
    assert result.sentences["target_pinyin"].tolist() == expected
    result.save(tmp_path / "x.xlsx")
    again = psynorm.score(texts, config=tmp_path / "x.xlsx")
    assert again.sentences["target_pinyin"].tolist() == expected


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([("只", "zhi")], "no tone"),
        ([("一只", "zhī")], "one syllable for each"),
        ([("只", "zhx1")], "cannot read"),
        ([("cat", "māo")], "no hanzi"),
        ([("只", "zhī"), ("只", "zhǐ")], "an earlier row"),
    ],
)
def test_a_bad_row_is_refused(rows, message):
    with pytest.raises(PsynormError, match=message):
        ReadingTable(pd.DataFrame(rows, columns=["word", "pinyin"]), "r.csv", "")


def test_every_syllable_is_its_letters_and_its_tone():
    assert all(with_tone(toneless(each), tone(each)) == each for each in dictionary_syllables())


@settings(max_examples=50, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(sorted(dictionary_syllables())), min_size=1, max_size=4), st.booleans()
)
def test_pinyin_may_be_typed_with_marks_or_numbers(syllables, spaced):
    word = "甲" * len(syllables)
    numbered = [f"{toneless(each).replace('ü', 'v')}{tone(each)}".upper() for each in syllables]
    frame = pd.DataFrame({"word": [word], "pinyin": [(" " * spaced).join(numbered)]})
    (reading,) = ReadingTable(frame, "r.csv", "").settle([word], [read_word(word)])
    assert spell(reading) == " ".join(syllables)
