"""Build readings.tsv.xz from CC-CEDICT and Unihan. readings.md, beside it, names the versions.

    python lm_models/recipes/build_readings.py cedict_ts.u8.gz Unihan_Readings.txt

Each line holds a character or a word, a tab, and its candidates, as in `大夫<TAB>dà/dài fū/fu`.
"""

import gzip
import lzma
import re
import sys
from collections import defaultdict
from pathlib import Path

from wordfreq import get_frequency_dict

from psynorm.lexicon.readings import DICTIONARY, JUNCTIONS, LONGEST_ENTRY, other_syllables
from psynorm.lexicon.syllables import NEUTRAL, plain_letters, tone, with_tone
from psynorm.text.script import simplified

Entries = dict[str, list[list[str]]]  # each word's candidates, character by character

# The lists below are model-written, from knowledge of the language.

# Readings that modern Mandarin has only in fixed words, as 会 is kuài only in 会计 and its kin.
# Those words have entries of their own, so elsewhere these readings are not candidates.
ONLY_IN_FIXED_WORDS = """
的dī 的dí 的dì 了liǎo 个gě 大dài 会kuài 们mén 上shǎng 要yāo 可kè 家jia 说shuì 与yù 过guō 行héng
经jìng 吗má 吗mǎ 同tòng 那nā 体tī 并bīng 种chóng 员yùn 合gě 无mó 正zhēng 期jī 度duó 给jǐ 提dī
别biè 见xiàn 台tāi 论lún 万mò 南nā 据jū 术zhú 片piān 价jie 识zhì 节jiē 阿ē 呢ní 采cài 否pǐ 读dòu
压yà 排pǎi 络lào 似shì 沙shà 跑páo 综zèng 迫pǎi 丽lí 句gōu 绿lù 拜bái 估gù 洗xiǎn 瓦wà 摩mā
抢qiāng 缩sù 艾yì 叶xié 骨gū 钢gàng 殖shi 繁pó 券xuàn 洞tóng 尺chě 俱jū 咖gā 岗gāng 稍shào 郎làng
兹cí 氏zhī 柜jǔ 椅yī 拾shè 虹jiàng 侯hòu 扁piān 雀qiāo 哪né 陆liù 秘bì 佛fú 便pián 亲qìng 单chán
数shuò 参cēn 差cī 恶ě 菲fěi 溃huì 涌chōng 吵chāo 臂bei 伯bǎi 召shào 令líng 颈gěng 遂suí 浆jiàng
踏tā 埋mán 脉mò 尾yǐ 尿suī 刷shuà 炮bāo 祭zhài 轴zhòu 刺cī 龟jūn 龟qiū 哈hà 和huo 予yú 咪mǐ
了liào 么ma 与yú 那nǎ 将qiāng 化huā 称chèng 语yù 委wēi 属zhǔ 王wàng 食sì 夫fú 底de 适kuò 般pán 衣yì
渐jiān 唯wěi 妻qì 脚jué 雨yù 侧zhāi 鸟diǎo 腊xī 隆lōng 咱zá 摸mó 汤shāng 衰cuī 浅jiān 嘲zhāo 虾há
谜mèi 冯píng 稽qǐ 哪něi 赚zuàn
"""
# Readings of a lone character that Unihan's dictionaries leave out, mostly those of suffixes.
ALSO_ALONE = "子zi 儿r 头tou 过guo 著zhe 著zháo 著zhāo 转zhuǎi 混hún 乾gān 脯pú"
# Dictionary words whose characters are also an everyday phrase with another reading: 还给 is
# huán gěi 'return to', but also hái gěi 'even gave'. These readings are added to the entry's own.
ALSO_AS_PHRASES = """
美的 měi de, 端的 duān de, 标的 biāo de, 打的 dǎ de, 中的 zhōng de, 面的 miàn de, 摩的 mó de,
睡着 shuì zhe, 穿着 chuān zhe, 点着 diǎn zhe, 引着 yǐn zhe, 吸着 xī zhe, 黏着 nián zhe,
沉着 chén zhe, 附着 fù zhe, 接着 jiē zháo, 背着 bēi zhe, 了了 liǎo le, 没了 méi liǎo,
得了 dé liǎo, 还给 hái gěi, 还原 hái yuán, 还清 hái qīng, 还好 huán hǎo, 都会 dōu huì,
大都 dà dōu, 只得 zhǐ děi, 挣得 zhèng de, 不得 bù de, 长得 cháng de, 会长 huì cháng,
长长 zhǎng cháng, 一行 yī háng, 分行 fēn xíng, 单行 dān háng, 上行 shàng háng, 下行 xià háng,
成行 chéng háng, 倒下 dào xià, 干掉 gān diào, 落下 là xià, 露出 lòu chū, 多重 duō zhòng,
重装 zhòng zhuāng, 重用 chóng yòng, 重击 chóng jī, 重来 chóng lái, 散开 sǎn kāi, 挑起 tiāo qǐ,
转好 zhuàn hǎo, 好喝 hào hē, 不当 bù dāng, 当成 dāng chéng, 当天 dàng tiān, 种花 zhǒng huā,
教学 jiāo xué, 教法 jiāo fǎ, 教子 jiāo zǐ, 背包 bèi bāo, 冲出 chòng chū, 划过 huà guò,
空手 kòng shǒu, 吐血 tǔ xiě, 一打 yī dǎ, 假发 jiǎ fā, 调动 tiáo dòng, 得到 děi dào,
卡住 qiǎ zhù, 把手 bà shǒu, 钉钉 dìng dīng
"""

# Traditional characters with only one of the readings of their simplified form: 发 is 發 and 髮.
NARROWER_THAN_SIMPLIFIED = {"發", "髮", "幹", "隻"}

RARE_SHARE = 1e-6  # once in a million words
RAREST_SHARE = 1e-8  # wordfreq lists no rarer word

_ENTRY = re.compile(r"(\S+) (\S+) \[(.+?)\]")
_SYLLABLE = re.compile(r"([a-zü]+)([1-5])")


def read_cedict(path: Path) -> tuple[Entries, Entries, dict[str, str]]:
    """Return the entries in each script, and the simplified spelling of each traditional one."""
    scripts: tuple[Entries, Entries] = ({}, {})
    spellings = {}
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for found in filter(None, map(_ENTRY.match, lines)):
            parts = [_SYLLABLE.fullmatch(each) for each in plain_letters(found[3]).split()]
            syllables = [with_tone(p[1], int(p[2])) for p in parts if p and p[1] != "xx"]
            if len(found[2]) == len(parts) == len(syllables) <= LONGEST_ENTRY:
                spellings[found[1]] = found[2]
                for entries, word in zip(scripts, (found[2], found[1]), strict=True):
                    _add(entries, word, syllables)
    return *scripts, spellings


def read_unihan(path: Path, cedict: Entries) -> dict[str, list[str]]:
    """Take each character's customary reading, and then those of two modern dictionaries."""
    fields: dict[str, dict[str, list[str]]] = defaultdict(dict)
    for line in path.read_text("utf-8").splitlines():
        if line.startswith("U+"):
            code, field, value = line.split("\t")
            fields[chr(int(code[2:], 16))][field] = [e.rpartition(":")[2] for e in value.split()]
    readings = {}
    for character, its in fields.items():
        # A traditional form is read as its simplified form.
        if "kTGHZ2013" in its or simplified(character) == character:
            found = its.get("kMandarin", [])[:1] + its.get("kTGHZ2013", [])
            # The older dictionary fills gaps, but gives common characters many obsolete readings.
            # So for those, CC-CEDICT must have the reading too.
            older, (current,) = its.get("kXHC1983", []), cedict.get(character, [[]])
            found += [each for each in older if each in current or not _is_common(character)]
            if found:
                readings[character] = list(dict.fromkeys(found))
    return readings


def build(cedict: Path, unihan: Path) -> Entries:
    words, in_traditional, spellings = read_cedict(cedict)
    entries = {word: reading for word, reading in words.items() if len(word) > 1}
    entries |= {character: [found] for character, found in read_unihan(unihan, words).items()}
    for each in ONLY_IN_FIXED_WORDS.split():
        entries[each[0]][0].remove(each[1:])
    for each in ALSO_ALONE.split():
        _add(entries, each[0], [each[1:]])
    _doubt_accidental_words(entries)
    for each in ALSO_AS_PHRASES.split(","):
        word, *syllables = each.split()
        if word in entries:  # otherwise its characters keep all of their candidates anyway
            _add(entries, word, syllables)
    for word, reading in in_traditional.items():
        if word in NARROWER_THAN_SIMPLIFIED:
            entries[word] = reading
        elif not {word, simplified(word)} & entries.keys():  # such as 穿著, for 穿着
            entries[word] = entries.get(spellings[word], reading)
    _undo_tone_changes(entries)
    return entries


def _undo_tone_changes(entries: Entries) -> None:
    """The tones of 一 and 不 change with the next syllable. Leave them as they are cited."""
    for word, reading in entries.items():
        for character, candidates in zip(word, reading, strict=True):
            if character in "一不":
                cited = {"一": "yī", "不": "bù"}[character]
                kept = (cited if tone(each) != NEUTRAL else each for each in candidates)
                candidates[:] = dict.fromkeys(kept)


def _doubt_accidental_words(entries: Entries) -> None:
    """Give all of its characters' candidates to a word that is often just two words side by side.

    花都 is a district, Huādū, but a segmenter also finds it in 花都开了 'the flowers are all out'.
    Such a word is hardly commoner than its two characters would be side by side by chance.
    """
    shares = get_frequency_dict("zh")
    for word, reading in entries.items():
        if len(word) == 3 and word[1] == "得" and word[:2] not in entries:  # 看得见 'can see'
            _add(entries, word, [reading[0][0], "de", reading[2][0]])
        if len(word) != 2:
            continue
        share = shares.get(word, RAREST_SHARE)
        by_chance = shares.get(word[0], 0) * shares.get(word[1], 0)
        for character, candidates in zip(word, reading, strict=True):
            (alone,) = entries.get(character, [[]])
            if len(alone) < 2 or tone(candidates[0]) == NEUTRAL:
                continue
            # A common word is in doubt only if its character is usually read otherwise.
            usually_otherwise = alone[0] not in candidates and share < 5 * by_chance
            if usually_otherwise or share < min(RARE_SHARE, 20 * by_chance):
                candidates += [each for each in alone if each not in candidates]


def find_junctions(entries: Entries) -> list[str]:
    """List the pairs of characters around each reading that a character has only within a word."""
    pairs = set()
    for word, reading in entries.items():
        for at, candidates in enumerate(reading):
            (alone,) = entries.get(word[at]) or entries.get(simplified(word[at]), [[]])
            if other_syllables(candidates, alone):
                pairs |= {word[max(at - 1, 0) : at + 1], word[at : at + 2]}
    return sorted({simplified(pair) for pair in pairs if len(pair) == 2})


def _is_common(character: str) -> bool:
    """True for the 3,755 characters of the first level of GB 2312."""
    return b"\xb0" <= character.encode("gb2312", "ignore") < b"\xd8"


def _add(entries: Entries, word: str, syllables: list[str]) -> None:
    reading = entries.setdefault(word, [[] for _ in word])
    for candidates, syllable in zip(reading, syllables, strict=True):
        if syllable not in candidates:
            candidates.append(syllable)


if __name__ == "__main__":
    built = build(*map(Path, sys.argv[1:3]))
    lines = [f"{word}\t{' '.join(map('/'.join, built[word]))}" for word in sorted(built)]
    lines.append(f"{JUNCTIONS}\t{' '.join(find_junctions(built))}")
    DICTIONARY.write_bytes(lzma.compress("\n".join(lines).encode()))
