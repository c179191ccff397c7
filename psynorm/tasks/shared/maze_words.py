"""Read back the distractors that `psynorm maze` chose."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from psynorm import sheets
from psynorm.core.errors import PsynormError
from psynorm.sheets.reading.books import open_book

MAZE_COLUMNS = ["row", "word", "distractor"]


def maze_words(source: Any, option: str) -> pd.DataFrame:
    """Return the `words` table of `psynorm maze`, from its result or its file."""
    if not isinstance(source, str | os.PathLike):
        name, tables = option, iter([getattr(source, "words", source)])
    else:
        path = Path(source).expanduser()
        name, tables = path.name, _tables_in(path)
    for table in tables:
        if isinstance(table, pd.DataFrame) and set(MAZE_COLUMNS) <= set(table):
            return table
    raise PsynormError(
        f"{name} has no table with the columns {', '.join(MAZE_COLUMNS)}. Give {option} the "
        "output of psynorm maze."
    )


def _tables_in(path: Path) -> Iterator[pd.DataFrame]:
    sheet = "words" if "words" in open_book(path).sheets else None
    yield sheets.read_frame(path, sheet=sheet)
    if (beside := path.with_suffix(f".words{path.suffix}")).is_file():
        yield sheets.read_frame(beside)
