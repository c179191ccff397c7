"""Give kinds to the problems of a format-1 file, which stored only their words.

The patterns match what version 0.1.0 wrote. They never follow later changes of wording.
"""

import re

import pandas as pd

from psynorm.core.problems import Cell, DesignKind, Problem, ReadingKind, ScoringKind, problem_frame

# Each pattern matches the start of the problem's text, and its group is the model's label.
_BY_PROBLEM = {
    r"The text does not look like the language": ScoringKind.OTHER_LANGUAGE,
    r"(\S+) lacks a character of": ScoringKind.UNKNOWN_CHARACTER,
    r"The text is longer than (\S+) can read": ScoringKind.WINDOWED,
    r"The classifier (\S+) knows too little": ScoringKind.NOT_CLASSIFIED,
    r"The model (\S+) does not fit": ScoringKind.MISFIT,
}
# The other kinds are known by the start of their effect.
_BY_EFFECT = {
    "The target's columns are empty": ScoringKind.TARGET_NOT_PLACED,
    "That word was divided": ScoringKind.TARGET_INSIDE_WORD,
    "The norms on which they disagree": ScoringKind.CONFLICTING_NORMS,
    "The sentence is not scored": ReadingKind.NOT_SCORED,
    "The sentence is scored, but has no target": ReadingKind.NO_TARGET,
    "The sentence is scored without": ReadingKind.EMPTY_REGION,
    "The models read it as part": ReadingKind.PLACEHOLDER,
    "The models read it as ordinary": ReadingKind.MARKUP,
    "None: the models read a tidied": ReadingKind.TIDIED,
    "It is left out": ReadingKind.DIVIDER,
    "The design was not checked": DesignKind.UNUSABLE,
    "The item weakens": DesignKind.AGAINST,
    "Paired tests of that": DesignKind.MISSING_CELL,
    "Tests use their mean": DesignKind.CROWDED_CELL,
    "Tests would not be paired": DesignKind.SPLIT_ITEMS,
    "Such rows count as fillers": DesignKind.LOST_CONDITION,
    "The two conditions cannot": DesignKind.SAME_SENTENCE,
    "A difference between the conditions": DesignKind.OUTSIDE_TARGET,
    "Word counts, means": DesignKind.SEGMENTATION,
    "A word that has just been read": DesignKind.REPEATED_TARGET,
    "Wrap-up effects": DesignKind.FINAL_TARGET,
    "One item can move": DesignKind.OUTLIER,
    "Where models disagree": DesignKind.AGREEMENT,
}
_OTHER = "other"  # a slip in the sheet that no code needs to tell from the rest


def with_kinds(old: pd.DataFrame) -> pd.DataFrame:
    """Turn a format-1 problems table into today's. Its `sentence_index` is left empty."""
    words = old[["cell", "severity", "problem", "effect", "fix"]].fillna("")
    problems = []
    for address, severity, problem, effect, fix in words.itertuples(index=False):
        kind, model = _kind_and_model(problem, effect)
        row = re.search(r"\d+", address)
        cell = Cell(int(row[0]), address) if row else None
        problems.append(Problem(kind, severity, problem, effect, fix, cell, model))
    return problem_frame(problems)


def _kind_and_model(problem: str, effect: str) -> tuple[str, str | None]:
    if not effect:  # only an n-gram's notes had none, as in "ngram: ..."
        return ScoringKind.MODEL_NOTE, problem.partition(":")[0]
    for pattern, kind in _BY_PROBLEM.items():
        if found := re.match(pattern, problem):
            return kind, found[1] if found.groups() else None
    kinds = (kind for start, kind in _BY_EFFECT.items() if effect.startswith(start))
    return next(kinds, _OTHER), None
