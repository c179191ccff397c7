"""The units of a batch of stimuli: its words, and the runs of words that are reported.

Offsets here index the stimuli's passages laid end to end, so one search serves the whole batch.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import TypeVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from psynorm.core.ragged import expand, reduce_ranges, starts_of, take_or
from psynorm.models.protocol import Passage
from psynorm.scoring.segmentation import segment
from psynorm.scoring.stimulus import Stimulus
from psynorm.text.script import is_punctuation
from psynorm.text.segmenters import Segmenter
from psynorm.text.spans import Span

T = TypeVar("T")


@dataclass
class Runs:
    """Ranges of words, ascending. An empty range stands for one that does not exist."""

    first: np.ndarray
    stop: np.ndarray

    @property
    def exists(self) -> np.ndarray:
        return self.stop > self.first

    def total(self, values: np.ndarray) -> np.ndarray:
        return reduce_ranges(np.add, values.astype(float), self.first, self.stop, np.nan)

    def joined(self, texts: pd.api.extensions.ExtensionArray) -> pd.api.extensions.ExtensionArray:
        """Join each run's texts with spaces. The result is missing if any of its texts is."""
        chosen = pa.chunked_array(pa.array(texts.take(expand(self.first, self.stop))))
        offsets = np.append(0, np.cumsum(self.stop - self.first))
        missing = pa.array(~self.exists)
        lists = pa.LargeListArray.from_arrays(offsets, chosen.combine_chunks(), mask=missing)
        return pd.array(pc.binary_join(lists, pa.scalar(" ", chosen.type)), "str")


class Units:
    """The words of a batch, as parallel arrays: `start`, `end`, `text`, `sentence` and so on."""

    def __init__(self, stimuli: Sequence[Stimulus], segmenter: Segmenter) -> None:
        self.stimuli = stimuli
        self._segmenter = segmenter
        self._spans, self._targets, self.doubtful_targets = segment(stimuli, segmenter)

        context = np.array([len(each.context) for each in stimuli], np.int64)
        length = context + np.array([len(each.text) for each in stimuli], np.int64)
        self.passage_start = starts_of(length + 1)
        self.text_start = self.passage_start + context

        counts = np.array([len(spans) for spans in self._spans], np.int64)
        self.sentences = Runs(starts_of(counts), np.cumsum(counts))
        self.sentence = np.repeat(np.arange(len(stimuli)), counts)
        edges = np.fromiter(chain.from_iterable(chain.from_iterable(self._spans)), np.int64)
        self.start, self.end = edges.reshape(-1, 2).T + self.text_start[self.sentence]

    def with_context(self) -> "tuple[Units, np.ndarray]":
        """Return units that hold the contexts' words too, and a mask of the scored words."""
        if not any(each.context for each in self.stimuli):
            return self, np.ones(len(self.start), bool)
        before = self._segmenter.cut([each.context for each in self.stimuli])
        stimuli = []
        for (text, context, *_), early, spans in zip(
            self.stimuli, before, self._spans, strict=True
        ):
            late = [(len(context) + start, len(context) + end) for start, end in spans]
            stimuli.append(Stimulus(context + text, words=(*early, *late)))
        whole = Units(stimuli, self._segmenter)
        return whole, whole.start >= self.text_start[whole.sentence]

    def passages(self) -> list[Passage]:
        passages = []
        for stimulus, spans in zip(self.stimuli, self._spans, strict=True):
            context, own = stimulus.context, stimulus.words
            shift = len(context)
            # The space after a context belongs to the text's first word, as any leading space does.
            cuts = [len(context.rstrip()), *[shift + end for _, end in spans]]
            words = own and [(shift + start, shift + end) for start, end in own]
            passages.append(Passage(context + stimulus.text, cuts, words, cuts[0]))
        return passages

    @cached_property
    def context_end(self) -> np.ndarray:
        lengths = [len(each.context.rstrip()) for each in self.stimuli]
        return self.passage_start + np.array(lengths, np.int64)

    @cached_property
    def text(self) -> pd.api.extensions.ExtensionArray:
        return self.slices(self.start, self.end)

    def analysed_by(self, analyse: Callable[[Sequence[str], Sequence[Sequence[Span]]], T]) -> T:
        """Give a tagger or a parser the texts, without their contexts, and their words' spans."""
        return analyse([each.text for each in self.stimuli], self._spans)

    @cached_property
    def pos(self) -> list[str | None]:
        return list(chain.from_iterable(self.analysed_by(self._segmenter.tag)))

    @cached_property
    def tags(self) -> pd.api.extensions.ExtensionArray:
        """`pos` as a column."""
        return pd.array(self.pos, "str")

    @cached_property
    def is_punct(self) -> np.ndarray:
        codes, distinct = pd.factorize(self.text)
        return np.array([is_punctuation(word) for word in distinct.tolist()], bool)[codes]

    @cached_property
    def region_sentence(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.stimuli)), [len(s.regions) for s in self.stimuli])

    @cached_property
    def regions(self) -> Runs:
        spans = [region[1:] for each in self.stimuli for region in each.regions]
        return self._runs(spans, self.region_sentence)

    @cached_property
    def targets(self) -> Runs:
        """Each stimulus's target, or an empty run if it has none."""
        spans = [target or (0, 0) for target in self._targets]
        return self._runs(spans, np.arange(len(spans)))

    def neighbour(self, distance: int) -> Runs:
        """The region, or else the word, this far from each target. Punctuation is skipped."""
        regions = self.regions
        has_regions = np.array([bool(each.regions) for each in self.stimuli], bool)
        lone = np.flatnonzero(~self.is_punct & ~has_regions[self.sentence])
        worded = regions.total(~self.is_punct) > 0
        first = np.sort(np.append(lone, regions.first[worded]))
        stop = np.sort(np.append(lone + 1, regions.stop[worded]))
        if distance < 0:
            at = np.searchsorted(stop, self.targets.first, side="right") + distance
        else:
            at = np.searchsorted(first, self.targets.stop) + distance - 1
        found = self.targets.exists & (at >= 0) & (at < len(first))
        found[found] = self.sentence[first[at[found]]] == np.flatnonzero(found)
        return Runs(take_or(first, at, found, 0), take_or(stop, at, found, 0))

    def without_outer_punctuation(self, runs: Runs) -> Runs:
        words = np.flatnonzero(~self.is_punct)
        first, stop = np.searchsorted(words, runs.first), np.searchsorted(words, runs.stop)
        found = stop > first
        return Runs(take_or(words, first, found, 0), take_or(words + 1, stop - 1, found, 0))

    def text_of(self, runs: Runs) -> pd.api.extensions.ExtensionArray:
        found = runs.exists
        texts = self.slices(self.start[runs.first[found]], self.end[runs.stop[found] - 1])
        return texts.take(np.where(found, np.cumsum(found) - 1, -1), allow_fill=True)

    def slices(self, start: np.ndarray, end: np.ndarray) -> pd.api.extensions.ExtensionArray:
        """Return the text of ascending spans. Arrow cuts them at once, as there may be millions."""
        data, byte_offsets = self._utf8
        edges = np.append(byte_offsets[np.column_stack([start, end]).ravel()], len(data))
        with_gaps = pa.LargeStringArray.from_buffers(len(edges) - 1, pa.py_buffer(edges), data)
        return pd.array(with_gaps.take(np.arange(0, len(with_gaps), 2)), dtype="str")

    @cached_property
    def _utf8(self) -> tuple[pa.Buffer, np.ndarray]:
        """The passages as UTF-8, and the offset of each character's first byte."""
        data = "".join([f"{each.context}{each.text}\n" for each in self.stimuli]).encode()
        return pa.py_buffer(data), np.flatnonzero(np.frombuffer(data, np.uint8) & 0xC0 != 0x80)

    def _runs(self, spans: Sequence[tuple[int, ...]], sentence: np.ndarray) -> Runs:
        start, end = np.array(spans, np.int64).reshape(-1, 2).T + self.text_start[sentence]
        return Runs(np.searchsorted(self.start, start), np.searchsorted(self.start, end))
