"""Segmenters cut a text into words and tag them. Each is imported only when it is chosen."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from importlib import import_module
from typing import Any, Literal

import regex

from psynorm.core.errors import require_choice
from psynorm.core.provenance import Card
from psynorm.text.languages import Language
from psynorm.text.spans import Span, slices

SEGMENTERS = {
    "hanlp": "HanLPSegmenter",
    "jieba": "JiebaSegmenter",
    "kiwi": "KiwiSegmenter",
    "mecab": "MeCabSegmenter",
    "spacy": "SpacySegmenter",
    "whitespace": "WhitespaceSegmenter",
}
HANZI_WORDS = regex.compile(r"[\u4e00-\u9fd5]+")


@dataclass(frozen=True)
class SegmenterSpec:
    """All that it takes to build the same segmenter again, in another process or year."""

    name: str
    hanlp_tok: str = "COARSE_ELECTRA_SMALL_ZH"
    hanlp_pos: str = "CTB9_POS_ELECTRA_SMALL"
    user_words: tuple[str, ...] = ()
    spacy_model: str = ""

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "SegmenterSpec":
        return cls(**{**fields, "user_words": tuple(fields.get("user_words", ()))})


@dataclass(frozen=True)
class ParserSpec:
    """All that it takes to load a dependency parser: see `text/parsing.py`."""

    library: Literal["hanlp", "spacy"]
    model: str  # its name or its folder
    language: Language


class Segmenter(ABC):
    """A subclass is built as `Subclass(spec, device)`, and sets `card`."""

    card: Card
    function_tags = ""  # a regular expression that matches its tags for function words
    # Matches the --user-dict words that its own dictionary can take. `WithUserWords` has the rest.
    dictionary_words = regex.compile("(*FAIL)")

    @abstractmethod
    def cut(self, texts: Sequence[str]) -> list[list[Span]]:
        """Find each text's words, in order. Together they hold every character but the spaces."""

    def cut_for_ngrams(self, texts: Sequence[str]) -> list[list[Span]]:
        """As `cut`, but no word holds a space, since spaces divide the words of an ARPA file."""
        return self.cut(texts)

    def tag(self, texts: Sequence[str], words: Sequence[Sequence[Span]]) -> list[list[str | None]]:
        """Find each word's part of speech. The words need not be those that `cut` gave."""
        return [[None] * len(spans) for spans in words]

    def lemmas(
        self, texts: Sequence[str], words: Sequence[Sequence[Span]]
    ) -> list[list[str | None]] | None:
        """Find each word's dictionary form. Return None if this segmenter knows none."""
        return None

    def terms(self, texts: Sequence[str]) -> list[list[str]]:
        """Return each text's words as strings, for counting."""
        return list(map(slices, texts, self.cut(texts)))


@cache
def load_segmenter(spec: SegmenterSpec, device: str = "cpu") -> Segmenter:
    require_choice("--segmenter", spec.name, SEGMENTERS)
    kind = getattr(import_module(f"{__name__}.{spec.name}"), SEGMENTERS[spec.name])
    own = tuple(filter(kind.dictionary_words.fullmatch, spec.user_words))
    segmenter = kind(replace(spec, user_words=own), device)
    if others := set(spec.user_words).difference(own):
        from psynorm.text.segmenters.user_words import WithUserWords

        return WithUserWords(segmenter, others)
    return segmenter
