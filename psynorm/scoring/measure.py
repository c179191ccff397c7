"""The kinds of measure. The measures themselves are in `psynorm/measures/`, a file each."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from psynorm.core.columns import TARGET, Column
from psynorm.core.phrases import Phrase
from psynorm.core.provenance import cited
from psynorm.scoring.batch import Batch, ModelValues, Spans, Words
from psynorm.scoring.options import PER_NAT
from psynorm.scoring.toolkit import Toolkit
from psynorm.text.languages import Language

# The unit of a measure that is computed in nats, and given in the unit that --unit chooses.
INFORMATION = "U"

_CHARACTER_OF = Phrase("{of} character {number}", "{of}第{number}字")

Columns = dict[Column, Any]


@dataclass(frozen=True, kw_only=True, eq=False)
class Measure:
    """A measure: how to compute it, and what to tell the reader about it.

    `compute(spans)` returns an array with a value for each span, in which missing is NaN or None.
    It returns None if this run lacks what it needs, and a `{Column: array}` dict if it makes
    several columns. A measure with no `compute` only describes a column that is made elsewhere.
    """

    name: str
    meaning: str  # one line, for `about` and docs/columns.md
    fills: tuple[str, ...]  # tables (sentences, words, regions) and places (target, pre1, ...)
    compute: Callable[..., Any] | None = None
    # Any slow part of `compute` that needs no language model, kept with `batch.once`. It is done
    # ahead, while a GPU is busy.
    ahead: Callable[[Batch], object] | None = None
    label: str = ""  # in a paper's table; {of} stands for Target or Sentence
    label_zh: str = ""  # the same in Chinese, where {of} stands for 目标词 or 句子
    unit: str = ""
    source: str = ""  # the data or library behind the values
    references: tuple[str, ...] = ()  # entries for a reference list: see core/provenance.py
    # Its sentences in the methods paragraph, if the one made from `source` would not do. {cited}
    # stands for `references`, {sources} for the models or word lists used, and {unit} for --unit.
    methods: Phrase | None = None
    card: str = ""  # for {sources}: a label in `Toolkit.cards`, if not its model's or its own name
    fits: Callable[[Language], bool] = lambda language: True
    added_by: str = ""  # the group of --add that turns it on; empty if it is always computed
    per_model: bool = False  # whether each model has a column of its own
    detail: str = ""  # in the docs, what stands for `Column.detail`
    rank: int = 39  # columns are in order of rank; by default, just before the --norms columns

    @property
    def pattern(self) -> Column:
        """Its column as the docs name it, with M for the model and U for the unit."""
        unit = INFORMATION if self.unit == INFORMATION else ""
        return Column(self.name, "M" if self.per_model else "", unit=unit, detail=self.detail)

    @property
    def credit(self) -> str:
        """Its source and citation, as in "SUBTLEX-CH (Cai & Brysbaert, 2010)"."""
        citation = "; ".join(map(cited, self.references))
        return (
            f"{self.source} ({citation})" if self.source and citation else self.source or citation
        )

    def title(self, of: str, language: str, character: str = "") -> str:
        """Its name in a paper, such as "Target surprisal", where `of` is "Target".

        `character` is that of the `Column`: c1 gives "Target character 1 strokes".
        """
        if character:
            of = _CHARACTER_OF.of(language).format(of=of, number=character.removeprefix("c"))
        label = Phrase(self.label, self.label_zh).of(language) or self.label
        return (label or "{of} " + self.name).format(of=of).strip()

    def describes(self, column: Column) -> bool:
        is_alike = bool(column.model) == self.per_model and not column.character
        return is_alike and column.measure == self.name

    def prepare(self, batch: Batch) -> None:
        if self.ahead:
            batch.once(self.ahead)

    def columns(self, spans: Spans) -> Columns:
        return self._named(self.compute and self.compute(spans), spans.batch.options.unit)

    def _named(self, values: Any, unit: str = "", model: str = "") -> Columns:
        if values is None or isinstance(values, dict):
            return values or {}
        if self.unit == INFORMATION:
            return {Column(self.name, model, unit=unit): values * PER_NAT[unit]}
        return {Column(self.name, model): values}


@dataclass(frozen=True, kw_only=True, eq=False)
class WordMeasure(Measure):
    """A measure of a word out of context, which `suggest` can therefore match on.

    `compute(words, toolkit)` takes a list of distinct words, and returns a value for each. A target
    is looked up as one word. In `sentences` and `regions`, the value is the sum over the words.
    """

    compute: Callable[..., Any]
    fills: tuple[str, ...] = ("words", TARGET)

    def columns(self, spans: Spans) -> Columns:
        if spans.level not in ("words", "sentences", "regions"):
            return self.look_up(spans.as_words, spans.batch.toolkit)
        of_words = {c: values for c, values in spans.batch.word_values.items() if self.describes(c)}
        if spans.runs is None:
            return of_words
        sums = {}
        for column, values in of_words.items():
            numbers = pd.Series(values).to_numpy(float, na_value=np.nan)
            total = spans.runs.total(np.where(spans.batch.units.is_punct, 0, numbers))
            sums[column] = pd.array(total, "Int64") if values.dtype.kind == "i" else total
        return sums

    def look_up(self, words: Words, toolkit: Toolkit) -> Columns:
        found = self.compute(words.distinct, toolkit)
        if isinstance(found, list):
            found = pd.Series(found, dtype=None if found else float).array
        return {
            column: pd.api.extensions.take(values, words.codes, allow_fill=True)
            for column, values in self._named(found).items()
        }


@dataclass(frozen=True, kw_only=True, eq=False)
class ModelMeasure(Measure):
    """A measure that each language model gives: `compute(spans, model)`."""

    compute: Callable[..., Any]
    per_model: bool = True
    masked: bool = False  # it comes from the masked models, instead of the left-to-right ones
    rank: int = 59

    def model_columns(self, spans: Spans, model: ModelValues) -> Columns:
        if self.masked != (model.label in spans.batch.toolkit.masked):
            return {}
        return self._named(self.compute(spans, model), spans.batch.options.unit, model.label)


def measure_spans(spans: Spans) -> Columns:
    """Compute every measure that fills these spans. One model's columns stay together."""
    asked = spans.batch.toolkit.measures_with(spans.batch.options.add)
    wanted = [each for each in asked if spans.level in each.fills]
    columns: Columns = {}
    for from_models, group in groupby(wanted, lambda each: isinstance(each, ModelMeasure)):
        measures: list[Any] = list(group)
        if from_models:
            for model in spans.batch.models:
                for measure in measures:
                    columns |= measure.model_columns(spans, model)
        else:
            for measure in measures:
                columns |= measure.columns(spans)
    return columns


def look_up_words(words: Words, toolkit: Toolkit, added: Collection[str] = ()) -> Columns:
    """Compute every default `WordMeasure`, and those of the groups in `added`."""
    columns: Columns = {}
    for measure in toolkit.measures_with(added):
        if isinstance(measure, WordMeasure):
            columns |= measure.look_up(words, toolkit)
    return columns
