"""The options of `predict`."""

from collections.abc import Collection
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Annotated

from psynorm.core.files import PathLike
from psynorm.core.layout_options import LayoutOptions
from psynorm.core.options import Argument, Option
from psynorm.models.presets import ModelOptions
from psynorm.scoring.options import BEAM, SurprisalOptions
from psynorm.tasks.shared.scoring_options import ConfigOption
from psynorm.tasks.shared.sources import Stimuli

if TYPE_CHECKING:
    from psynorm.tasks.score.run import Scorer

Lexicon = Annotated[
    PathLike | Collection[str] | None, Option("FILE", "The words to choose among, one a line.")
]
LoadedScorer = Annotated[
    "Scorer | None", Option("", "Models that are loaded already.", python_only=True)
]


@dataclass(frozen=True)
class PredictOptions(ConfigOption, SurprisalOptions, ModelOptions, LayoutOptions):
    source: Annotated[
        Stimuli, Argument("TEXT_OR_SHEET", "A text, a list of texts, a DataFrame or a file.")
    ]
    top: Annotated[int, Option("K", "How many words and tokens.", within=(1, 10_000))] = 10
    _: KW_ONLY
    lexicon: Lexicon = None
    beam: Annotated[
        int, Option("N", "How many unfinished words to follow at each step.", within=(1, 20_000))
    ] = BEAM
    output: Annotated[
        PathLike | None, Option("OUT", "The tables words, summary and tokens.", short="-o")
    ] = None
    scorer: LoadedScorer = None
