"""The options of `score`, `Scorer`, `score_files` and `watch`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Annotated, Any, Self

from psynorm.core.files import PathLike
from psynorm.core.options import Argument, Option
from psynorm.models.presets import LM
from psynorm.tasks.shared.scoring_options import (
    ClusterOption,
    OutputOptions,
    ScoringOptions,
    WatchOption,
)
from psynorm.tasks.shared.sources import Stimuli


@dataclass(frozen=True)
class ScoreOptions(ScoringOptions):
    source: Annotated[
        Stimuli, Argument("IN", "A file, a DataFrame, a list of sentences or one sentence.")
    ]


@dataclass(frozen=True)
class ScorerOptions(ScoringOptions):
    lm: Annotated[Any, LM] = None  # declared again, so that it may be given by position
    tokenizer: Annotated[
        Any, Option("", "The tokenizer, if lm is a loaded model.", python_only=True)
    ] = None

    @classmethod
    def from_keywords(cls, keywords: Mapping[str, Any]) -> Self:
        if keywords.get("tokenizer") is not None:
            keywords = {**keywords, "lm": (keywords.get("lm"), keywords["tokenizer"])}
        return super().from_keywords(keywords)


@dataclass(frozen=True)
class ScoreFilesOptions(OutputOptions, ScoringOptions, ClusterOption):
    inputs: Annotated[
        PathLike | Sequence[PathLike],
        Argument("IN...", "Files, or folders of them.", repeats=True),
    ]


@dataclass(frozen=True)
class WatchOptions(OutputOptions, ScoringOptions):
    path: Annotated[PathLike | Sequence[PathLike], Argument("IN", "The one file that you edit.")]


@dataclass(frozen=True)
class ScoreCommandOptions(ScoreFilesOptions, WatchOption):
    """The command is `score_files` or, with `--watch`, `watch`."""
