"""One model's columns in each table. `columns` says what each of them means."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from psynorm.models.protocol import Flag, TokenScores
from psynorm.scoring.aggregate import Pieces, Values
from psynorm.scoring.options import PER_NAT
from psynorm.scoring.scores import KEY
from psynorm.scoring.units import Runs, Units

Columns = dict[str, np.ndarray]


class Measures:
    def __init__(
        self, label: str, tokens: TokenScores, units: Units, unit: str, pseudo: bool
    ) -> None:
        self.label, self.tokens = label, tokens
        self._units, self._unit, self._pseudo = units, unit, pseudo
        self.pieces = Pieces(tokens, units)
        self.words = self.pieces.by_word()
        self.token_index, self._by_token = self.pieces.by_token()

    def of_words(self, runs: Runs | None = None) -> Columns:
        """Every measure, for each word or for each run of words."""
        values = self.words if runs is None else self.words.over(runs)
        measures = {
            "surprisal": values.surprisal,
            "onset_surprisal": values.onset_surprisal,
            "entropy": values.entropy,
            "entropy_drop": values.entropy - values.entropy_after,
        }
        return self._named(measures | self._bounded(values))

    def of_regions(self) -> Columns:
        values = self.words.over(self._units.regions)
        measures = {"surprisal": values.surprisal, "entropy": values.entropy}
        return self._named(measures | self._bounded(values))

    def of_neighbours(self, runs: Runs) -> Columns:
        return self._named({"surprisal": self.words.over(runs).surprisal})

    def of_sentences(self) -> tuple[Columns, np.ndarray]:
        """The columns, and each sentence's flags."""
        whole = self.words.over(self._units.sentences)
        surprisal = mean_over_words(self.words.surprisal, self._units)
        entropy = mean_over_words(self.words.entropy, self._units)
        columns = self._named(
            {
                "surprisal": whole.surprisal,
                "mean_surprisal": surprisal.mean,
                "mean_entropy": entropy.mean,
            }
        )
        if not self._pseudo:
            per_token = whole.surprisal / np.maximum(whole.n_tokens, 1)
            columns[f"{self.label}_perplexity"] = np.exp(per_token)
        # A model that has no entropy at all omits nothing from a mean.
        omits = surprisal.omits | (entropy.omits & ~np.isnan(entropy.mean))
        return columns, whole.flags | np.where(omits, Flag.MEAN_OMITS_EMPTY, 0)

    def token_table(self) -> pd.DataFrame:
        tokens, chosen, units = self.tokens, self.token_index, self._units
        passage = tokens.passage[chosen]
        text_start = units.text_start[passage]
        start, end = (
            np.maximum(offsets[chosen] + units.passage_start[passage], text_start)
            for offsets in (tokens.start, tokens.end)
        )
        text = pd.Series(units.slices(start, end))
        if self._pseudo:
            values = {"pseudo_surprisal": self._by_token.surprisal}
        else:
            values = {"surprisal": self._by_token.surprisal, "entropy": self._by_token.entropy}
        columns: dict[str, Any] = {
            KEY: passage,
            "token": text.mask(tokens.start[chosen] == tokens.end[chosen], tokens.end_token),
            "start": start - text_start,
            "end": end - text_start,
        }
        scale = PER_NAT[self._unit]
        columns |= {f"{name}_{self._unit}": nats * scale for name, nats in values.items()}
        return pd.DataFrame(columns, copy=False)

    def _bounded(self, values: Values) -> Columns:
        if self.tokens.boundary is None:
            return {}
        return {"bounded_surprisal": values.surprisal + values.boundary_correction}

    def _named(self, measures: Columns) -> Columns:
        if self._pseudo:
            kept = ("surprisal", "mean_surprisal")
            measures = {
                name.replace("surprisal", "pseudo_surprisal"): nats
                for name, nats in measures.items()
                if name in kept
            }
        scale = PER_NAT[self._unit]
        return {
            f"{self.label}_{name}_{self._unit}": nats * scale for name, nats in measures.items()
        }


@dataclass
class Mean:
    mean: np.ndarray
    omits: np.ndarray  # some word had no value


def mean_over_words(values: np.ndarray, units: Units) -> Mean:
    """Each sentence's mean, leaving out punctuation and empty values."""
    counted = ~units.is_punct & ~np.isnan(values)
    count = units.sentences.total(counted)
    mean = units.sentences.total(np.where(counted, values, 0)) / np.where(count > 0, count, np.nan)
    return Mean(mean, count < units.sentences.total(~units.is_punct))


def flag_texts(flags: dict[str, np.ndarray], count: int) -> Any:
    """For each row, text such as `gpt2:unknown; ngram:split_word`, or nothing."""
    combined = np.zeros(count, np.int64)
    for values in flags.values():
        combined, _ = pd.factorize(combined << len(Flag) | values)
    _, examples = np.unique(combined, return_index=True)
    texts = [
        "; ".join(
            f"{label}:{str(flag.name).lower()}"
            for label, values in flags.items()
            for flag in Flag(int(values[row]))
        )
        for row in examples
    ]
    return pd.array([text or None for text in texts], "str").take(combined)
