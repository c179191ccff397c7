"""The result of scoring a sheet, and the way back to one from a file."""

import os
import warnings
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import compress
from pathlib import Path
from typing import Any

import pandas as pd

from psynorm import sheets
from psynorm.core.destination import remember
from psynorm.core.errors import PsynormError
from psynorm.core.files import PathLike
from psynorm.core.garbage import without_collecting_garbage
from psynorm.core.tables import KEY, Tables
from psynorm.tasks.shared.human_norms import with_norms_of_output
from psynorm.tasks.shared.sheet_problems import all_problems


@dataclass(repr=False, eq=False)
class Result(Tables):
    """The DataFrames `sentences`, `words`, `regions`, `tokens`, `problems` and `about`."""

    source: sheets.StimulusTable | None = None  # the table that the stimuli were read from
    inputs: list[Path] = field(default_factory=list)  # the files that `save` must not replace
    loaded_from: tuple[Path, str | None] | None = None  # the file, and the sheet if one was named
    notes: list[str] = field(default_factory=list)  # how edits to that file were taken
    columns_as_made: frozenset[tuple[str, str]] = frozenset()  # to notice the user's additions

    def __post_init__(self) -> None:
        if not self.loaded_from:
            self.columns_as_made = self.columns_as_made or self._columns()
        if self.source and not (self.loaded_from or self.stimulus_keys):
            self.stimulus_keys = sheets.keys_of_copy(self, self.source)

    @property
    def word_rows(self) -> pd.DataFrame:
        """With `word=`: your own rows, with their order and index, and each word's values."""
        if not (self.source and self.source.layout.word) or self.loaded_from:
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
        # The file that it was loaded from may have been moved or replaced since.
        is_there = self.loaded_from and self.loaded_from[0].is_file()
        if self.loaded_from and is_there and (home := sheets.find_normed(*self.loaded_from)):
            on_disk, source, *_ = _open(home, with_vectors=True)
            return sheets.resave(self, home, on_disk, source, sheets.check_output(path))
        path, tables = sheets.check_output(path, self.inputs), self
        if self.source and sheets.is_beside(self, self.source):
            tables = with_norms_of_output(self, self.source, path)
        written = sheets.write([(tables, self.source)], path, self.inputs)
        if self._columns() - self.columns_as_made:
            remember(written, edited=True)
        return written

    def _columns(self) -> frozenset[tuple[str, str]]:
        tables = ("sentences", *self.part_names)
        return frozenset((table, name) for table in tables for name in self.frames[table])

    def __repr__(self) -> str:
        counts = {name: len(getattr(self, name)) for name in ("sentences", "words", "problems")}
        return f"<Result: {', '.join(f'{count:,} {name}' for name, count in counts.items())}>"

    def _repr_html_(self) -> str:
        from psynorm.reporting.notebook import result_html

        return result_html(self)


@without_collecting_garbage()
def load(path: PathLike, sheet: str | None = None) -> Result:
    """Read what `score` wrote, in any of its formats, with the edits that you have made since.

    A row that has been edited or added has empty scores, and a warning names it. `sheet` picks
    one of several sheets that were scored into the same output. A workbook's large tables, such as
    `words`, are read when you first use them, from the file as it was when you loaded it.

    Example:
        >>> files = psynorm.score("他买了一把雨伞。", preset="starter", lm="none").save("one.xlsx")
        >>> psynorm.load("one.xlsx").sentences["scored_text"].tolist()
        ['他买了一把雨伞。']
    """
    file = sheets.require_normed(path, sheet)
    result = open_result(file, sheet, with_vectors=True)
    # A workbook's bytes are kept, so its tables can wait until they are used. Others may change.
    waiting = [name for name in file.record.sheets if file.book and file.has(name)]
    result.frames.update(
        {name: result.frames[name] for name in result.frames if name not in waiting}
    )
    assert result.source
    if message := _unscored_rows(result, result.source, file.path.name):
        warnings.warn(message, stacklevel=2)
    return result


def open_result(
    file: sheets.NormedFile, sheet: str | None = None, *, with_vectors: bool = False
) -> Result:
    """Open a normed file for a command. Each large table is read only if the command uses it."""
    tables, source, _, notes = _open(file, with_vectors)
    home = (file.path.absolute(), sheet)
    return Result(**vars(tables), source=source, loaded_from=home, notes=notes)


def _open(file: sheets.NormedFile, with_vectors: bool) -> sheets.Opened:
    opened = sheets.open_normed(file, with_vectors=with_vectors)
    if opened.has_moved:
        stored = opened.tables.with_frames()
        opened.tables.frames["problems"] = lambda: all_problems(
            opened.source, stored, stored.problems
        )
    return opened


def scored_stimuli(tables: Tables, name: str) -> sheets.StimulusTable:
    """Return the stimuli that `tables.sentences` now holds. Refuse any that has no scores."""
    source = tables.source if isinstance(tables, Result) else None
    edited: list[bool] = []
    if not (source and sheets.is_beside(tables, source)):
        source = sheets.read_sentences(tables, name)
        then = map(tables.stimulus_keys.get, tables.scores[KEY].tolist())
        edited = [key != its_key for key, its_key in zip(source.keys, then, strict=True)]
        source.rows = tables.scores["row"].tolist()
    if message := _unscored_rows(tables, source, name, edited):
        raise PsynormError(message)
    return source


def _unscored_rows(
    tables: Tables, source: sheets.StimulusTable, name: str, edited: Sequence[bool] = ()
) -> str | None:
    lacking = edited or [n not in tables.stimulus_keys for n in tables.scores[KEY].tolist()]
    rows = list(dict.fromkeys(compress(source.rows, lacking)))
    if not rows:
        return None
    others = f" (like {len(rows) - 1:,} more)" * (len(rows) > 1)
    return (
        f"{name}, row {rows[0]}{others} has been edited or added since it was scored, so it has no "
        "scores. Score it again."
    )


def files_behind(source: Any) -> list[Path]:
    """The files that a path or a Result stands for, which no output made from it may replace."""
    if isinstance(source, Result):
        return [*source.inputs, *(source.loaded_from or ())[:1]]
    return [Path(source).expanduser().absolute()] if isinstance(source, str | os.PathLike) else []
