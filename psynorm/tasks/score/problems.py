"""Choose which of the problems from scoring a sheet's reader is told."""

from collections.abc import Iterator

import pandas as pd

from psynorm.core.problems import Problem, ScoringKind, problem_frame
from psynorm.design.structure import JOINER, as_text
from psynorm.scoring import fit
from psynorm.scoring.coverage import coverage_problems
from psynorm.scoring.scores import KEY, Scores
from psynorm.scoring.toolkit import Toolkit

# These notes are true of most nonwords, so they are no news in a condition of nonwords.
_USUAL_FOR_NONWORDS = [ScoringKind.UNSEEN_WORD, ScoringKind.SEVERAL_READINGS]
_FEWEST_TARGETS = 4  # with fewer, a condition's rare words cannot be told from nonwords


def scoring_problems(
    scores: Scores, of_previews: pd.DataFrame, toolkit: Toolkit, factors: pd.DataFrame
) -> pd.DataFrame:
    """List the problems of the whole table, and then those of each stimulus.

    `of_previews` has the problems of the --also words, and `factors` each stimulus's condition.
    """
    misfits = fit.misfit_problems(scores.tables, toolkit)
    nonwords = _nonword_conditions(scores.tables["sentences"], factors)
    general = [
        *misfits.values(),
        *coverage_problems(scores.tables, toolkit, nonwords.index),
        *_nonword_notes(nonwords),
    ]
    general += [
        Problem(ScoringKind.MODEL_NOTE, "note", f"{label}: {note}", "", "", model=label)
        for label, model in toolkit.ngrams.items()
        for note in model.notes
    ]
    each = pd.concat([scores.tables["problems"], of_previews], ignore_index=True)
    # One line says that a model does not fit: a line for each of its words would bury the rest.
    buried = (each["kind"] == ScoringKind.UNKNOWN_CHARACTER) & each["model"].isin(list(misfits))
    buried |= each["kind"].isin(_USUAL_FOR_NONWORDS) & each[KEY].isin(nonwords.index)
    return pd.concat([problem_frame(general), each.assign(**{KEY: each[KEY] + 1})[~buried]])


def _nonword_conditions(sentences: pd.DataFrame, factors: pd.DataFrame) -> pd.Series:
    """Return the condition of each stimulus that is in a condition of nonwords.

    Most of such a condition's targets have no frequency, while most of another's have one.
    """
    none = pd.Series(dtype="str")
    if "target_text" not in sentences or factors.columns.empty:
        return none
    unlisted = sentences["target_zipf"].isna()[sentences["target_text"].notna()]
    if not unlisted.any():
        return none
    levels = zip(*(as_text(cells).tolist() for _, cells in factors.items()), strict=True)
    conditions = pd.Series(map(JOINER.join, levels), sentences.index, "str")[unlisted.index]
    grouped = unlisted.groupby(conditions)
    mostly = grouped.transform("mean") > 0.5
    found = conditions[mostly & (grouped.transform("size") >= _FEWEST_TARGETS)]
    return none if mostly.all() else found


def _nonword_notes(nonwords: pd.Series) -> Iterator[Problem]:
    if len(nonwords):
        yield Problem(
            ScoringKind.FREQUENCY_COVERAGE,
            "note",
            f"Most targets in {' and '.join(nonwords.unique())} have no frequency, as is usual "
            "for nonwords.",
            "Their zipf is empty, and an n-gram can only guess at their surprisal.",
            "If they are real words, give a fuller list with --frequency.",
        )
