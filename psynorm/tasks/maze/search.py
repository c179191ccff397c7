"""Choose a distractor for each position.

1. Draw a few hundred words that match the real word in length and frequency.
2. Rank them by a quick guess at their surprisal.
3. Score the first of them in full. Where it falls short, score a few more, and take the best.
"""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from psynorm.core.errors import PsynormError
from psynorm.core.progress import progress_bar
from psynorm.lexicon.candidates import Candidates
from psynorm.scoring.continuations import surprisal_after
from psynorm.scoring.options import PER_NAT
from psynorm.scoring.toolkit import Toolkit
from psynorm.tasks.maze.estimates import Estimator
from psynorm.tasks.maze.options import MazeOptions
from psynorm.tasks.maze.steps import Position, Step
from psynorm.tasks.maze.vocabulary import zipf_to_match
from psynorm.text.script import without_outer_punctuation

_ZIPF_SLACK = 0.4  # about one natural-log unit
_DRAWN = 600  # words for each position. If fewer match, the nearest in frequency make up the number
_TRIES = (1, 4)  # how many words are scored in full for a position, in each round
_SAFETY_BITS = 1.0  # by which a guess that is not exact should pass the threshold
_STEPS_AT_ONCE = 500  # each holds a probability for every token of the model


class _Word(NamedTuple):
    """A candidate for one position."""

    candidate: int  # its index in the candidates
    margin: float  # the bits by which it passes the thresholds, in the position's worst condition
    is_exact: bool = True  # false for a guess
    bits: Sequence[float] = ()  # its surprisal at each step, once it has been scored


@dataclass
class _DistractorSearch:
    """The state of the search at one position."""

    position: Position
    ranked: Iterator[_Word]
    best: _Word | None = None


class DistractorFinder:
    def __init__(
        self,
        toolkit: Toolkit,
        label: str,
        candidates: Candidates,
        banned: Collection[str],
        options: MazeOptions,
        bos: bool,
    ) -> None:
        self._toolkit, self._label, self._options, self._bos = toolkit, label, options, bos
        self._candidates, self._banned = candidates, banned
        self._estimator = Estimator(toolkit, label, candidates, bos)
        self._fold = cache(toolkit.language.fold)
        self._nearest = cache(self._find_nearest)
        self._random = np.random.default_rng(options.seed)
        self._zipf: dict[str, float] = {}  # of the real words
        self._uses: Counter[str] = Counter()

    def bits(self, pairs: Sequence[tuple[Step, str]]) -> list[float]:
        """Return the surprisal of each word, if it stood at its step."""
        placed = [(step.before, word) for step, word in pairs]
        nats = surprisal_after(placed, self._toolkit, self._label, self._bos)
        return (nats * PER_NAT["bits"]).tolist()

    def is_met(self, step: Step) -> bool:
        """Tell whether the distractor reaches both thresholds. A missing value reaches neither."""
        return step.distractor_surprisal >= self._needed(step) and not np.isnan(step.surprisal)

    def keep(self, positions: Sequence[Position]) -> list[Position]:
        """Score the distractors that steps already have. Return the positions that need new ones.

        Those are the positions where any step has no distractor, or one that is banned.
        """
        unfilled = []
        kept: list[tuple[Step, str]] = []
        for position in positions:
            words = [without_outer_punctuation(step.distractor or "") for step in position.steps]
            folded = set(map(self._fold, words))
            if "" in folded or not folded.isdisjoint(self._banned):
                position.item_words |= folded
                unfilled.append(position)
                continue
            for word in folded:
                self._reserve(position, word)
            kept += zip(position.steps, words, strict=True)
        for (step, _), bits in zip(kept, self.bits(kept), strict=True):
            step.distractor_surprisal = bits
        return unfilled

    def fill(self, positions: Sequence[Position]) -> None:
        """Give the steps of each position a distractor, and its surprisal."""
        real = {step.word for position in positions for step in position.steps}
        self._zipf |= zipf_to_match(sorted(real), self._toolkit)
        chunks: list[list[Position]] = []
        room = 0
        for position in positions:
            if room <= 0:
                chunks.append([])
                room = _STEPS_AT_ONCE
            chunks[-1].append(position)
            room -= len(position.steps)
        with progress_bar("Choosing distractors", len(positions), "positions") as bar:
            for chunk in chunks:
                self._fill_together(chunk)
                bar.update(len(chunk))

    def _fill_together(self, positions: list[Position]) -> None:
        self._estimator.read([step for position in positions for step in position.steps])
        searches = [_DistractorSearch(position, self._ranked(position)) for position in positions]
        for tries in _TRIES:
            trials = [(each, word) for each in searches for word in self._next_words(each, tries)]
            self._score(trials)
        for search in searches:
            assert search.best
            for step, bits in zip(search.position.steps, search.best.bits, strict=True):
                step.distractor = step.punctuate(step.spell(self._text(search.best)))
                step.distractor_surprisal = bits

    def _next_words(self, search: _DistractorSearch, tries: int) -> Iterator[_Word]:
        """Reserve and yield up to `tries` words that might beat the position's best so far."""
        position, best = search.position, search.best
        if best and best.margin >= 0:
            return
        free = (word for word in search.ranked if self._is_free(position, word.candidate))
        for word in islice(free, tries):
            if not (best and word.is_exact and word.margin <= best.margin):
                self._reserve(position, self._text(word))
                yield word

    def _score(self, trials: list[tuple[_DistractorSearch, _Word]]) -> None:
        """Score words in full. Each position keeps its best, and frees the others."""
        pairs = [
            (step, step.spell(self._text(word)))
            for search, word in trials
            for step in search.position.steps
        ]
        scored = iter(self.bits(pairs))
        for search, word in trials:
            steps = search.position.steps
            bits = list(islice(scored, len(steps)))
            margin = np.min(np.subtract(bits, [self._needed(step) for step in steps]))
            tried = _Word(word.candidate, -np.inf if np.isnan(margin) else margin, bits=bits)
            loser: _Word | None = tried
            # Once a word passes it stays, as those after it match the real word no better.
            if not search.best or search.best.margin < min(tried.margin, 0):
                loser, search.best = search.best, tried
            if loser:
                self._release(search.position, self._text(loser))

    def _ranked(self, position: Position) -> Iterator[_Word]:
        """Yield the words that seem to pass, best match first; and then those that come closest."""
        words, distance = self._draw(position)
        guesses = [self._estimator.guess(step, words) for step in position.steps]
        needed = [[self._needed(step)] for step in position.steps]
        margin = (np.array([guess.bits for guess in guesses]) - needed).min(axis=0)
        is_exact = np.all([guess.is_exact for guess in guesses], axis=0)
        shortfall = (np.where(is_exact, 0, _SAFETY_BITS) - margin).clip(min=0)
        for i in np.lexsort((distance, shortfall)):
            yield _Word(words[i], margin[i], is_exact[i])

    def _draw(self, position: Position) -> tuple[np.ndarray, np.ndarray]:
        """Return free words that match, in random order, and how far each is off in frequency."""
        real = [step.word for step in position.steps]
        zipf = sum(self._zipf[word] for word in real) / len(real)
        length = sum(map(len, real)) / len(real)
        order, n_matching, in_length, in_zipf = self._nearest(round(length), round(zipf, 1))
        shuffled = np.append(self._random.permutation(order[:n_matching]), order[n_matching:])
        free = (word for word in map(int, shuffled) if self._is_free(position, word))
        words = np.fromiter(islice(free, _DRAWN), np.int64)
        if not len(words):
            raise PsynormError(
                f"No word is left to be the distractor of {real[0]}. Give a longer --lexicon, "
                "raise --max-repeats, or ban fewer words."
            )
        words = words[in_length[words] == in_length[words[0]]]  # length is never traded away
        return words, in_zipf[words]

    def _find_nearest(
        self, length: int, zipf: float
    ) -> tuple[np.ndarray, int, np.ndarray, np.ndarray]:
        """Return the candidates from nearest to farthest, how many match, and their distances."""
        # One hanzi more or less is plain to see. One letter is not.
        length_slack = 1 if self._toolkit.language.spaced else 0
        in_length, in_zipf = self._candidates.beyond(length, length_slack, zipf, _ZIPF_SLACK)
        order = np.lexsort((in_zipf, in_length))
        nearest = (in_length == in_length[order[:1]]) & (in_zipf == in_zipf[order[:1]])
        return order, int(nearest.sum()), in_length, in_zipf

    def _needed(self, step: Step) -> float:
        """Return the surprisal that a distractor must reach at this step."""
        # If the real word has no surprisal (NaN), max returns its first argument.
        return max(self._options.min_surprisal, step.surprisal + self._options.min_difference)

    def _reserve(self, position: Position, word: str) -> None:
        """Count a word as used here, so that the limits on repeats apply to other positions."""
        self._uses[self._fold(word)] += 1
        position.item_words.add(self._fold(word))

    def _release(self, position: Position, word: str) -> None:
        self._uses[self._fold(word)] -= 1
        position.item_words.discard(self._fold(word))

    def _is_free(self, position: Position, candidate: int) -> bool:
        word = self._fold(self._candidates.words[candidate])
        return not (
            word in position.item_words
            or word in self._banned
            or self._uses.get(word, 0) >= self._options.max_repeats
        )

    def _text(self, word: _Word) -> str:
        return self._candidates.words[word.candidate]
