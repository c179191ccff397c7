"""What the pipeline is given: texts with their marks resolved to spans."""

from typing import Literal, NamedTuple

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
