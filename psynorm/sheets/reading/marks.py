"""The marks that people type into a sentence to show its regions and its target."""

from functools import cache

import regex

from psynorm.sheets.layout import NONE, Layout
from psynorm.text.script import UNSPACED, WIDE_PUNCTUATION

# Every way of marking a target is first turned into these two characters, which Unicode keeps
# out of real text. `assemble` later replaces them with a span.
OPEN, CLOSE = "\ufdd0", "\ufdd1"
SPACE = "space"
NUMBERING = "numbering"  # --strip numbering removes the 1. or (2a) before a sentence

# Where a cloze frame leaves a word out. One underscore between letters is part of a name.
CLOZE_BLANK = regex.compile(r"[(（]?(?:[_＿]{2,}|(?<![^\W\p{Han}])[_＿])[)）]?|[(（]\s*[)）]")

# Such as "1. ", "(2a) " or "3 ". The groups are the number, and the letter or stop after it.
LEADING_NUMBER = regex.compile(r"^\s*[(（]?(\d+)(?:([a-z]?[.．、)）](?!\d)|[a-z](?=\s))|(?=\s))\s*")
WIDE_FORMS = {"/": "／", "|": "｜", "*": "＊"}  # the usual region marks, as typed in Chinese

_USUAL_TARGET_MARKS = (("【", "】"), ("[[", "]]"))
_HAN, _WIDE = f"[{UNSPACED}]", f"[{UNSPACED}{WIDE_PUNCTUATION}]"
_EDGE = f"[{OPEN}{CLOSE}]*"
_ANY_HAN = regex.compile(_HAN)
_SPACE_BESIDE_HAN = regex.compile(rf"(?<={_WIDE}{_EDGE})\s+|(?<!\s)\s++(?={_EDGE}{_WIDE})")


def with_target_edges(text: str, layout: Layout) -> str:
    """Remove what --strip names, and turn target marks into OPEN and CLOSE."""
    for unwanted in layout.strip:
        text = LEADING_NUMBER.sub("", text) if unwanted == NUMBERING else text.replace(unwanted, "")
    if layout.target_marks == (NONE,):
        return text
    for opening, closing in (layout.target_marks,) if layout.target_marks else _USUAL_TARGET_MARKS:
        if opening == closing:
            first, *rest = text.split(opening)
            text = first + "".join((OPEN, CLOSE)[at % 2] + part for at, part in enumerate(rest))
        else:
            text = text.replace(opening, OPEN).replace(closing, CLOSE)
    return text


def split_regions(text: str, mark: str) -> list[str]:
    """Cut a text at a region mark. In Chinese, a space between two Latin words is no mark."""
    if mark == NONE:
        return [text]
    if mark == SPACE:
        return _SPACE_BESIDE_HAN.split(text) if _ANY_HAN.search(text) else text.split()
    return mark_pattern(mark).split(text)


@cache
def mark_pattern(mark: str) -> regex.Pattern[str]:
    """Match a region mark in either width, except between digits, as in 1/2."""
    forms = f"(?:{regex.escape(mark)}|{regex.escape(WIDE_FORMS.get(mark, mark))})"
    return regex.compile(rf"(?<!\d){forms}|{forms}(?!\d)")
