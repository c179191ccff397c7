"""Read an output back as the tables that were written."""

import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import polars as pl

from psynorm.core.errors import PsynormError
from psynorm.core.files import PathLike
from psynorm.core.tables import TABLE_NAMES, Tables, label_columns
from psynorm.measures.names import recognise
from psynorm.sheets.grid import Grid, address, as_text
from psynorm.sheets.normed.earlier import blank_columns, find_earlier
from psynorm.sheets.normed.format_1_problems import with_kinds
from psynorm.sheets.normed.record import SECTION, Record, find_record
from psynorm.sheets.reading.audit import trim_labels
from psynorm.sheets.reading.books import Workbook, open_book, refusing_damage, side_records
from psynorm.sheets.reading.table import from_grid, typed
from psynorm.sheets.writing.frames import NUMBERS, read_flat, restore, restore_column
from psynorm.sheets.writing.output import checksum
from psynorm.sheets.writing.paths import FLAT, WORKBOOKS, sibling_file, side_file


def load(path: PathLike, sheet: str | None = None) -> Tables:
    """`sheet` picks one of several sheets that were scored into the same output."""
    path = Path(path).expanduser()
    frames: dict[str, pd.DataFrame] = {}
    if path.suffix.lower() in FLAT and path.is_file():
        record, about = _flat_record(path)
        if sheet is not None and _pick([record.source, *record.siblings], sheet, path) > 0:
            return load(sibling_file(path, sheet))
        frames["about"] = restore(about, record.types["about"])
        if record.hosted == "sentences":
            frames["sentences"] = _from_file(path, path, record.types["sentences"])
    else:
        book = open_book(path)
        if not isinstance(book, Workbook) or not book.records:
            raise _not_ours(path)
        record = record_of_sheet(book, sheet)
        for name in record.sheets.keys() & TABLE_NAMES:
            frames[name] = _from_sheet(book, record.sheets[name], record.types[name])
        if record.hosted == "sentences":
            frames["sentences"] = _hosted(book, record)
    for name in (record.files.keys() & TABLE_NAMES) - frames.keys():
        frames[name] = _from_file(side_file(path, record.files[name]), path, record.types[name])
    return _tables(frames, record, path)


def is_normed(path: PathLike, sheet: str | None = None) -> bool:
    """True if the file is an output of ours, in which `sheet` (if one is named) was scored."""
    path = Path(path).expanduser()
    if path.suffix.lower() not in WORKBOOKS:
        return path.is_file() and bool(side_records(path))
    return any(_is_meant(record, sheet) for record in open_book(path).records)


def record_of_sheet(book: Workbook, sheet: str | None) -> Record:
    meant = [record for record in book.records if _is_meant(record, sheet)]
    if len(meant) == 1:
        return meant[0]
    return book.records[_pick([record.source for record in book.records], sheet, book.path)]


def _is_meant(record: Record, sheet: str | None) -> bool:
    return sheet is None or sheet in (record.source, record.sheets.get("sentences"))


def _flat_record(path: Path) -> tuple[Record, pl.DataFrame]:
    about = side_file(path, f".about{path.suffix}")
    if not about.is_file():
        raise _not_ours(path, f" (there is no {about.name} beside it)")
    text = _read_side(about, path, {})
    record = find_record([list(row) for row in text.fill_null("").iter_rows()], path.name)
    if record is None:
        raise _not_ours(path)
    return record, text


def _tables(frames: dict[str, pd.DataFrame], record: Record, path: Path) -> Tables:
    about = frames["about"]
    frames["about"] = about[about["section"] != SECTION].reset_index(drop=True)
    if "kind" not in frames["problems"]:
        frames["problems"] = with_kinds(frames["problems"])
    settings = record.settings
    # Columns that the user has added since are theirs too.
    sentences = frames["sentences"]
    ours = [n for n in record.types["sentences"] if n in sentences and n not in record.user_columns]
    theirs = [name for name in sentences if name not in ours]
    frames["sentences"] = sentences = sentences[theirs + ours]
    trim_labels(sentences, label_columns(settings))
    tables = Tables(
        **frames, user_columns=theirs, settings=settings, vectors=_vectors(record, path)
    )
    about = tables.about
    tables.columns = recognise(about["name"][about["section"] == "columns"], set(about["section"]))
    return tables


def _not_ours(path: Path, reason: str = "") -> PsynormError:
    return PsynormError(
        f"{path.name} is not an output of psynorm score{reason}. "
        "Score it first, and give the file that is written."
    )


def _pick(sources: list[str], wanted: str | None, path: Path) -> int:
    if wanted is None and len(sources) == 1:
        return 0
    if wanted in sources:
        return sources.index(wanted)
    cause = "several scored sheets" if wanted is None else f"no scored sheet {wanted}"
    raise PsynormError(f"{path.name} has {cause}. Give --sheet one of: {', '.join(sources)}.")


def _from_file(side: Path, path: Path, types: dict[str, Any]) -> pd.DataFrame:
    return restore(_read_side(side, path, types), types)


def _read_side(side: Path, path: Path, types: dict[str, Any]) -> pl.DataFrame:
    if not side.is_file():
        raise PsynormError(
            f"{side.name} is missing. Put it back beside {path.name}, or score again."
        )
    try:
        return read_flat(side, types)
    except (pl.exceptions.PolarsError, OSError) as error:
        raise PsynormError(
            f"{side.name} is damaged, or has been saved again in another form. "
            "Score the sheet again; an xlsx output can be edited and saved."
        ) from error


def _from_sheet(book: Workbook, sheet: str, types: dict[str, Any]) -> pd.DataFrame:
    if sheet not in book.sheets:
        raise PsynormError(f"{book.path.name} has lost its sheet {sheet}. Score it again.")
    columns = {}
    for name, *values in zip(*book.values(sheet)[0], strict=True):
        cells = [None if value == "" else value for value in values]
        if str(types.get(name)) in NUMBERS and set(map(type, cells)) <= {float, type(None)}:
            columns[name] = pl.Series(cells, dtype=pl.Float64)
        else:
            columns[as_text(name)] = pl.Series(list(map(as_text, values)), dtype=pl.String)
    # Columns keep the places of earlier runs, and those that the last did not make are empty.
    theirs = [name for name in columns if name not in types and (columns[name] != "").any()]
    order = [name for name in types if name in columns] + theirs
    return restore(pl.DataFrame({name: columns[name] for name in order}), types)


def _hosted(book: Workbook, record: Record) -> pd.DataFrame:
    """The user's table with our columns, even if it has been sorted or added to since."""
    key = next(name for name in record.added if name.startswith("sentence_index"))
    for sheet in [record.host] if record.host in book.sheets else book.sheets:
        grid = book.grid(sheet)
        if (earlier := find_earlier(book, sheet, grid)) and key in earlier.columns:
            break
    else:
        raise PsynormError(f"{book.path.name} has lost its column {key}. Score it again.")
    types, rows = record.types["sentences"], earlier.rows
    places = {name: at for name, at in earlier.columns.items() if name in types}
    ours = {name: [grid.cells[row][at] for row in rows] for name, at in places.items()}
    scored = {row for row, text in zip(rows, ours.get("scored_text", ()), strict=False) if text}
    _blank_uncalculated(grid, scored, book.title(sheet))
    blank_columns(grid, earlier)
    texts = from_grid(grid, earlier.header, book.title(sheet), rows).cells | ours
    columns = {
        name: restore_column(pl.Series(cells, dtype=pl.String), types[name])
        if name in types
        else typed(cells)
        for name, cells in texts.items()
    }
    return pd.DataFrame(columns).sort_values(key, kind="stable", ignore_index=True)


def _blank_uncalculated(grid: Grid, rows: set[int], name: str) -> None:
    """A formula that uses the scores has no value from a new run until a spreadsheet opens it."""
    cells = sorted(cell for cell in grid.uncalculated if cell[0] in rows)
    for row, column in cells:
        grid.cells[row][column] = ""
    if cells:
        warnings.warn(
            f"{name} has formulas that are not yet calculated (from {address(*cells[0])}), so "
            "their cells count as empty. Open it in Excel or LibreOffice, and save it.",
            stacklevel=2,
        )


def _vectors(record: Record, path: Path) -> dict[str, np.ndarray]:
    if "vectors" not in record.files:
        return {}
    side = side_file(path, record.files["vectors"])
    if side.is_file():
        with refusing_damage(side), np.load(side) as stored:
            vectors = dict(stored)
        if checksum(vectors) == record.vectors_checksum:
            return vectors
    warnings.warn(
        f"{side.name} is missing or from another run, so {path.name} is loaded without vectors.",
        stacklevel=2,
    )
    return {}
