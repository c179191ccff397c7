"""The options of `maze`."""

from collections.abc import Collection, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Annotated

from psynorm.core.files import PathLike
from psynorm.core.layout_options import LayoutOptions
from psynorm.core.options import Argument, Option
from psynorm.models.presets import ModelOptions
from psynorm.scoring.options import SurprisalOptions
from psynorm.tasks.predict.options import Lexicon, LoadedScorer
from psynorm.tasks.shared.design_options import TablesOutput
from psynorm.tasks.shared.scoring_options import ConfigOption
from psynorm.tasks.shared.sources import Stimuli

if TYPE_CHECKING:
    import pandas as pd

    from psynorm.tasks.maze.run import Maze
    from psynorm.tasks.shared.result import Result


@dataclass(frozen=True)
class MazeOptions(ConfigOption, SurprisalOptions, ModelOptions, LayoutOptions):
    source: Annotated[
        "Stimuli | Result",
        Argument("IN", "A sheet, a normed file, a result of score, or a list of sentences."),
    ]
    _: KW_ONLY
    min_surprisal: Annotated[
        float, Option("BITS", "The least surprisal of a distractor.", within=(0, 1000))
    ] = 25
    min_difference: Annotated[
        float, Option("BITS", "How much it must exceed the real word's.", within=(0, 1000))
    ] = 10
    max_repeats: Annotated[
        int, Option("N", "In how many positions one word may be the distractor.", within=(1, None))
    ] = 3
    model: Annotated[
        str | None, Option("LABEL", "Whose surprisal counts. Default: the first model.")
    ] = None
    lexicon: Lexicon = None
    ban: Annotated[
        PathLike | Collection[PathLike] | None,
        Option("WORDS|FILE", "Words never to use: a,b,c or a file of one a line.", repeats=True),
    ] = None
    keep: Annotated[
        "PathLike | Maze | pd.DataFrame | None",
        Option("FILE", "An earlier output. Its distractors, with your edits, stay and are scored."),
    ] = None
    redo: Annotated[
        str | Sequence[str] | None,
        Option("ROW:N", "Choose again for word N of this row, and change no other.", repeats=True),
    ] = None
    seed: Annotated[int, Option("N", "For the choice among good words.", within=(0, None))] = 0
    output: TablesOutput = None
    scorer: LoadedScorer = None
