"""Jieba: a dictionary segmenter that works offline and loads in a tenth of a second."""

from collections.abc import Sequence
from functools import lru_cache
from importlib.metadata import version

import rjieba

from psynorm.core.provenance import Card
from psynorm.text.script import simplified
from psynorm.text.segmenters import HANZI_WORDS, Segmenter, SegmenterSpec, tag_sets
from psynorm.text.spans import Span


class JiebaSegmenter(Segmenter):
    function_tags = tag_sets.ICTCLAS
    dictionary_words = HANZI_WORDS

    def __init__(self, spec: SegmenterSpec, device: str) -> None:
        # The module's own instance is shared with the rest of the process, so it gets no words.
        self._jieba = rjieba.Jieba() if spec.user_words else rjieba
        for word in spec.user_words:
            self._jieba.add_word(simplified(word), None, None)
        self._tag_word = lru_cache(maxsize=200_000)(self._look_up_tag)
        self.card = Card(
            "jieba (rjieba)", version("rjieba"), "MIT", unit="ICTCLAS tags, by dictionary look-up"
        )

    def cut(self, texts: Sequence[str]) -> list[list[Span]]:
        # The dictionary is in simplified characters.
        tokenize = self._jieba.tokenize
        return [
            [(start, end) for word, start, end in tokenize(simplified(text)) if not word.isspace()]
            for text in texts
        ]

    def tag(self, texts: Sequence[str], words: Sequence[Sequence[Span]]) -> list[list[str | None]]:
        return [
            [self._tag_word(text[start:end]) for start, end in spans]
            for text, spans in zip(texts, words, strict=True)
        ]

    def _look_up_tag(self, word: str) -> str:
        """A word that jieba would cut further, such as 买了, gets its parts' tags: v+ul."""
        return "+".join(tag for _, tag in self._jieba.tag(simplified(word)))
