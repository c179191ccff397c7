"""Keep the models loaded, and score a sheet's changed rows each time it is saved."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from psynorm.core.errors import PsynormError
from psynorm.core.options import takes
from psynorm.scoring.options import RunOptions
from psynorm.scoring.pipeline import score_stimuli
from psynorm.scoring.scores import Scores, gather
from psynorm.scoring.stimulus import Stimulus
from psynorm.scoring.toolkit import Toolkit
from psynorm.tasks.score.batch import Outcome, plan_outputs
from psynorm.tasks.score.options import WatchOptions
from psynorm.tasks.score.run import read_stimuli
from psynorm.tasks.shared.loading import load_toolkit
from psynorm.tasks.shared.plan import plan_scoring

_POLL_SECONDS = 0.05


@takes(WatchOptions)
def watch(options: WatchOptions) -> Iterator[Outcome]:
    """Yield the outcome of scoring the file now, and again after every save, without end.

    A save that cannot be read gives an outcome with an `error`, and the watch goes on.

    Example:
        >>> for outcome in psynorm.watch("stimuli/chinese_2x2.csv", preset="starter", lm="none"):
        ...     print(len(outcome.results[0].sentences))
        ...     break  # without this, the loop waits for the next save
        120
    """
    plan = plan_scoring(options)
    first, *others = plan_outputs(options.path, options, plan)
    if others or first.error:
        raise PsynormError(first.error or "--watch takes one file. Name the one that you edit.")
    seen = _stamp(first.path)
    read_stimuli(first.path, plan)  # a wrong option is refused before the models load
    toolkit = load_toolkit(plan.models)
    last_scores = _LastScores(toolkit, plan.run)
    while True:
        outcome = Outcome(first.path, first.output, inputs=first.inputs)
        with outcome.catching():
            tables = read_stimuli(outcome.path, plan)
            stimuli = [each for table in tables for each in table.stimuli]
            scores, new = last_scores.score(stimuli)
            outcome.write(tables, scores, np.arange(len(stimuli)), toolkit, plan)
            outcome.notes = [f"{new:,} new or changed since the last save."]
        yield outcome
        seen = _wait_for_save(first.path, seen)


class _LastScores:
    """Keeps the scores of the last save, so that only the changed rows are scored again."""

    def __init__(self, toolkit: Toolkit, options: RunOptions) -> None:
        self._toolkit, self._options = toolkit, options
        self._stimuli: Sequence[Stimulus] = []
        self._scores: list[Scores] = []

    def score(self, stimuli: Sequence[Stimulus]) -> tuple[Scores, int]:
        """The scores of `stimuli`, and how many had to be made."""
        known = set(self._stimuli)
        if new := [each for each in dict.fromkeys(stimuli) if each not in known]:
            self._scores.append(score_stimuli(new, self._toolkit, self._options))
        place = {each: i for i, each in enumerate([*self._stimuli, *new])}
        scores = gather(self._scores, np.array([place[each] for each in stimuli]))
        self._stimuli, self._scores = stimuli, [scores]
        return scores, len(new)


def _stamp(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:  # Excel saves by deleting the file and renaming another
        return None
    return status.st_mtime_ns, status.st_size


def _wait_for_save(path: Path, seen: tuple[int, int] | None) -> tuple[int, int]:
    """Wait until the file has changed, and has stopped changing."""
    before = seen
    while (now := _stamp(path)) is None or now == seen or now != before:
        before = now
        time.sleep(_POLL_SECONDS)
    return now
