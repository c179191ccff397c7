"""--user-dict: words that stay whole, whatever the segmenter would make of them."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import regex

from psynorm.text.decoding import read_text
from psynorm.text.script import UNSPACED, lower_case, simplified
from psynorm.text.segmenters import Segmenter
from psynorm.text.spans import Span, cover
from psynorm.text.typography import tidy

# What jieba's, HanLP's and Kiwi's own dictionaries put after a word: a count, a tag, or both.
_COUNT_AND_TAG = regex.compile(
    rf"""(?: \t.*
           | \s+\d+ (?:\s+[A-Za-z]+)?
           | (?<=[{UNSPACED}\p{{Hangul}}]) \s+(?:[a-z]{{1,4}}|N[NRT][GP]?|VV) (?:\s+\d+)?
           | \s+(?:n[rstz]?|eng) (?:\s+\d+)?
         )$""",
    regex.VERBOSE,
)
_LETTER = rf"[^\W_{UNSPACED}]"
_INSIDE_A_WORD = regex.compile(rf"(?<={_LETTER})(?=['-]?{_LETTER})|(?<={_LETTER}['-])(?={_LETTER})")
_NAME_DOTS = str.maketrans("•・‧", "···")  # 玛丽·居里 is typed with any of these


def read_user_words(path: Path) -> tuple[str, ...]:
    """Read one word a line, tidied as stimuli are. A word may hold spaces, as Blue Sky乐队 does."""
    lines = map(str.strip, read_text(path, "--user-dict").splitlines())
    words = (tidy(_COUNT_AND_TAG.sub("", line)).text for line in lines)
    return tuple(dict.fromkeys(filter(None, words)))


class WithUserWords(Segmenter):
    """Wraps a segmenter, and rejoins each of the user's words that it cuts apart."""

    def __init__(self, segmenter: Segmenter, words: Collection[str]) -> None:
        self._segmenter, self.card = segmenter, segmenter.card
        self.function_tags = segmenter.function_tags
        self._words = set(map(_comparable, words))
        self._lengths: dict[str, list[int]] = defaultdict(list)  # by first character, longest first
        for length, first in sorted({(len(word), word[0]) for word in self._words}, reverse=True):
            self._lengths[first].append(length)

    def cut(self, texts: Sequence[str]) -> list[list[Span]]:
        cuts = self._segmenter.cut(texts)
        for text, spans in zip(texts, cuts, strict=True):
            for start, end in self._find(_comparable(text)):
                before = [(a, min(b, start)) for a, b in spans if a < start]
                after = [(max(a, end), b) for a, b in spans if b > end]
                spans[:] = [*before, (start, end), *after]
        return cuts

    def cut_for_ngrams(self, texts: Sequence[str]) -> list[list[Span]]:
        return list(map(cover, texts, self.cut(texts)))

    def tag(self, texts: Sequence[str], words: Sequence[Sequence[Span]]) -> list[list[str | None]]:
        return self._segmenter.tag(texts, words)

    def lemmas(
        self, texts: Sequence[str], words: Sequence[Sequence[Span]]
    ) -> list[list[str | None]] | None:
        return self._segmenter.lemmas(texts, words)

    def _find(self, text: str) -> Iterator[Span]:
        """Find the user's words from the left, longest first. "ice" is not found in "device"."""
        reached = 0
        for start, character in enumerate(text):
            for length in self._lengths.get(character, ()) if start >= reached else ():
                end = start + length
                if (
                    end <= len(text)
                    and text[start:end] in self._words
                    and not (_INSIDE_A_WORD.match(text, start) or _INSIDE_A_WORD.match(text, end))
                ):
                    yield start, end
                    reached = end
                    break


def _comparable(text: str) -> str:
    """Fold script and case. Unlike `Language.fold`, this leaves every character at its offset."""
    return lower_case(simplified(text)).translate(_NAME_DOTS)
