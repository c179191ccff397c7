"""The options of `survey`."""

import re
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Annotated

from psynorm.core.errors import PsynormError
from psynorm.core.files import PathLike
from psynorm.core.layout_options import LayoutOptions
from psynorm.core.options import Argument, Option
from psynorm.tasks.shared.design_options import Names

if TYPE_CHECKING:
    import pandas as pd

    from psynorm.core.tables import Tables

_USUAL_POINTS = 7
_MOST_POINTS = 11


@dataclass(frozen=True)
class SurveyOptions(LayoutOptions):
    source: Annotated[
        "Tables | pd.DataFrame | PathLike",
        Argument("IN", "A sheet of stimuli, a normed file, or a result of score."),
    ]
    _: KW_ONLY
    task: Annotated[str, Option("", "What participants do.", choices=("cloze", "rating"))] = "cloze"
    for_: Annotated[
        str, Option("", "The service to write for.", choices=("qualtrics", "wenjuanxing", "sheet"))
    ] = "sheet"
    show: Annotated[
        str | None,
        Option(
            "",
            "Stop before the target (frame), after it (target), or show all the text (sentence). "
            "Default: frame for cloze, and sentence for ratings.",
            choices=("frame", "target", "sentence"),
        ),
    ] = None
    scale: Annotated[
        int | str | None, Option("1-N", f"The points of a rating. Default: 1-{_USUAL_POINTS}.")
    ] = None
    labels: Annotated[
        Names,
        Option("LOW,HIGH", "The ends of the scale. Default: very implausible, very plausible."),
    ] = None
    instructions: Annotated[
        PathLike | None,
        Option("zh|en|FILE", "A language, or your own text. Default: the stimuli's language."),
    ] = None
    checks: Annotated[int, Option("N", "Attention checks in each list.", within=(0, 6))] = 2
    check_text: Annotated[
        str | None, Option("TEXT", "Your own words for a check, with {answer} in them.")
    ] = None
    fillers: Annotated[
        Names, Option("COL=VALUE", "The filler rows, or none. Default: find them.", repeats=True)
    ] = None
    max_length: Annotated[
        int, Option("N", "The most questions in a list. Longer lists are split.", within=(1, None))
    ] = 120
    seed: Annotated[int, Option("N", "For the order of questions.", within=(0, None))] = 0
    output: Annotated[
        PathLike | None, Option("DIR", "The folder for the lists and their key.", short="-o")
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.task == "cloze" and (self.scale is not None or self.labels):
            raise PsynormError("--scale and --labels are for ratings. Add --task rating.")
        if self.task == "cloze" and self.show == "target":
            raise PsynormError("--show target would give the answer away. Add --task rating.")
        if self.check_text is not None and "{answer}" not in self.check_text:
            raise PsynormError('--check-text needs {answer} in it, as in "Please type {answer}."')

    @property
    def points(self) -> int | None:
        """How many points the scale has, or None for a cloze task."""
        if self.task == "cloze":
            return None
        scale = _USUAL_POINTS if self.scale is None else self.scale
        found = re.fullmatch(r"(?:1 ?(?:[-–~:]|\.\.|to) ?)?(\d\d?)", str(scale).strip())
        if not (found and 2 <= int(found[1]) <= _MOST_POINTS):
            raise PsynormError(
                f"--scale cannot be {scale!r}. Services number their choices from 1, so write a "
                f"scale from 1-2 to 1-{_MOST_POINTS}."
            )
        return int(found[1])
