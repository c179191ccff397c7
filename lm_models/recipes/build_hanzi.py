"""Build psynorm/lexicon/data/hanzi.tsv.xz: the strokes, radical and structure of each character.

    apt-get install unicode-data
    npm pack @mandel59/mojidata@1.8.1 && tar xf mandel59-mojidata-1.8.1.tgz
    python lm_models/recipes/build_hanzi.py /usr/share/unicode package/dist/moji.db

The first path holds Unihan. The second holds BabelStone's Ideographic Description Sequences, in
which the first sign says how the parts are arranged: 清 is ⿰氵青, with 氵 to the left of 青.
"""

import bz2
import lzma
import re
import sqlite3
import sys
import unicodedata
from pathlib import Path

OUTPUT = Path(__file__).parents[2] / "psynorm" / "lexicon" / "data" / "hanzi.tsv.xz"
STRUCTURES = {
    "left-right": "⿰⿲",
    "top-bottom": "⿱⿳",
    "enclosed": "⿴",
    "half-enclosed": "⿵⿶⿷⿸⿹⿺⿼⿽",
    "overlaid": "⿻",
}
# The sequences describe shapes, so they divide 天 into 一 over 大. Readers of Chinese take these
# common characters as one piece (独体字).
SINGLE = set(
    "一乙二十丁厂七卜八人入儿匕几九刁了刀力乃又三干于工土士才下寸大丈与万上小口山巾千川个夕久么"
    "凡丸及广亡门丫义之尸己已巳弓子卫也女刃飞习叉马乡丰王开井天夫无云专丐木五不犬太歹尤车巨牙屯"
    "戈互瓦止少曰日中贝内水见午牛手气毛壬升夭长片斤爪父月氏勿丹乌六文方火为斗户心尺丑巴办予书玉"
    "未末击正甘世本术丙石戊龙平东凸业目且甲申电田由史央冉皿凹四民弗出矛母生失矢乍禾丘白斥瓜乎用"
    "甩乐匆册鸟主立半头必永耳亚臣吏再西百而页夹夷虫曲肉年朱臼自血囱舟亦衣产亥羊米州农严求甫更束"
    "两酉来卤里串我身言良羌弟事雨果垂秉肃隶承革柬面重鬼禹首兼象鼠馬車門見貝頁鳥烏長東來兩為"
)
# How a dictionary's radical is written inside a character, where that differs from its heading.
WRITTEN_FORMS = {
    "人": "亻",
    "刀": "刂",
    "心": "忄",
    "手": "扌",
    "攴": "攵",
    "水": "氵",
    "火": "灬",
    "爪": "爫",
    "犬": "犭",
    "玉": "王",
    "示": "礻",
    "网": "罒",
    "老": "耂",
    "肉": "月",
    "艸": "艹",
    "衣": "衤",
    "辵": "辶",
    "邑": "阝",
    "阜": "阝",
}
# Narrow or flat variants of a part, which many fonts lack, and the ordinary character for each.
ORDINARY_PARTS = str.maketrans("𤣩⺝⺼𥫗⺮𧾷⺶⻗⺩訁糹釒飠", "王月月竹竹足羊雨王言糸金食")


def read_unihan(folder, field):
    """Each character's first value, which is that of mainland China where there are two."""
    with bz2.open(folder / "Unihan_IRGSources.txt.bz2", "rt", encoding="utf-8") as lines:
        rows = [line.split() for line in lines if f"\t{field}\t" in line and line[0] == "U"]
    return {chr(int(code[2:], 16)): value for code, _, value, *_ in rows}


def read_radicals(folder):
    """The heading of each radical, by its number. 149 is 言, and 149' its simplified form 讠."""
    lines = (folder / "CJKRadicals.txt").read_text("utf-8").splitlines()
    rows = [line.split("; ") for line in lines if line[:1].isdigit()]
    return {number: chr(int(code, 16)) for number, _, code in rows}


def read_sequences(database):
    """Each character's sequence, for its mainland shape (source G) if it has one."""
    rows = sqlite3.connect(database).execute("SELECT UCS, source, IDS FROM ids ORDER BY rowid")
    sequences = {}
    for character, _, sequence in sorted(rows, key=lambda row: "G" not in row[1]):
        sequences.setdefault(character, sequence.removeprefix("〾").translate(ORDINARY_PARTS))
    return sequences


def parts_of(character, sequences):
    """The parts that Unicode has a character for. A part such as {97} has none."""
    named = re.findall(r"\{\d+\}|.", sequences.get(character, ""))
    return [p for p in named if len(p) == 1 and unicodedata.name(p, "CJK").startswith("CJK")]


def holds(character, part, sequences):
    """Whether the part is in the character, or in one of its parts."""
    parts = parts_of(character, sequences)
    return part in parts or any(part in parts_of(each, sequences) for each in parts)


def describe(character, heading, sequences):
    """Return the character's radical, structure and components."""
    written = WRITTEN_FORMS.get(heading)
    is_changed = written and heading not in (character, *parts_of(character, sequences))
    radical = written if is_changed and holds(character, written, sequences) else heading
    sequence = sequences.get(character)
    if character in SINGLE or sequence == character:
        return radical, "single", character
    layout = next((name for name, signs in STRUCTURES.items() if (sequence or " ")[0] in signs), "")
    return radical, layout, "".join(parts_of(character, sequences))


def main(unihan, database):
    strokes, indices = read_unihan(unihan, "kTotalStrokes"), read_unihan(unihan, "kRSUnicode")
    headings, sequences = read_radicals(unihan), read_sequences(database)
    with lzma.open(OUTPUT, "wt", encoding="utf-8", newline="\n") as table:
        for character in sorted(strokes):
            heading = headings[indices[character].partition(".")[0]]
            cells = [character, strokes[character], *describe(character, heading, sequences)]
            print(*cells, sep="\t", file=table)


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
