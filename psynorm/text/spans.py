"""A word, a region, a target and a token are all (start, end) in the characters of a text."""

from collections.abc import Iterable
from itertools import pairwise

import regex

Span = tuple[int, int]

_RUN = regex.compile(r"\S+")


def slices(text: str, spans: Iterable[Span]) -> list[str]:
    return [text[start:end] for start, end in spans]


def runs(text: str, start: int, end: int) -> list[Span]:
    """Find the stretches of text[start:end] that lie between its spaces."""
    return [match.span() for match in _RUN.finditer(text, start, end)]


def cover(text: str, spans: Iterable[Span]) -> list[Span]:
    """Complete a segmenter's spans, so that every character but a space is in exactly one word."""
    edges = sorted({0, len(text), *(edge for span in spans for edge in span)})
    return [word for start, end in pairwise(edges) for word in runs(text, start, end)]
