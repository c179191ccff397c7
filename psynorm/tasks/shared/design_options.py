"""The options of the commands that work on a study's items and conditions."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Annotated

from psynorm.core.files import PathLike
from psynorm.core.options import Argument, Option, Options

if TYPE_CHECKING:
    import pandas as pd

    from psynorm.core.tables import Tables

Names = str | Sequence[str] | None  # a list of names, or one string with commas between them


@dataclass(frozen=True, kw_only=True)
class ConditionOptions(Options):
    """Which sheet holds the stimuli, and which condition each of its rows is in."""

    by: Annotated[Names, Option("COLS", "The condition columns. Default: as scored.")] = None
    fillers: Annotated[
        Names, Option("COL=VALUE", "The filler rows, or none. Default: find them.", repeats=True)
    ] = None
    sheet: Annotated[str | None, Option("NAME", "The sheet, if the workbook has several.")] = None


@dataclass(frozen=True)
class StudyOptions(ConditionOptions):
    """The table of stimuli, and how its rows make up items and conditions."""

    source: Annotated[
        "Tables | pd.DataFrame | PathLike",
        Argument("IN", "A result of score, a normed file, or any table with columns of numbers."),
    ]
    _: KW_ONLY
    item: Annotated[
        Names, Option("COLS", "The item, after any experiment column; or none. Default: as scored.")
    ] = None
    item_rows: Annotated[
        int | None, Option("N", "Every N consecutive rows are one item.", within=(2, None))
    ] = None
    paired: Annotated[
        bool, Option("", "Treat an item's rows as its versions, even if they look unrelated.")
    ] = False


@dataclass(frozen=True, kw_only=True)
class PlainTableOptions(Options):
    """How to read a table that psynorm has not scored."""

    header: Annotated[
        int | str | None, Option("N|none", "For a file that is not normed: its header row.")
    ] = None
    encoding: Annotated[
        str | None, Option("NAME", "For a file that is not normed: its encoding.")
    ] = None
    delimiter: Annotated[
        str | None, Option("CHAR", "For a file that is not normed: what separates its cells.")
    ] = None


@dataclass(frozen=True, kw_only=True)
class EqualityOptions(Options):
    """The measures on which the conditions should match, and how closely."""

    equal: Annotated[
        Names,
        Option(
            "MEASURES",
            "Measures that must match. MEASURE@FACTOR matches across that factor alone, and "
            "MEASURE:0.2 sets a bound in the measure's own units.",
            repeats=True,
        ),
    ] = None
    bound: Annotated[
        float,
        Option(
            "SD", "The least difference that matters, in standard deviations.", within=(0.001, 1000)
        ),
    ] = 0.5


@dataclass(frozen=True, kw_only=True)
class RegionOptions(Options):
    region: Annotated[
        Names,
        Option(
            "NAME|all",
            "Test these regions, for each model. A claim on surprisal is then made of each.",
            repeats=True,
        ),
    ] = None


@dataclass(frozen=True, kw_only=True)
class ClaimOptions(RegionOptions, EqualityOptions):
    """Where the conditions should differ, as well as where they should match."""

    differ: Annotated[
        Names,
        Option(
            "'MEASURE:A>B'",
            "A manipulation, such as 'target_surprisal:low>high'. A and B are conditions, "
            "levels of a factor, or sums of them, as in (a-b)>(c-d). Quote it.",
            repeats=True,
        ),
    ] = None


TablesOutput = Annotated[
    PathLike | None, Option("OUT", "An xlsx, CSV, TSV or Parquet file to write.", short="-o")
]
