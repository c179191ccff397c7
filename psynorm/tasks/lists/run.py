"""Latin-square lists for an experiment, and the table to join to its data afterwards."""

from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.core.files import PathLike
from psynorm.core.options import takes
from psynorm.core.problems import ReadingKind, ScoringKind
from psynorm.core.tables import THEIR_SUFFIX, giving_way
from psynorm.design.label_checks import lost_conditions
from psynorm.design.latin_square import contrast_codes, imbalances, make_lists, rotation_notes
from psynorm.stats.wording import counted
from psynorm.tasks.compare.run import study_of
from psynorm.tasks.lists.options import ListsOptions
from psynorm.tasks.lists.psychopy import for_psychopy, new_names
from psynorm.tasks.shared.result import files_behind
from psynorm.tasks.shared.study import (
    Study,
    TableSet,
    checked_output,
)
from psynorm.text.headers import (
    is_list_header,
)

REGION_MARK = "|"


@dataclass(repr=False, eq=False)
class Lists(TableSet):
    """The tables that `lists` returns."""

    lists: pd.DataFrame  # every trial of every list, in order
    lme4: pd.DataFrame  # the experimental trials, with contrast codes and measures
    counts: pd.DataFrame  # trials of each condition in each list
    contrasts: pd.DataFrame  # the codes of each condition

    shown = ("counts", "lists")
    for_programs = True

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Add a table for each list on its own, which PsychoPy can take as a conditions file."""
        return super().tables | {
            f"list{number}": for_psychopy(rows) for number, rows in self.lists.groupby("list")
        }

    def save(self, path: PathLike) -> list[Path]:
        """Write the tables. Add a note if a list from an earlier run is still beside them."""
        written = super().save(path)
        further = written[0].with_suffix(f".list{len(self.counts) + 1}{written[0].suffix}")
        if len(written) > 1 and further.is_file():
            self.notes.append(f"{further.name} is not one of these lists, though beside them.")
        return written


@takes(ListsOptions)
def lists(options: ListsOptions) -> Lists:
    """Make Latin-square lists: each has every item once, and all the fillers, in shuffled order.

    Example:
        made = psynorm.lists("items.normed.xlsx", seed=7, output="lists.csv")
        print(made.counts)
    """
    path = checked_output(options.output, options.source)
    study = study_of(options).require_conditions()
    require_items(study)
    require_labels(study)
    _require_texts(study)
    _require_targets(study)
    trials = make_lists(study.design, options.max_run, options.seed)
    rows = study.design.rows.loc[trials.index]
    experimental = (rows["role"] == "experimental").to_numpy()
    kinds = rows["condition"].where(experimental, rows["role"])
    counts = pd.crosstab(
        trials["list"].to_numpy(), kinds.to_numpy(), rownames=["list"], colnames=[None]
    )
    counts = counts[list(dict.fromkeys([*study.design.conditions, *kinds]))]

    notes = [
        f"{_sizes(rows['role'], len(counts))} Seed {options.seed}.",
        *study.notes,
        *rotation_notes(study.design),
        *imbalances(study.design),
        *_repeat_notes(study),
        *_target_notes(study),
    ]
    codes = contrast_codes(study.design)
    made = Lists(
        notes,
        _beside(_with_labels(trials, study), _presentation(study)),
        _for_lme4(study, trials[experimental], codes),
        counts.reset_index(allow_duplicates=True),
        codes.reset_index(),
    )
    if renamed := new_names(list(made.lists.columns)):
        changes = ", ".join(f"{old} is {new}" for old, new in renamed.items())
        notes.append(f"In the file of each list, so that PsychoPy takes it: {changes}.")
    return made.deliver(path, files_behind(options.source))


def _sizes(roles: pd.Series, lists: int) -> str:
    each = roles.value_counts() // lists
    extras = counted(each.get("filler", 0), "filler")
    if "practice" in each:
        extras += f" and {counted(each['practice'], 'practice trial')}"
    return f"{counted(lists, 'list')} of {counted(each.sum(), 'trial')}, with {extras} in each."


def _with_labels(trials: pd.DataFrame, study: Study) -> pd.DataFrame:
    """Add each trial's role, and its item if none of the user's columns names it."""
    rows = study.design.rows.loc[trials.index]
    names = ["role", "item"] if study.design.columns.item_rows else ["role"]
    return trials.assign(**{name: rows[name].array for name in names})


def _repeat_notes(study: Study) -> list[str]:
    """Warn if rows with the same stimulus differ in other columns: only the first is listed."""
    theirs = study.table[study.scored.user_columns] if study.scored else study.table
    if not study.design.rows["repeat"].any():
        return []
    varies = theirs.groupby(study.design.rows["stimulus"]).nunique().max() > 1
    names = [name for name in varies.index[varies] if not is_list_header(name)]
    note = f"Rows that repeat a stimulus differ in {', '.join(names)}. Lists have the first row's."
    return [note] if names else []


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


def _require_texts(study: Study) -> None:
    if study.scored and len(empty := study.sheet_rows[study.scored.scores["scored_text"].isna()]):
        raise PsynormError(
            f"Row {empty.iloc[0]} has no sentence, and would be a blank trial. "
            "Fill it in or delete it, and score the sheet again."
        )


def _require_targets(study: Study) -> None:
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


def _target_notes(study: Study) -> list[str]:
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


def _for_lme4(study: Study, trials: pd.DataFrame, codes: pd.DataFrame) -> pd.DataFrame:
    rows = study.design.rows.loc[trials.index]
    typed = {name: study.design.as_typed(name) for name in study.design.conditions}
    ours = trials.assign(item=rows["item"].array, condition=rows["condition"].map(typed).array)
    if len(study.design.experiments) > 1:
        ours.insert(2, "experiment", rows["experiment"].array)
    levels = study.design.levels.loc[:, lambda table: table.columns.str.lower() != "condition"]
    if len(study.design.levels.columns) > 1:
        levels = study.design.levels
    per_condition = (
        levels.join(codes).reindex(study.design.rows["condition"]).set_axis(study.table.index)
    )
    measures = pd.DataFrame(
        {name: study.measures[name] for name in study.measures.names}, study.table.index
    )
    return _beside(ours, pd.concat([per_condition, measures], axis=1))


def _beside(trials: pd.DataFrame, columns: pd.DataFrame) -> pd.DataFrame:
    # PCIbex counterbalances on a column called group, so an old one must not keep that name.
    columns = _made_distinct(columns, [*trials, "group"]).loc[trials.index]
    return pd.concat([trials.reset_index(drop=True), columns.reset_index(drop=True)], axis=1)


def _made_distinct(table: pd.DataFrame, taken: list[str]) -> pd.DataFrame:
    return giving_way(table, [name for name in table if name.lower() in taken], THEIR_SUFFIX)
