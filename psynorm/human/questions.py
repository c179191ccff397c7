"""Work out what each question in an export is: an item, an attention check, or neither."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd
import regex

from psynorm.human.key import KeyRow, Role
from psynorm.human.matching import ItemFinder, TextIndex, before_blank
from psynorm.human.wording import Wording, without_instructions

# The readers of exports drop names, ages and the like. These patterns find the other questions
# about the participant, and must not catch stimuli such as "Did you see the cat?".
_BACKGROUND = (
    r"education|degree|proficien\w+|fluen\w+|native|speaker|languages?|english|bilingual|dialect"
    r"|handed\w*|vision|dyslexi\w+|grow up|born|consent|participat\w+|study|survey|experiment"
    r"|questionnaire|task|sentences|years old"
    r"|学历|教育程度|受教育|水平|母语|方言|普通话|用手|利手|视力|省份|来自|周岁|参加|参与|实验|问卷|句子"
)
_ABOUT_THE_PARTICIPANT = regex.compile(
    rf"(?i)^(?=.*\b(?:{_BACKGROUND})\b)(?:"
    r"(?:how|what|which|where|when|do|did|are|is|have|was|please)\b.*\byour?\b"
    r"|i (?:agree|consent|confirm|have read)\b"
    r"|(?:highest|years of|level of|number of)\b[^.]*$"
    r"|(?:\w+ )?(?:education|proficiency|fluency|handedness)(?: level)?(?: \(.*\))?[:_ ]*$)"
    rf"|^(?:\d+\.)?(?:请问)?(?:您|你的|你是否|是否|我同意|本人).*(?:{_BACKGROUND})"
    rf"|^\p{{Han}}{{0,3}}(?:{_BACKGROUND})[:：]"
)
_ATTENTION_CHECK = regex.compile(
    r"(?i)(?:(?:attention|^please|this (?:question|item|one))\b.*?\b(?:select|choose|type)"
    r"|^(?:select|choose)|(?:本题|此题|这道?题|^)[,，]?请\w{0,2}?(?:选择?|输入|填写))"
    r"(?: the (?:word|number))?\s*(?:(?P<expected>\d)(?!\d|\s*(?:[-–~到至]|to|if|for))"
    r"""|["“'‘「](?P<expected>[^"”'’」]+))"""
)
_MOSTLY = 0.5


class Question(NamedTuple):
    role: Role | None  # None for a question that is left out
    text: str = ""  # an item's frame or sentence
    expected: str = ""  # a check's right answer


@dataclass
class Questions:
    """The questions of an export, in the order in which they first appear in it."""

    each: list[Question] = field(default_factory=list)
    unmatched: list[str] = field(default_factory=list)  # they look like items, but match none
    ambiguous: list[str] = field(default_factory=list)  # they match more than one
    others: list[str] = field(default_factory=list)  # they are about the participant, or the like


def identify(
    asked: pd.DataFrame,
    looks_like_item: Callable[[Wording, int], bool],
    key: Sequence[KeyRow],
    finder: ItemFinder | None,
) -> Questions:
    """Say what each row of `asked`, with its `question_id` and `question_text`, is.

    `looks_like_item` judges a question from its wording and its place in `asked`. It is needed only
    for questions that neither the key nor the `finder` knows.
    """
    texts = asked["question_text"].tolist()
    wordings = without_instructions(texts)
    keyed = _KeyIndex(key)
    plausible = [looks_like_item(wording, at) for at, wording in enumerate(wordings)]
    is_marked = [each.had_instruction or each.has_blank for each in wordings]
    marked = sum(a and b for a, b in zip(plausible, is_marked, strict=True))
    # If most items have an instruction or a blank, then a question with neither is not an item.
    needs_mark = marked > _MOSTLY * sum(plausible)
    found = Questions()
    for at, (name, raw, wording) in enumerate(
        zip(asked["question_id"], texts, wordings, strict=True)
    ):
        row = keyed.find(name, [raw, wording.text])
        matches = finder.find([row.text] if row else [raw, wording.text]) if finder else []
        shown = row.text if row else wording.text or name
        question = Question(None)
        if row and row.role in (Role.CHECK, Role.PRACTICE):
            question = Question(row.role, expected=row.expected)
        elif len(matches) == 1:
            question = Question(Role.ITEM, matches[0])
        elif matches:
            found.ambiguous.append(shown)
        elif row and not finder:
            question = Question(Role.ITEM, row.text)
        elif row:
            found.unmatched += [shown] * (row.role == Role.ITEM)
            question = Question(Role.FILLER, row.text)
        elif check := _ATTENTION_CHECK.search(wording.text):
            question = Question(Role.CHECK, expected=check["expected"])
        elif not plausible[at] or (needs_mark and not is_marked[at]) or _is_personal(wording):
            found.others.append(shown)
        elif key or finder:
            found.unmatched.append(shown)
        else:
            question = Question(Role.ITEM, " ".join(wording.text.split()))
        found.each.append(question)
    return found


def _is_personal(wording: Wording) -> bool:
    return not wording.had_instruction and bool(_ABOUT_THE_PARTICIPANT.search(wording.text))


class _KeyIndex:
    """Finds a question's row in the key: by its id if the service kept that, or by its text."""

    def __init__(self, key: Sequence[KeyRow]) -> None:
        self._by_id = {row.question: row for row in key}
        self._texts = TextIndex()
        for row in self._by_id.values():
            self._texts.add(before_blank(row.text), row.question)

    def find(self, name: str, wordings: list[str]) -> KeyRow | None:
        if name in self._by_id or not self._by_id:
            return self._by_id.get(name)
        for wording in wordings:
            rows = [self._by_id[each] for each in self._texts.find(before_blank(wording))]
            if len({row.text for row in rows}) == 1:
                return rows[0]
        return None
