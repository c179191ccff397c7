"""The one preparation that a corpus gets before training, and a stimulus before scoring."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import regex

from psynorm.text.script import lower_case, simplified, traditional
from psynorm.text.segmenters import Segmenter
from psynorm.text.spans import Span

_WIDE_ALPHANUMERIC = regex.compile(r"[０-９Ａ-Ｚａ-ｚ]")
_WIDE_END = r"""[。！？]+[”’」』"]*"""
# An ASCII stop ends a sentence before a capital, unless it closes an initial or an abbreviation.
_SHORT_FORM = r"\p{Lu}|Mrs?|Ms|Dr|Prof|St|Mt|Gen|Col|Lt|Rev|Capt|vs?|cf|e\.g|i\.e"
_ASCII_END = rf"""
    (?: [!?] | \. (?<! \b (?:{_SHORT_FORM}) \. ) ) [”’"')\]]*
    (?= \s+ [“‘"'(\[]* [\p{{Lu}}\p{{Hangul}}] )"""
_SENTENCE_END = regex.compile(rf"(?=[。！？.!?]) (?: {_WIDE_END} | {_ASCII_END} )", regex.VERBOSE)


@dataclass(frozen=True)
class Preparation:
    """How a model's text was prepared. The defaults leave a text as it is."""

    script: Literal["simplified", "traditional"] | None = None
    lower_case: bool = False
    ascii_width: bool = False
    split_sentences: bool = False

    def normalise(self, text: str) -> str:
        """Respell the text as the model does. Every character keeps its offset."""
        if self.script:
            text = simplified(text) if self.script == "simplified" else traditional(text)
        if self.ascii_width:
            text = _WIDE_ALPHANUMERIC.sub(lambda match: chr(ord(match[0]) - 0xFEE0), text)
        return lower_case(text) if self.lower_case else text

    def sentences(self, text: str) -> list[Span]:
        """Cut the text wherever the model restarts at <s>. Do this before lower-casing it."""
        return sentence_spans(text) if self.split_sentences else [(0, len(text))]


def sentence_spans(text: str) -> list[Span]:
    """Cut a text into sentences, each ending after its full stop and any closing quotes."""
    edges = [0, *(match.end() for match in _SENTENCE_END.finditer(text)), len(text)]
    return [(start, end) for start, end in pairwise(edges) if text[start:end].strip()]


def prepare(
    texts: Sequence[str], preparation: Preparation, segmenter: Segmenter | None
) -> list[tuple[str, list[list[Span]]]]:
    """Return each text, normalised, with the token spans of each of its sentences.

    With no segmenter, a token is a character.
    """
    normalised = [preparation.normalise(text) for text in texts]
    bounds = [preparation.sentences(text) for text in texts]
    sentences = [
        text[start:end]
        for text, spans in zip(normalised, bounds, strict=True)
        for start, end in spans
    ]
    tokens = iter(segmenter.cut_for_ngrams(sentences) if segmenter else map(_characters, sentences))
    return [
        (text, [[(shift + a, shift + b) for a, b in next(tokens)] for shift, _ in spans])
        for text, spans in zip(normalised, bounds, strict=True)
    ]


def _characters(text: str) -> list[Span]:
    return [(i, i + 1) for i, character in enumerate(text) if not character.isspace()]
