"""What a user must know before trusting a number: the `Problem` type, its kinds, and its table.

A problem's three sentences are for people, and can be reworded freely. Code asks only for its
`kind`, `severity`, `row`, `model` or `stimulus`. The names of the kinds are stored in normed
files, so they must not change.
"""

from collections.abc import Iterable
from enum import StrEnum
from typing import Literal, NamedTuple

import pandas as pd

# An error leaves a value missing, a warning marks one that may mislead, and a note needs no action.
Severity = Literal["error", "warning", "note"]


class ReadingKind(StrEnum):
    """Problems that reading a sheet finds, with no model."""

    NOT_SCORED = "not scored"
    NO_TARGET = "no target"
    PLACEHOLDER = "placeholder"
    EMPTY_REGION = "empty region"
    MARK_INSIDE_WORD = "mark inside a word"
    PUNCTUATION_TARGET = "target is punctuation"
    TIDIED = "tidied"
    MARKUP = "markup"
    DIVIDER = "divider row"
    HIDDEN_ROWS = "hidden rows"
    FORMULAS = "formulas"
    UNUSED_CONTEXT = "unused context"
    SPELLED_TWO_WAYS = "condition spelled two ways"
    RARE_CONDITION = "rare condition"
    TYPED_ONCE = "typed only once"
    DOUBTFUL_NUMBER = "doubtful number"
    EDIT_AT_RISK = "edit at risk"


class ScoringKind(StrEnum):
    """Problems that only the segmenter, the models or the word lists can find."""

    OTHER_LANGUAGE = "other language"
    TARGET_NOT_PLACED = "target not placed"
    TARGET_INSIDE_WORD = "target inside a word"
    CROSSING_WORD = "word across the target"
    UNKNOWN_CHARACTER = "unknown character"
    UNSEEN_WORD = "unseen word"
    END_EXPECTED = "end expected"
    WINDOWED = "windowed"
    CONFLICTING_NORMS = "conflicting norms"
    SEVERAL_READINGS = "several readings"
    NOT_CLASSIFIED = "not classified"
    # The rest are about the whole table, not one stimulus.
    MISFIT = "model does not fit"
    MODEL_NOTE = "model note"
    FREQUENCY_COVERAGE = "frequency coverage"
    NORMS_COVERAGE = "norms coverage"
    HUMAN_NORMS_EMPTIED = "human norms emptied"


class DesignKind(StrEnum):
    """Problems that the design check finds. Another --item or --by gives other ones."""

    UNUSABLE = "unusable design"
    AGAINST = "against the manipulation"
    MISSING_CELL = "missing cell"
    CROWDED_CELL = "several stimuli in a cell"
    SPLIT_ITEMS = "versions numbered apart"
    UNRELATED = "unrelated sentences"
    SLIPPED_ROW = "row in the wrong item"
    LOST_CONDITION = "no condition"
    SAME_SENTENCE = "same sentence"
    UNLIKE_OTHER_ITEMS = "unlike the other items"
    OUTSIDE_TARGET = "differs outside the target"
    SEGMENTATION = "segmentation differs"
    REPEATED_TARGET = "repeated target"
    FINAL_TARGET = "sentence-final target"
    OUTLIER = "outlier"
    AGREEMENT = "model agreement"


class Cell(NamedTuple):
    """A place in the user's sheet. It prints as its address."""

    row: int  # as numbered in the sheet; the first row of a range
    address: str  # such as F12, C3:E3 or "row 12"

    @classmethod
    def of_row(cls, row: int) -> "Cell":
        """Cite a whole row, where the column is not known."""
        return cls(row, f"row {row}")

    def __str__(self) -> str:
        return self.address


class Problem(NamedTuple):
    """One row of the problems table."""

    kind: str  # a ReadingKind, a ScoringKind or a DesignKind
    severity: Severity
    problem: str  # what is wrong
    effect: str  # what that does to the results
    fix: str  # what the user can do
    cell: Cell | None = None  # None for a problem of the whole table
    model: str | None = None  # the label of the model or classifier that it concerns
    stimulus: int | None = None  # which stimulus, from 0; one row of a wide sheet holds several

    @property
    def row(self) -> int | None:
        return self.cell.row if self.cell else None


def problem_frame(problems: Iterable[Problem]) -> pd.DataFrame:
    """Make the problems table. Its `sentence_index` counts from 1, as in the other tables."""
    rows = [
        (
            str(each.cell or ""),
            each.severity,
            each.problem,
            each.effect,
            each.fix,
            str(each.kind),
            each.row,
            each.model,
            None if each.stimulus is None else each.stimulus + 1,
        )
        for each in problems
    ]
    columns = {
        name: pd.array([row[at] for row in rows], kind)
        for at, (name, kind) in enumerate(_COLUMN_TYPES.items())
    }
    return pd.DataFrame(columns, copy=False)


_COLUMN_TYPES = {
    "cell": "str",
    "severity": "str",
    "problem": "str",
    "effect": "str",
    "fix": "str",
    "kind": "str",
    "row": "Int64",
    "model": "str",
    "sentence_index": "Int64",
}


def without_design_problems(problems: pd.DataFrame) -> pd.DataFrame:
    """Drop the design check's rows from a problems table, as when the design has changed."""
    return problems[~problems["kind"].isin(list(DesignKind))]
