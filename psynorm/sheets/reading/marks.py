"""The marks that people type into a sentence to show its regions and its target."""

from collections.abc import Sequence
from functools import cache

import regex

from psynorm.core.errors import PsynormError
from psynorm.sheets.layout import NONE, Layout
from psynorm.text.script import UNSPACED, WIDE_PUNCTUATION

# However a target was marked, these noncharacters stand at its edges until it becomes a span.
OPEN, CLOSE = "\ufdd0", "\ufdd1"
SPACE = "space"
NUMBERING = "numbering"  # to --strip: the 1. or (2a) before a sentence

# Where a cloze frame leaves a word out. One underscore between letters is part of a name.
CLOZE_BLANK = regex.compile(r"[(（]?(?:[_＿]{2,}|(?<![^\W\p{Han}])[_＿])[)）]?|[(（]\s*[)）]")

_USUAL_TARGET_MARKS = (("【", "】"), ("[[", "]]"))
_WIDE_FORMS = {"/": "／", "|": "｜", "*": "＊"}
_HAN, _WIDE = f"[{UNSPACED}]", f"[{UNSPACED}{WIDE_PUNCTUATION}]"
_EDGE = f"[{OPEN}{CLOSE}]*"
_ANY_HAN = regex.compile(_HAN)
_SPACE_BESIDE_HAN = regex.compile(rf"(?<={_WIDE}{_EDGE})\s+|(?<!\s)\s++(?={_EDGE}{_WIDE})")
_SPACE_BETWEEN_HAN = regex.compile(rf"(?<={_HAN}{_EDGE})[ \u3000\xa0]++{_EDGE}{_HAN}")
_SPELLED_WITH_SLASH = regex.compile(
    r"\b(?:and/or|s/he|he/she|his/her|k?m/[hs])\b|https?://\S+|</\w+>"
)
_STAR_PAIR = regex.compile(r"[^*]*(\*\*?)[^*]+\1[^*]*")
_STARS_AS_SPACES = regex.compile(r"\p{Latin}\p{P}?\*\p{Latin}[^*]*(?<=\S)\*\p{Latin}")
_BRACKETS = {"[,]": r"\[[^][A-Z]+\]", "{,}": r"\{[^{}]+\}"}
_BRACKETS |= {f"{a},{b}": f"{a}[^{a}{b}]+{b}" for a, b in zip("（［〖〔", "）］〗〕", strict=True)}
_NUMBER = regex.compile(r"^\s*[(（]?(\d+)(?:([a-z]?[.．、)）](?!\d)|[a-z](?=\s))|(?=\s))\s*")
_SYMBOLS = {symbol: regex.compile(regex.escape(symbol)) for symbol in "#_~^@\\+="}
_SYMBOLS["-"] = regex.compile(rf"-(?<={_HAN}-){_HAN}")


def with_target_edges(text: str, layout: Layout) -> str:
    """Remove what --strip names, and turn target marks into OPEN and CLOSE."""
    for unwanted in layout.strip:
        text = _NUMBER.sub("", text) if unwanted == NUMBERING else text.replace(unwanted, "")
    if layout.target_marks == (NONE,):
        return text
    for opening, closing in (layout.target_marks,) if layout.target_marks else _USUAL_TARGET_MARKS:
        if opening == closing:
            first, *rest = text.split(opening)
            text = first + "".join((OPEN, CLOSE)[at % 2] + part for at, part in enumerate(rest))
        else:
            text = text.replace(opening, OPEN).replace(closing, CLOSE)
    return text


def are_numbered(texts: Sequence[str]) -> bool:
    """True for a numbered list. A bare number may start a sentence, so those must count up."""
    texts = [text for text in texts[:200] if text.strip()]
    numbers = [found for text in texts if (found := _NUMBER.match(text)) and text[found.end() :]]
    counting = all(found[1] == str(at) for at, found in enumerate(numbers, 1))
    listed = len(numbers) if counting else sum(bool(found[2]) for found in numbers)
    return listed > max(2, len(texts) / 2)


def split_regions(text: str, mark: str) -> list[str]:
    if mark == NONE:
        return [text]
    if mark == SPACE:
        return _SPACE_BESIDE_HAN.split(text) if _ANY_HAN.search(text) else text.split()
    return _pattern(mark).split(text)


def find_mark(texts: Sequence[str], table_name: str) -> str:
    """The region mark that most of the texts use, or "none"."""
    texts = [text for text in texts if text.strip()]
    _refuse_star_pairs(texts, table_name)
    _refuse_brackets(texts, table_name)
    counts = {mark: _inner_marks(texts, mark) for mark in _WIDE_FORMS}
    common = [mark for mark in counts if 2 * len(counts[mark]) > len(texts)]
    if len(common) > 1:
        raise PsynormError(
            f"Most sentences of {table_name} hold both {' and '.join(common)}. Name the one that "
            f"marks regions, as in --marks '{common[0]}', and remove the other with --strip."
        )
    if common:
        _refuse_symbols(texts, common[0], table_name)
        return common[0]
    for mark, found in counts.items():
        if (marked := sum(count > 1 for count in found)) >= max(3, len(texts) / 10):
            raise PsynormError(
                f"Only {marked} of the {len(texts)} sentences of {table_name} are divided by "
                f"{mark}. Use --marks '{mark}' if it marks regions, or --marks none if it is text."
            )
    _refuse_symbols(texts, "", table_name)
    spaced = sum(_SPACE_BETWEEN_HAN.search(text) is not None for text in texts)
    return SPACE if 2 * spaced > len(texts) else NONE


@cache
def _pattern(mark: str) -> regex.Pattern[str]:
    forms = f"(?:{regex.escape(mark)}|{regex.escape(_WIDE_FORMS.get(mark, mark))})"
    return regex.compile(rf"(?<!\d){forms}|{forms}(?!\d)")  # 1/2 is a number


def _inner_marks(texts: Sequence[str], mark: str) -> list[int]:
    """How many marks each text holds between its words, for the texts that hold any."""
    outer = f"{mark}{_WIDE_FORMS[mark]} "
    counts = (
        len(_pattern(mark).findall(_SPELLED_WITH_SLASH.sub("", text).strip(outer)))
        for text in texts
        if mark in text or _WIDE_FORMS[mark] in text
    )
    return [count for count in counts if count]


def _refuse_star_pairs(texts: Sequence[str], table_name: str) -> None:
    starred = [text for text in texts if text.count("*") > 1]
    pairs = [
        pair
        for text in starred
        if (pair := _STAR_PAIR.fullmatch(text))
        and not _STARS_AS_SPACES.search(text)
        and _pattern("*").search(text)
    ]
    if 2 * len(pairs) > len(starred):
        stars, example = pairs[0][1], pairs[0][0][:60].replace(OPEN, "【").replace(CLOSE, "】")
        raise PsynormError(
            f"In {table_name}, the stars in {example!r} may mark a target or regions. "
            f"Use --target-marks '{stars},{stars}' for a target, --marks '*' for regions, or "
            "--marks none if they are text."
        )


def _refuse_brackets(texts: Sequence[str], table_name: str) -> None:
    for marks, pattern in _BRACKETS.items():
        pairs = [text for text in texts if marks[0] in text and OPEN not in text]
        if sum(bool(regex.search(pattern, text)) for text in pairs) > max(2, len(texts) / 2):
            raise PsynormError(
                f"Most sentences of {table_name} hold {marks[0]} {marks[-1]}. Use --target-marks "
                f"'{marks}' if they mark the target, or give --marks (none, if there are no "
                "regions) to keep them as text."
            )


def _refuse_symbols(texts: Sequence[str], mark: str, table_name: str) -> None:
    """A symbol in most sentences is some other program's markup, which no model should see."""
    for symbol, pattern in _SYMBOLS.items():
        found = [text for text in texts if symbol in text and pattern.search(text)]
        if len(found) <= max(2, len(texts) / 2):
            continue
        if symbol == "_" and any("__" in text for text in texts):
            fix = "If it is a blank, use --frame with --fill"
        else:
            fix = f"Remove it with --strip '{symbol}'"
            fix += "" if mark else f", or use --marks '{symbol}' if it marks regions"
        raise PsynormError(
            f"Most sentences of {table_name} hold {symbol}, which the models would read as text. "
            f"{fix}. To keep it, use --marks '{mark or NONE}'."
        )
