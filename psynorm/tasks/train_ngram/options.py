"""The options of `train_ngram`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated

from psynorm.core.options import Option
from psynorm.tasks.prepare_corpus.options import CorpusOptions


@dataclass(frozen=True, kw_only=True)
class TrainNgramOptions(CorpusOptions):
    # KenLM's wheels cannot load a model above order 6.
    order: Annotated[int, Option("N", "The longest n-gram, from 2 to 6.", within=(2, 6))] = 3
    prune: Annotated[
        int | str | Sequence[int] | None,
        Option(
            "N...",
            "Drop 1-grams, 2-grams and so on that were seen this often or less, as in 0 1 1. "
            "Default: 0; for over 50M tokens of wikipedia:CODE, 0 1.",
        ),
    ] = None
    memory: Annotated[
        int | str | None, Option("SIZE", "The most memory for estimation, such as 8G.")
    ] = None
    prepared: Annotated[
        bool, Option("", "The corpus has one sentence a line, with spaces between its words.")
    ] = False
