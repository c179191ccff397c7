"""The options of `list_models` and `verify_models`."""

from dataclasses import dataclass
from typing import Annotated

from psynorm.core.options import Option, Options
from psynorm.models.presets import PRESETS


@dataclass(frozen=True)
class PresetOption(Options):
    preset: Annotated[str | None, Option("", "Only this preset.", choices=PRESETS)] = None


@dataclass(frozen=True)
class ListModelsOptions(PresetOption):
    download: Annotated[bool, Option("", "Fetch the preset's models (default: chinese).")] = False


@dataclass(frozen=True)
class VerifyModelsOptions(PresetOption):
    device: Annotated[str, Option("NAME", "Where to run the models that are verified.")] = "auto"


@dataclass(frozen=True)
class ModelsCommandOptions(ListModelsOptions, VerifyModelsOptions):
    verify: Annotated[bool, Option("", "Check the models against published values.")] = False
    clear_store: Annotated[bool, Option("", "Delete the scores kept from earlier runs.")] = False
