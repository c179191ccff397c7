"""The table in a grid: named columns of text, with merged cells filled."""

from collections.abc import Sequence, Sized
from dataclasses import dataclass, field, replace
from functools import cached_property
from statistics import mode
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import regex

from psynorm.core.errors import PsynormError
from psynorm.core.problems import Cell
from psynorm.sheets.detecting.header import is_comment
from psynorm.sheets.detecting.kinds import sample
from psynorm.sheets.grid import Grid, Merge, as_text, as_valid_text, letter
from psynorm.sheets.reading.columns import ColumnFinder
from psynorm.sheets.reading.names import column_names, header_labels

_INTEGER = regex.compile(r"0|-?[1-9][0-9]{0,14}")
_DECIMAL = regex.compile(r"-?[0-9]+(?:\.[0-9]+)?(?:e[+-][0-9]+)?")
_DECIMAL_COMMA = regex.compile(r"-?[0-9.]+,[0-9]+")


class _Letters(dict[str, str]):
    """Each column's letter. A DataFrame carries these in its `attrs`."""

    def __deepcopy__(self, memo: object) -> "_Letters":
        # pandas copies `attrs` whenever a column is read, which is slow if there are thousands.
        return self


@dataclass
class SheetTable:
    """A table with every cell as text. An index `at` counts its rows from 0, under the header."""

    name: str  # for messages
    cells: dict[str, list[str]]  # by column name
    columns: dict[str, int]  # each name's place in the sheet, from 0
    rows: list[int]  # as numbered in the sheet
    header: range = range(0)
    labels: dict[str, tuple[str, ...]] = field(default_factory=dict)  # as typed in the header
    grid: Grid | None = None
    given: pd.DataFrame | None = None  # a DataFrame source, which keeps its own types
    given_index: pd.Index | None = None  # of a DataFrame or a Series

    @property
    def index(self) -> pd.Index:
        """The index that lines results up with the user's own DataFrame."""
        if self.given_index is None:
            return pd.RangeIndex(len(self.rows))
        # A named index has become a column too, and pandas refuses to group by a name in both.
        return self.given_index.set_names([None] * self.given_index.nlevels)

    @property
    def letters(self) -> dict[str, str]:
        return _Letters({name: letter(column) for name, column in self.columns.items()})

    @property
    def finder(self) -> ColumnFinder:
        return ColumnFinder(self.letters, self.name)

    @cached_property
    def merged_across(self) -> dict[tuple[int, int], Merge]:
        """Map each cell that is merged sideways, as (row from 1, column), to its block."""
        return {
            (row + 1, column): merge
            for merge in (self.grid.merges if self.grid else ())
            if merge.right > merge.left
            for row in range(merge.top, min(merge.bottom + 1, self.rows[-1]))
            for column in self.columns.values()
            if merge.left <= column <= merge.right
        }

    def address(self, name: str, index: int) -> Cell:
        row = self.rows[index]
        return Cell(row, f"{letter(self.columns[name])}{row}")

    def frame(self) -> pd.DataFrame:
        """Make a DataFrame of the table, with numbers in the columns that hold only numbers."""
        if self.given is not None:
            return self.given.copy()
        # In a text file with decimal commas, 1.973 may mean 1973, so such cells stay text.
        commas = any(
            any(map(_DECIMAL_COMMA.fullmatch, sample(cells))) for cells in self.cells.values()
        )
        points = not (commas and self.grid and self.grid.lengths)
        return pd.DataFrame({name: typed(cells, points) for name, cells in self.cells.items()})

    def only(self, indices: Sequence[int]) -> "SheetTable":
        cells = {name: [column[at] for at in indices] for name, column in self.cells.items()}
        return replace(self, cells=cells, rows=[self.rows[at] for at in indices])


def typed(cells: Sequence[str], decimal_points: bool = True) -> pd.Series:
    """Convert a column to numbers if that changes no cell. One with 007 or 1.10 stays text."""
    distinct = set(cells) - {""}
    if distinct and all(map(_INTEGER.fullmatch, distinct)):
        whole = [int(cell) if cell else None for cell in cells]
        return pd.Series(whole, dtype="Int64" if "" in cells else "int64")
    if (
        distinct
        and decimal_points
        and all(_DECIMAL.fullmatch(cell) and as_text(float(cell)) == cell for cell in distinct)
    ):
        return pd.Series(np.array([float(cell or "nan") for cell in cells]))
    return pd.Series([cell or None for cell in cells], dtype="str")


def from_grid(grid: Grid, header: range, name: str, rows: list[int] | None = None) -> SheetTable:
    """Read the table under a header. `rows`, from 0, defaults to every row that is not empty."""
    if header and (header.stop > len(grid.cells) or not any(grid.cells[header.stop - 1])):
        raise PsynormError(f"Row {header.stop} of {name} is empty. Check --header.")
    labels = header_labels(grid, header)
    if grid.lengths:
        labels = _fitted_to_lines(grid, grid.lengths, header, labels, name)
    if rows is None:
        rows = [at for at in range(header.stop, len(grid.cells)) if "".join(grid.cells[at]).strip()]
    body = _with_merges_filled(grid)
    by_column = list(zip(*(body[at] for at in rows), strict=True)) or [()] * grid.width
    used = [at for at in range(grid.width) if labels[at] or "".join(by_column[at]).strip()]
    names = column_names({at: "_".join(labels[at]) for at in used})
    columns = dict(zip(names, used, strict=True))
    return SheetTable(
        name,
        {name: list(by_column[at]) for name, at in columns.items()},
        columns,
        [at + 1 for at in rows],
        header,
        {name: labels[at] for name, at in columns.items()},
        grid,
    )


def as_pandas(source: Any) -> Any:
    """Convert a polars frame to pandas. Anything else is returned as it is."""
    if isinstance(source, pl.DataFrame | pl.LazyFrame):
        frame = source.lazy().collect()
        # Whole numbers with gaps would become floats, and item 1 would read 1.0.
        gapped = [c.name for c in frame.get_columns() if c.dtype.is_integer() and c.has_nulls()]
        return frame.to_pandas().astype(dict.fromkeys(gapped, "Int64"))
    return source


def from_memory(source: Any) -> SheetTable:
    """Read a DataFrame or a sequence of sentences. Empty rows are kept, so results line up."""
    if isinstance(source, pd.DataFrame):
        frame, name = (
            source.reset_index(drop=not any(source.index.names), allow_duplicates=True),
            "the DataFrame",
        )
    elif isinstance(source, dict | set | bytes) or not hasattr(source, "__iter__"):
        raise PsynormError(
            f"Cannot read a {type(source).__name__}. Give a path, a DataFrame or a list of texts."
        )
    else:
        values = list(source)
        if any(isinstance(value, Sized) and not isinstance(value, str) for value in values):
            raise PsynormError("Each sentence must be one string. For columns, give a DataFrame.")
        texts = [as_valid_text(value) or None for value in values]
        frame, name = pd.DataFrame({"sentence": pd.Series(texts, dtype="str")}), "the list"
    labels = ["_".join(map(str, c)) if isinstance(c, tuple) else str(c) for c in frame.columns]
    frame = frame.set_axis(column_names(dict(enumerate(labels))), axis="columns")
    cells = {name: [as_text(value) for value in frame[name].tolist()] for name in frame}
    columns = {name: at for at, name in enumerate(cells)}
    index = source.index if isinstance(source, pd.DataFrame | pd.Series) else None
    rows = list(range(1, len(frame) + 1))
    return SheetTable(name, cells, columns, rows, given=frame, given_index=index)


def _with_merges_filled(grid: Grid) -> list[list[str]]:
    """Merged cells are filled down and across; an empty cell that is not merged stays empty."""
    rows = list(grid.cells)
    for top, left, bottom, right in grid.merges:
        if top >= len(rows) or left >= grid.width:
            continue
        right = min(right + 1, grid.width)
        fill = [grid.cells[top][left]] * (right - left)
        for row in range(top, min(bottom + 1, len(rows))):
            rows[row] = rows[row][:left] + fill + rows[row][right:]
    return rows


def _fitted_to_lines(
    grid: Grid, lengths: list[int], header: range, labels: list[tuple[str, ...]], name: str
) -> list[tuple[str, ...]]:
    """Check that the lines of a text file fit its header, and return the labels to use.

    A line with too many cells has usually been cut at a comma inside its sentence, so it is
    refused.
    """
    body = [row for row in range(header.stop, len(lengths)) if lengths[row]]
    usual = mode(lengths[row] for row in body) if body else 0
    width = max((lengths[row] for row in header), default=usual)

    def has_shifted(cells: list[str], length: int) -> bool:
        cut_at_comma = length > usual and any(cell.startswith(" ") for cell in cells[1:])
        return (cut_at_comma or bool(header and any(cells[width:]))) and not is_comment(cells)

    longer = [r for r in body if lengths[r] > width and has_shifted(grid.cells[r], lengths[r])]
    if not longer:
        return labels
    numbered = all(grid.cells[row][0] == str(number) for number, row in enumerate(body, 1))
    if numbered and {lengths[row] for row in body} == {width + 1} and grid.quoted_header:
        return [(), *labels[:-1]]  # R's write.table gives its row numbers no header
    raise PsynormError(
        f"Row {longer[0] + 1} of {name} has {lengths[longer[0]]} cells, where {width} belong. "
        "Put quotes around cells that hold the delimiter, or set --delimiter or --header."
    )


def require_rows(table: SheetTable) -> SheetTable:
    if not table.rows or not table.cells:
        fix = "If its only row is not a header, use --header none." if table.header else "Add some."
        raise PsynormError(f"There are no rows to read in {table.name}. {fix}")
    return table


def without_rows(table: SheetTable, skipped: dict[int, str]) -> SheetTable:
    return (
        table.only([at for at in range(len(table.rows)) if at not in skipped]) if skipped else table
    )
