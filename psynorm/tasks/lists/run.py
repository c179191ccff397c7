"""Latin-square lists for an experiment, and the table to join to its data afterwards."""

from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from psynorm import sheets
from psynorm.core.errors import PsynormError
from psynorm.core.files import PathLike
from psynorm.core.options import takes
from psynorm.core.problems import ReadingKind, ScoringKind
from psynorm.core.tables import THEIR_SUFFIX, Tables, giving_way
from psynorm.design.label_checks import lost_conditions
from psynorm.design.latin_square import imbalances, make_lists, rotation_notes
from psynorm.human.experiment.programs import PROGRAMS
from psynorm.human.experiment.trial import Experiment
from psynorm.stats.wording import counted
from psynorm.tasks.lists.distractors import maze_steps
from psynorm.tasks.lists.experiment import make_experiment, practice_notes
from psynorm.tasks.lists.long import long_table
from psynorm.tasks.lists.options import ListsOptions
from psynorm.tasks.lists.psychopy import for_psychopy, new_names
from psynorm.tasks.lists.questions import balance_notes
from psynorm.tasks.shared.command_result import CommandResult
from psynorm.tasks.shared.design_options import StudyOptions
from psynorm.tasks.shared.participants import segmented, write_folder
from psynorm.tasks.shared.regression import factors_and_codes, stated_codes
from psynorm.tasks.shared.result import files_behind
from psynorm.tasks.shared.shown_regions import ShownRegions
from psynorm.tasks.shared.study import (
    Study,
    checked_output,
    is_path,
    open_study,
)
from psynorm.text.headers import (
    is_list_header,
)

REGION_MARK = "|"
_LAYOUT = ("sheet", "header", "encoding", "delimiter", "item", "item_rows", "by", "paired")


@dataclass(repr=False, eq=False)
class Lists(CommandResult):
    """The tables that `lists` returns."""

    lists: pd.DataFrame  # every trial of every list, in order
    lme4: pd.DataFrame  # the experimental trials, with contrast codes and measures
    counts: pd.DataFrame  # trials of each condition in each list
    contrasts: pd.DataFrame  # the codes of each condition
    long: pd.DataFrame | None = None  # with `long` or a reading task: each trial's regions
    experiment: Experiment | None = None  # with `task`
    program: str = ""  # the one that is to run it

    shown = ("counts", "lists")
    for_programs = True

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        """Add a table for each list on its own, which PsychoPy can take as a conditions file."""
        first = {} if self.long is None else {"long": self.long}
        return (
            first
            | super().tables
            | {f"list{number}": for_psychopy(rows) for number, rows in self.lists.groupby("list")}
        )

    @property
    def next_step(self) -> str:
        return PROGRAMS[self.program].NEXT_STEP

    def save(self, path: PathLike) -> list[Path]:
        """Write the experiment into a folder, or else the tables to a file."""
        if self.experiment:
            files = PROGRAMS[self.program].files(self.experiment)
            long = {} if self.long is None else {"long.csv": self.long}
            return write_folder(path, files | long, self.inputs)
        written = super().save(path)
        further = written[0].with_suffix(f".list{len(self.counts) + 1}{written[0].suffix}")
        if len(written) > 1 and further.is_file():
            self.notes.append(f"{further.name} is not one of these lists, though beside them.")
        return written


@takes(ListsOptions)
def lists(options: ListsOptions) -> Lists:
    """Make Latin-square lists: each has every item once, and all the fillers, in shuffled order.

    With `task`, also make the experiment, and write it into the folder `output`.

    Example:
        made = psynorm.lists("items.normed.xlsx", seed=7, output="lists.csv")
        print(made.counts)
    """
    _require_program(options)
    path = options.output if options.task else checked_output(options.output, options.source)
    study = _open(options).require_conditions()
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
    codes = stated_codes(study.design, options.levels)
    made = Lists(
        notes,
        _beside(_with_labels(trials, study), _presentation(study)),
        _for_lme4(study, trials[experimental], codes),
        counts.reset_index(allow_duplicates=True),
        codes.reset_index(),
    )
    if options.task or options.long:
        _add_regions(made, study, trials, codes, options)
    if not options.task and (renamed := new_names(list(made.lists.columns))):
        changes = ", ".join(f"{old} is {new}" for old, new in renamed.items())
        notes.append(f"In the file of each list, so that PsychoPy takes it: {changes}.")
    inputs = (options.source, options.distractors, options.instructions)
    return made.deliver(path, [file for each in inputs for file in files_behind(each)])


def _require_program(options: ListsOptions) -> None:
    options.require_fitting_task()
    program = PROGRAMS[options.for_]
    if options.task and options.task not in program.TASKS:
        able = [name for name, each in PROGRAMS.items() if options.task in each.TASKS]
        raise PsynormError(
            f"psynorm cannot write --task {options.task} for {program.NAME}. "
            f"Use --for {'|'.join(able)}."
        )
    if options.task and options.output and Path(options.output).suffix.lower() in sheets.READABLE:
        raise PsynormError(f"With --task, -o names a folder, such as {Path(options.output).stem}.")


def _open(options: ListsOptions) -> Study:
    """Open the study. To be shown region by region, a plain sheet is first segmented."""
    source = options.source
    is_scored = isinstance(source, Tables) or (
        is_path(source) and sheets.find_normed(Path(source), options.sheet)
    )
    if is_scored or not (options.task or options.long):
        return open_study(options)
    scored, name = segmented(source, {k: v for k, v in options.given.items() if k in _LAYOUT})
    return replace(open_study(StudyOptions(scored, fillers=options.fillers)), name=name)


def _add_regions(
    made: Lists, study: Study, trials: pd.DataFrame, codes: pd.DataFrame, options: ListsOptions
) -> None:
    """Divide each sentence into what is shown, and make the long table and the experiment."""
    shown, rows = ShownRegions(study), sorted(set(trials.index))
    maze = maze_steps(study, shown, rows, options.distractors) if options.task == "maze" else {}
    spans = {row: maze[row].spans if maze else shown.usual(row) for row in rows}
    if options.task:
        made.experiment = make_experiment(study, trials, shown, spans, maze, options)
        made.program = options.for_
        made.notes += practice_notes(made.experiment)
    is_by_region = made.experiment and made.experiment.task.by_region
    if made.experiment and is_by_region:
        made.notes += balance_notes(made.experiment.lists)
    if options.long or is_by_region:
        made.long = long_table(study, trials, codes, shown, spans)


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
    per_condition = factors_and_codes(study.design, codes).reindex(study.design.rows["condition"])
    per_condition = per_condition.set_axis(study.table.index)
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
