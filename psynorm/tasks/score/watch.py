"""Keep the models loaded, and score a sheet again each time it is saved."""

import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from psynorm.core.errors import PsynormError
from psynorm.core.options import takes
from psynorm.scoring.pipeline import score_stimuli
from psynorm.tasks.score.batch import Outcome, plan_outputs
from psynorm.tasks.score.options import WatchOptions
from psynorm.tasks.score.run import read_stimuli
from psynorm.tasks.shared.loading import load_whole_toolkit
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
    toolkit = load_whole_toolkit(plan.models)
    while True:
        outcome = Outcome(first.path, first.output, inputs=first.inputs)
        with outcome.catching():
            tables = read_stimuli(outcome.path, plan)
            stimuli = [each for table in tables for each in table.stimuli]
            scores = score_stimuli(stimuli, toolkit, plan.run)
            outcome.write(tables, scores, np.arange(len(stimuli)), toolkit, plan)
        yield outcome
        seen = _wait_for_save(first.path, seen)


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
