"""Words between spaces, with punctuation apart."""

from collections.abc import Sequence

import regex

from psynorm import __version__
from psynorm.core.provenance import Card
from psynorm.text.segmenters import Segmenter, SegmenterSpec
from psynorm.text.spans import Span

_WORD = regex.compile(
    r"""(?:\p{L}\.){2,}                             # U.S., e.g.
      | \b(?:Mr|Mrs|Ms|Dr|Prof|St)\.
      | \w+(?:(?:['’-]|(?<=\d)[.,:/](?=\d))\w+)*    # didn't, well-known, 3.5
      | \.{2,} | -{2,} | \S""",
    regex.VERBOSE,
)


class WhitespaceSegmenter(Segmenter):
    def __init__(self, spec: SegmenterSpec, device: str) -> None:
        self.card = Card("whitespace and punctuation", __version__, "MIT")

    def cut(self, texts: Sequence[str]) -> list[list[Span]]:
        return list(map(spaced_words, texts))


def spaced_words(text: str) -> list[Span]:
    return [match.span() for match in _WORD.finditer(text)]
