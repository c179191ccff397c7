"""A folder that runs in a browser, with jsPsych. Only trials.js differs between experiments."""

import json

from psynorm.human.experiment.programs.scripts import bundled, settings
from psynorm.human.experiment.trial import Experiment, Task, Trial

NAME = "jsPsych"
TASKS = tuple(Task)
NEXT_STEP = "Open index.html in a browser. End the address with ?list=2 for list 2, and so on."


def files(experiment: Experiment) -> dict[str, str]:
    lists = ",\n".join("[\n" + ",\n".join(map(_line, each)) + "\n]" for each in experiment.lists)
    return {
        **{name: bundled(name) for name in ("index.html", "experiment.js", "experiment.css")},
        "trials.js": f"{settings(experiment)}const LISTS = [\n{lists}\n];\n",
    }


def _line(trial: Trial) -> str:
    filled = {name: value for name, value in vars(trial).items() if value not in ("", (), None)}
    return json.dumps(filled, ensure_ascii=False)
