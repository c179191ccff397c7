"""How much of a stimulus a question shows."""

from enum import StrEnum

from psynorm.scoring.stimulus import Stimulus
from psynorm.text.typography import typed_spans


class Extent(StrEnum):
    """For "He opened his umbrella at once.", with the target "umbrella"."""

    FRAME = "frame"  # He opened his
    TARGET = "target"  # He opened his umbrella
    SENTENCE = "sentence"  # He opened his umbrella at once.


def shown_text(stimulus: Stimulus, extent: Extent) -> str | None:
    """Return what participants read, context included. Return None if it needs a missing target."""
    typed = stimulus.typed or stimulus.text
    if extent == Extent.SENTENCE:
        return stimulus.context + typed
    if stimulus.target is None:
        return None
    start, end = typed_spans(typed, [stimulus.target])[0] if stimulus.typed else stimulus.target
    return (stimulus.context + typed[: start if extent == Extent.FRAME else end]).rstrip()
