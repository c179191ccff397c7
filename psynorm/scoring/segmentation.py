"""Cut stimuli into words, so that every mark falls on a word boundary."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from psynorm.scoring.stimulus import Stimulus
from psynorm.text.script import is_unspaced
from psynorm.text.segmenters import Segmenter
from psynorm.text.spans import Span, cover


class Segmented(NamedTuple):
    words: list[Sequence[Span]]
    targets: list[Span | None]
    doubtful: list[int]  # stimuli whose named target was found only inside a longer word


def segment(stimuli: Sequence[Stimulus], segmenter: Segmenter) -> Segmented:
    """Find each stimulus's words, and the place of a target that was named instead of marked."""
    cut = iter(segmenter.cut([each.text for each in stimuli if each.words is None]))
    words: list[Sequence[Span]] = [next(cut) if s.words is None else s.words for s in stimuli]
    _cut_the_rest(stimuli, words, segmenter)
    targets = [each.target for each in stimuli]
    doubtful = []

    # The segmenter saw no marks. Where a word crosses one, segment each side of it separately.
    again: list[tuple[int, Span]] = []
    for i, stimulus in enumerate(stimuli):
        if not (stimulus.regions or stimulus.target or stimulus.candidates):
            continue
        marks = {edge for _, *edges in stimulus.regions for edge in edges}
        if stimulus.candidates:
            whole = [
                span
                for span in stimulus.candidates
                if all(edge in marks or not _inside_word(edge, words[i]) for edge in span)
            ]
            targets[i] = _choose_target(stimulus, whole)
            if targets[i] and targets[i] not in whole:
                doubtful.append(i)
        marks.update(targets[i] or ())
        if crossed := {mark for mark in marks if _inside_word(mark, words[i])}:
            if stimulus.words is not None:
                words[i] = cover(stimulus.text, [*words[i], *((at, at) for at in crossed)])
                continue
            stretches = pairwise(sorted({0, len(stimulus.text), *marks}))
            again += [(i, stretch) for stretch in stretches if crossed.intersection(stretch)]
    recut = segmenter.cut([stimuli[i].text[start:end] for i, (start, end) in again])
    for (i, (start, end)), spans in zip(again, recut, strict=True):
        outside = [word for word in words[i] if word[1] <= start or word[0] >= end]
        words[i] = sorted([*outside, *((start + a, start + b) for a, b in spans)])
    return Segmented(words, targets, doubtful)


def _cut_the_rest(
    stimuli: Sequence[Stimulus], words: list[Sequence[Span]], segmenter: Segmenter
) -> None:
    """Segment any text that the user's own words do not cover, and add it to `words`."""
    rest = [
        (i, start, end)
        for i, each in enumerate(stimuli)
        if each.words is not None
        for (_, start), (end, _) in pairwise([(0, 0), *each.words, (len(each.text), 0)])
        if each.text[start:end].strip()
    ]
    cut = segmenter.cut([stimuli[i].text[start:end] for i, start, end in rest]) if rest else []
    for (i, start, _), spans in zip(rest, cut, strict=True):
        words[i] = sorted([*words[i], *((start + a, start + b) for a, b in spans)])


def _inside_word(offset: int, words: Sequence[Span]) -> bool:
    before = bisect_left(words, (offset, 0)) - 1
    return before >= 0 and words[before][1] > offset


def _choose_target(stimulus: Stimulus, whole: Sequence[Span]) -> Span | None:
    """Choose among the places where a named target occurs. Return None if that is ambiguous."""
    places = whole
    start, end = stimulus.candidates[0]
    if is_unspaced(stimulus.text[start:end]) and len(whole) < 2:
        # Without spaces, word boundaries are only a guess, so a match inside a word still counts.
        places = stimulus.candidates
    if len(places) == 1 or (places and stimulus.occurrence):
        return places[0 if stimulus.occurrence == "first" else -1]
    return None
