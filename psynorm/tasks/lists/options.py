"""The options of `lists`."""

from dataclasses import dataclass
from typing import Annotated

from psynorm.core.options import Option
from psynorm.tasks.shared.design_options import PlainTableOptions, StudyOptions, TablesOutput


@dataclass(frozen=True, kw_only=True)
class ListsOptions(StudyOptions, PlainTableOptions):
    max_run: Annotated[
        int, Option("N", "The most trials of one condition in a row.", within=(1, None))
    ] = 2
    seed: Annotated[int, Option("N", "For the order of trials.", within=(0, None))] = 0
    output: TablesOutput = None
