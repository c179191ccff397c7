"""The options of `lists`."""

from dataclasses import dataclass
from typing import Annotated, Any

from psynorm.core.errors import PsynormError
from psynorm.core.files import PathLike
from psynorm.core.options import Option, Options, flag
from psynorm.tasks.shared.design_options import PlainTableOptions, StudyOptions
from psynorm.tasks.shared.participant_options import ParticipantOptions
from psynorm.tasks.shared.regression_options import LevelsOptions

_BY_REGION = ("spr", "maze", "rsvp")
# The options that only some tasks have.
_TASKS_OF = {
    **dict.fromkeys(["question", "answer", "yes"], _BY_REGION),
    **dict.fromkeys(["region_ms", "blank_ms"], ("rsvp",)),
    "distractors": ("maze",),
}


@dataclass(frozen=True, kw_only=True)
class ExperimentOptions(Options):
    help_heading = "An experiment that runs"

    task: Annotated[
        str | None,
        Option(
            "",
            "What participants do; spr is self-paced reading.",
            choices=(*_BY_REGION, "cloze", "rating"),
        ),
    ] = None
    for_: Annotated[
        str,
        Option(
            "", "The program to write for.", choices=("jspsych", "pcibex", "psychopy", "eprime")
        ),
    ] = "jspsych"
    distractors: Annotated[
        Any, Option("FILE|COL", "For a maze: the output of psynorm maze, or a column of your own.")
    ] = None
    question: Annotated[
        str | None, Option("COL", "The yes-or-no questions, or none. Default: find them.")
    ] = None
    answer: Annotated[
        str | None, Option("COL", "Their right answers, or none. Default: find them.")
    ] = None
    yes: Annotated[
        str | int | None,
        Option("CODE", "The answer that means yes, if they are coded, as 1 and 2."),
    ] = None
    break_every: Annotated[
        int, Option("N", "Trials between breaks; 0 for no breaks.", within=(0, None))
    ] = 40
    region_ms: Annotated[
        int, Option("MS", "For RSVP: how long each region is shown.", within=(1, 60_000))
    ] = 400
    blank_ms: Annotated[
        int, Option("MS", "For RSVP: the blank screen after each region.", within=(0, 60_000))
    ] = 200


@dataclass(frozen=True, kw_only=True)
class ListsOptions(
    StudyOptions, PlainTableOptions, LevelsOptions, ExperimentOptions, ParticipantOptions
):
    max_run: Annotated[
        int, Option("N", "The most trials of one condition in a row.", within=(1, None))
    ] = 2
    seed: Annotated[int, Option("N", "For the order of trials.", within=(0, None))] = 0
    long: Annotated[
        bool, Option("", "Write a row for each trial and region, to merge with reading times.")
    ] = False
    output: Annotated[
        PathLike | None,
        Option("OUT", "An xlsx, CSV, TSV or Parquet file; with --task, a folder.", short="-o"),
    ] = None

    def require_fitting_task(self) -> None:
        """Refuse an option that would have no effect."""
        for name in {**self.given_of(ExperimentOptions), **self.given_of(ParticipantOptions)}:
            tasks = _TASKS_OF.get(name)
            if not self.task or (tasks and self.task not in tasks):
                needed = "|".join(tasks or [*_BY_REGION, "cloze", "rating"])
                raise PsynormError(f"{flag(name)} needs --task {needed}.")
        if self.upload and self.for_ != "jspsych":
            raise PsynormError(
                "--upload is for jsPsych. The other programs keep their own results."
            )
