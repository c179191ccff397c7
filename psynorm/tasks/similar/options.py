"""The options of `similar`."""

from dataclasses import KW_ONLY, dataclass
from typing import Annotated

from psynorm.core.options import Argument, Option
from psynorm.models.presets import PRESETS, ModelOptions
from psynorm.tasks.shared.design_options import Names
from psynorm.tasks.shared.vector_source import VectorOptions


@dataclass(frozen=True)
class SimilarOptions(VectorOptions):
    word: Annotated[str, Argument("WORD", "The word to start from.")]
    _: KW_ONLY
    plus: Annotated[Names, Option("WORD", "Add this word's vector.", repeats=True)] = None
    minus: Annotated[Names, Option("WORD", "Subtract this word's vector.", repeats=True)] = None
    to: Annotated[Names, Option("WORD", "Give the cosine with this word.", repeats=True)] = None
    top: Annotated[int, Option("N", "How many neighbours to list.", within=(1, None))] = 10
    preset: Annotated[
        str, Option("", "Use its model, if no other vectors are named.", choices=PRESETS)
    ] = ModelOptions.preset
    language: Annotated[
        str | None, Option("CODE", "The language, for a model. Default: by the word's script.")
    ] = None
