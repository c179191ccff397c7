"""What the pipeline is given: texts with their marks resolved to spans."""

from typing import Literal, NamedTuple

from psynorm.text.script import bare_span
from psynorm.text.spans import Span
from psynorm.text.typography import typed_spans


class Region(NamedTuple):
    name: str  # its column's name, or its number from 1
    start: int
    end: int


class Stimulus(NamedTuple):
    """One tidied, unmarked text. Spans index `text`, are not empty, and have no outer spaces."""

    text: str  # empty where the cell could not be scored
    context: str = ""  # the model reads context + text, so any joining space is included
    regions: tuple[Region, ...] = ()  # if any, they hold every character but the spaces
    target: Span | None = None
    words: tuple[Span, ...] | None = None  # the user's own; the segmenter cuts any other text
    # --target COL: where the named word stands in the text. Which of these places are whole
    # words is known only after segmentation, so the pipeline chooses. `target` is then None.
    candidates: tuple[Span, ...] = ()
    occurrence: Literal["first", "last"] | None = None
    # What participants read: the text before it was tidied. Empty if tidying changed nothing.
    typed: str = ""

    @property
    def typed_regions(self) -> list[str]:
        """The text of each region, as it was typed."""
        spans = [(region.start, region.end) for region in self.regions]
        if self.typed and spans:
            return [self.typed[start:end] for start, end in typed_spans(self.typed, spans)]
        return [self.text[start:end] for start, end in spans]


def bare_target(stimulus: Stimulus) -> Span:
    """Leave out the target's punctuation, so that 马车。 keeps its stop when it is replaced."""
    return bare_span(stimulus.text, stimulus.target or (0, 0))


def with_word(stimulus: Stimulus, word: str) -> Stimulus:
    """Put `word` in the target's place, and move every mark after it."""
    start, end = bare_target(stimulus)
    if stimulus.text[start:end] == word:
        return stimulus

    def moved(a: int, b: int) -> Span:
        """Move a span. An edge that lay inside the old word goes to the end of the new one."""
        a, b = (at if at <= start else max(at, end) - end + start + len(word) for at in (a, b))
        return a, b

    regions = (Region(name, *moved(*span)) for name, *span in stimulus.regions)
    words = (moved(*span) for span in stimulus.words or ())
    typed = stimulus.typed
    if typed:
        ((typed_start, typed_end),) = typed_spans(typed, [(start, end)])
        typed = typed[:typed_start] + word + typed[typed_end:]
    return Stimulus(
        stimulus.text[:start] + word + stimulus.text[end:],
        stimulus.context,
        tuple(region for region in regions if region.start < region.end),
        moved(*stimulus.target or (0, 0)),
        tuple((a, b) for a, b in words if a < b) or None,
        typed=typed,
    )
