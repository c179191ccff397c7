"""Score on a Dask cluster. Each worker loads the models once, and must see the same paths."""

import threading
from collections.abc import Sequence
from functools import partial

from psynorm.core.errors import PsynormError
from psynorm.core.parallel import run_tasks
from psynorm.core.progress import progress_bar
from psynorm.scoring.pipeline import plan_batches, score_batch
from psynorm.scoring.scores import Scores, gather
from psynorm.scoring.stimulus import Stimulus
from psynorm.scoring.toolkit import Toolkit
from psynorm.tasks.shared.loading import load_toolkit
from psynorm.tasks.shared.plan import ScoringPlan

TASK_CHARACTERS = 20_000

_loaded: dict[str, Toolkit] = {}
_one_at_a_time = threading.Lock()  # a model already uses every core of its worker


def score_on_cluster(stimuli: Sequence[Stimulus], plan: ScoringPlan, scheduler: str) -> Scores:
    if plan.models.loaded:
        raise PsynormError("A loaded model cannot be sent to a cluster. Give its folder as lm.")
    batches, places = plan_batches(stimuli, TASK_CHARACTERS)
    parts = {}
    with progress_bar("Scoring", sum(map(len, batches)), "sentences") as bar:
        tasks = run_tasks(partial(_score_task, plan), enumerate(batches), scheduler=scheduler)
        for number, scores in tasks:
            parts[number] = scores
            bar.update(len(scores))
    return gather([parts[number] for number in sorted(parts)], places)


def _score_task(plan: ScoringPlan, task: tuple[int, list[Stimulus]]) -> tuple[int, Scores]:
    number, stimuli = task
    with _one_at_a_time:
        if (key := repr(plan.models)) not in _loaded:
            _loaded.clear()
            _loaded[key] = load_toolkit(plan.models)
        return number, score_batch(stimuli, _loaded[key], plan.run)
