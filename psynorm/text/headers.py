"""The headers that people usually give their columns, and what each says that a column holds.

This is the project's only list of header words. Write Chinese and Japanese ones in simplified
characters, since every header is simplified before it is looked up.
"""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache

import regex

from psynorm.text.script import simplified

_NUMBER = r"(?:id|no|nr|num|number|index|编号|序号|号)"
# The columns of a stimulus sheet, spelled as `folded` leaves them. The first match wins.
_ROLES = {
    "text": r"(?:target|test|critical|full|experimental|stimulus)?(?:sentences?|sent|stimulus"
    r"|stimuli|stim|text)(?:text)?|(?:目标|实验|关键|测试|完整|刺激)?(?:句子?|语句|材料)"
    r"|刺激|文本|例句|文|刺激文|문장",
    "context": r"(?:preceding|prior|discourse)?context(?:sentence|text)?\d?|preamble|leadin"
    r"|(?:语境|背景|情境)句?|上文|前文|上下文|文脉|맥락",
    "item": rf"(?:items?|[项条]目|항목){_NUMBER}?|(?:题目|材料){_NUMBER}|题号|itemset",
    # A number that stands for the item where no column is called item.
    "id": rf"{_NUMBER}|set|(?:sentence|sent|stim|stimulus|句子){_NUMBER}",
    "condition": r"cond(?:ition)?s?(?:name|label|code|id)?|(?:实验)?条件|조건",
    "factor": r"factor\w?|constraint|\w*expectancy|expectedness|predictability|plausibility"
    r"|ambiguity|congruen(?:cy|ce|ity)|grammaticality|relatedness|animacy"
    r"|(?:语境)?(?:限制性|约束性?)|可?预[测期]性|合理性|歧义性?|一致性",
    # A word's place in its sentence.
    "position": rf"zone|position|pos(?:ition)?in\w+|wordn|nw|wnum|iaid|(?:word|token)(?:{_NUMBER}"
    r"|pos|position|order)|词序|位置",
    # Prose that is not the stimulus.
    "aside": r"\w*questions?|answers?|comments?|notes?|remarks?|gloss\w*|translation|readme"
    r"|instructions?|description|问题句?|答案|备注|说明|翻译|指导语",
    "word": r"(?:target|critical)?words?|target|prime|(?:目标|关键)?词语?",
    # These only show that their row is a header.
    "other": r"type|list|group|label|experiment|trial|cloze|freq(?:uency)?|count|region\d*"
    r"|类[型别]|列表|词频",
}
_ROLE = regex.compile("|".join(f"(?P<{role}>{pattern})" for role, pattern in _ROLES.items()))
_LIST = regex.compile(
    r"(list|group|order|position|trial|version|block)(id|no|number)?|列表|组别?|顺序|版本"
)
_EXPERIMENT = regex.compile(
    r"((sub)?exp(t|eriment)?|study)(id|no|number|name|label)?|子?实验(名称?|编号)?"
)
# The next two need the breaks between a header's words, so they match it unfolded.
_KIND = regex.compile(
    r"(?i).*(type|kind|category|role|condition|experiment|(?<![a-z])(cond|expt?|categ)"
    r"|类型|类别|条件|实验)s?[ _.]?(name|label|code|id|no|名称?|编号|\d+)?"
)
_CODE = regex.compile(
    r"(?i)(.*[ _.])?(id|no\.?|type|answer|key|code|cond|condition)|(?-i:.*[a-z]I[Dd])"
    rf"|(sentence|sent|stimulus|stim|trial|set)[ _.-]?({_NUMBER}|#)\.?|correct|#|.*[序编题]号|答案"
)

# The columns of a table of responses, spelled as `header_key` leaves them. Where a table has
# several for one role, the earlier pattern wins.
_RESPONSE_ROLES = {
    "participant": (
        rf"(?:participant|subject|subj|sub|respondent|rater|ppt?|被试|参与者)(?:{_NUMBER}|code)?",
        rf"(?:mturk)?worker{_NUMBER}?|prolific(?:p?id)?|(?:mturk|sona)id|pid",
        rf"(?:person|user|run|session){_NUMBER}?|responseid|id|(?:participant)?name|姓名",
    ),
    "text": (
        r"(?:sentence|cloze)?(?:frame|fragment|stem)|句子?框架|句干|题干",
        r"sentence(?:text)?|sent|(?:question|item)?text|句子|sentenceorsentencemd5",
        r"stim(?:ulus)?|prompt|context|preamble|材料|刺激",
    ),
    "question": (rf"question{_NUMBER}?|qid|题目|问题|题号", rf"item{_NUMBER}?|项目|题目{_NUMBER}"),
    "answer": (
        r"rating|completion|continuation|评分",
        r"answers?|responses?|resp|judge?ment|回答|答案|作答|反应",
        r"score|value|choice|cloze|word|buttonpressed|得分",
    ),
    "seconds": (r"seconds|duration(?:inseconds|s)?|所用时间",),
    "finished": (r"finished|completed?",),
    "timestamp": (
        r"timestamp|时间戳记?|タイムスタンプ|타임스탬프|zeitstempel|horodateur|marcatemporal"
        r"|tijdstempel|carimbodedatahora|informazionicronologiche|отметкавремени",
    ),
}

# The columns of a stimulus sheet that only an experiment uses, spelled as `header_key` leaves them.
_TRIAL_ROLES = {
    "question": r"(?:comp(?:rehension)?|yesno)?(?:questions?|q)(?:text)?\d?"
    r"|(?:阅读)?(?:理解|判断)?(?:问题句?|问句)|(?:理解|判断)题",
    "answer": r"(?:correct|corr|right|question)?(?:answers?|ans)(?:key)?\d?|correct(?:response)?"
    r"|(?:正确|问题|标准)?答案",
    "distractors": r"(?:maze)?(?:distract[eo]rs?|alternatives?|foils?)|干扰[词项]",
}

# The columns of norms and frequency files, spelled as `header_key` leaves them, best first.
CHARACTER_HEADERS = ("character", "characters", "char", "hanzi", "汉字", "字", "字符", "单字")
PINYIN_HEADERS = ("pinyin", "reading", "拼音", "读音")
WORD_HEADERS = (
    *("word", "words", "spelling", "wordform"),
    *("词", "词语", "单词", "词汇", "词条", "단어", "単语"),
    *CHARACTER_HEADERS,
    *("wort", "mot", "ortho", "woord", "palabra", "lemma", "term", "token"),
)
COUNT_HEADERS = (
    *("wcount", "chrcount", "freqcount", "wffreqcount", "count", "counts", "rawfrequency"),
    *("occurrences", "频次", "频数", "出现次数", "次数"),
    *("frequency", "freq", "词频", "字频", "频率", "빈도", "频度"),
)
PER_MILLION_HEADERS = (
    *("wmillion", "chrmillion", "subtlwf", "subtlexwf", "freqpermillion"),
    *("frequencypermillion", "permillion", "fpm", "fpmw"),
)
ZIPF_HEADERS = ("zipf", "zipfvalue", "logfreqzipf")
SERIAL_HEADERS = ("", "no", "nr", "id", "index", "wordid", "序号", "编号")
NOT_A_COUNT = regex.compile(r"rank|log|lg|^no$|id$|index|序|排名")


def folded(name: str) -> str:
    """Drop a name's case, width, spaces and joiners: "Item No." and "item_no" give "itemno"."""
    return regex.sub(r"[\s_.\p{Cf}-]+", "", unicodedata.normalize("NFKC", name)).casefold()


def header_key(header: object) -> str:
    """Fold a header, and drop all its punctuation too: "W/million" gives "wmillion"."""
    return regex.sub(r"\W", "", _plain(str(header)))


def role(header: str) -> str | None:
    """Say what a column of a stimulus sheet holds: "Item No." gives "item", and 句子 "text"."""
    found = _ROLE.fullmatch(_plain(header[:80]).strip("#:*"))
    return found.lastgroup if found else None


def response_columns(headers: Iterable[str], role: str) -> list[str]:
    """Find the columns of a table of responses that have a role such as "answer", best first."""
    return list(_response_columns(tuple(headers), role))


@lru_cache(maxsize=1_000)
def _response_columns(headers: tuple[str, ...], role: str) -> tuple[str, ...]:
    keys = {header: header_key(header[:80]) for header in headers}
    patterns = _RESPONSE_ROLES[role]
    return tuple(name for each in patterns for name in keys if regex.fullmatch(each, keys[name]))


def trial_columns(headers: Iterable[str], role: str) -> list[str]:
    """Find the columns of a stimulus sheet that hold its "question", "answer" or "distractors"."""
    return [name for name in headers if regex.fullmatch(_TRIAL_ROLES[role], header_key(name[:80]))]


def is_list_header(header: str) -> bool:
    """True for a column that says where a row is shown and not what it is, such as `list`."""
    return _LIST.fullmatch(_plain(header)) is not None


def is_experiment_header(header: str) -> bool:
    return _EXPERIMENT.fullmatch(_plain(header)) is not None


def is_kind_header(header: str) -> bool:
    """True for a column that may call a row a filler: `type` or `item_type`, but not `expected`."""
    return _KIND.fullmatch(simplified(header)) is not None


def is_label_header(header: str) -> bool:
    """True for a column whose numbers name things and measure nothing, such as `trial_id`."""
    return (
        role(header) in ("item", "id", "condition")
        or is_list_header(header)
        or _CODE.fullmatch(simplified(header)) is not None
    )


@lru_cache(maxsize=10_000)
def _plain(header: str) -> str:
    return simplified(folded(header))
