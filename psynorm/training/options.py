"""The options of the two training algorithms that have several: word2vec and the BiLSTM."""

from dataclasses import dataclass
from typing import Annotated

from psynorm.core.options import Option, Options

_COUNT = (1, 1_000_000)
_SEED = (0, 2**32 - 1)


@dataclass(frozen=True, kw_only=True)
class Word2VecOptions(Options):
    dimensions: Annotated[int, Option("N", "Numbers in a vector.", within=(2, 4096))] = 100
    window: Annotated[int, Option("N", "Words of context on each side.", within=_COUNT)] = 10
    min_count: Annotated[int, Option("N", "Leave out rarer words.", within=_COUNT)] = 5
    epochs: Annotated[int, Option("N", "Passes over the corpus.", within=_COUNT)] = 10
    seed: Annotated[
        int, Option("N", "For the starting vectors and the sampling.", within=_SEED)
    ] = 0
    workers: Annotated[
        int,
        Option("N", "Threads. More are faster, but only 1 repeats a run exactly.", within=(1, 512)),
    ] = 1


@dataclass(frozen=True, kw_only=True)
class BiLstmOptions(Options):
    validation: Annotated[
        float, Option("SHARE", "The share of texts held back for testing.", within=(0.0001, 0.5))
    ] = 0.1
    epochs: Annotated[int, Option("N", "The most passes over the texts.", within=_COUNT)] = 30
    patience: Annotated[
        int, Option("N", "Stop after N passes that bring no gain.", within=_COUNT)
    ] = 3
    seed: Annotated[
        int, Option("N", "For the texts held back and the starting weights.", within=_SEED)
    ] = 0
