"""The options of `compare`."""

from dataclasses import dataclass
from typing import Annotated

from psynorm.core.options import Option
from psynorm.tasks.shared.design_options import (
    ClaimOptions,
    Names,
    PlainTableOptions,
    StudyOptions,
    TablesOutput,
)


@dataclass(frozen=True, kw_only=True)
class CompareOptions(ClaimOptions, StudyOptions, PlainTableOptions):
    measures: Annotated[
        Names, Option("MEASURES", "Compare only these. Default: every column of numbers.")
    ] = None
    output: TablesOutput = None
