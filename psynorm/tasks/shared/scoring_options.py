"""The options of the commands that score text, and how `--config` fills them in."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Self

from psynorm.core.files import PathLike
from psynorm.core.layout_options import LayoutOptions
from psynorm.core.options import Option, Options, declarations
from psynorm.models.presets import ModelOptions
from psynorm.scoring.options import RunOptions
from psynorm.tasks.shared.config import read_config

if TYPE_CHECKING:
    from psynorm.sheets import Place

FORMATS = ("xlsx", "csv", "tsv", "parquet")
# The model options that only `score` has a use for. Other commands leave them out of their help.
MODELS_FOR_SCORE = ("masked_lm", "classifier", "norms", "readings", "embeddings")


@dataclass(frozen=True, kw_only=True)
class ConfigOption(Options):
    """Takes the options that were not given from a file."""

    config: Annotated[
        PathLike | None, Option("FILE", "Options from a TOML file or a normed file.")
    ] = None
    # Where the run that made a normed `config` found its table.
    place: "Place | None" = field(default=None, init=False)

    @classmethod
    def from_keywords(cls, keywords: Mapping[str, Any]) -> Self:
        given = {name: value for name, value in keywords.items() if value is not None}
        if "config" not in given:
            return super().from_keywords(given)
        stored, place = read_config(Path(given["config"]), _Configurable, given)
        # One config serves every command, and each takes only the options that it shares with
        # score. For example, predict has an `output` of its own, so it leaves score's alone.
        of_score = [each.option for each in declarations(_Configurable)]
        shared = [each.name for each in declarations(cls) if each.option in of_score]
        options = super().from_keywords({k: v for k, v in stored.items() if k in shared} | given)
        object.__setattr__(options, "place", place)
        return options


@dataclass(frozen=True, kw_only=True)
class ScoringOptions(ConfigOption, LayoutOptions, ModelOptions, RunOptions):
    """All that decides the scores of a sheet."""


@dataclass(frozen=True, kw_only=True)
class OutputOptions(Options):
    output: Annotated[
        PathLike | None, Option("OUT", "A file or a folder. Default: IN.normed.xlsx.", short="-o")
    ] = None
    format: Annotated[str | None, Option("", "Unless -o names a file.", choices=FORMATS)] = None


@dataclass(frozen=True, kw_only=True)
class ClusterOption(Options):
    scheduler: Annotated[str | None, Option("ADDRESS", "Score on this Dask cluster.")] = None


@dataclass(frozen=True, kw_only=True)
class WatchOption(Options):
    watch: Annotated[bool, Option("", "Score the changed rows again on each save.")] = False


@dataclass(frozen=True, kw_only=True)
class _Configurable(
    OutputOptions, ClusterOption, WatchOption, LayoutOptions, ModelOptions, RunOptions
):
    """All that a config file may hold."""
