"""The regions in which a sentence is shown to participants, and the predictors of each."""

import unicodedata
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
import pandas as pd

from psynorm.core.columns import PREVIOUS_PLACES
from psynorm.core.ragged import expand
from psynorm.core.tables import KEY
from psynorm.design.measures import SURPRISALS
from psynorm.human.extents import with_targets
from psynorm.measures.human import HUMAN_MEASURES
from psynorm.scoring.spillover import spillover_columns
from psynorm.scoring.tabulate import as_frame
from psynorm.tasks.shared.participants import language_of
from psynorm.tasks.shared.study import Study
from psynorm.text.languages import language_for
from psynorm.text.script import is_punctuation, is_unspaced
from psynorm.text.spans import Span
from psynorm.text.typography import tidy, typed_spans

# Our columns of `words` and `regions` that say where a row is, and so predict nothing.
_PLACES = (
    KEY,
    "row",
    "word_index",
    "word",
    "start",
    "end",
    "region",
    "text",
    "typed_text",
    "target_offset",
    "is_punct",
    "flags",
)
_SIZES = ("n_chars", "strokes")  # these add up over words, as surprisal does


class ShownRegions:
    """Rows are those of `study.table`, and spans index a stimulus's tidied text."""

    def __init__(self, study: Study) -> None:
        self._scored = study.require_scores()
        self.stimuli = with_targets(study.stimuli, self._scored.scores)
        stated = self._scored.settings.get("language")
        self.language = language_for(stated) if stated else language_of(self.stimuli)
        self._indexes = self._scored.scores[KEY].tolist()

    def usual(self, row: int) -> list[Span]:
        """Return the marked regions, or else the words."""
        marked = [(region.start, region.end) for region in self.stimuli[row].regions]
        return marked or self.words(row)

    def words(self, row: int) -> list[Span]:
        """Return the words, each with its punctuation, whether or not regions are marked."""
        text = self.stimuli[row].text
        spans: list[Span] = []
        needs_space = self.language.spaced and not is_unspaced(text)  # to divide two regions
        has_word = is_open = False  # of the last span: it holds a word; it ends with ( or the like
        for start, end, is_punct in self._words_of[self._indexes[row]]:
            after_space = text[start - 1 : start] == " "
            opens = is_punct and (
                unicodedata.category(text[start]) in ("Ps", "Pi")
                or (after_space and text[end : end + 1].strip() != "")
            )
            may_divide = has_word and not is_open and (after_space or not needs_space)
            if not spans or (may_divide and (opens or not is_punct)):
                spans.append((start, end))
                has_word = False
            spans[-1] = (spans[-1][0], end)
            has_word, is_open = has_word or not is_punct, opens
        return spans

    def find(self, row: int, texts: Sequence[str]) -> list[Span] | None:
        """Place texts that spell the start of the sentence, as it was scored or as it was typed."""
        stimulus = self.stimuli[row]
        if spans := _spelling(stimulus.text, texts):
            return spans
        if spans := _spelling(stimulus.typed, texts):
            text, edges, _ = tidy(stimulus.typed, [edge for span in spans for edge in span])
            return [_unpadded(text, *span) for span in zip(edges[::2], edges[1::2], strict=True)]
        return None

    def as_typed(self, row: int, spans: list[Span]) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """Return each region's text as the user typed it, and the space after it, if any."""
        stimulus = self.stimuli[row]
        text = stimulus.typed or stimulus.text
        typed = typed_spans(text, spans) if stimulus.typed else spans
        gaps = [" " * (" " in text[left[1] : right[0]]) for left, right in pairwise(typed)]
        return tuple(text[start:end] for start, end in typed), (*gaps, "")

    def target_offsets(self, row: int, spans: list[Span]) -> list[int | None]:
        """Count each region's distance from the target: 0 in it, -1 before it, 1 after it."""
        if not (target := self.stimuli[row].target):
            return [None] * len(spans)
        first = sum(end <= target[0] for _, end in spans)
        last = sum(start < target[1] for start, _ in spans) - 1
        return [at - first if at < first else max(at - last, 0) for at in range(len(spans))]

    def predictors(self, divisions: Sequence[tuple[int, list[Span]]]) -> pd.DataFrame:
        """Make a row for each span of each (row, spans), in that order.

        A marked region has its values in `regions`, and any other span has those of its words.
        """
        names, offsets, marked = [], [], []
        for row, spans in divisions:
            own = {region[1:]: at for at, region in enumerate(self.stimuli[row].regions)}
            stored = self._region_rows.get(self._indexes[row], ()) if own else ()
            for number, span in enumerate(spans, 1):
                at = own.get(span)
                names.append(str(number) if at is None else self.stimuli[row].regions[at].name)
                marked.append(-1 if at is None else stored[at])
            offsets += self.target_offsets(row, spans)
        table = self._from_words(divisions)
        if (is_marked := np.array(marked) >= 0).any():
            regions = self._measures(self._scored.regions).reindex(marked).set_axis(table.index)
            for name, values in regions.items():
                table[name] = values.where(is_marked, table.get(name))
        places = {"region": names, "target_offset": pd.array(offsets, "Int64")}
        return pd.concat([pd.DataFrame(places), table, self._spillover(table, divisions)], axis=1)

    def _spillover(
        self, table: pd.DataFrame, divisions: Sequence[tuple[int, list[Span]]]
    ) -> pd.DataFrame:
        """Make the columns of --spillover anew, as shown regions need not be the scored ones."""
        known = self._scored.columns
        own = {known[name]: values for name, values in table.items() if name in known}
        texts = np.repeat(np.arange(len(divisions)), [len(spans) for _, spans in divisions])
        has_words = [
            not is_punctuation(self.stimuli[row].text[start:end])
            for row, spans in divisions
            for start, end in spans
        ]
        reach = self._scored.settings.get("spillover", 0)
        return as_frame(spillover_columns(own, texts, has_words, reach))

    def _from_words(self, divisions: Sequence[tuple[int, list[Span]]]) -> pd.DataFrame:
        """One word gives all its values. Several give only the values that add up."""
        words = self._scored.words.sort_values([KEY, "start"], ignore_index=True)
        located = [(self._indexes[row], *span) for row, spans in divisions for span in spans]
        index, start, end = np.array(located, np.int64).reshape(-1, 3).T
        # With the sentence's index in the high bits, one search serves all the sentences.
        sentence = words[KEY].to_numpy(np.int64) << 32
        starts, ends = (sentence + words[edge].to_numpy(np.int64) for edge in ("start", "end"))
        start, end = (index << 32) + start, (index << 32) + end
        first, stop = np.searchsorted(starts, start), np.searchsorted(ends, end, "right")
        is_whole = np.isin(start, starts) & np.isin(end, ends)  # it cuts through no word
        stop = np.where(is_whole, stop, first)
        members, owner = expand(first, stop), np.repeat(np.arange(len(first)), stop - first)

        values = self._measures(words).take(members).set_axis(owner)
        content = values[~words["is_punct"].to_numpy(bool)[members]]
        table = content[~content.index.duplicated(keep=False)].reindex(range(len(first)))
        for name in values:
            column = self._scored.columns[name]
            if not column.place and column.measure in (*SURPRISALS, *_SIZES):
                parts = values[name] if column.measure in SURPRISALS else content[name]
                table[name] = parts.groupby(level=0).sum(skipna=False)
        return table.assign(n_words=content.groupby(level=0).size())

    def _measures(self, table: pd.DataFrame) -> pd.DataFrame:
        # People's norms are of whole stimuli, so `cloze` or `constraint` here is the user's factor.
        known = self._scored.columns.keys() - {*_PLACES, *HUMAN_MEASURES}
        ours = [name for name in table if name in known]
        ours = [name for name in ours if self._scored.columns[name].place not in PREVIOUS_PLACES]
        return table[ours].reset_index(drop=True)

    @cached_property
    def _words_of(self) -> Mapping[int, list[tuple[int, int, bool]]]:
        """The start and end of each word, and whether it is punctuation, by `sentence_index`."""
        found: dict[int, list[tuple[int, int, bool]]] = {index: [] for index in self._indexes}
        words = self._scored.words.sort_values([KEY, "start"])
        columns = (words[name].tolist() for name in (KEY, "start", "end", "is_punct"))
        for index, start, end, is_punct in zip(*columns, strict=True):
            found.setdefault(index, []).append((start, end, is_punct))
        return found

    @cached_property
    def _region_rows(self) -> Mapping[int, np.ndarray]:
        return self._scored.regions.groupby(KEY).indices


def _spelling(text: str, parts: Sequence[str]) -> list[Span] | None:
    spans, at = [], 0
    for part in parts:
        start = text.find(part, at)
        if not part or start < 0 or text[at:start].strip():
            return None
        at = start + len(part)
        spans.append((start, at))
    return spans


def _unpadded(text: str, start: int, end: int) -> Span:
    part = text[start:end]
    return end - len(part.lstrip()), start + len(part.rstrip())
