"""Take a question's text apart: the survey's instruction, and the frame or sentence itself."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import regex

from psynorm.sheets.reading.marks import CLOZE_BLANK

_NUMBERING = regex.compile(
    r"^\s*(?:Q?\d+(?:[.)] |\s*[、．]|\.(?=\p{Han}))|Q\d+[:：]?\s|[(（]\d+[)）])\s*"
)
_SERVICE_TAG = regex.compile(r"\s*[\[【](?:填空题|单选题|量表题|矩阵\w*题)[\]】]\s*\*?")
_PIPED_FIELD = regex.compile(r"\[Field-\d+\](?:\.\.\.)?")
# Where an instruction may end or start.
_CLEAR_BREAK = r"\s+[-–—]\s+|\s*\n\s*"
_AFTER_INSTRUCTION = regex.compile(
    rf"(?:{_CLEAR_BREAK}|(?<=\s)-\s+|[:?.]\s+|[：？。)）\]】—]\s*|\s(?=\[))+"
)
_BEFORE_INSTRUCTION = regex.compile(
    rf"{_CLEAR_BREAK}|\s*(?=[(（\[【])|(?<=[.?!_])\s+|(?<=[。？！_])(?=\p{{Han}})"
)
_TASK_WORDS = regex.compile(
    r"(?i)\b(?:sentences?|fragment|next word|first word|one word|blank|rate|rating|scale"
    r"|plausib\w+|acceptab\w+|natural\w*|complete the|fill in)\b"
    r"|句子|句话|此句|该句|下句|填空|填写|补全|续写|词语|个词|评分|打分|评价|合理|自然|通顺|接受度"
)
_REQUEST = regex.compile(r"(?i)^\W*(?:rate|complete|fill)\b|\b(?:please|how|write|type)\b|请|:|：")
_FEWEST_WITHOUT_TASK_WORDS = 4


class Wording(NamedTuple):
    text: str  # without the instruction
    had_instruction: bool

    @property
    def has_blank(self) -> bool:
        return bool(CLOZE_BLANK.search(self.text)) or self.text.endswith(("...", "…"))


def without_instructions(questions: Sequence[str]) -> list[Wording]:
    """Remove the instruction that several of these distinct questions start or end with.

    "Rate this sentence: The dog barked." and "Rate this sentence: It rained." give "The dog
    barked." and "It rained.".
    """
    texts = [_NUMBERING.sub("", _SERVICE_TAG.sub("", each)).strip() for each in questions]
    bare = texts
    for cuts in (_cuts_of_ending, _cuts_of_start):
        options = [list(cuts(text)) for text in bare]
        rests = dict(zip(bare, options, strict=True)).values()
        counts = Counter(affix for each in rests for affix in {affix for affix, _ in each})
        bare = [
            _best_cut(each, counts, len(rests)) or text
            for text, each in zip(bare, options, strict=True)
        ]
    return [
        Wording(_unwrapped(rest) if rest != text else text, rest != text)
        for text, rest in zip(texts, bare, strict=True)
    ]


def _cuts_of_start(text: str) -> Iterator[tuple[str, str]]:
    """Yield each start that could be an instruction, with the text that would be left."""
    for found in _AFTER_INSTRUCTION.finditer(text):
        yield text[: found.end()], text[found.end() :]


def _cuts_of_ending(text: str) -> Iterator[tuple[str, str]]:
    for found in _BEFORE_INSTRUCTION.finditer(text):
        yield text[found.start() :], text[: found.start()]


def _best_cut(cuts: list[tuple[str, str]], counts: Counter[str], total: int) -> str | None:
    """Choose the instruction that most questions share, and return the text without it.

    A sentence that sets the scene for a few items is repeated too. So an instruction must either
    speak of the task, or be shared by most questions and be set off by a dash, colon or new line.
    """

    def is_instruction(affix: str) -> bool:
        if _TASK_WORDS.search(affix) or _PIPED_FIELD.search(affix):
            is_shared = counts[affix] >= min(2, total)
            return is_shared and (counts[affix] > total / 2 or bool(_REQUEST.search(affix)))
        is_set_off = regex.search(r"^\s+-\s|(?:\s-\s|\w \w+:\s+|\p{Han}{4}：)$", affix)
        return bool(is_set_off) and counts[affix] >= max(_FEWEST_WITHOUT_TASK_WORDS, total / 2)

    fitting = [cut for cut in cuts if regex.search(r"\w", cut[1]) and is_instruction(cut[0])]
    if not fitting:
        return None
    # Words that neither speak of the task nor end at a dash or colon may be the items' context.
    _, rest = max(fitting, key=lambda cut: (counts[cut[0]], *_extent(cut[0])))
    return rest.strip()


def _extent(affix: str) -> tuple[int, int, int]:
    """Rank the forms of one instruction: most task words, most breaks, and then the shortest."""
    breaks = regex.findall(r"\s-\s|[:：)）]", affix)
    return len(_TASK_WORDS.findall(affix)), len(breaks), -len(affix)


def _unwrapped(text: str) -> str:
    """Google Forms puts a grid's row in brackets, and people put a sentence in quotes."""
    found = regex.fullmatch(r'(?s)\[(.+)\]|"([^"]+)"|“([^“”]+)”', text)
    return found[found.lastindex] if found else text
