"""What the writers of JavaScript share."""

import json
from importlib import resources

from psynorm.human.experiment import trial
from psynorm.human.experiment.trial import Experiment


def bundled(name: str) -> str:
    """Read one of the files that are the same for every experiment."""
    return (resources.files(__package__) / "files" / name).read_text("utf-8")


def settings(experiment: Experiment) -> str:
    """Declare all but the trials as `SETTINGS`. As JSON, users' text can never become code."""
    values = {name: value for name, value in vars(experiment).items() if name != "lists"}
    keys = {"yes": trial.YES_KEY, "no": trial.NO_KEY}
    keys |= {"left": trial.LEFT_KEY, "right": trial.RIGHT_KEY}
    return (
        f"const SETTINGS = {json.dumps({**values, 'keys': keys}, ensure_ascii=False, indent=2)};\n"
    )
