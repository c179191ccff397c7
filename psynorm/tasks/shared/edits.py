"""Notice that a stimulus was edited after it was scored, from checksums kept in `about`."""

import json
import re
from collections.abc import Iterable
from dataclasses import fields
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np
import pandas as pd

from psynorm import sheets
from psynorm.core.errors import PsynormError
from psynorm.core.tables import Tables, stimulus_columns
from psynorm.scoring.scores import KEY
from psynorm.sheets.grid import as_text

_SECTION = "checksums"
_CHECKSUM = np.dtype(">u4")
_DIGITS_A_CELL = 30_000  # an Excel cell holds 32,767 characters


def with_checksums(tables: Tables) -> pd.DataFrame:
    """`about`, with a checksum of the cells that each stimulus is made of, by `sentence_index`."""
    columns = _recorded_columns(tables) or _source_columns(tables.settings, tables.user_columns)
    ours = tables.scores
    numbers = ours[KEY].to_numpy(int)
    sums = np.zeros(numbers.max(), _CHECKSUM)
    sums[numbers - 1] = _checksums(tables.sentences[columns], ours["scored_text"].tolist())
    digits = sums.tobytes().hex()
    values = [digits[at : at + _DIGITS_A_CELL] for at in range(0, len(digits), _DIGITS_A_CELL)]
    rows = [(_SECTION, "columns", json.dumps(columns, ensure_ascii=False))]
    rows += [(_SECTION, "stimuli", f"crc32:{value}") for value in values]
    about = tables.about[tables.about["section"] != _SECTION]
    return pd.concat([about, pd.DataFrame(rows, columns=about.columns)], ignore_index=True)


def require_unedited(tables: Tables, name: str, path: Path | None) -> None:
    """Rows may be sorted or deleted but not added, and other columns edited."""
    digits = "".join(value.removeprefix("crc32:") for value in _recorded(tables, "stimuli"))
    if not re.fullmatch("(?:[0-9a-f]{8})+", digits):
        return
    columns, ours = _recorded_columns(tables), tables.scores
    if gone := [column for column in columns if column not in tables.user_columns]:
        raise PsynormError(
            f"{name} has lost its column {gone[0]} since it was scored. Put it back under that "
            "name, or score it again."
        )
    if "scored_text" not in ours:
        raise PsynormError(f"{name} has lost its column scored_text. Score it again.")
    then = np.frombuffer(bytes.fromhex(digits), _CHECKSUM).astype(np.int64)
    now = _checksums(tables.sentences[columns], ours["scored_text"].tolist())
    edited = now != pd.Series(then, range(1, len(then) + 1)).reindex(ours[KEY]).to_numpy()
    own = _own_sheet(path, tables.settings) if path and not edited.any() else None
    if own and _is_reshaped(tables.settings):
        retyped = _checksums(own.frame.filter(columns), [each.text for each in own.stimuli])
        if not np.isin(retyped, then).all():
            edited = ~np.isin(now, retyped)
    if edited.any():
        row, text = ours.loc[edited, ["row", "scored_text"]].iloc[0]
        was = f" as “{text[:60]}”" if isinstance(text, str) else ""
        others = f" (like {edited.sum() - 1:,} more)" * bool(edited.sum() > 1)
        raise PsynormError(
            f"{name}, row {row}{others} has been edited since it was scored{was}, so its values "
            "are those of the old text. Score it again."
        )
    if own:
        _require_nothing_added(own, set(ours["scored_text"]), then, name)


def _require_nothing_added(
    own: sheets.StimulusTable, scored: set[str], then: np.ndarray, name: str
) -> None:
    typed = [(row, each.text) for row, each in zip(own.rows, own.stimuli, strict=True) if each.text]
    # A row that was deleted from our `sentences` sheet is still in the user's, and is not new.
    if len(typed) > len(then) or not _is_reshaped(own.layout.settings()):
        for row, text in typed:
            if text not in scored:
                raise PsynormError(
                    f"{name}, row {row} was added after scoring, and has no values. Score it again."
                )


def _checksums(cells: pd.DataFrame, texts: Iterable[object]) -> np.ndarray:
    columns = [texts, *(column.tolist() for _, column in cells.items())]
    rows = zip(*(map(as_text, column) for column in columns), strict=True)
    # Spreadsheets may change line endings and outer spaces, which no model sees.
    joined = (" ".join(" | ".join(row).split()) for row in rows)
    return np.array([crc32(row.encode(errors="replace")) for row in joined], np.int64)


def _source_columns(settings: dict[str, Any], theirs: list[str]) -> list[str]:
    named = stimulus_columns(settings)
    for option, made in (("wide", "sentence"), ("fill", "fill")):
        if option in settings:  # those cells are gathered in a column of our making
            named += [name for name in theirs if re.fullmatch(rf"{made}(_\d+)?", name)][-1:]
    return [name for name in theirs if name in named]


def _own_sheet(path: Path, settings: dict[str, Any]) -> sheets.StimulusTable | None:
    """The user's sheet as it now stands in a normed workbook."""
    if "sheet" not in settings:
        return None
    options = {field.name for field in fields(sheets.Layout)} - {"item", "item_rows", "by"}
    layout = sheets.Layout(**{name: settings[name] for name in options & settings.keys()})
    try:
        return sheets.read(path, layout)[0]
    except PsynormError:  # the output was written without that sheet
        return None


def _is_reshaped(settings: dict[str, Any]) -> bool:
    """Where a row is not one stimulus, `sentences` is a sheet of ours, made from the user's."""
    versions = any(re.search(r"\||[?？]$", spec) for spec in settings.get("regions", ()))
    return versions or bool(settings.keys() & {"wide", "frame", "word"})


def _recorded(tables: Tables, name: str) -> list[str]:
    about = tables.about
    return about["value"][(about["section"] == _SECTION) & (about["name"] == name)].tolist()


def _recorded_columns(tables: Tables) -> list[str]:
    return [name for value in _recorded(tables, "columns") for name in json.loads(value)]
