"""Work out what each question in an export is: an item, an attention check, or neither."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd
import regex

from psynorm.human.exports.privacy import asks_about_background
from psynorm.human.forms import odd_ones_out
from psynorm.human.key import KeyRow, Role
from psynorm.human.labels import read_label
from psynorm.human.matching import ItemFinder, TextIndex, before_blank
from psynorm.human.wording import Wording, without_instructions

_ATTENTION_CHECK = regex.compile(
    r"(?i)(?:(?:attention|^please|this (?:question|item|one))\b.*?\b(?:select|choose|type)"
    r"|^(?:select|choose)|(?:本题|此题|这道?题|^)[,，]?请\w{0,2}?(?:选择?|输入|填写))"
    r"(?: the (?:word|number))?\s*(?:(?P<expected>\d)(?!\d|\s*(?:[-–~到至]|to|if|for))"
    r"""|["“'‘「](?P<expected>[^"”'’」]+)|(?<=the word )(?P<expected>\w+)[.!]?$"""
    r"|(?P<label>\w[\w ]*?)(?: for this \w+| here)?(?:[.。!！,，]|$))"
)
_MOSTLY = 0.5


class AskedQuestion(NamedTuple):
    role: Role | None  # None for a question that is left out
    text: str = ""  # an item's frame or sentence
    expected: str = ""  # a check's right answer


@dataclass
class AskedQuestions:
    """The questions of an export, in the order in which they first appear in it."""

    each: list[AskedQuestion] = field(default_factory=list)
    unmatched: list[str] = field(default_factory=list)  # they look like items, but match none
    ambiguous: list[str] = field(default_factory=list)  # they match more than one
    others: list[str] = field(default_factory=list)  # they are about the participant, or the like


def identify(
    asked: pd.DataFrame,
    could_be_items: Callable[[Sequence[Wording]], list[bool]],
    key: Sequence[KeyRow],
    finder: ItemFinder | None,
) -> AskedQuestions:
    """Say what each row of `asked`, with its `question_id`, `question_text` and `file`, is.

    `could_be_items` judges the questions by their wordings and their answers. That matters only
    for questions that neither the key nor the `finder` knows.
    """
    texts = asked["question_text"].tolist()
    wordings = without_instructions(texts)
    keyed = _KeyIndex(key)
    checks = [_expected_answer(each.text) for each in wordings]
    possible = [
        could and not check and not _is_personal(wording)
        for could, check, wording in zip(could_be_items(wordings), checks, wordings, strict=True)
    ]
    unlikely = _unlikely_items(wordings, possible, None if key or finder else asked["file"])
    found = AskedQuestions()
    for at, (name, raw, wording) in enumerate(
        zip(asked["question_id"], texts, wordings, strict=True)
    ):
        row = keyed.find(name, [raw, wording.text])
        matches = finder.find([row.text] if row else [raw, wording.text]) if finder else []
        shown = row.text if row else wording.text or name
        question = AskedQuestion(None)
        if row and row.role in (Role.CHECK, Role.PRACTICE):
            question = AskedQuestion(row.role, expected=row.expected)
        elif len(matches) == 1:
            question = AskedQuestion(Role.ITEM, matches[0])
        elif matches:
            found.ambiguous.append(shown)
        elif row and not finder:
            question = AskedQuestion(Role.ITEM, row.text)
        elif row:
            found.unmatched += [shown] * (row.role == Role.ITEM)
            question = AskedQuestion(Role.FILLER, row.text)
        elif checks[at]:
            question = AskedQuestion(Role.CHECK, expected=checks[at])
        elif at in unlikely:
            found.others.append(shown)
        elif key or finder:
            found.unmatched.append(shown)
        else:
            question = AskedQuestion(Role.ITEM, " ".join(wording.text.split()))
        found.each.append(question)
    return found


def _unlikely_items(
    wordings: list[Wording], possible: list[bool], files: pd.Series | None
) -> set[int]:
    """Find the questions that do not look like items. With `files`, odd ones in a file count."""
    likely = _marked_alike(wordings, [at for at, could in enumerate(possible) if could])
    if files is not None:
        odd = odd_ones_out([wordings[at] for at in likely], files.iloc[likely].tolist())
        likely = [at for at, is_odd in zip(likely, odd, strict=True) if not is_odd]
    return set(range(len(wordings))).difference(likely)


def _marked_alike(wordings: list[Wording], places: list[int]) -> list[int]:
    """If most items have an instruction or a blank, then a question with neither is not an item."""
    marked = [at for at in places if wordings[at].had_instruction or wordings[at].has_blank]
    return marked if len(marked) > _MOSTLY * len(places) else places


def _expected_answer(text: str) -> str:
    """Return the answer that an attention check asks for, or "" if the question is no check."""
    check = _ATTENTION_CHECK.search(text)
    if not check:
        return ""
    return check["expected"] or (check["label"] if read_label(check["label"].lower()) else "")


def _is_personal(wording: Wording) -> bool:
    return not wording.had_instruction and asks_about_background(wording.text)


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
