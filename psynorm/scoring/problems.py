"""What a user must know about a row before trusting its numbers."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from psynorm.core.columns import Column
from psynorm.core.problems import Problem, ScoringKind, problem_frame
from psynorm.lexicon.identify import likelier_language
from psynorm.models.protocol import Flag
from psynorm.scoring.batch import Batch, ModelValues
from psynorm.scoring.crossings import crossing_problems
from psynorm.scoring.readings import reading_problems
from psynorm.scoring.scores import KEY
from psynorm.scoring.toolkit import Toolkit
from psynorm.scoring.units import Units
from psynorm.text.script import is_punctuation

_USUAL_MEAN_ZIPF = 4.5


def problem_table(batch: Batch, sentences: pd.DataFrame) -> pd.DataFrame:
    """List the problems of a batch, by stimulus. Their cells are added once the sheet is known."""
    units, toolkit = batch.units, batch.toolkit
    found = [
        *_text_problems(units, sentences, toolkit),
        *_target_problems(units),
        *reading_problems(batch),
    ]
    found += [*_norm_problems(units, toolkit), *_classifier_problems(sentences, toolkit)]
    found += crossing_problems(batch)
    for model in batch.models:
        found += _model_problems(model, units)
    return stimulus_problems(found)


def stimulus_problems(found: Sequence[Problem]) -> pd.DataFrame:
    """Make a problems table whose stimuli count from 0, as in the other tables of `Scores`."""
    table = problem_frame(found).assign(**{KEY: np.array([p.stimulus for p in found], np.int64)})
    return table.sort_values(KEY, kind="stable", ignore_index=True)


def lacked_words(units: Units, models: Sequence[ModelValues]) -> pd.DataFrame:
    """Count the words of each stimulus that each model lacks, with a column for each model."""
    size = len(units.stimuli)
    counts = {KEY: np.arange(size)}
    for model in models:
        lacked = model.words.flags & (Flag.UNKNOWN | Flag.UNSEEN_CHARACTER | Flag.BYTES) != 0
        counts[model.label] = np.bincount(units.sentence[lacked & ~units.is_punct], minlength=size)
    return pd.DataFrame(counts)


def _text_problems(units: Units, sentences: pd.DataFrame, toolkit: Toolkit) -> Iterator[Problem]:
    language = toolkit.language
    # Only a sentence of rare words is worth looking up in the lists of the other languages.
    is_usual = (sentences["mean_zipf"] > _USUAL_MEAN_ZIPF).tolist()
    for i, (text, *_) in enumerate(units.stimuli):
        if language.is_foreign(text) or (not is_usual[i] and likelier_language([text], language)):
            yield Problem(
                ScoringKind.OTHER_LANGUAGE,
                "warning",
                f"The text does not look like the language that is set ({toolkit.language}).",
                "The models and word lists do not fit it, so its values say little.",
                "Score it apart, with the preset of its language.",
                stimulus=i,
            )


def _target_problems(units: Units) -> Iterator[Problem]:
    for i in np.flatnonzero(~units.targets.exists).tolist():
        if candidates := (stimulus := units.stimuli[i]).candidates:
            target, count = stimulus.text[slice(*candidates[0])], len(candidates)
            trouble = f"occurs {count} times" if count > 1 else "is not a whole word here"
            yield Problem(
                ScoringKind.TARGET_NOT_PLACED,
                "error",
                f"The target {target} {trouble}.",
                "The target's columns are empty.",
                "Mark it as 【target】 or [[target]], or add --occurrence first or last.",
                stimulus=i,
            )
    for i in units.doubtful_targets:
        stimulus = units.stimuli[i]
        yield Problem(
            ScoringKind.TARGET_INSIDE_WORD,
            "warning",
            f"The target {stimulus.text[slice(*stimulus.candidates[0])]} is part of a longer word.",
            "That word was divided, and the target scored as a word of its own.",
            "If that is what you mean, mark it as 【target】.",
            stimulus=i,
        )


def _model_problems(model: ModelValues, units: Units) -> Iterator[Problem]:
    def flagged(flag: Flag, unless: int = 0) -> Iterator[tuple[int, str]]:
        at = np.flatnonzero(model.words.flags & (flag | unless) == flag)
        return zip(units.sentence[at], units.text[at], strict=True)

    for i, word in flagged(Flag.UNKNOWN):
        yield Problem(
            ScoringKind.UNKNOWN_CHARACTER,
            "error",
            f"{model.label} lacks a character of {word} and leaves it empty.",
            f"Any sum of {model.label}'s that holds the word is empty too.",
            "If the spelling is right, rely on another model, or choose another word.",
            model=model.label,
            stimulus=i,
        )
    for i, word in flagged(Flag.UNSEEN_CHARACTER, unless=Flag.UNKNOWN):
        yield Problem(
            ScoringKind.UNSEEN_WORD,
            "note",
            f"{model.label} does not know {word}, and cannot spell it from words that it knows.",
            "It is scored as harder than the model's rarest word, which may be too hard.",
            "If the word matters, rely on another model, or train an n-gram on more text.",
            model=model.label,
            stimulus=i,
        )
    for i, word in flagged(Flag.END_EXPECTED):
        if is_punctuation(word):
            continue
        yield Problem(
            ScoringKind.END_EXPECTED,
            "warning",
            f"{model.label} expected the text to end before {word}.",
            "That word's surprisal includes the cost of going on at all, and its entropy is low.",
            "Compare it only between conditions that share the text before it.",
            model=model.label,
            stimulus=i,
        )
    for i in np.unique(units.sentence[model.words.flags & Flag.WINDOWED != 0]):
        yield Problem(
            ScoringKind.WINDOWED,
            "note",
            f"The text is longer than {model.label} can read at once.",
            "Words flagged `windowed` are scored with at least half a window of context.",
            "Nothing, unless they depend on text further away.",
            model=model.label,
            stimulus=i,
        )


def _norm_problems(units: Units, toolkit: Toolkit) -> Iterator[Problem]:
    for table in toolkit.norms:
        conflicts = table.conflicts(pd.unique(units.text).tolist())
        for at in np.flatnonzero(units.text.isin(list(conflicts))):
            rows = ", ".join(map(str, conflicts[units.text[at]]))
            yield Problem(
                ScoringKind.CONFLICTING_NORMS,
                "warning",
                f"Rows {rows} of {table.card.name} disagree about {units.text[at]}.",
                "The norms on which they disagree are empty for that word.",
                "Keep one of those rows.",
                stimulus=units.sentence[at],
            )


def _classifier_problems(sentences: pd.DataFrame, toolkit: Toolkit) -> Iterator[Problem]:
    for label, classifier in toolkit.classifiers.items():
        unread = sentences[Column("p", label, detail=str(classifier.classes[0])).name].isna()
        for i in np.flatnonzero(unread & sentences["scored_text"].notna()).tolist():
            yield Problem(
                ScoringKind.NOT_CLASSIFIED,
                "error",
                f"The classifier {label} knows too little of this text.",
                "Its probabilities are empty.",
                "Use a classifier of the text's language.",
                model=label,
                stimulus=i,
            )
