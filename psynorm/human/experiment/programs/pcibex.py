"""A script and its table for PCIbex. The script needs no controller that PCIbex lacks."""

import re

import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.human.experiment.programs.scripts import bundled, settings
from psynorm.human.experiment.trial import Experiment, Task, Trial

NAME = "PCIbex"
TASKS = tuple(Task)
NEXT_STEP = "In an empty PCIbex project, put main.js under Scripts and trials.csv under Resources."

_MOST_POINTS = 9  # each point of a scale has a number key
# What would split a cell or a list of regions, or start a spreadsheet formula.
_ESCAPED = re.compile(r'[%|,"\x00-\x1f]|^[=+@-]')


def files(experiment: Experiment) -> dict[str, str]:
    if len(experiment.choices) > _MOST_POINTS:
        raise PsynormError(
            f"PCIbex ratings are given by number keys. Use --scale 1-{_MOST_POINTS} or less."
        )
    table = pd.DataFrame([_row(trial) for each in experiment.lists for trial in each])
    return {
        # The braces keep the script's names from clashing with those that Ibex defines.
        "main.js": f"{{\n{settings(experiment)}\n{bundled('pcibex.js')}}}\n",
        "trials.csv": "\ufeff" + table.to_csv(index=False, lineterminator="\n"),
    }


def _row(trial: Trial) -> dict[str, object]:
    labels = ("role", "item", "condition", "stimulus_id", "message", "context", "question")
    return {
        "group": trial.list,  # PCIbex gives each participant the rows of one group
        "position": trial.position,
        **{name: _escaped(getattr(trial, name)) for name in labels},
        "answer": trial.answer,
        "regions": "|".join(map(_escaped, trial.regions)),
        "spaced": int(any(trial.gaps)),
        "distractors": "|".join(map(_escaped, trial.distractors)),
        "correct_keys": trial.correct_keys,
    }


def _escaped(text: str) -> str:
    """Write a few characters as in a web address, so a comma is %2C. The script undoes this."""
    return _ESCAPED.sub(lambda found: f"%{ord(found[0]):02X}", text)
