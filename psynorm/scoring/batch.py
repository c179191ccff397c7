"""What a measure is given to compute from: a batch of stimuli, and the spans that need values."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from psynorm.core.columns import Column
from psynorm.models.protocol import TokenScores
from psynorm.scoring.aggregate import Pieces, Values
from psynorm.scoring.options import RunOptions
from psynorm.scoring.toolkit import Toolkit
from psynorm.scoring.units import Runs, Units
from psynorm.text.script import without_outer_punctuation

T = TypeVar("T")


class ModelValues:
    """One model's values on a batch: on its own tokens, and on our words."""

    def __init__(self, label: str, tokens: TokenScores, units: Units) -> None:
        self.label, self.tokens = label, tokens
        self.pieces = Pieces(tokens, units)
        self.words = self.pieces.by_word()
        self.token_index, self.by_token = self.pieces.by_token()


@dataclass
class Batch:
    """The stimuli that are being scored, and all that is known about them so far."""

    units: Units
    toolkit: Toolkit
    options: RunOptions
    models: list[ModelValues] = field(default_factory=list)
    word_values: dict[Column, Any] = field(default_factory=dict)  # of every `WordMeasure`
    _results: dict[Callable, Any] = field(default_factory=dict)

    @cached_property
    def words(self) -> "Words":
        return Words(self.units.text)

    def once(self, compute: "Callable[[Batch], T]") -> T:
        """Return `compute(batch)`, and keep it for the other measures that need it."""
        if compute not in self._results:
            self._results[compute] = compute(self)
        return self._results[compute]


@dataclass
class Spans:
    """The stretches of text that need a value each, such as a batch's words or its targets."""

    batch: Batch
    level: str  # words, regions, sentences, or a place such as target
    runs: Runs | None = None  # the words in each span; None if each span is one word
    flags: dict[str, np.ndarray] = field(default_factory=dict)
    _values: dict[str, Values] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.batch.units.start if self.runs is None else self.runs.first)

    def values(self, model: ModelValues) -> Values:
        """The model's values on each span, in nats."""
        if self.runs is None:
            return model.words
        if model.label not in self._values:
            self._values[model.label] = model.words.over(self.runs)
        return self._values[model.label]

    def flag(self, label: str, flags: np.ndarray) -> None:
        """Add to what the `flags` column says about a model, or about a word list."""
        self.flags[label] = flags | self.flags.get(label, 0)

    def mean_over_words(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each span's mean without punctuation, and whether it left out a word with no value."""
        assert self.runs is not None
        is_word = ~self.batch.units.is_punct
        counted = is_word & ~np.isnan(values)
        count = self.runs.total(counted)
        mean = self.runs.total(np.where(counted, values, 0)) / np.where(count > 0, count, np.nan)
        return mean, count < self.runs.total(is_word)

    @cached_property
    def as_words(self) -> "Words":
        """Each span as one word. A final region such as 马车。 is the word 马车."""
        units = self.batch.units
        assert self.runs is not None
        return Words(units.text_of(units.without_outer_punctuation(self.runs)))


class Words:
    """Words to look up out of context. Each distinct word is looked up only once."""

    def __init__(self, texts: Any) -> None:
        self.codes, distinct = pd.factorize(texts)
        # A word that the user delimited may carry its punctuation, as in `kitchen.`
        self.distinct = [without_outer_punctuation(word) for word in distinct.tolist()]
