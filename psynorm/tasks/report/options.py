"""The options of `report` and `plot`."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from psynorm.core.errors import PsynormError
from psynorm.core.files import PathLike
from psynorm.core.options import Option, Options
from psynorm.core.phrases import WRITING_LANGUAGES
from psynorm.tasks.shared.design_options import (
    ClaimOptions,
    Names,
    PlainTableOptions,
    StudyOptions,
)

# Each kind of plot, and the options that change it.
_OPTIONS_OF_PLOT = {
    "distributions": ("measures", "equal"),
    "differences": ("measures", "equal", "bound"),
    "regions": ("model",),
    "region_differences": ("differ", "region", "model"),
    "words": ("model", "show"),
}


@dataclass(frozen=True, kw_only=True)
class WritingOptions(Options):
    write_in: Annotated[
        str,
        Option("", "The language of the Materials section and plots.", choices=WRITING_LANGUAGES),
    ] = "en"


@dataclass(frozen=True)
class ReportOptions(WritingOptions, ClaimOptions, StudyOptions):
    output: Annotated[
        PathLike | None,
        Option(
            "OUT", "The web page (.html) or Word file (.docx). Default: IN.report.html.", short="-o"
        ),
    ] = None
    _: KW_ONLY
    measures: Annotated[
        Names, Option("MEASURES", "The measures in the matching table and the plots.")
    ] = None
    plots: Annotated[PathLike | None, Option("FOLDER", "Also save each plot there.")] = None
    plot_format: Annotated[
        str, Option("pdf|png|svg", "The format of those plots.", choices=("pdf", "png", "svg"))
    ] = "pdf"


@dataclass(frozen=True)
class PlotOptions(WritingOptions, ClaimOptions, StudyOptions, PlainTableOptions):
    kind: Annotated[
        str,
        Option("NAME", "The kind of plot.", choices=_OPTIONS_OF_PLOT.keys()),
    ] = "distributions"
    output: Annotated[PathLike | None, Option("OUT", "A PNG, SVG or PDF file to write.")] = None
    _: KW_ONLY
    measures: Annotated[Names, Option("MEASURES", "The measures to draw.")] = None
    model: Annotated[
        str | None, Option("LABEL", "The model whose surprisal is drawn. Default: all that fit.")
    ] = None
    show: Annotated[
        str | int | None, Option("ITEM", "The item whose words are drawn. Default: the first.")
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        used = _OPTIONS_OF_PLOT[self.kind]
        for name in ("measures", "equal", "bound", "differ", "region", "model", "show"):
            if name not in used and getattr(self, name) != getattr(PlotOptions, name):
                raise PsynormError(
                    f"The {self.kind} plot does not use {name}. It takes {', '.join(used)}."
                )
