"""What a cell or a header looks like to a person who reads the sheet."""

import unicodedata
from collections.abc import Callable, Sequence

import regex

from psynorm.text.labels import FILLER, FILLER_GAP, PRACTICE
from psynorm.text.script import UNSPACED

_NUMBERED = r"(?:id|no|nr|num|number|index|编号|編號|序号|序號|号|號)"
_USUAL = {
    "text": r"(?:target|test|critical|full|experimental|stimulus)?(?:sentences?|sent|stimulus"
    r"|stimuli|stim|text)(?:text)?|(?:目标|目標|实验|實驗|关键|關鍵|测试|測試|完整|刺激)?"
    r"(?:句子?|语句|語句|材料)|刺激|文本|例句|文|刺激文|문장",
    "context": r"(?:preceding|prior|discourse)?context(?:sentence|text)?\d?|preamble|leadin"
    r"|(?:语境|語境|背景|情境)句?|上文|前文|上下文|文脈|맥락",
    "item": rf"(?:items?|[项項条條]目|항목){_NUMBERED}?|(?:[题題]目|材料){_NUMBERED}"
    r"|[题題][号號]|itemset",
    "id": rf"{_NUMBERED}|set|(?:sentence|sent|stim|stimulus|句子){_NUMBERED}",
    "condition": r"cond(?:ition)?s?(?:name|label|code|id)?|(?:实验|實驗)?(?:条件|條件)|조건",
    "factor": r"factor\w?|constraint|\w*expectancy|expectedness|predictability|plausibility"
    r"|ambiguity|congruen(?:cy|ce|ity)|grammaticality|relatedness|animacy"
    r"|(?:语境|語境)?(?:限制性|约束性?|約束性?)|可?[预預][测測期]性|合理性|歧[义義]性?|一致性",
    "position": rf"zone|position|pos(?:ition)?in\w+|wordn|nw|wnum|iaid|(?:word|token)(?:{_NUMBERED}"
    r"|pos|position|order)|词序|詞序|位置",
    "aside": r"\w*questions?|answers?|comments?|notes?|remarks?|gloss\w*|translation|readme"
    r"|instructions?|description|[问問][题題]句?|答案|[备備][注註]|[说說]明|翻[译譯]|指[导導][语語]",
    "word": r"(?:target|critical)?words?|target|prime|(?:目标|目標|关键|關鍵)?[词詞][语語]?",
    "other": r"type|list|group|label|experiment|trial|cloze|freq(?:uency)?|count|region\d*"
    r"|[类類][型别別]|列表|[词詞][频頻]",
}
_ROLES = regex.compile("|".join(f"(?P<{role}>{pattern})" for role, pattern in _USUAL.items()))
_NUMBER_OR_DATE = regex.compile(r"[\s\p{P}\p{S}]*\d[\d\s\p{P}\p{S}]*(?:[eE][+-]?\d+|[AP]M)?")
_SYLLABLE_OR_WORD = regex.compile(rf"[{UNSPACED}]|[^\W\d_{UNSPACED}]+(?:[_'’\d-]+[^\W\d_]+)*")
_SENTENCE_END = regex.compile(r"[.!?。！？…][\s\p{Pe}\p{Pf}\"'*/|]*$")
_UNSPACED = regex.compile(f"[{UNSPACED}]")
_DITTO = regex.compile(r"""(?i)[(（]?(?:同上|同前|〃+|ditto|same as above|["“”＂″]|'')[.。)）]*""")
_FILLER = regex.compile(f"(?i)(?!(?:{FILLER_GAP})$)(?:{FILLER}|{PRACTICE})")


def folded(name: str) -> str:
    """A name without the differences that nobody means: case, width, spaces and underscores."""
    return regex.sub(r"[\s_.\p{Cf}-]+", "", unicodedata.normalize("NFKC", name)).casefold()


def role(header: str) -> str | None:
    """What a column with this usual English, Chinese, Japanese or Korean header holds."""
    found = _ROLES.fullmatch(folded(header[:80]).strip("#:*"))
    return found.lastgroup if found else None


def is_number(cell: str) -> bool:
    """True for a number, a date or a time."""
    return _NUMBER_OR_DATE.fullmatch(cell) is not None


def is_ditto(cell: str) -> bool:
    return _DITTO.fullmatch(cell.strip()) is not None


def says_filler(cell: str) -> bool:
    """True for the label of a filler or a practice trial, which stand outside the design."""
    return len(cell) < 20 and _FILLER.fullmatch(cell.strip()) is not None


def ends_sentence(cell: str) -> bool:
    return _SENTENCE_END.search(cell[-20:]) is not None


def is_sentence(cell: str) -> bool:
    length = len(_SYLLABLE_OR_WORD.findall(cell[:200]))
    if ends_sentence(cell):
        return length >= 2
    return length >= (6 if _UNSPACED.search(cell) else 3)


def sample(cells: Sequence[str]) -> list[str]:
    """A few hundred filled cells, from all down a column, less any dittos."""
    filled = [cell for cell in cells if cell and not cell.isspace()]
    step = len(filled) // 200 | 1  # odd, so as to meet each of two or four alternating conditions
    return [cell for cell in filled[::step] if not is_ditto(cell)]


def mostly(test: Callable[[str], object], cells: Sequence[str]) -> bool:
    filled = sample(cells)
    return 2 * sum(bool(test(cell)) for cell in filled) > len(filled)
