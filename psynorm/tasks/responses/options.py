"""The options of `responses`."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Annotated

from psynorm.core.files import PathLike
from psynorm.core.options import Argument, Option
from psynorm.tasks.shared.design_options import Names, TablesOutput
from psynorm.tasks.shared.regression_options import LevelsOptions

if TYPE_CHECKING:
    from psynorm.core.tables import Tables

TASKS = ("cloze", "rating", "spr", "maze")


@dataclass(frozen=True)
class ResponsesOptions(LevelsOptions):
    files: Annotated[
        PathLike | Sequence[PathLike],
        Argument("FILE...", "The exports, as the service gave them.", repeats=True),
    ]
    task: Annotated[str, Option("", "What the participants did.", choices=TASKS)]
    _: KW_ONLY
    items: Annotated[
        "Tables | PathLike | None",
        Option(
            "NORMED",
            "The normed file that gains the norms, or gives reading times their predictors. "
            "Default: the questions are items.",
        ),
    ] = None
    sheet: Annotated[str | None, Option("NAME", "The sheet of --items, if it has several.")] = None
    key: Annotated[
        PathLike | None, Option("FILE", "The key.csv that psynorm survey wrote for this survey.")
    ] = None
    accept: Annotated[
        PathLike | None,
        Option("FILE", "An earlier output, whose review table holds your decisions."),
    ] = None
    keep_all: Annotated[bool, Option("", "Exclude nobody. Reasons are still listed.")] = False
    scale: Annotated[
        Names,
        Option(
            "LABELS",
            "For ratings that are words: the labels, lowest first, or each as LABEL=NUMBER.",
        ),
    ] = None
    language: Annotated[
        str | None,
        Option("CODE", "The language of cloze answers. Default: that of the items or questions."),
    ] = None
    encoding: Annotated[
        str | None, Option("NAME", "The encoding of the exports, if it is not recognised.")
    ] = None
    by: Annotated[
        Names, Option("COLS", "For spr and maze: the condition columns. Default: as scored.")
    ] = None
    fillers: Annotated[
        Names, Option("COL=VALUE", "For spr and maze: the filler rows, or none.", repeats=True)
    ] = None
    output: TablesOutput = None
