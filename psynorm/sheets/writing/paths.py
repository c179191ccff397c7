"""The names of output files, and whether they can be written."""

import os
import re
from collections.abc import Collection, Iterable
from pathlib import Path

from psynorm.core.destination import check_files
from psynorm.core.errors import PsynormError
from psynorm.core.files import PathLike
from psynorm.core.tables import ALL_TABLE_NAMES

WORKBOOKS = (".xlsx", ".xlsm")
FLAT = (".csv", ".tsv", ".parquet")  # one table a file
SUFFIXES = (*WORKBOOKS, *FLAT)
VECTORS = ".vectors.npz"


def default_output(path: PathLike) -> Path:
    """x.normed.xlsx, beside the input. A workbook with macros stays one."""
    path = Path(path)
    return path.with_suffix(".normed.xlsm" if path.suffix.lower() == ".xlsm" else ".normed.xlsx")


def side_file(path: Path, ending: str) -> Path:
    return path.with_name(path.stem + re.sub(r'[\\/:*?"<>|\x00-\x1f]', "_", ending))


def sibling_file(path: Path, sheet: str) -> Path:
    """Where a second scored sheet goes, in a format that holds one table a file."""
    return side_file(path, f".{sheet}{'_sheet' * (sheet.lower() in ALL_TABLE_NAMES)}{path.suffix}")


def check_output(
    path: PathLike, inputs: Collection[PathLike] = (), tables: Iterable[str] = ()
) -> Path:
    """Refuse, before any slow work, a path that cannot or must not be written.

    `tables` are those that will get side files, in a format that holds one table a file.
    """
    path = Path(path).expanduser()
    if path.suffix.lower() not in SUFFIXES:
        raise PsynormError(f"Cannot write {path}. End its name with one of: {', '.join(SUFFIXES)}.")
    if not os.path.isdir(path.parent):  # noqa: PTH112 (Path.is_dir raises on a locked parent)
        raise PsynormError(
            f"Cannot write {path}: there is no folder {path.parent}. Make it, or choose another."
        )
    check_files([path, *table_files(path, tables)], with_side_files(inputs))
    return path


def table_files(path: Path, tables: Iterable[str]) -> list[Path]:
    """x.words.csv and so on. A workbook holds its tables itself."""
    flat = path.suffix.lower() in FLAT
    return [side_file(path, f".{name}{path.suffix}") for name in tables if flat]


def with_side_files(inputs: Collection[PathLike]) -> list[Path]:
    """The side files of a normed CSV file are read with it, so they are inputs too."""
    paths = [Path(source) for source in inputs]
    normed = [path for path in paths if any(map(os.path.isfile, table_files(path, ["about"])))]
    return paths + [side for path in normed for side in table_files(path, ALL_TABLE_NAMES)]
