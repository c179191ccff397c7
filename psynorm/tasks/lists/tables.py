"""The tables with a row for each trial: one to present it, and one to analyse it."""

import pandas as pd

from psynorm.core.tables import THEIR_SUFFIX, giving_way
from psynorm.tasks.shared.regression import factors_and_codes
from psynorm.tasks.shared.study import (
    Study,
)

REGION_MARK = "|"


def for_presenting(study: Study, trials: pd.DataFrame) -> pd.DataFrame:
    """Put each trial's labels, the user's columns and its text beside its list and position."""
    return _beside(_with_labels(trials, study), _presentation(study))


def for_lme4(study: Study, trials: pd.DataFrame, codes: pd.DataFrame) -> pd.DataFrame:
    rows = study.design.rows.loc[trials.index]
    typed = {name: study.design.as_typed(name) for name in study.design.conditions}
    ours = trials.assign(item=rows["item"].array, condition=rows["condition"].map(typed).array)
    if len(study.design.experiments) > 1:
        ours.insert(2, "experiment", rows["experiment"].array)
    per_condition = factors_and_codes(study.design, codes).reindex(study.design.rows["condition"])
    per_condition = per_condition.set_axis(study.table.index)
    measures = pd.DataFrame(
        {name: study.measures[name] for name in study.measures.names}, study.table.index
    )
    return _beside(ours, pd.concat([per_condition, measures], axis=1))


def _with_labels(trials: pd.DataFrame, study: Study) -> pd.DataFrame:
    """Add each trial's role, and its item if none of the user's columns names it."""
    rows = study.design.rows.loc[trials.index]
    names = ["role", "item"] if study.design.columns.item_rows else ["role"]
    return trials.assign(**{name: rows[name].array for name in names})


def _presentation(study: Study) -> pd.DataFrame:
    """The user's columns, and each sentence as typed but for its marks, whole and in regions."""
    if not study.scored:
        return study.table
    ours = study.scored.scores.filter(["scored_text", "target_text"])
    ours["scored_text"] = study.scored.scores.get("typed_text", ours["scored_text"])
    if len(regions := study.scored.regions):
        typed = regions.get("typed_text", regions["text"])
        joined = typed.groupby(regions["sentence_index"]).agg(REGION_MARK.join)
        ours["chunks"] = (
            study.scored.scores["sentence_index"].map(joined).fillna(ours["scored_text"])
        )
    theirs = _made_distinct(study.table[study.scored.user_columns], list(ours))
    return pd.concat([theirs, ours], axis=1)


def _beside(trials: pd.DataFrame, columns: pd.DataFrame) -> pd.DataFrame:
    # PCIbex counterbalances on a column called group, so an old one must not keep that name.
    columns = _made_distinct(columns, [*trials, "group"]).loc[trials.index]
    return pd.concat([trials.reset_index(drop=True), columns.reset_index(drop=True)], axis=1)


def _made_distinct(table: pd.DataFrame, taken: list[str]) -> pd.DataFrame:
    return giving_way(table, [name for name in table if name.lower() in taken], THEIR_SUFFIX)
