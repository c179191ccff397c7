"""The options of `survey`."""

from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Annotated

from psynorm.core.errors import PsynormError
from psynorm.core.files import PathLike
from psynorm.core.layout_options import LayoutOptions
from psynorm.core.options import Argument, Option
from psynorm.tasks.shared.design_options import Names
from psynorm.tasks.shared.participant_options import ParticipantOptions

if TYPE_CHECKING:
    import pandas as pd

    from psynorm.core.tables import Tables


@dataclass(frozen=True)
class SurveyOptions(ParticipantOptions, LayoutOptions):
    source: Annotated[
        "Tables | pd.DataFrame | PathLike",
        Argument("IN", "A sheet of stimuli, a normed file, or a result of score."),
    ]
    _: KW_ONLY
    task: Annotated[str, Option("", "What participants do.", choices=("cloze", "rating"))] = "cloze"
    for_: Annotated[
        str,
        Option(
            "", "The service to write for.", choices=("qualtrics", "wenjuanxing", "sheet", "web")
        ),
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
        if self.upload and self.for_ != "web":
            raise PsynormError("--upload is for --for web. A service keeps its own results.")
        if self.task == "cloze" and self.show == "target":
            raise PsynormError("--show target would give the answer away. Add --task rating.")
        if self.check_text is not None and "{answer}" not in self.check_text:
            raise PsynormError('--check-text needs {answer} in it, as in "Please type {answer}."')
