"""The result of scoring a sheet, and the way back to one from a file."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from psynorm import sheets
from psynorm.core.destination import remember
from psynorm.core.errors import PsynormError
from psynorm.core.files import PathLike
from psynorm.core.tables import Tables


@dataclass(repr=False, eq=False)
class Result(Tables):
    """The DataFrames `sentences`, `words`, `regions`, `tokens`, `problems` and `about`."""

    source: sheets.StimulusTable | None = None  # None for a result that was loaded
    inputs: list[Path] = field(default_factory=list)  # the files that `save` must not replace
    loaded_from: tuple[Path, str | None] | None = None  # the file, and the sheet if one was named
    columns_as_made: frozenset[tuple[str, str]] = frozenset()  # to notice the user's additions

    def __post_init__(self) -> None:
        self.columns_as_made = self.columns_as_made or self._columns()

    @property
    def word_rows(self) -> pd.DataFrame:
        """With `word=`: your own rows, with their order and index, and each word's values."""
        if not (self.source and self.source.layout.word):
            raise PsynormError(
                "word_rows belongs to a result that was just scored with word=. Use words, or "
                "read your own rows from the saved file."
            )
        table = self.source.origin.table
        theirs = table.frame()
        return theirs.join(sheets.word_values(self, self.source, theirs)).set_axis(table.index)

    def save(self, path: PathLike) -> list[Path]:
        """Write a workbook, or CSV, TSV or Parquet files, by the suffix. Returns what it wrote.

        A workbook keeps the other sheets, charts and formatting of the one that was read.
        """
        if self.loaded_from:
            return sheets.resave(self, *self.loaded_from, path)
        written = sheets.write([(self, self.source)], path, self.inputs)
        if self._columns() - self.columns_as_made:
            remember(written, edited=True)
        return written

    def _columns(self) -> frozenset[tuple[str, str]]:
        tables = ("sentences", "words", "regions", "tokens")
        return frozenset((table, name) for table in tables for name in getattr(self, table))

    def __repr__(self) -> str:
        counts = {name: len(getattr(self, name)) for name in ("sentences", "words", "problems")}
        return f"<Result: {', '.join(f'{count:,} {name}' for name, count in counts.items())}>"

    def _repr_html_(self) -> str:
        from psynorm.reporting.notebook import result_html

        return result_html(self)


def load(path: PathLike, sheet: str | None = None) -> Result:
    """Read a normed file, in any of the formats that `score` writes.

    `sheet` is needed only for a workbook in which several sheets were scored.

    Example:
        >>> files = psynorm.score("他买了一把雨伞。", preset="starter", lm="none").save("one.xlsx")
        >>> psynorm.load("one.xlsx").sentences["scored_text"].tolist()
        ['他买了一把雨伞。']
    """
    home = Path(path).expanduser().absolute()
    return Result(**vars(sheets.load(path, sheet)), loaded_from=(home, sheet))


def files_behind(source: Any) -> list[Path]:
    """The files that a path or a Result stands for, which no output made from it may replace."""
    if isinstance(source, Result):
        return [*source.inputs, *(source.loaded_from or ())[:1]]
    return [Path(source).expanduser().absolute()] if isinstance(source, str | os.PathLike) else []
