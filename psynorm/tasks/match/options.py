"""The options of `match`."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from psynorm.core.errors import PsynormError
from psynorm.core.files import PathLike
from psynorm.core.options import Option
from psynorm.tasks.shared.design_options import ClaimOptions, PlainTableOptions, StudyOptions


@dataclass(frozen=True)
class MatchOptions(ClaimOptions, StudyOptions, PlainTableOptions):
    n: Annotated[
        int | None, Option("N", "How many items each condition, or set, gets.", within=(2, None))
    ] = None
    _: KW_ONLY
    split: Annotated[
        int | None,
        Option("N", "Split the pool into N matched sets. It needs no conditions.", within=(2, 36)),
    ] = None
    sds: Annotated[bool, Option("", "Match the standard deviations as well as the means.")] = False
    keep: Annotated[
        float,
        Option(
            "SHARE",
            "Each manipulation stays at least this many times as large as it is in the pool.",
            within=(0.001, 1000),
        ),
    ] = 1.0
    seed: Annotated[int, Option("N", "Chooses among equally good sets.", within=(0, None))] = 0
    time_limit: Annotated[
        float, Option("SECONDS", "The longest that the search may take.", within=(0.001, 1_000_000))
    ] = 20
    output: Annotated[
        PathLike | None, Option("OUT", "A file for the chosen rows and the fillers.", short="-o")
    ] = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if not (self.n or self.split):
            raise PsynormError("Give --n, the number of items, or --split, the number of sets.")
