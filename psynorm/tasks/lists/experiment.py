"""Turn the lists of a study into an experiment: its trials, practice, breaks and instructions."""

import random
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.human.experiment.trial import (
    LEFT_KEY,
    NO_DISTRACTOR,
    RIGHT_KEY,
    Experiment,
    Task,
    Trial,
    stimulus_id,
)
from psynorm.human.experiment.wording import EXAMPLES, Voice, with_messages
from psynorm.human.extents import Extent, shown_text
from psynorm.scoring.keys import stimulus_key
from psynorm.tasks.lists.distractors import MazeSteps
from psynorm.tasks.lists.long import trial_labels
from psynorm.tasks.lists.options import ListsOptions
from psynorm.tasks.lists.questions import read_questions
from psynorm.tasks.shared.participants import (
    own_instructions,
    survey_instructions,
    survey_wording,
    voice_for,
)
from psynorm.tasks.shared.shown_regions import ShownRegions
from psynorm.tasks.shared.study import Study
from psynorm.text.languages import Language
from psynorm.text.spans import Span

_Fields = dict[str, Any]  # those of a Trial that are the same in every list


def make_experiment(
    study: Study,
    trials: pd.DataFrame,
    shown: ShownRegions,
    spans: Mapping[int, list[Span]],
    maze: Mapping[int, MazeSteps],
    options: ListsOptions,
) -> Experiment:
    """`trials` is as `make_lists` gives it. `spans` and `maze` are by its rows."""
    task, voice = Task(str(options.task)), voice_for(options, study.stimuli)
    labels = trial_labels(study)
    if task.by_region:
        labels = labels.join(read_questions(study, options))
    fields = dict(zip(labels.index, labels.to_dict("records"), strict=True))
    for row, each in spans.items():
        own = fields[row]
        own["stimulus_id"] = stimulus_id(stimulus_key(study.stimuli[row]))
        if task.by_region:
            own |= _by_region(shown, row, each)
        else:
            own["regions"] = (_at_once(study, shown, row, task, own["role"]),)
        if maze:
            own["distractors"] = maze[row].distractors

    has_practice = (labels["role"] == "practice").any()
    examples = [] if has_practice else _examples(task, shown.language, voice, labels)
    rng = random.Random(options.seed)
    lists = []
    for number, rows in trials.groupby("list"):
        ordered = enumerate([*examples, *map(fields.__getitem__, rows.index)], 1 - len(examples))
        made = [Trial(list=number, position=position, **own) for position, own in ordered]
        made = [_with_sides(trial, rng) for trial in made] if maze else made
        lists.append(with_messages(made, voice.prompts, options.break_every))

    points, wording = options.scale_points(task), survey_wording(options, voice)
    if task.by_region:
        instructions = voice.instructions(task, has_questions=labels["question"].any())
    else:
        instructions = survey_instructions(wording, points)
    return Experiment(
        task=task,
        lists=lists,
        language=voice.tag(shown.language.code),
        instructions=own_instructions(options) or instructions,
        prompts=voice.prompts,
        choices=wording.choices(points) if points else (),
        region_ms=options.region_ms,
        blank_ms=options.blank_ms,
        upload=options.upload or "",
    )


def practice_notes(experiment: Experiment) -> list[str]:
    first = experiment.lists[0][0]
    if first.role == "practice" and first.position > 0:
        return []
    used = "Built-in practice trials come first." if first.position < 1 else "There is no practice."
    return [f"{used} For your own, add rows whose type or condition is practice."]


def _by_region(shown: ShownRegions, row: int, spans: list[Span]) -> _Fields:
    regions, gaps = shown.as_typed(row, spans)
    offsets = shown.target_offsets(row, spans)
    return {
        "context": shown.stimuli[row].context.strip(),
        "regions": regions,
        "gaps": gaps,
        "target": offsets.index(0) if 0 in offsets else None,
    }


def _at_once(study: Study, shown: ShownRegions, row: int, task: Task, role: str) -> str:
    """The sentence to rate, or the cloze frame. A filler with no target loses its last region."""
    stimulus = shown.stimuli[row]
    if task == Task.CLOZE and role != "experimental" and not stimulus.target:
        stimulus = stimulus._replace(target=shown.usual(row)[-1])
    if text := shown_text(stimulus, Extent.FRAME if task == Task.CLOZE else Extent.SENTENCE):
        return text
    raise PsynormError(
        f"{study.name}, row {study.sheet_rows[row]} has no cloze frame. Mark a target after its "
        "first word, with 【】 or [[ ]], and score the sheet again."
    )


def _examples(task: Task, language: Language, voice: Voice, labels: pd.DataFrame) -> list[_Fields]:
    """Make the built-in practice trials, if there are any in the stimuli's language."""
    has_questions = task.by_region and labels["question"].any()
    gap = " " * language.spaced
    examples = []
    for example in EXAMPLES.get(language.code, ()):
        regions = tuple(voice.written(example.regions).split())
        own: _Fields = {"role": "practice", "item": "0"}
        if task.by_region:
            own |= {"regions": regions, "gaps": (*[gap] * (len(regions) - 1), "")}
        else:
            own["regions"] = (gap.join(regions[:-1] if task == Task.CLOZE else regions),)
        if task == Task.MAZE:
            own["distractors"] = (NO_DISTRACTOR, *voice.written(example.distractors).split())
        if has_questions:
            own |= {"question": voice.written(example.question), "answer": example.answer}
        examples.append(own)
    return examples


def _with_sides(trial: Trial, rng: random.Random) -> Trial:
    """Toss a coin for the side of each real region but the first, which is always on the left."""
    sides = rng.choices([LEFT_KEY, RIGHT_KEY], k=len(trial.regions) - 1)
    return replace(trial, correct_keys=LEFT_KEY + "".join(sides))
