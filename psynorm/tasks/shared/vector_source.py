"""The one source of word vectors that `similar` and `train_classifier` each read."""

import os
from typing import NamedTuple

from psynorm.core.errors import PsynormError
from psynorm.models.presets import ModelOptions


class VectorSource(NamedTuple):
    option: str  # embeddings, lm or masked_lm
    source: str


def given_source(options: ModelOptions) -> VectorSource | None:
    """None if the choice is left to the preset."""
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
