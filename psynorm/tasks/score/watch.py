"""Keep the models loaded, and score a sheet's changed rows each time it is saved."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from psynorm.core.errors import PsynormError
from psynorm.core.files import PathLike
from psynorm.scoring.options import RunOptions
from psynorm.scoring.pipeline import score_stimuli
from psynorm.scoring.scores import Scores, gather
from psynorm.scoring.stimulus import Stimulus
from psynorm.scoring.toolkit import Toolkit
from psynorm.tasks.score.batch import Outcome, plan_run
from psynorm.tasks.score.run import read_stimuli
from psynorm.tasks.shared.config import with_config
from psynorm.tasks.shared.loading import load_toolkit

_POLL_SECONDS = 0.05


def watch(path: PathLike, **options: Any) -> Iterator[Outcome]:
    """Yield the outcome of scoring the file now, and again after every save, without end.

    A save that cannot be read gives an outcome with an `error`, and the watch goes on.
    """
    keywords = with_config(options, for_files=True)
    if "scheduler" in keywords:
        raise PsynormError("--watch runs on this machine. Leave out --scheduler.")
    [first, *others], chosen = plan_run(path, keywords)
    if others or first.error:
        raise PsynormError(first.error or "--watch takes one file. Name the one that you edit.")
    seen = _stamp(first.path)
    read_stimuli(first.path, chosen)  # a wrong option is refused before the models load
    toolkit = load_toolkit(chosen.models)
    memory = _Memory(toolkit, chosen.run)
    while True:
        outcome = Outcome(first.path, first.output, inputs=first.inputs)
        with outcome.catching():
            tables = read_stimuli(outcome.path, chosen)
            stimuli = [each for table in tables for each in table.stimuli]
            scores, new = memory.score(stimuli)
            outcome.write(tables, scores, np.arange(len(stimuli)), toolkit, chosen)
            outcome.notes = [f"{new:,} new or changed since the last save."]
        yield outcome
        seen = _wait_for_save(first.path, seen)


class _Memory:
    """The scores of the last save."""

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
