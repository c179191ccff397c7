"""How much of a stimulus a question shows."""

from collections.abc import Sequence
from enum import StrEnum

import pandas as pd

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


def with_targets(stimuli: Sequence[Stimulus], scores: pd.DataFrame) -> list[Stimulus]:
    """Give the stimuli the targets that scoring placed, as it does for `--target COL`."""
    if "target_start" not in scores:
        return list(stimuli)
    spans = zip(scores["target_start"].tolist(), scores["target_end"].tolist(), strict=True)
    return [
        stimulus if pd.isna(start) else stimulus._replace(target=(int(start), int(end)))
        for stimulus, (start, end) in zip(stimuli, spans, strict=True)
    ]
