"""The option that orders a factor's levels, which `lists` and `responses` share."""

from dataclasses import dataclass
from typing import Annotated

from psynorm.core.options import Option, Options
from psynorm.tasks.shared.design_options import Names


@dataclass(frozen=True, kw_only=True)
class LevelsOptions(Options):
    levels: Annotated[
        Names,
        Option(
            "FACTOR:A,B",
            "The order of a factor's levels in the contrast codes, with the baseline first. "
            "Default: as in the sheet.",
            repeats=True,
        ),
    ] = None
