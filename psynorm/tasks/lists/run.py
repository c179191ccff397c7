"""Latin-square lists for an experiment, and the table to join to its data afterwards."""

from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from psynorm import sheets
from psynorm.core.errors import PsynormError
from psynorm.core.files import PathLike
from psynorm.core.options import takes
from psynorm.core.tables import Tables
from psynorm.core.wording import counted
from psynorm.design.latin_square import imbalances, make_lists, rotation_notes
from psynorm.human.experiment.programs import PROGRAMS
from psynorm.human.experiment.trial import Experiment
from psynorm.tasks.lists.distractors import maze_steps
from psynorm.tasks.lists.experiment import make_experiment, practice_notes
from psynorm.tasks.lists.long import long_table
from psynorm.tasks.lists.options import ListsOptions
from psynorm.tasks.lists.psychopy import for_psychopy, new_names
from psynorm.tasks.lists.questions import balance_notes
from psynorm.tasks.lists.requirements import (
    repeat_notes,
    require_items,
    require_labels,
    require_targets,
    require_texts,
    target_notes,
)
from psynorm.tasks.lists.tables import for_lme4, for_presenting
from psynorm.tasks.shared.command_result import CommandResult
from psynorm.tasks.shared.design_options import StudyOptions
from psynorm.tasks.shared.participants import segmented, write_folder
from psynorm.tasks.shared.regression import stated_codes
from psynorm.tasks.shared.result import files_behind
from psynorm.tasks.shared.shown_regions import ShownRegions
from psynorm.tasks.shared.study import (
    Study,
    checked_output,
    is_path,
    open_study,
)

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
    require_texts(study)
    require_targets(study)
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
        *repeat_notes(study),
        *target_notes(study),
    ]
    codes = stated_codes(study.design, options.levels)
    made = Lists(
        notes,
        for_presenting(study, trials),
        for_lme4(study, trials[experimental], codes),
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
