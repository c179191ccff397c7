"""Read the options in a `--config` file, which is TOML or a normed file."""

import re
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING, Any

from psynorm.core.errors import PsynormError, require_keywords
from psynorm.core.options import Options, Setting, declarations, flag
from psynorm.models.presets import ModelOptions
from psynorm.text.decoding import read_text

if TYPE_CHECKING:
    from psynorm.sheets import Place

_ON_A_NETWORK = re.compile(r"://|(?:^|=)\s*[\\/]{2}")  # a URL, or a share such as //host/folder


def read_config(
    path: Path, group: type[Options], given: Collection[str]
) -> "tuple[dict[str, Any], Place | None]":
    """Return the file's options and, for a normed file, where its run found the table.

    `group` declares the options that the file may hold. `given` names those that the user gave.
    """
    if path.suffix.lower() == ".toml":
        return _read_toml(path, group), None
    from psynorm import sheets

    settings = recorded_options(sheets.require_normed(path).record.settings, group, given)
    place = sheets.Place(settings.pop("sheet", None), settings.pop("header", None))
    turned_off = {name: "none" for name in ("item", "by") if settings.get(name) in ("", [])}
    return settings | turned_off, place


def recorded_options(
    settings: dict[str, Any], group: type[Options], given: Collection[str] = ()
) -> dict[str, Any]:
    """Pick the options of `group` from a normed file's settings, leaving out those `given`.

    The file may come from anyone. So it gives only the options that are declared as a `Setting`,
    and the models and files that it names must be hub names or local paths.
    """
    allowed = [each.name for each in declarations(group) if isinstance(each.option, Setting)]
    recorded = {name: settings[name] for name in allowed if name in settings and name not in given}
    for each in declarations(ModelOptions):
        value = recorded.get(each.name, "")
        values = value if each.option.repeats and isinstance(value, list) else [value]
        if any(not isinstance(text, str) or _ON_A_NETWORK.search(text) for text in values):
            raise PsynormError(
                f"The normed file records {each.name} = {value!r}, which is not a name or a local "
                f"path. If you trust it, give {flag(each.name)} yourself."
            )
    return recorded


def _read_toml(path: Path, group: type[Options]) -> dict[str, Any]:
    try:
        table = tomllib.loads(read_text(path, "--config"))
    except tomllib.TOMLDecodeError as error:
        raise PsynormError(
            f"{path} is not valid TOML: {error}. Write each option as name = 'value'."
        ) from error
    stored = {name.replace("-", "_"): value for name, value in table.items()}
    known = [each.name for each in declarations(group)]
    require_keywords(stored, known, f"Remove it from {path.name}, or see psynorm score --help.")
    return stored
