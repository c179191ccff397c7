"""The options of `check`."""

from dataclasses import dataclass
from typing import Annotated

from psynorm.core.layout_options import LayoutOptions
from psynorm.core.options import Argument, declarations
from psynorm.tasks.shared.scoring_options import (
    ClusterOption,
    OutputOptions,
    ScoringOptions,
    WatchOption,
)
from psynorm.tasks.shared.sources import Stimuli


@dataclass(frozen=True)
class CheckOptions(ScoringOptions, OutputOptions, ClusterOption, WatchOption):
    """Every option of score, so that a user can change one word to go from check to score."""

    source: Annotated[
        Stimuli, Argument("IN...", "A file, a DataFrame or a list of sentences.", repeats=True)
    ]


_USED = {"source", "config", *(each.name for each in declarations(LayoutOptions))}
IGNORED = [each.name for each in declarations(CheckOptions) if each.name not in _USED]
