"""Tidy the slips that a reader does not see but a model pays for, and join parts of a text."""

import unicodedata
from collections.abc import Callable, Sequence
from typing import NamedTuple

import regex

from psynorm.text.script import UNSPACED, WIDE_PUNCTUATION

_HAN = f"[{UNSPACED}]"
_WIDE = f"[{UNSPACED}{WIDE_PUNCTUATION}]"
_TO_WIDE = str.maketrans(",;:?!().", "，；：？！（）。")
_TIGHT_END = regex.compile(rf"{_WIDE}|[(\[“‘]")
_TIGHT_START = regex.compile(rf"{_WIDE}|[,;:?!)\]}}”’…%]|\.(?!\d)")


class _Rule(NamedTuple):
    slip: str
    pattern: regex.Pattern[str]
    mend: Callable[[str], str]


def _rule(slip: str, pattern: str, mend: Callable[[str], str]) -> _Rule:
    return _Rule(slip, regex.compile(pattern, regex.VERBOSE), mend)


_RULES = (
    _rule(
        "invisible characters",
        # Joiners are spelling in Persian, in Indic scripts and in emoji.
        r"""(?!(?<=[\p{Arabic}\p{Devanagari}\p{Extended_Pictographic}])[\u200c\u200d])
            (?!\s)[\p{Default_Ignorable_Code_Point}\p{Cc}\p{Cs}]""",
        lambda _: "",
    ),
    _rule(
        "decomposed or look-alike characters",
        # macOS saves accents apart from their letters; text copied from a PDF has radicals.
        r"\p{L}\p{M}+ | [\u1100-\u11ff]+ | [\u2f00-\u2fd5\uf900-\ufaff\ufb00-\ufb06]",
        lambda found: unicodedata.normalize("NFKC", found),
    ),
    _rule(
        "full-width letters or digits",
        r"[０-９Ａ-Ｚａ-ｚ] | (?<=\d)[．](?=\d)",
        lambda found: unicodedata.normalize("NFKC", found),
    ),
    _rule("stray spaces", r"\s{2,} | [^\S ]", lambda _: " "),
    _rule("stray spaces", r"^[ ] | [ ]$", lambda _: ""),
    _rule(
        "ASCII punctuation beside Chinese",
        rf"""[,;:?!] (?: (?<={_HAN}[”’》」』)]?[ ]?[,;:?!]+) | (?=[ ]?[“‘《「]?{_HAN}) )
           | [.?!] $ (?<={_HAN}[^.]*.)
           | \. (?<={_HAN}[”’》」』)]?[ ]?.) (?![.\p{{Latin}}\d])
           | \( (?: (?<={_HAN}[ ]?.) | (?=[^()]*{_HAN}) | (?=[^()]*\)[ ]?{_HAN}) )
           | \) (?: (?=[ ]?{_HAN}) | (?<={_HAN}[^()]*.) | (?<={_HAN}[ ]?\([^()]*.) )""",
        lambda found: found.translate(_TO_WIDE),
    ),
    _rule(
        "stray spaces",
        # French keeps a space before ? and !, so that one goes only from plain ASCII text.
        rf"""[ ] (?: (?<={_WIDE}.) | (?={_WIDE}) | (?=[.,](?:[ ]|$))
                   | (?=[?!]$)(?<=^[[:ascii:]]*) )""",
        lambda _: "",
    ),
    _rule(
        "curly apostrophes",
        r"’ (?: (?<=\p{Latin}.)(?=\p{Latin}) | (?<=^[^‘]*s.) )",
        lambda _: "'",
    ),
)
# Most texts hold nothing that any rule could touch, and one search shows it.
_CLEAN = regex.compile(
    r"[\u4e00-\u9fff，。、；：？！“”《》（）0-9A-Za-z]*|(?:[A-Za-z0-9][!-~]*(?: (?!$)|$))*"
)


class Tidied(NamedTuple):
    text: str
    offsets: list[int]  # where the given offsets now lie
    slips: list[str]  # each kind of slip that was mended


def tidy(text: str, offsets: Sequence[int] = ()) -> Tidied:
    """Mend `text`, and carry `offsets` (such as the edges of regions) along with it."""
    moved, slips = list(offsets), []
    for rule in () if _CLEAN.fullmatch(text) else _RULES:
        edits = [
            (*match.span(), mended)
            for match in rule.pattern.finditer(text)
            if (mended := rule.mend(match[0])) != match[0]
        ]
        for start, end, mended in reversed(edits):
            text = text[:start] + mended + text[end:]
            if growth := len(mended) - (end - start):
                moved = [at if at <= start else max(at, end) + growth for at in moved]
        if edits and rule.slip not in slips:
            slips.append(rule.slip)
    return Tidied(text, moved, slips)


def separator(left: str, right: str) -> str:
    """What stands between two parts of a text: nothing, or one space."""
    if not left or not right or _TIGHT_END.match(left[-1]) or _TIGHT_START.match(right):
        return ""
    # Curly quotes and ellipses belong to whichever script they enclose.
    outer_left, outer_right = left.rstrip("”’…—")[-1:], right.lstrip("“‘…—")[:1]
    return "" if regex.search(_WIDE, outer_left + outer_right) else " "
