"""With --predictions: the words that each model expects in the target's place."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd

from psynorm.scoring.batch import Batch, ModelValues, Spans
from psynorm.scoring.measure import INFORMATION, ModelMeasure


def _summaries(batch: Batch) -> dict[str, pd.DataFrame]:
    """By model, a row for each stimulus. The row of a stimulus with no target is empty."""
    from psynorm.scoring.prediction.tables import PredictionSettings, predict_after, summarise

    units, options = batch.units, batch.options
    rows = np.flatnonzero(units.targets.exists)
    ends = units.start[units.targets.first[rows]] - units.passage_start[rows]
    whole = [each.context + each.text for each in units.stimuli]
    before = [whole[row][:end] for row, end in zip(rows, ends, strict=True)]
    settings = PredictionSettings(options.predictions, not options.no_bos)
    found = predict_after(before, batch.toolkit, settings)
    return {
        label: summarise(predictions, "nats").set_axis(rows).reindex(range(len(whole)))
        for label, predictions in found.items()
    }


def _from_summary(name: str) -> Callable[[Spans, ModelValues], Any]:
    def compute(spans: Spans, model: ModelValues) -> Any:
        if not spans.batch.options.predictions:
            return None
        return spans.batch.once(_summaries)[model.label][name].array

    return compute


PREDICTIONS = ModelMeasure(
    name="predictions",
    meaning="The likeliest words in its place, with their probabilities",
    fills=("target",),
    rank=90,
    compute=_from_summary("predictions"),
)
COVERED = ModelMeasure(
    name="covered",
    meaning="The probability of all the words searched, in its place",
    unit="probability",
    fills=("target",),
    rank=90,
    compute=_from_summary("covered"),
)
CONSTRAINT = ModelMeasure(
    name="constraint",
    meaning="The probability of the likeliest word in its place",
    unit="probability",
    fills=("target",),
    rank=90,
    compute=_from_summary("constraint"),
)
WORD_ENTROPY = ModelMeasure(
    name="word_entropy",
    meaning="Entropy over whole next words, in its place",
    unit=INFORMATION,
    fills=("target",),
    rank=90,
    compute=_from_summary("word_entropy_nats"),
)
