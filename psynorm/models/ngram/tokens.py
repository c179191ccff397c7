"""Cut passages into a model's own words, and lay them end to end as one stream."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np

from psynorm.core.ragged import expand, starts_of
from psynorm.models.ngram.vocabulary import BOS, EOS, Piece
from psynorm.models.protocol import Passage
from psynorm.text.preparation import Preparation, prepare
from psynorm.text.segmenters import Segmenter
from psynorm.text.spans import Span, cover

Prepared = tuple[str, list[list[Span]]]  # the normalised text, and the words of each sentence

_CHUNK = 2_000  # passages segmented at once, which limits memory
# Stand-ins for the start and end tokens. They contain a space, which no real word does.
_MARKERS = {" open": [Piece(BOS, 0, 0)], " close": [Piece(EOS, 0, 0)]}


class Stream(NamedTuple):
    """The tokens of a batch, as parallel arrays.

    BOS opens each sentence and EOS closes each passage. Both have empty spans.
    """

    word: np.ndarray
    passage: np.ndarray
    start: np.ndarray
    end: np.ndarray
    flags: np.ndarray


@dataclass(frozen=True)
class Tokenizer:
    preparation: Preparation
    segmenter: Callable[[], Segmenter] | None  # None for characters
    takes_users_words: bool
    pieces: Callable[[str], list[Piece]]

    def stream(self, passages: Sequence[Passage]) -> Stream:
        # Each distinct form is looked up, and split if need be, only once.
        numbers: dict[str, int] = defaultdict(count().__next__)
        forms: list[int] = []
        starts: list[int] = []
        for first in range(0, len(passages), _CHUNK):
            for text, sentences in self._prepare(passages[first : first + _CHUNK]):
                for spans in [spans for spans in sentences if spans] or [[]]:
                    forms += [numbers[" open"], *[numbers[text[a:b]] for a, b in spans]]
                    starts += [0, *[start for start, _ in spans]]
                forms.append(numbers[" close"])
                starts.append(len(text))
        pieces = [_MARKERS.get(form) or self.pieces(form) for form in numbers]
        table = np.array([piece for split in pieces for piece in split], np.int64).reshape(-1, 4)
        counts, form = np.array(list(map(len, pieces)), np.int64), np.array(forms, np.int64)
        rows = expand(starts_of(counts)[form], np.cumsum(counts)[form])
        word, start, end, flags = (column[rows] for column in table.T)
        shift = np.repeat(np.array(starts, np.int64), counts[form])
        passage = np.cumsum(word == EOS) - (word == EOS)
        return Stream(word, passage, shift + start, shift + end, flags)

    def history(self, text: str) -> tuple[Stream, bool]:
        """Return the tokens of the sentence that the next word would be in.

        The second value is True if an earlier sentence in `text` was dropped.
        """
        start, _ = self.preparation.sentences(f"{text} Next")[-1]
        return Stream(*(values[:-1] for values in self.stream([Passage(text[start:])]))), start > 0

    def _prepare(self, passages: Sequence[Passage]) -> list[Prepared]:
        given = [passage.words if self.takes_users_words else None for passage in passages]
        # If the user divided the words themselves, only the context needs segmenting.
        uncut = [
            passage.text[: words[0][0]] if words else passage.text
            for passage, words in zip(passages, given, strict=True)
        ]
        segmenter = self.segmenter() if self.segmenter and any(uncut) else None
        prepared = prepare(uncut, self.preparation, segmenter)
        return [
            self._with_words(passage.text, cut, words) if words else cut
            for passage, cut, words in zip(passages, prepared, given, strict=True)
        ]

    def _with_words(self, text: str, context: Prepared, words: Sequence[Span]) -> Prepared:
        spans = cover(text, [*(span for spans in context[1] for span in spans), *words])
        return self.preparation.normalise(text), [
            [span for span in spans if start <= span[0] < end]
            for start, end in self.preparation.sentences(text)
        ]
