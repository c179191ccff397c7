"""The one aggregator: values on a model's tokens become values on words, and on runs of words."""

from dataclasses import dataclass

import numpy as np

from psynorm.core.ragged import mean_ranges, ranges_of, reduce_ranges, take_or
from psynorm.models.protocol import Flag, TokenScores
from psynorm.scoring.units import Runs, Units


@dataclass
class Values:
    """A model's values in nats, as parallel arrays with an entry for each span. NaN is missing."""

    surprisal: np.ndarray
    onset_surprisal: np.ndarray
    entropy: np.ndarray
    entropy_after: np.ndarray
    boundary_correction: np.ndarray  # log P(word boundary) before the span, minus that after it
    n_tokens: np.ndarray
    flags: np.ndarray

    def over(self, runs: Runs) -> "Values":
        """Combine these spans into runs. Surprisal is summed; entropy is read at a run's edges."""
        first, stop, exists = runs.first, runs.stop, runs.exists
        counted = self.flags & Flag.NO_START == 0
        flags = reduce_ranges(np.bitwise_or, self.flags, first, stop, 0)
        known = exists & (flags & Flag.UNKNOWN == 0)
        summable = known & (runs.total(counted) > 0)

        def total(values: np.ndarray) -> np.ndarray:
            return np.where(summable, runs.total(np.where(counted, values, 0)), np.nan)

        return Values(
            total(self.surprisal),
            take_or(self.onset_surprisal, first, known, np.nan),
            take_or(self.entropy, first, known, np.nan),
            take_or(self.entropy_after, stop - 1, known, np.nan),
            total(self.boundary_correction),
            total(self.n_tokens),
            flags,
        )

    def empty(self, where: np.ndarray) -> None:
        for values in (self.surprisal, self.onset_surprisal, self.entropy, self.entropy_after):
            values[where] = np.nan


class Pieces:
    """A model's tokens, divided wherever a word ends inside one.

    For example, one token 的人 becomes the pieces 的 and 人. Most tokens are a single piece.
    """

    def __init__(self, tokens: TokenScores, units: Units) -> None:
        self._tokens, self._units = tokens, units
        splits = tokens.splits
        # `token` gives each piece's token. A token that is cut once appears in it twice.
        self.token = np.insert(np.arange(len(tokens.start)), splits.token, splits.token)
        self.passage = tokens.passage[self.token]
        base = units.passage_start[self.passage]
        self.end = np.insert(tokens.end, splits.token, splits.offset) + base
        self.start = tokens.start[self.token] + base
        self._opens = np.diff(self.token, prepend=-1) > 0
        self._closes = np.roll(self._opens, -1)
        self._is_end_token = self.start == self.end
        self.values = self._chain_rule()

    def _chain_rule(self) -> Values:
        """A piece's surprisal is that of its token so far, less that of the pieces before it."""
        tokens, token, opens, closes = self._tokens, self.token, self._opens, self._closes
        so_far = np.insert(tokens.surprisal, tokens.splits.token, tokens.splits.surprisal)
        surprisal = np.maximum(so_far - np.where(opens, 0, np.roll(so_far, 1)), 0)
        correction = np.full(len(token), np.nan)
        if tokens.boundary is not None and tokens.boundary_after is not None:
            correction = np.where(opens, tokens.boundary[token], 0)
            correction -= np.where(closes, tokens.boundary_after[token], 0)
        flags = tokens.flags[token].astype(np.int64) | np.where(opens, 0, Flag.INSIDE_TOKEN)
        unknown = flags & Flag.UNKNOWN != 0
        latest_unknown = np.maximum.accumulate(np.where(unknown, self.passage, -1))
        flags |= np.where((latest_unknown == self.passage) & ~unknown, Flag.AFTER_UNKNOWN, 0)
        values = Values(
            surprisal,
            surprisal.copy(),
            np.where(opens, tokens.entropy[token], np.nan),
            np.where(closes, tokens.entropy_after[token], np.nan),
            correction,
            closes.astype(float),
            flags,
        )
        values.empty(flags & (Flag.UNKNOWN | Flag.NO_START) != 0)
        return values

    def by_word(self) -> Values:
        """Return each word's values."""
        runs = self._word_runs()
        values = self.values.over(runs)
        # A tokenizer may drop a character outright, which leaves a word with no piece.
        values.flags[~runs.exists] |= Flag.UNKNOWN
        values.flags[values.flags & Flag.UNKNOWN != 0] &= ~int(Flag.AFTER_UNKNOWN)
        values.empty(values.flags & Flag.NO_START != 0)
        return values

    def vectors_by_word(self) -> np.ndarray:
        """Return the mean hidden state of each word's tokens, or NaN if one of them is unknown."""
        assert self._tokens.vectors is not None
        runs = self._word_runs()
        known = runs.total(self.values.flags & Flag.UNKNOWN) == 0
        first = take_or(self.token, runs.first, known, 0)
        stop = take_or(self.token + 1, runs.stop - 1, known, 0)
        return mean_ranges(self._tokens.vectors, first, stop)

    def by_token(self) -> tuple[np.ndarray, Values]:
        """Return the tokens that come after the context, and their values.

        A token that begins in the context keeps only the share that lies outside it.
        """
        in_context = self.end <= self._units.context_end[self.passage]
        pieces = np.flatnonzero(~in_context & self._units.sentences.exists[self.passage])
        tokens = self.token[pieces[self._closes[pieces]]]
        first, stop = ranges_of(self.token[pieces], tokens)
        return tokens, self.values.over(Runs(pieces[first], pieces[stop - 1] + 1))

    def _word_runs(self) -> Runs:
        """Return each word's pieces. A space between two words belongs to the second."""
        units = self._units
        opens_text = np.diff(units.sentence, prepend=-1) > 0
        after = np.where(opens_text, units.context_end[units.sentence], np.roll(units.end, 1))
        ends = self.end + self._is_end_token  # so that the end token belongs to no word
        return Runs(*(np.searchsorted(ends, edge, side="right") for edge in (after, units.end)))
