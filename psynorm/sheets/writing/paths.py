"""The names of output files, and whether they can be written."""

import os
import re
import tempfile
from collections.abc import Iterable
from pathlib import Path

from psynorm.errors import PsynormError
from psynorm.files import PathLike
from psynorm.scoring.tables import TABLE_NAMES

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
    return side_file(path, f".{sheet}{'_sheet' * (sheet.lower() in TABLE_NAMES)}{path.suffix}")


def check_output(path: PathLike, inputs: Iterable[PathLike] = ()) -> Path:
    """Refuse, before any slow work, a path that cannot or must not be written."""
    path = Path(path).expanduser()
    if path.suffix.lower() not in SUFFIXES:
        raise PsynormError(f"Cannot write {path}. End its name with one of: {', '.join(SUFFIXES)}.")
    if not os.path.isdir(path.parent):  # noqa: PTH112 (Path.is_dir raises on a locked parent)
        raise PsynormError(
            f"Cannot write {path}: there is no folder {path.parent}. Make it, or choose another."
        )
    flat = path.suffix.lower() in FLAT
    sides = [side_file(path, f".{name}{path.suffix}") for name in TABLE_NAMES if flat]
    require_writable([path, *sides], inputs)
    return path


def require_writable(paths: list[Path], inputs: Iterable[PathLike]) -> None:
    """Checked for all the files of an output at once, so that none is replaced without the rest."""
    sources = [Path(source) for source in inputs if isinstance(source, str | os.PathLike)]
    for path in paths:
        try:
            if not path.exists():
                tempfile.TemporaryFile(dir=path.parent).close()
                continue
            if any(source.exists() and path.samefile(source) for source in sources):
                raise PsynormError(
                    f"{path} is an input, which is never overwritten. Choose another name with -o."
                )
            path.open("r+b").close()
        except OSError as error:
            raise PsynormError(
                f"Cannot write {path}: {error.strerror}. Close it if it is open in Excel, "
                "or choose another place with -o."
            ) from error
