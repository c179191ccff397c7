"""Mend typing slips, such as a doubled space, that readers overlook but that raise surprisal."""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Sequence
from itertools import accumulate
from typing import NamedTuple

import regex

from psynorm.text.script import UNSPACED, WIDE_PUNCTUATION
from psynorm.text.spans import Span

_HAN = f"[{UNSPACED}]"
_WIDE = f"[{UNSPACED}{WIDE_PUNCTUATION}]"
_INSIDE = "[^()]{0,200}"  # bounded, like every search here, so that time stays linear
_TO_WIDE = str.maketrans(",;:?!().", "，；：？！（）。")
_TO_ASCII = str.maketrans("，、；：？！（）。", ",,;:?!().")
_ALPHABETIC = rf"(?s)(?!.*{_HAN}).*[\p{{Latin}}\p{{Greek}}\p{{Cyrillic}}\p{{Hangul}}]"
_TIGHT_END = regex.compile(rf"{_WIDE}|[(\[“‘]")
_TIGHT_START = regex.compile(
    rf"{_WIDE}|[,;:?!)\]}}”’…%]|\.(?!\d)|(?:n['’]t|'(?:s|re|ve|ll|d|m))\b"  # did + n't
)
_ANY_WIDE = regex.compile(_WIDE)


class _Rule(NamedTuple):
    slip: str
    pattern: regex.Pattern[str]
    mend: Callable[[str], str]
    texts: regex.Pattern[str]  # the rule applies only to a text that matches this


def _rule(slip: str, pattern: str, mend: Callable[[str], str], texts: str = "") -> _Rule:
    return _Rule(slip, regex.compile(pattern, regex.VERBOSE), mend, regex.compile(texts))


def _to_ascii(pattern: str, spacing: str) -> _Rule:
    """Make a rule that turns Chinese punctuation into ASCII, with a space as `spacing` shows."""
    return _rule(
        "Chinese punctuation but no Chinese",
        pattern,
        lambda found: spacing.format(found.strip().translate(_TO_ASCII)),
        _ALPHABETIC,
    )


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
        rf"""[,;:?!] (?: (?<={_HAN}[”’》」』)]?[ ]?[,;:?!]{{1,9}}) | (?=[ ]?[“‘《「]?{_HAN}) )
           | [.?!] $ (?<={_HAN}[^.]*.)
           | \. (?<={_HAN}[”’》」』)]?[ ]?.) (?![.\p{{Latin}}\d])
           | \( (?: (?<={_HAN}[ ]?.) | (?={_INSIDE}{_HAN}) | (?={_INSIDE}\)[ ]?{_HAN}) )
           | \) (?: (?=[ ]?{_HAN}) | (?<={_HAN}{_INSIDE}.) | (?<={_HAN}[ ]?\({_INSIDE}.) )""",
        lambda found: found.translate(_TO_WIDE),
    ),
    _to_ascii(r"[ ]? [，、；：？！）。] (?= [\p{L}(（“‘] | (?<!\d.)\d )", "{} "),
    _to_ascii(r"[ ]? [，、；：？！）。]", "{}"),
    _to_ascii(r"（ (?<=\w.) [ ]?", " {}"),
    _to_ascii(r"（ [ ]?", "{}"),
    _rule(
        "stray spaces",
        # French keeps a space before ? and !, so that one goes only from plain ASCII text.
        rf"""[ ] (?: (?<={_WIDE}.) | (?={_WIDE}) | (?=[.,](?:[ ]|$))
                   | (?=[?!]$)(?<=^[[:ascii:]]*) )""",
        lambda _: "",
    ),
    _rule(
        "curly apostrophes",
        r"’ (?: (?<=\p{Latin}.)(?=\p{Latin}) | (?<=s.)(?<!‘[^‘]{0,500}) )",
        lambda _: "'",
    ),
)
# Most texts hold nothing that any rule could touch, and one search shows it.
_CLEAN = regex.compile(
    r"(?=.*?[\u4e00-\u9fff])[\u4e00-\u9fff，。、；：？！“”《》（）0-9A-Za-z]*"
    r"|(?:[A-Za-z0-9][!-~]*(?: (?!$)|$))*"
)


class Tidied(NamedTuple):
    text: str
    offsets: list[int]  # where the given offsets now lie
    slips: list[str]  # each kind of slip that was mended


def tidy(text: str, offsets: Sequence[int] = ()) -> Tidied:
    """Mend `text`, and carry `offsets` (such as the edges of regions) along with it."""
    moved, slips = list(offsets), []
    before = None
    while text != before and not _CLEAN.fullmatch(text):  # one mend may uncover another slip
        before = text
        for rule in _RULES:
            edits = [
                (match.start(), match.end(), mended)
                for match in rule.pattern.finditer(text)
                if (mended := rule.mend(match[0])) != match[0]
            ]
            if edits and rule.texts.match(text):
                text, moved = _edited(text, edits, moved)
                slips.append(rule.slip)
    return Tidied(text, moved, list(dict.fromkeys(slips)))


def typed_spans(typed: str, spans: Iterable[Span]) -> list[Span]:
    """Convert spans of the tidied text back into spans of the text as it was typed."""
    text, tidied_offsets, _ = tidy(typed, range(len(typed) + 1))
    found = []
    for span in spans:
        # Tidying may have made the next space out of the span's last character, as in "a，b".
        edges = span[0], span[1] + (text[span[1] : span[1] + 1] == " ")
        start, end = (bisect_right(tidied_offsets, edge) - 1 for edge in edges)
        found.append((start, start + len(typed[start:end].rstrip())))
    return found


def _edited(
    text: str, edits: list[tuple[int, int, str]], offsets: list[int]
) -> tuple[str, list[int]]:
    """Replace each (start, end) by its text. An offset inside one moves to its end."""
    starts = [start for start, _, _ in edits]
    ends = [0, *(end for _, end, _ in edits)]
    growth = [0, *accumulate(len(new) - (end - start) for start, end, new in edits)]
    kept = [text[end:start] + new for end, (start, _, new) in zip(ends, edits, strict=False)]
    passed = (bisect_left(starts, at) for at in offsets)
    moved = [
        max(at, ends[count]) + growth[count] for at, count in zip(offsets, passed, strict=True)
    ]
    return "".join(kept) + text[ends[-1] :], moved


def separator(left: str, right: str) -> str:
    """Return what joins two parts of a text: one space, or nothing in Chinese or before a comma."""
    if not left or not right or _TIGHT_END.match(left[-1]) or _TIGHT_START.match(right):
        return ""
    # Curly quotes and ellipses belong to whichever script they enclose.
    outer_left, outer_right = left.rstrip("”’…—")[-1:], right.lstrip("“‘…—")[:1]
    return "" if _ANY_WIDE.search(outer_left + outer_right) else " "
