"""Chinese answers: measure words, particles and longer continuations."""

from collections.abc import Mapping, Sequence
from itertools import accumulate

import regex
import rjieba

from psynorm.human.cloze.rules import Rules
from psynorm.lexicon.frequency import word_shares
from psynorm.text.languages import Language

_MEASURE_WORDS = (
    "个把只条张本件双杯瓶碗盘块支枝根辆台部架艘座间栋所家位名头匹棵朵颗粒片封份首篇幅顶副套串束包"
    "盒袋箱桶壶罐场顿节堂门道面扇盏枚床些群堆批对种段句项笔口阵层锅篮筐排卷册轮尊株滴"
)
_MEASURE_PHRASE = regex.compile(
    rf"^了?(?:[这那每]?[一二两三四五六七八九十几半\d]+|[这那每])[大小]?[{_MEASURE_WORDS}](?=.)"
)
_PARTICLES = tuple("了着过的吗呢吧啊呀啦嘛哦呗")
# A dictionary also lists ordinary phrases that start like this, such as 一本书.
_USUAL_STARTS = ("一", "两", "几", "这", "那", "每")
_FIXED_PHRASES = {"一把手", "一条龙", "一口气", "一家人", "一块儿", "一部分", "两口子", "两面派"}
_VERBS_OF_MOTION = "回去出走来进"  # jieba takes some phrases with these, such as 回家, for nouns
_NOUN_TAGS = ("n", "f", "s", "k")  # jieba's nouns, place words and suffixes
_NAME_TAG = "nr"
_LONGEST_NAME = 4
# The commonest surnames, and the syllables that start a familiar name such as 小王.
_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林高罗郑梁谢宋唐许邓韩冯曹彭曾肖萧田董潘袁蔡蒋余于杜叶程魏"
    "苏吕丁任卢姚沈钟姜崔谭陆范汪廖石金韦贾夏付傅方邹熊白孟秦邱侯江尹薛闫阎段雷龙黎史陶贺毛郝顾龚"
    "邵万覃武钱戴严莫孔常汤赖康易乔文施洪欧小老阿"
)


class ChineseRules(Rules):
    name = "chinese"

    def __init__(self, language: Language) -> None:
        super().__init__(language)
        self._words = word_shares(language)

    def may_be_name(self, answer: str) -> bool:
        if answer.isascii():
            return True
        if answer[0] not in _SURNAMES or len(answer) > _LONGEST_NAME:
            return False
        return answer not in self._words or rjieba.tag(answer)[0][1].startswith(_NAME_TAG)

    def core(self, answer: str) -> str:
        """一把雨伞 and 雨伞了 give 雨伞, but words such as 三轮车 and 酒吧 stay whole."""
        is_word = answer in self._words and not answer.startswith(_USUAL_STARTS)
        if not (is_word or answer in _FIXED_PHRASES):
            rest = _MEASURE_PHRASE.sub("", answer)
            answer = answer if rest in _PARTICLES else rest  # 一个吧 is 一个
        while answer[1:].endswith(_PARTICLES) and not self._ends_a_word(answer):
            answer = answer[:-1]
        return answer

    def same_as(self, answer: str, others: Mapping[str, int]) -> str | None:
        starts = [
            each for each in filter(answer.startswith, others) if self.continues(answer, each)
        ]
        return max(starts, key=len, default=None)

    def continues(self, answer: str, start: str) -> bool:
        """雨伞回家 continues 雨伞. A noun after a noun, as in 苹果手机, may name something else."""
        if answer == start or not answer.startswith(start):
            return False
        if (phrase := _MEASURE_PHRASE.match(answer)) and phrase[0] == start:
            return answer not in _FIXED_PHRASES
        if answer in self._words:
            return False
        words, tags = zip(*rjieba.tag(answer), strict=True)
        ends = list(accumulate(map(len, words)))
        if len(start) not in ends:
            return False
        last = ends.index(len(start))
        if start in _MEASURE_WORDS or not tags[last].startswith("n"):
            return True
        if len(words[last + 1]) > 1 and words[last + 1][0] in _VERBS_OF_MOTION:
            return True
        is_modifier = words[last + 1] == "的" and last + 2 < len(words)  # 妈妈的雨伞
        return not (is_modifier or tags[last + 1].startswith(_NOUN_TAGS))

    def doubt(self, answer: str, others: Sequence[str]) -> tuple[str, str] | None:
        for other in others:
            if answer in other:
                return other, "is part of it"
            if other in answer:
                return other, "contains it"
        if answer not in self._words and len(answer) > 1:
            for other in others:
                if len(other) == len(answer) and sum(map(str.__ne__, answer, other)) == 1:
                    return other, "differs by one character"
        return None

    def _ends_a_word(self, answer: str) -> bool:
        """Tell whether the last character belongs to a word, as in 目的 and 去酒吧."""
        return answer in self._words or (len(answer) > 2 and answer[-2:] in self._words)
