"""Refuse stimuli that would make wrong lists, and point out those that might."""

import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.core.problems import ReadingKind, ScoringKind
from psynorm.design.label_checks import lost_conditions
from psynorm.tasks.shared.study import (
    Study,
)
from psynorm.text.headers import (
    is_list_header,
)


def require_items(study: Study) -> None:
    if not study.design.columns.has_items and study.design.columns.paired is not False:
        raise PsynormError(
            "Lists need to know which rows are versions of one item. Add --item COL; "
            "--item-rows N if every N rows are an item; or --item none if every participant "
            "reads every row."
        )


def require_labels(study: Study) -> None:
    for lost in lost_conditions(study.design):
        raise PsynormError(
            f"{study.name}, row {study.sheet_rows[lost.stimulus]}: {lost.problem} Every list would "
            f"hold it as a filler. {lost.fix}"
        )


def require_texts(study: Study) -> None:
    if study.scored and len(empty := study.sheet_rows[study.scored.scores["scored_text"].isna()]):
        raise PsynormError(
            f"Row {empty.iloc[0]} has no sentence, and would be a blank trial. "
            "Fill it in or delete it, and score the sheet again."
        )


def require_targets(study: Study) -> None:
    """Refuse a row with no target where most of its condition has one: it is probably a typo."""
    if not (study.scored and "target_text" in study.scored.scores):
        return
    conditions = study.design.experimental["condition"]
    missing = study.scored.scores["target_text"].isna()[conditions.index]
    missing &= missing.groupby(conditions).transform("mean") <= 0.5
    if missing.any():
        row = study.sheet_rows[missing.idxmax()]
        why = _target_errors(study).loc[lambda errors: errors.index == row]
        raise PsynormError(
            f"{study.name}, row {row} has no target, unlike the rest of its condition. "
            f"{' '.join([*why[:1], 'Mend'])} the row or delete its item, and score the sheet again."
        )


def repeat_notes(study: Study) -> list[str]:
    """Warn if rows with the same stimulus differ in other columns: only the first is listed."""
    theirs = study.table[study.scored.user_columns] if study.scored else study.table
    if not study.design.rows["repeat"].any():
        return []
    varies = theirs.groupby(study.design.rows["stimulus"]).nunique().max() > 1
    names = [name for name in varies.index[varies] if not is_list_header(name)]
    note = f"Rows that repeat a stimulus differ in {', '.join(names)}. Lists have the first row's."
    return [note] if names else []


def target_notes(study: Study) -> list[str]:
    errors = _target_errors(study)
    others = f" (and {len(errors) - 1:,} more in problems)" * (len(errors) > 1)
    return [f"Check the trial of row {row}{others}: {error}" for row, error in errors[:1].items()]


def _target_errors(study: Study) -> pd.Series:
    """What `score` said of targets that it could not place, by the row in the sheet."""
    if not study.scored:
        return pd.Series(dtype="str")
    problems = study.scored.problems
    found = problems["kind"].isin([ReadingKind.NO_TARGET, ScoringKind.TARGET_NOT_PLACED])
    return problems[found & problems["row"].isin(study.sheet_rows)].set_index("row")["problem"]
