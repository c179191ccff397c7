"""The options that say what participants are told, which `survey` and `lists` share."""

import re
from dataclasses import dataclass
from typing import Annotated

from psynorm.core.errors import PsynormError
from psynorm.core.files import PathLike
from psynorm.core.options import Option, Options
from psynorm.tasks.shared.design_options import Names

_USUAL_POINTS = 7
_MOST_POINTS = 11


@dataclass(frozen=True, kw_only=True)
class ParticipantOptions(Options):
    help_heading = "For participants"

    instructions: Annotated[
        PathLike | None,
        Option("zh|en|FILE", "A language, or your own text. Default: the stimuli's language."),
    ] = None
    scale: Annotated[
        int | str | None, Option("1-N", f"The points of a rating. Default: 1-{_USUAL_POINTS}.")
    ] = None
    labels: Annotated[
        Names,
        Option("LOW,HIGH", "The ends of the scale. Default: very implausible, very plausible."),
    ] = None
    upload: Annotated[
        str | None,
        Option("URL", "For a jsPsych page: where to post the results. Default: download them."),
    ] = None

    def scale_points(self, task: str | None) -> int | None:
        """How many points the scale has, or None for a task that has no scale."""
        if task != "rating":
            if self.scale is not None or self.labels:
                raise PsynormError("--scale and --labels are for ratings. Add --task rating.")
            return None
        scale = _USUAL_POINTS if self.scale is None else self.scale
        found = re.fullmatch(r"(?:1 ?(?:[-–~:]|\.\.|to) ?)?(\d\d?)", str(scale).strip())
        if not (found and 2 <= int(found[1]) <= _MOST_POINTS):
            raise PsynormError(
                f"--scale cannot be {scale!r}. Services number their choices from 1, so write a "
                f"scale from 1-2 to 1-{_MOST_POINTS}."
            )
        return int(found[1])
