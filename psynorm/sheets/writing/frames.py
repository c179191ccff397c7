"""Tables in the few types that every format can hold, and back in their own."""

from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd
import polars as pl

from psynorm.core.errors import PsynormError, first_line
from psynorm.sheets.grid import as_text
from psynorm.sheets.normed.record import GUARDED, RUNNABLE
from psynorm.sheets.xlsx.cells import columns_of

NUMBERS = {"float64": pl.Float64, "int64": pl.Int64, "Int64": pl.Int64}

_TRUTHS = {"true": True, "false": False, "1": True, "0": False}  # an xls file may hold numbers
_BLANK_TEXT = "str, never missing"  # a spreadsheet cannot tell "" from a missing value


def plain(frame: pd.DataFrame) -> pl.DataFrame:
    """Convert every column to numbers, booleans or text."""
    return pl.DataFrame(
        [_plain(column.rename(None)).alias(str(name)) for name, column in frame.items()]
    )


def column_types(frame: pd.DataFrame) -> dict[str, Any]:
    return {str(name): _type_of(column) for name, column in frame.items()}


def restore(frame: pl.DataFrame, types: dict[str, Any]) -> pd.DataFrame:
    """Give stored columns the types that they were written with."""
    return pd.DataFrame(
        {name: restore_column(c, types.get(name, "str")) for name, c in columns_of(frame)}
    )


def restore_column(stored: pl.Series, kind: Any) -> pd.Series:
    if isinstance(kind, dict):
        return _categorical(stored, **kind)
    if kind == _BLANK_TEXT:
        return stored.fill_null("").to_pandas().astype("str")
    if stored.dtype == pl.String:
        stored = stored.replace("", None)
    try:
        if kind.lower().startswith("bool"):
            words = stored.cast(pl.String).str.to_lowercase()
            truth = words.replace_strict(_TRUTHS, return_dtype=pl.Boolean)
            return truth.to_pandas().astype("boolean" if truth.has_nulls() else kind)
        if kind.lower().startswith("float"):
            return stored.cast(pl.Float64).to_pandas().astype(kind)
        if kind.lower().startswith(("int", "uint")):
            numbers = stored.cast(pl.Int64).to_pandas(use_pyarrow_extension_array=True)
            return numbers.astype("Int64" if stored.has_nulls() and kind.islower() else kind)
        if kind.startswith("datetime") and "," not in kind:
            return pd.to_datetime(stored.to_pandas(), format="ISO8601").astype(kind)
        return stored.cast(pl.String).to_pandas().astype("str").astype(kind)
    except (pl.exceptions.PolarsError, ValueError, TypeError):
        # The user has typed something else there since.
        return stored.cast(pl.String).to_pandas().astype("str")


def _categorical(stored: pl.Series, categories: list[str], of: str, ordered: bool) -> pd.Series:
    known = pd.Index(restore_column(pl.Series(categories, dtype=pl.String), of).array)
    values = restore_column(stored, of)
    codes = known.get_indexer(values)
    if (values.notna() & (codes < 0)).any():
        return values
    return pd.Series(pd.Categorical.from_codes(codes, known, ordered))


def write_flat(frame: pl.DataFrame, path: Path, as_typed: list[str], exact: bool = False) -> None:
    """Unless `exact`, text that a spreadsheet would run gains an apostrophe in a text file."""
    with path.open("wb") as file:
        if path.suffix.lower() == ".parquet":
            try:
                frame.write_parquet(file)
            except pl.exceptions.ComputeError as error:  # how polars reports a full disk
                raise OSError(first_line(error)) from error
            return
        columns = [_for_text_file(c, name in as_typed, exact) for name, c in columns_of(frame)]
        names = _for_text_file(pl.Series(frame.columns, dtype=pl.String), False, exact)
        frame = pl.DataFrame(dict(zip(names, columns, strict=True)))
        # Without a byte-order mark, Excel reads the file in the system's own encoding.
        frame.write_csv(file, separator=_separator(path), include_bom=True)


def require_harmless(frame: pl.DataFrame, table: str, path: Path) -> None:
    """Refuse text that a CSV file cannot hold exactly without a spreadsheet running it."""
    for name, column in columns_of(frame):
        cells = pl.Series([name]).append(column) if column.dtype == pl.String else pl.Series([name])
        if len(runnable := cells.filter(cells.str.contains(RUNNABLE))):
            raise PsynormError(
                f"Cannot write {path.name}: a spreadsheet would run {runnable[0][:60]!r} (column "
                f"{name} of {table}) as a formula. Write {path.stem}.xlsx, where it stays text."
            )


def read_flat(path: Path, types: dict[str, Any]) -> pl.DataFrame:
    """Read a file that `write_flat` wrote. Plain numbers are parsed at once, to save memory."""
    if path.suffix.lower() == ".parquet":
        return pl.read_parquet(path, glob=False)
    numbers = {name: NUMBERS[kind] for name, kind in types.items() if str(kind) in NUMBERS}
    read = partial(pl.read_csv, path, separator=_separator(path), infer_schema=False, glob=False)
    header = read(n_rows=0).columns
    try:
        frame = read(schema={name: numbers.get(name, pl.String) for name in header})
    except pl.exceptions.ComputeError:  # the user has typed text among them
        frame = read()
    columns = [_unguarded(c) if c.dtype == pl.String else c for _, c in columns_of(frame)]
    return pl.DataFrame(dict(zip(_unguarded(pl.Series(frame.columns)), columns, strict=True)))


def _separator(path: Path) -> str:
    return "\t" if path.suffix.lower() == ".tsv" else ","


def _for_text_file(column: pl.Series, as_typed: bool, exact: bool) -> pl.Series:
    if column.dtype == pl.Boolean:
        return column.cast(pl.String).str.to_uppercase()  # as Excel and R spell them
    if column.dtype.is_float() and as_typed:
        return column.cast(pl.String).str.strip_suffix(".0")
    if column.dtype != pl.String:
        return column
    if exact:
        return column.replace("", None)
    # Text that only looks guarded gains an apostrophe too, because reading takes one away.
    risky = column.str.contains(f"{RUNNABLE}|{GUARDED}").fill_null(False)
    return (("'" + column).zip_with(risky, column) if risky.any() else column).replace("", None)


def _unguarded(column: pl.Series) -> pl.Series:
    guarded = column.str.contains(GUARDED).fill_null(False)
    return column.str.slice(1).zip_with(guarded, column) if guarded.any() else column


def _plain(column: pd.Series) -> pl.Series:
    if isinstance(column.dtype, pd.CategoricalDtype):
        codes = pl.Series(column.cat.codes.to_numpy()).replace(-1, None).cast(pl.UInt32)
        return _plain(column.cat.categories.to_series()).gather(codes)
    if column.dtype == object:
        column = column.infer_objects()
    if column.dtype.kind in "biuf" or isinstance(column.dtype, pd.StringDtype):
        return pl.Series(pl.from_pandas(column))
    return pl.Series([as_text(value) or None for value in column.tolist()], dtype=pl.String)


def _type_of(column: pd.Series) -> Any:
    if isinstance(column.dtype, pd.CategoricalDtype):
        categories = column.cat.categories
        names = [as_text(value) for value in categories.tolist()]
        kind = _type_of(categories.to_series())
        return {"categories": names, "of": kind, "ordered": bool(column.cat.ordered)}
    if column.dtype == "str" and not column.hasnans and (column == "").any():
        return _BLANK_TEXT
    return str(column.dtype)
