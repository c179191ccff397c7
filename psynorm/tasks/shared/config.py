"""Sort a call's keywords, and those of its --config file, into the three kinds of option."""

import re
import tomllib
from collections.abc import Collection
from dataclasses import fields
from pathlib import Path
from typing import Any, NamedTuple

from psynorm import sheets
from psynorm.core.errors import PsynormError, require_keywords
from psynorm.models.presets import ModelOptions, as_list
from psynorm.scoring.options import RunOptions
from psynorm.text.decoding import read_text

_KINDS = (ModelOptions, RunOptions, sheets.Layout)
_FILE_OPTIONS = ("output", "format", "scheduler", "watch")
# What a --config leaves among the keywords, beside its options.
_PLACE, _CONFIGS = "recorded place", "config files"
_OWNER = {option.name: kind for kind in _KINDS for option in fields(kind)}
_SWITCHES = {option.name for kind in _KINDS for option in fields(kind) if option.default is False}
# A normed file may come from anyone, so of the options that load things it gives only these.
# None of them writes a file, connects to an address of its choice, or lets a model's code run.
_RECORDED_SOURCES = ("lm", "ngram", "masked_lm", "classifier", "frequency", "norms")
_RECORDED_MODELS = (
    *_RECORDED_SOURCES,
    *("preset", "segmenter", "language", "hanlp_tok", "hanlp_pos", "user_dict", "embeddings"),
    *("device", "dtype"),
)
_ON_A_NETWORK = re.compile(r"://|(?:^|=)\s*[\\/]{2}")  # a URL, or a share such as //host/folder


class Options(NamedTuple):
    models: ModelOptions
    run: RunOptions
    layout: sheets.Layout
    place: sheets.Place | None = None  # the sheet and header of a normed --config
    configs: tuple[Path, ...] = ()

    @property
    def inputs(self) -> list[Path]:
        """The files that these options have a run read, which it must not overwrite."""
        return [*self.configs, *model_files(self.models)]


def model_files(models: ModelOptions) -> list[Path]:
    named = [models.user_dict, models.embeddings, *models.sources("ngram").values()]
    named += [*as_list(models.frequency), *as_list(models.norms)]
    return [Path(each).expanduser().absolute() for each in named if each]


def with_config(keywords: dict[str, Any], for_files: bool = False) -> dict[str, Any]:
    """The keywords that were given, over those of their `config`. None means not given.

    One config serves every function, so its options for writing files count only `for_files`.
    """
    given = {name: value for name, value in keywords.items() if value is not None}
    config = given.pop("config", None)
    stored = _read_config(Path(config), given) if config else {}
    if config:
        given[_CONFIGS] = (*given.get(_CONFIGS, ()), Path(config).expanduser().absolute())
    return {k: v for k, v in stored.items() if for_files or k not in _FILE_OPTIONS} | given


def sort_options(keywords: dict[str, Any]) -> Options:
    given = _checked(with_config(keywords))
    options = Options(*(_of_kind(kind, given) for kind in _KINDS))
    options = options._replace(place=given.get(_PLACE), configs=given.get(_CONFIGS, ()))
    _require_models(options)
    return options


def layout_of(keywords: dict[str, Any]) -> tuple[sheets.Layout, sheets.Place | None]:
    """What reading a file needs, from any of the options of `score`."""
    given = with_config({k: v for k, v in keywords.items() if k not in _FILE_OPTIONS})
    return _of_kind(sheets.Layout, _checked(given)), given.get(_PLACE)


def _checked(given: dict[str, Any]) -> dict[str, Any]:
    require_keywords(given.keys() - {_PLACE, _CONFIGS}, _OWNER, "See psynorm score --help.")
    for name, value in given.items():
        if name in _SWITCHES and not isinstance(value, bool):
            raise PsynormError(f"{name} cannot be {value!r}. Use true or false, without quotes.")
    return given


def _of_kind(kind: type, given: dict[str, Any]) -> Any:
    return kind(**{name: value for name, value in given.items() if _OWNER.get(name) is kind})


def model_keywords(keywords: dict[str, Any]) -> list[str]:
    return [name for name in keywords if _OWNER.get(name) is ModelOptions]


def _require_models(options: Options) -> None:
    models, run = options.models, options.run
    neural = models.sources("lm") or models.sources("masked_lm")
    for option, needed, present in [
        ("vectors", "--lm or --masked-lm", neural),
        ("similarity", "--lm or --masked-lm", neural),
        ("predictions", "--lm or --ngram", models.sources("lm") or models.sources("ngram")),
    ]:
        if getattr(run, option) and not present:
            raise PsynormError(f"--{option} needs a model. Give one with {needed}.")
    if options.layout.pair and not (models.embeddings or neural):
        raise PsynormError("--pair needs word vectors. Add --embeddings, --lm or --masked-lm.")


def recorded_options(
    settings: dict[str, Any], kind: type, given: Collection[str] = ()
) -> dict[str, Any]:
    """The options of one kind that a normed file's settings may give, less those `given`."""
    names = [name for name in settings if _OWNER.get(name) is kind and name not in given]
    if kind is not ModelOptions:
        return {name: settings[name] for name in names}
    recorded = {name: settings[name] for name in names if name in _RECORDED_MODELS}
    for name, value in recorded.items():
        values = value if name in _RECORDED_SOURCES and isinstance(value, list) else [value]
        if any(not isinstance(each, str) or _ON_A_NETWORK.search(each) for each in values):
            raise PsynormError(
                f"The normed file records {name} = {value!r}, which is not a name or a local path. "
                f"If you trust it, give --{name.replace('_', '-')} yourself."
            )
    return recorded


def _read_config(path: Path, given: Collection[str]) -> dict[str, Any]:
    if path.suffix.lower() != ".toml":
        recorded = sheets.load(path).settings
        settings: dict[str, Any] = {}
        for kind in _KINDS:
            settings |= recorded_options(recorded, kind, given)
        settings[_PLACE] = sheets.Place(settings.pop("sheet", None), settings.pop("header", None))
        return settings | {
            name: "none" for name in ("item", "by") if settings.get(name) in ("", [])
        }
    try:
        table = tomllib.loads(read_text(path, "--config"))
    except tomllib.TOMLDecodeError as error:
        raise PsynormError(
            f"{path} is not valid TOML: {error}. Write each option as name = 'value'."
        ) from error
    return {name.replace("-", "_"): value for name, value in table.items()}
