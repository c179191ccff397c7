"""The numbers on which conditions can be compared: our columns, and the user's own."""

import difflib
import re
from collections.abc import Collection
from functools import cached_property

import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.core.tables import Tables, stimulus_columns
from psynorm.text.headers import (
    is_label_header,
)
from psynorm.text.numbers import Doubt, NumberColumn, read_numbers

# Two rows' values for the same words may differ by this much, through rounding in the model.
MODEL_PRECISION = 1e-3

_POSITIONS = ("row", "sentence_index", "target_start", "target_end")
_MEAN_SURPRISAL = re.compile(r"(.+)_mean_((?:pseudo_)?surprisal_(?:bits|nats|log10))")
_SHORT_NAME = re.compile(r"((?:target|pre1|spill1|spill2)_)?((?:mean_)?(?:surprisal|entropy))")
_TARGET_LEXICAL = {
    "target_zipf": "Target frequency (Zipf)",
    "target_n_chars": "Target length (characters)",
    "target_strokes": "Target strokes",
}
_SENTENCE_LEXICAL = {
    "mean_zipf": "Mean word frequency (Zipf)",
    "n_words": "Sentence length (words)",
    "n_chars": "Sentence length (characters)",
}


class Measures:
    """The columns of numbers in a table with one row a stimulus."""

    def __init__(
        self,
        table: pd.DataFrame,
        design_columns: Collection[str],
        scored: Tables | None = None,
        source: str = "The table",  # its name in messages
    ) -> None:
        self._table, self._source = table, source
        self._rows = scored.scores["row"] if scored else table.index
        theirs = scored.user_columns if scored else table.columns
        labels = {*design_columns, *(stimulus_columns(scored.settings) if scored else ())}
        self._theirs = [name for name in theirs if name not in labels]
        # From each of our documented names to the column that holds it.
        self._ours = {
            name: stored
            for name, stored in zip(
                scored.scores if scored else (), table.columns[len(theirs) :], strict=True
            )
            if name not in _POSITIONS and table[stored].dtype.kind in "if" and table[stored].count()
        }
        # Each model's label, and its column in the tables of words and regions.
        self.models = {
            found[1]: f"{found[1]}_{found[2]}"
            for name in self._ours
            if (found := _MEAN_SURPRISAL.fullmatch(name))
        }
        self.unit = scored.settings.get("unit", "bits") if scored else "bits"

    def __getitem__(self, name: str) -> pd.Series:
        if name in self._ours.values():
            return self._table[name].astype(float)
        return self._usable[name]

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys([*self.headline, *self._ours.values()]))

    @property
    def headline(self) -> list[str]:
        """What a paper's table of materials would hold."""
        return [*self.surprisal.values(), *self.lexical, *self.own]

    @property
    def surprisal(self) -> dict[str, str]:
        """Each model's column: the target's surprisal, or else the mean over words."""
        names = {
            model: f"target_{column}"
            if self._has_targets
            else f"{model}_mean{column[len(model) :]}"
            for model, column in self.models.items()
        }
        return {model: self._ours[name] for model, name in names.items() if name in self._ours}

    @property
    def lexical(self) -> list[str]:
        """What conditions are usually matched on."""
        return self._present(
            [*_TARGET_LEXICAL, "n_chars"] if self._has_targets else _SENTENCE_LEXICAL
        )

    @property
    def own(self) -> list[str]:
        """The user's columns of numbers, less those that only label items, lists or answers."""
        return [name for name in self._usable if not is_label_header(name)]

    @property
    def doubts(self) -> dict[str, list[Doubt]]:
        """By column: the doubtful cells that keep it from being a measure."""
        return {
            name: column.doubts
            for name, column in self._typed.items()
            if column.doubts and not is_label_header(name)
        }

    @property
    def slips(self) -> list[str]:
        """A message on the first doubtful cell of each such column."""
        return [doubts[0].message(self._source) for doubts in self.doubts.values()]

    def precision(self, name: str) -> float:
        """Differences no larger than this are no differences."""
        if name in self._ours.values() and any(f"{model}_" in name for model in self.models):
            return MODEL_PRECISION * (self[name].min() if name.endswith("_perplexity") else 1)
        return 1e-12 * self[name].abs().max()

    def label(self, name: str) -> str:
        """A column's name as a paper would print it."""
        labels = _TARGET_LEXICAL | _SENTENCE_LEXICAL
        for model in self.models:
            ending = f", {model} ({self.unit})"
            for kind in ("surprisal", "pseudo_surprisal", "entropy"):
                text = kind.replace("_", "-") + ending
                labels[f"target_{model}_{kind}_{self.unit}"] = f"Target {text}"
                labels[f"{model}_mean_{kind}_{self.unit}"] = f"Mean word {text}"
            labels[f"{model}_surprisal_{self.unit}"] = f"Sentence surprisal{ending}"
        return next((labels[ours] for ours in labels if self._ours.get(ours) == name), name)

    def find(self, name: str, option: str) -> str:
        """The measure that a user means. `target_surprisal` is that of the first model."""
        known = list(self._table.columns)
        wanted = name.strip()
        if wanted not in known and self.models and (short := _SHORT_NAME.fullmatch(wanted)):
            wanted = f"{short[1] or ''}{next(iter(self.models))}_{short[2]}_{self.unit}"
        if wanted not in known:
            wanted = next((each for each in known if each.lower() == wanted.lower()), wanted)
        if wanted in self._usable or wanted in self._ours.values():
            return wanted
        if wanted in self._typed and (doubts := self._typed[wanted].doubts):
            raise PsynormError(doubts[0].message(self._source))
        fault = "holds no numbers to compare" if wanted in known else "is not a column"
        close = [each for each in self.names if wanted.lower() in each.lower()]
        close = close or difflib.get_close_matches(wanted, self.names) or self.headline
        fix = f"Try {', '.join(close[:8])}." if close else "Run psynorm score on the file first."
        raise PsynormError(f"{option}: {name!r} {fault}. {fix}")

    @property
    def _has_targets(self) -> bool:
        return "target_n_chars" in self._ours

    def _present(self, names: Collection[str]) -> list[str]:
        return [self._ours[name] for name in names if name in self._ours]

    @cached_property
    def _typed(self) -> dict[str, NumberColumn]:
        """The user's columns of numbers, indexed by the rows of the sheet, which messages name."""
        return read_numbers(self._table[self._theirs].set_axis(self._rows))

    @cached_property
    def _usable(self) -> dict[str, pd.Series]:
        return {
            name: column.values.set_axis(self._table.index)
            for name, column in self._typed.items()
            if column.values.count() and not column.doubts
        }
