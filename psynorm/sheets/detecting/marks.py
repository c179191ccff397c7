"""Guess which marks divide the sentences into regions, and refuse marks that are ambiguous."""

from collections.abc import Sequence
from dataclasses import replace

import regex

from psynorm.core.errors import PsynormError
from psynorm.sheets.layout import NONE, Layout
from psynorm.sheets.reading.marks import (
    CLOSE,
    CLOZE_BLANK,
    LEADING_NUMBER,
    NUMBERING,
    OPEN,
    SPACE,
    WIDE_FORMS,
    mark_pattern,
    with_target_edges,
)
from psynorm.text.script import UNSPACED

_HAN, _EDGE = f"[{UNSPACED}]", f"[{OPEN}{CLOSE}]*"
_SPACE_BETWEEN_HAN = regex.compile(rf"(?<={_HAN}{_EDGE})[ \u3000\xa0]++{_EDGE}{_HAN}")
_SPELLED_WITH_SLASH = regex.compile(
    r"\b(?:and/or|s/he|he/she|his/her|k?m/[hs])\b|https?://\S+|</\w+>"
)
_STAR_PAIR = regex.compile(r"[^*]*(\*\*?)[^*]+\1[^*]*")
_STARS_AS_SPACES = regex.compile(r"\p{Latin}\p{P}?\*\p{Latin}[^*]*(?<=\S)\*\p{Latin}")
_BRACKETS = {"[,]": r"\[[^][A-Z]+\]", "{,}": r"\{[^{}]+\}"}
_BRACKETS |= {f"{a},{b}": f"{a}[^{a}{b}]+{b}" for a, b in zip("（［〖〔", "）］〗〕", strict=True)}
_SYMBOLS = {symbol: regex.compile(regex.escape(symbol)) for symbol in "#_~^@\\+="}
_SYMBOLS["-"] = regex.compile(rf"-(?<={_HAN}-){_HAN}")


def resolve_marks(
    texts: Sequence[str], layout: Layout, table_name: str, choices: list[str], blanks: bool
) -> Layout:
    """Fill in --marks, and strip any numbering. With `blanks`, a cloze blank is not markup."""
    if layout.parts_are_cells:
        return replace(layout, marks=layout.marks or NONE)
    if layout.marks != NONE and NUMBERING not in layout.strip and _are_numbered(texts):
        layout = replace(layout, strip=[NUMBERING, *layout.strip])
        choices.append("The numbers before the sentences are left out. --marks none keeps them.")
    if layout.marks is not None:
        return layout
    texts = [with_target_edges(text, layout) for text in texts]
    if blanks:
        texts = [CLOZE_BLANK.sub("", text) for text in texts]
    mark = _find_mark(texts, table_name)
    if layout.spaces == "regions" and mark == NONE:
        mark = SPACE
    elif layout.spaces == "words" and mark in (SPACE, NONE):
        mark = NONE if layout.target_region is None else SPACE
    elif mark != NONE:
        choices.append(f"Regions: divided by {'spaces' if mark == SPACE else mark}.")
    return replace(layout, marks=mark)


def _are_numbered(texts: Sequence[str]) -> bool:
    """True if most texts start with a list number, such as "1." or "(2a)".

    A bare number may belong to the sentence ("3 boys left."), so bare numbers must count 1, 2, 3...
    """
    texts = [text for text in texts[:200] if text.strip()]
    numbers = [
        found for text in texts if (found := LEADING_NUMBER.match(text)) and text[found.end() :]
    ]
    counting = all(found[1] == str(at) for at, found in enumerate(numbers, 1))
    listed = len(numbers) if counting else sum(bool(found[2]) for found in numbers)
    return listed > max(2, len(texts) / 2)


def _find_mark(texts: Sequence[str], table_name: str) -> str:
    """Return the region mark that most of the texts use, or "none"."""
    texts = [text for text in texts if text.strip()]
    _refuse_star_pairs(texts, table_name)
    _refuse_brackets(texts, table_name)
    counts = {mark: _inner_marks(texts, mark) for mark in WIDE_FORMS}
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


def _inner_marks(texts: Sequence[str], mark: str) -> list[int]:
    """Count the marks between the words of each text. Texts with none are left out."""
    outer = f"{mark}{WIDE_FORMS[mark]} "
    counts = (
        len(mark_pattern(mark).findall(_SPELLED_WITH_SLASH.sub("", text).strip(outer)))
        for text in texts
        if mark in text or WIDE_FORMS[mark] in text
    )
    return [count for count in counts if count]


def _refuse_star_pairs(texts: Sequence[str], table_name: str) -> None:
    """ "The *dog* barked" may have a target or three regions, so the user must say which."""
    starred = [text for text in texts if text.count("*") > 1]
    pairs = [
        pair
        for text in starred
        if (pair := _STAR_PAIR.fullmatch(text))
        and not _STARS_AS_SPACES.search(text)
        and mark_pattern("*").search(text)
    ]
    if 2 * len(pairs) > len(starred):
        stars, example = pairs[0][1], pairs[0][0][:60].replace(OPEN, "【").replace(CLOSE, "】")
        raise PsynormError(
            f"In {table_name}, the stars in {example!r} may mark a target or regions. "
            f"Use --target-marks '{stars},{stars}' for a target, --marks '*' for regions, or "
            "--marks none if they are text."
        )


def _refuse_brackets(texts: Sequence[str], table_name: str) -> None:
    """Brackets in most sentences, as in "The [dog] barked", may mark the targets."""
    for marks, pattern in _BRACKETS.items():
        pairs = [text for text in texts if marks[0] in text and OPEN not in text]
        if sum(bool(regex.search(pattern, text)) for text in pairs) > max(2, len(texts) / 2):
            raise PsynormError(
                f"Most sentences of {table_name} hold {marks[0]} {marks[-1]}. Use --target-marks "
                f"'{marks}' if they mark the target, or give --marks (none, if there are no "
                "regions) to keep them as text."
            )


def _refuse_symbols(texts: Sequence[str], mark: str, table_name: str) -> None:
    """A symbol such as # in most sentences is probably markup, which no model should read."""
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
