"""The one source of word vectors that `similar` and `train_classifier` each read."""

import os
from dataclasses import dataclass
from typing import Annotated, NamedTuple

from psynorm.core.errors import PsynormError
from psynorm.core.files import PathLike
from psynorm.core.options import Option, Options
from psynorm.models.presets import ModelOptions


@dataclass(frozen=True, kw_only=True)
class VectorOptions(Options):
    help_heading = "The source of vectors"

    embeddings: Annotated[
        PathLike | None, Option("FILE", "Use static vectors: a file, folder or HanLP name.")
    ] = None
    lm: Annotated[PathLike | None, Option("MODEL", "Use a causal model's hidden states.")] = None
    masked_lm: Annotated[
        PathLike | None, Option("MODEL", "Use a masked model's hidden states.")
    ] = None
    device: Annotated[str, Option("NAME", "Where a model runs: auto, cpu, cuda or mps.")] = "auto"


class VectorSource(NamedTuple):
    option: str  # embeddings, lm or masked_lm
    source: str


def given_source(options: ModelOptions) -> VectorSource | None:
    """Return the source that the user named, or None if the preset is to choose."""
    given = [
        VectorSource(option, source)
        for option in ("lm", "masked_lm")
        if getattr(options, option) is not None
        for source in options.sources(option).values()
    ]
    if options.embeddings:
        given.append(VectorSource("embeddings", os.fspath(options.embeddings)))
    if len(given) > 1 or (not given and options.lm is not None):
        raise PsynormError("Give just one source of vectors: --embeddings, --lm or --masked-lm.")
    return given[0] if given else None


def preset_source(options: ModelOptions) -> VectorSource:
    (source,) = options.sources("lm").values()
    return VectorSource("lm", source)
