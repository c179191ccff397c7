"""Sentences as words to be shaded by their surprisal, for the page, the notebook and the plot."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from psynorm.core.tables import Tables
from psynorm.design.measures import SURPRISALS

_DARKEST_RGB = (240, 128, 60)  # black text is still easy to read on it


class Word(NamedTuple):
    text: str
    values: list[float]  # one a model
    is_target: bool
    after_space: bool


class Sentence(NamedTuple):
    row: int
    item: str
    condition: str
    context: str
    words: list[Word]


class ShadingScale(NamedTuple):
    model: str
    column: str
    unit: str
    measure: str  # surprisal or pseudo_surprisal
    darkest: float  # the 98th percentile, so that a few extreme words do not make the rest pale

    @property
    def label(self) -> str:
        kind = self.measure.replace("_", "-").capitalize()
        return f"{kind}, {self.model} ({self.unit})"

    def colour(self, value: float) -> str:
        share = min(max(value / self.darkest, 0), 1)
        return "#" + "".join(f"{round(255 - share * (255 - full)):02x}" for full in _DARKEST_RGB)


def scales(tables: Tables) -> list[ShadingScale]:
    """Return a colour scale for each model's surprisal, in the order of the columns."""
    found = []
    for name in tables.words:
        column = tables.columns.get(name)
        if column and column.measure in SURPRISALS:
            darkest = float(np.ceil(np.fmax(tables.words[name].quantile(0.98), 1)))
            found.append(ShadingScale(column.model, name, column.unit, column.measure, darkest))
    return found


def shaded_sentences(
    tables: Tables, labels: pd.DataFrame, shown: Sequence[ShadingScale]
) -> list[Sentence]:
    """Build the sentences that `labels` indexes, headed by its `item` and `condition` columns."""
    rows = tables.scores.loc[labels.index]
    words = tables.words[tables.words["sentence_index"].isin(rows["sentence_index"])]
    fields = zip(
        words["word"].tolist(),
        words[[scale.column for scale in shown]].to_numpy(float).tolist(),
        words["target_offset"].eq(0).fillna(False).tolist(),
        (words["start"] > words["end"].shift()).fillna(False).tolist(),
        strict=True,
    )
    by_sentence: dict[int, list[Word]] = {}
    for index, word in zip(words["sentence_index"].tolist(), fields, strict=True):
        by_sentence.setdefault(index, []).append(Word(*word))
    context = tables.sentences.get(tables.settings.get("context"), pd.Series("", labels.index))
    contexts = context[labels.index].astype("str").fillna("")
    return [
        Sentence(row, item, condition, context, by_sentence[index])
        for row, index, item, condition, context in zip(
            rows["row"],
            rows["sentence_index"],
            labels["item"],
            labels["condition"],
            contexts,
            strict=True,
        )
        if index in by_sentence
    ]
