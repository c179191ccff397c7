"""Divide sentences into the steps of a maze, and find the steps that share a distractor.

A step is one choice that a participant makes, between a real word and its distractor. A position
is the steps that correspond to each other in the conditions of one item.
"""

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import groupby
from math import nan

from psynorm.scoring.stimulus import Stimulus
from psynorm.tasks.shared.shown_regions import ShownRegions
from psynorm.tasks.shared.study import Study
from psynorm.text.languages import Language
from psynorm.text.script import bare_span, traditional, traditional_lead, without_outer_punctuation
from psynorm.text.spans import Span

_LONGEST_REGION = 4  # in hanzi: there are too few longer words to match a longer region


@dataclass(eq=False)
class Step:
    row: int  # of `Study.table`
    number: int  # from 1
    shown: str  # as it was typed, with its punctuation
    word: str  # as the model reads it, without its punctuation
    before: str  # all that the model reads before `word`
    is_traditional: bool
    distractor: str | None = None  # as it is shown
    surprisal: float = nan  # in bits, as is the distractor's
    distractor_surprisal: float = nan

    def spell(self, word: str) -> str:
        """Give a word the real word's capitals and Chinese script."""
        if self.is_traditional:
            return traditional(word)
        if len(self.word) > 1 and self.word.isupper():
            return word.upper()
        return word[0].upper() + word[1:] if self.word[0].isupper() else word

    def punctuate(self, word: str) -> str:
        """Give a word the real word's punctuation: for “Stop, the word Lamp becomes “Lamp,"""
        start, end = bare_span(self.shown, (0, len(self.shown)))
        return self.shown[:start] + word + self.shown[end:]


@dataclass(eq=False)
class Position:
    steps: list[Step]
    item_words: set[str]  # the item's words and distractors, folded; its positions share this set


def lay_out(study: Study) -> tuple[list[list[Step]], list[Position]]:
    """Return the steps of each sentence, and the positions. A first word is in no position."""
    shown = ShownRegions(study)
    items = defaultdict(list)
    for row, item in enumerate(study.design.rows[["role", "item"]].itertuples(index=False)):
        if shown.stimuli[row].text:
            items[item].append(row)

    sentences, positions = [], []
    for rows in items.values():
        stimuli = [shown.stimuli[row] for row in rows]
        spans = [_spans(shown, row) for row in rows]
        versions = [_steps(shown, *each) for each in zip(rows, spans, strict=True)]
        aligned: dict[Hashable, list[Step]] = defaultdict(list)
        for steps, places in zip(versions, _places(stimuli, spans), strict=True):
            for step, place in zip(steps[1:], places[1:], strict=True):
                aligned[place].append(step)
        words = {shown.language.fold(step.word) for steps in versions for step in steps}
        groups = list(aligned.values())
        if not shown.language.spaced:
            groups = _without_moved_words(groups, versions)
        positions += [Position(steps, words) for steps in groups]
        sentences += versions
    return sorted(sentences, key=lambda steps: steps[0].row), positions


def _without_moved_words(groups: list[list[Step]], versions: list[list[Step]]) -> list[list[Step]]:
    """Divide a position by length if the conditions differ there in their order of words.

    In 揍了/服务生 against 服务生/揍了, 揍了 should still get a distractor of two hanzi.
    """
    words_of = {steps[0].row: {step.word for step in steps} for steps in versions}
    divided: list[list[Step]] = []
    for steps in groups:
        moved = any(a.word != b.word and a.word in words_of[b.row] for a in steps for b in steps)
        by_length = defaultdict(list)
        for step in steps:
            by_length[len(step.word) if moved else 0].append(step)
        divided += by_length.values()
    return divided


def _spans(shown: ShownRegions, row: int) -> list[Span]:
    """Return the words, each with its punctuation. In Chinese, a short region stays whole."""
    stimulus, words = shown.stimuli[row], shown.words(row)
    if shown.language.spaced or not stimulus.regions:
        return words
    spans: list[Span] = []
    for _, group in groupby(words, lambda span: _region_of(stimulus, span)):
        parts = list(group)
        whole = parts[0][0], parts[-1][1]
        text = without_outer_punctuation(stimulus.text[slice(*whole)])
        spans += [whole] if len(text) <= _LONGEST_REGION and text.isalnum() else parts
    return spans


def _steps(shown: ShownRegions, row: int, spans: list[Span]) -> list[Step]:
    text, context, *_ = shown.stimuli[row]
    is_traditional = _is_traditional(context + text, shown.language)
    steps = []
    for number, (span, typed) in enumerate(zip(spans, shown.as_typed(row, spans)[0], strict=True)):
        start, end = bare_span(text, span)
        before = context + text[:start]
        steps.append(Step(row, number + 1, typed, text[start:end], before, is_traditional))
    return steps


def _is_traditional(text: str, language: Language) -> bool:
    """Go by the majority, since simplified text may hold a character that looks traditional."""
    return language.is_traditional(text) and traditional_lead(text) >= 0


def _places(stimuli: Sequence[Stimulus], spans: Sequence[list[Span]]) -> list[list[Hashable]]:
    """Label the steps of an item's versions, so that steps which correspond have one label."""
    versions = list(zip(stimuli, spans, strict=True))
    if all(each.regions for each in stimuli):
        names = {tuple(region.name for region in each.regions) for each in stimuli}
        # Regions that are only numbered do not line up if one version has more of them.
        if len(names) == 1 or not all(name.isdecimal() for each in names for name in each):
            return [_by_region(*version) for version in versions]
    if all(each.target for each in stimuli):
        return [_around_target(*version) for version in versions]
    words = [[each.text[slice(*bare_span(each.text, s))] for s in its] for each, its in versions]
    return [_by_wording(each, max(words, key=len)) for each in words]


def _by_region(stimulus: Stimulus, spans: list[Span]) -> list[Hashable]:
    return _numbered([stimulus.regions[_region_of(stimulus, span)].name for span in spans])


def _around_target(stimulus: Stimulus, spans: list[Span]) -> list[Hashable]:
    """Count backwards from the target's start, and forwards within it and from its end."""
    start, end = stimulus.target or (0, 0)
    first, stop = sum(b <= start for _, b in spans), sum(a < end for a, _ in spans)
    parts = ["target"] * (stop - first) + ["after"] * (len(spans) - stop)
    return [*range(-first, 0), *_numbered(parts)]


def _by_wording(words: list[str], longest: list[str]) -> list[Hashable]:
    """With no marks, line a version up with the longest one, allowing for words that it lacks."""
    if len(words) == len(longest):
        return list(range(len(words)))
    places: list[Hashable] = []
    for _, first, stop, start, end in SequenceMatcher(None, words, longest, False).get_opcodes():
        places += [at if at < end else (end, at) for at in range(start, start + stop - first)]
    return places


def _numbered(names: list[str]) -> list[Hashable]:
    """Tell equal names apart: a, a, b gives (a, 1), (a, 2), (b, 1)."""
    seen: Counter[str] = Counter()
    numbered: list[Hashable] = []
    for name in names:
        seen[name] += 1
        numbered.append((name, seen[name]))
    return numbered


def _region_of(stimulus: Stimulus, span: Span) -> int:
    start, _ = bare_span(stimulus.text, span)
    return sum(region.end <= start for region in stimulus.regions)
