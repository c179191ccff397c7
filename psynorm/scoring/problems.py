"""What a user must know about a row before trusting its numbers."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from psynorm.models.protocol import Flag
from psynorm.scoring.measures import Measures
from psynorm.scoring.scores import KEY
from psynorm.scoring.stimulus import Problem
from psynorm.scoring.toolkit import Toolkit
from psynorm.scoring.units import Units
from psynorm.text.script import is_punctuation

Found = Iterator[tuple[int, Problem]]


def problem_table(
    units: Units, measures: Sequence[Measures], sentences: pd.DataFrame, toolkit: Toolkit
) -> pd.DataFrame:
    """The `cell` of each is left for whoever knows the sheet."""
    found = [*_text_problems(units, toolkit), *_target_problems(units)]
    found += [*_norm_problems(units, toolkit), *_classifier_problems(sentences, toolkit)]
    for model in measures:
        found += _model_problems(model, units)
    found.sort(key=lambda each: each[0])
    table = pd.DataFrame([problem for _, problem in found], columns=Problem._fields, dtype="str")
    return table.assign(**{KEY: np.array([i for i, _ in found], np.int64)})


def _text_problems(units: Units, toolkit: Toolkit) -> Found:
    for i, stimulus in enumerate(units.stimuli):
        if toolkit.language.is_foreign(stimulus.text):
            yield i, Problem(
                "",
                "warning",
                f"The text does not look like the language that is set ({toolkit.language}).",
                "The models and word lists do not fit it, so its values say little.",
                "Score it apart, with the preset of its language.",
            )  # fmt: skip


def _target_problems(units: Units) -> Found:
    for i in np.flatnonzero(~units.targets.exists).tolist():
        if candidates := (stimulus := units.stimuli[i]).candidates:
            target, count = stimulus.text[slice(*candidates[0])], len(candidates)
            trouble = f"occurs {count} times" if count > 1 else "is not a whole word here"
            yield i, Problem(
                "",
                "error",
                f"The target {target} {trouble}.",
                "The target's columns are empty.",
                "Mark it as 【target】 or [[target]], or add --occurrence first or last.",
            )  # fmt: skip
    for i in units.doubtful_targets:
        stimulus = units.stimuli[i]
        yield i, Problem(
            "",
            "warning",
            f"The target {stimulus.text[slice(*stimulus.candidates[0])]} is part of a longer word.",
            "That word was divided, and the target scored as a word of its own.",
            "If that is what you mean, mark it as 【target】.",
        )  # fmt: skip


def _model_problems(model: Measures, units: Units) -> Found:
    def flagged(flag: Flag, unless: int = 0) -> Iterator[tuple[int, str]]:
        at = np.flatnonzero(model.words.flags & (flag | unless) == flag)
        return zip(units.sentence[at], units.text[at], strict=True)

    for i, word in flagged(Flag.UNKNOWN):
        yield i, Problem(
            "",
            "error",
            f"{model.label} lacks a character of {word} and leaves it empty.",
            f"Any sum of {model.label}'s that holds the word is empty too.",
            "If the spelling is right, rely on another model, or choose another word.",
        )  # fmt: skip
    for i, word in flagged(Flag.UNSEEN_CHARACTER, unless=Flag.UNKNOWN):
        yield i, Problem(
            "",
            "note",
            f"{model.label} does not know {word}, and cannot spell it from words that it knows.",
            "It is scored as harder than the model's rarest word, which may be too hard.",
            "If the word matters, rely on another model, or train an n-gram on more text.",
        )  # fmt: skip
    for i, word in flagged(Flag.END_EXPECTED):
        if is_punctuation(word):
            continue
        yield i, Problem(
            "",
            "warning",
            f"{model.label} expected the text to end before {word}.",
            "That word's surprisal includes the cost of going on at all, and its entropy is low.",
            "Compare it only between conditions that share the text before it.",
        )  # fmt: skip
    for i in np.unique(units.sentence[model.words.flags & Flag.WINDOWED != 0]):
        yield i, Problem(
            "",
            "note",
            f"The text is longer than {model.label} can read at once.",
            "Words flagged `windowed` are scored with at least half a window of context.",
            "Nothing, unless they depend on text further away.",
        )  # fmt: skip


def _norm_problems(units: Units, toolkit: Toolkit) -> Found:
    for table in toolkit.norms:
        conflicts = table.conflicts(pd.unique(units.text).tolist())
        for at in np.flatnonzero(units.text.isin(list(conflicts))):
            rows = ", ".join(map(str, conflicts[units.text[at]]))
            yield units.sentence[at], Problem(
                "",
                "warning",
                f"Rows {rows} of {table.card.name} disagree about {units.text[at]}.",
                "The norms on which they disagree are empty for that word.",
                "Keep one of those rows.",
            )  # fmt: skip


def _classifier_problems(sentences: pd.DataFrame, toolkit: Toolkit) -> Found:
    for label, classifier in toolkit.classifiers.items():
        unread = sentences[f"{label}_p_{classifier.classes[0]}"].isna()
        for i in np.flatnonzero(unread & sentences["scored_text"].notna()).tolist():
            yield i, Problem(
                "",
                "error",
                f"The classifier {label} knows too little of this text.",
                "Its probabilities are empty.",
                "Use a classifier of the text's language.",
            )  # fmt: skip
