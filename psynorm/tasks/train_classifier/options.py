"""The options of `train_classifier`."""

from dataclasses import KW_ONLY, dataclass
from typing import TYPE_CHECKING, Annotated

from psynorm.core.files import PathLike
from psynorm.core.layout_options import FileOptions
from psynorm.core.options import Argument, Option
from psynorm.models.presets import SegmenterOptions
from psynorm.tasks.shared.vector_source import VectorOptions
from psynorm.training.options import BiLstmOptions

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class TrainClassifierOptions(BiLstmOptions, VectorOptions, SegmenterOptions, FileOptions):
    labelled: Annotated[
        "PathLike | pd.DataFrame", Argument("LABELLED", "A table of texts and their classes.")
    ]
    output: Annotated[PathLike, Option("DIR", "The folder to write.", short="-o")]
    _: KW_ONLY
    text: Annotated[str, Option("COL", "The column of texts.")]
    label: Annotated[str, Option("COL", "The column of their classes.")]
    layer: Annotated[
        int | None, Option("N", "The model's layer to read. Default: 5/6 of the way up.")
    ] = None
