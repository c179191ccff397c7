"""Join the marked parts of a sentence into one tidy text, with spans in place of the marks."""

from collections.abc import Sequence
from typing import NamedTuple

import regex

from psynorm.sheets.reading.marks import CLOSE, OPEN
from psynorm.text.spans import Span
from psynorm.text.typography import separator, tidy

_EDGES = regex.compile(f"([{OPEN}{CLOSE}])")
_WORD_OR_OUTER_PUNCTUATION = regex.compile(r"\w(?:\S*\w)?|([^\w\s])\1*")


class Assembled(NamedTuple):
    text: str
    parts: list[Span | None]  # None for a part that held nothing
    edges: str  # the OPEN and CLOSE marks, in order
    target: Span | None
    words: tuple[Span, ...]
    slips: list[str]  # what tidying mended, such as "stray spaces"
    typed: str  # without the marks, but not tidied


def assemble(parts: Sequence[str], *, spaced_words: bool = False) -> Assembled:
    """Join cells or regions into one text, and find where each part and the target ended up.

    With `spaced_words`, spaces divide words, as in "他 带了 雨伞". They are read before tidying
    removes them.
    """
    if len(parts) == 1 and not spaced_words and not _EDGES.search(parts[0]):
        text, _, slips = tidy(parts[0])
        return Assembled(
            text, [(0, len(text)) if text else None], "", None, (), slips, parts[0].strip()
        )
    text, offsets, edges, marked = _join(parts)
    words = []
    if spaced_words:
        for start, end in zip(offsets[::2], offsets[1::2], strict=True):
            found = _WORD_OR_OUTER_PUNCTUATION.finditer(text, start, end)
            words += [edge for word in found for edge in word.span()]
        text, moved = _without_word_spaces(text, offsets + marked + words)
    else:
        moved = offsets + marked
    typed = text.strip()
    text, moved, slips = tidy(text, moved)
    part_spans = _spans(text, moved[: len(offsets)])
    target = _target(text, edges, moved[len(offsets) : len(offsets) + len(marked)])
    word_spans = _spans(text, moved[len(offsets) + len(marked) :])
    own_words = tuple(filter(None, word_spans))
    return Assembled(text, part_spans, edges, target, own_words, slips, typed)


def _join(parts: Sequence[str]) -> tuple[str, list[int], str, list[int]]:
    """Return the joined text, each part's start and end, the target marks, and their offsets."""
    pieces: list[str] = []
    offsets: list[int] = []
    marked: list[int] = []
    edges, length, last = "", 0, ""
    for part in parts:
        split = _EDGES.split(part) if OPEN in part or CLOSE in part else [part]
        raw = "".join(split[::2])
        # Spaces around a mark belong to the mark; those around a whole cell are a slip.
        plain = raw.strip() if len(parts) > 1 else raw
        gap = separator(last, plain)
        start = length + len(gap)
        at = len(raw.lstrip()) - len(raw) if len(parts) > 1 else 0
        for before, edge in zip(split[::2], split[1::2], strict=False):
            at += len(before)
            marked.append(start + min(max(at, 0), len(plain)))
            edges += edge
        pieces += (gap, plain)
        length = start + len(plain)
        offsets += (start, length)
        last = plain or last
    return "".join(pieces), offsets, edges, marked


def _target(text: str, edges: str, offsets: list[int]) -> Span | None:
    """Turn the marks into one span. Stretches that touch, such as two bold cells, are joined."""
    if not edges or edges != (OPEN + CLOSE) * (len(edges) // 2):
        return None
    gaps = zip(offsets[1::2], offsets[2::2], strict=False)
    if any(text[end:start].strip() for end, start in gaps):
        return None
    return _spans(text, [offsets[0], offsets[-1]])[0]


def _without_word_spaces(text: str, offsets: list[int]) -> tuple[str, list[int]]:
    """Remove the spaces between Chinese words, so that tidying does not report them as slips.

    The offsets are moved to match.
    """
    kept = [True] * len(text)
    for gap in regex.finditer(r"(?<=\S)\s+(?=\S)", text):
        start, end = gap.span()
        if not separator(text[max(0, start - 3) : start], text[end : end + 5]):
            kept[start:end] = [False] * (end - start)
    moved = [0]
    for keep in kept:
        moved.append(moved[-1] + keep)
    joined = "".join(char for char, keep in zip(text, kept, strict=True) if keep)
    return joined, [moved[at] for at in offsets]


def _spans(text: str, offsets: Sequence[int]) -> list[Span | None]:
    """Pair the offsets up into spans, without any space at either end. An empty span is None."""
    spans: list[Span | None] = []
    for start, end in zip(offsets[::2], offsets[1::2], strict=True):
        start += text[start : start + 1] == " "
        end -= text[end - 1 : end] == " "
        spans.append((start, end) if start < end else None)
    return spans
