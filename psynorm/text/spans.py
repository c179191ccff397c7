"""A word, a region, a target and a token are all (start, end) in the characters of a text."""

from collections.abc import Iterable
from itertools import pairwise

import regex

Span = tuple[int, int]

_RUN = regex.compile(r"\S+")


def runs(text: str, start: int, end: int) -> list[Span]:
    """The stretches of text[start:end] between its spaces."""
    return [match.span() for match in _RUN.finditer(text, start, end)]


def cover(text: str, spans: Iterable[Span]) -> list[Span]:
    """Make a segmenter's spans into words that hold every character but the spaces, once."""
    edges = sorted({0, len(text), *(edge for span in spans for edge in span)})
    return [word for start, end in pairwise(edges) for word in runs(text, start, end)]
