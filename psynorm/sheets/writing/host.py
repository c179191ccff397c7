"""The user's own sheet, as the place for our columns."""

from collections.abc import Sequence
from itertools import count

import polars as pl

from psynorm.core.errors import PsynormError
from psynorm.sheets.grid import address
from psynorm.sheets.normed.earlier import Earlier
from psynorm.sheets.reading.stimulus_table import Origin
from psynorm.sheets.writing.output import Output
from psynorm.sheets.xlsx import cells, tables
from psynorm.sheets.xlsx.extend import Addition, extend_sheet
from psynorm.sheets.xlsx.package import Element, Package
from psynorm.sheets.xlsx.styles import Styles
from psynorm.sheets.xlsx.view import View


class HostSheet:
    """A column of ours never moves or gives its place to another: formulas refer to it by place."""

    def __init__(self, package: Package, origin: Origin, styles: Styles) -> None:
        self.package, self.styles = package, styles
        self.name, self.table = origin.sheet, origin.table
        self.earlier = origin.earlier or Earlier(range(0), {}, [], set(), {})

    def obstacle(self, output: Output) -> str | None:
        """Why our columns cannot stand on this sheet, if they cannot."""
        if not output.rows:
            return "does not have one row for each sentence"
        if not self.table.header:
            return "has no header"
        places = self._places(output.ours.columns)
        if not cells.fits(output.main) or max(places) >= cells.MOST_COLUMNS:
            return "has no room for them"
        beside = self._excel_tables()
        if len(beside) > 1:
            return "has several Excel tables"
        header_row, theirs = self.table.header.stop - 1, self.table.columns.values()
        if beside and not tables.can_widen(beside[0], header_row, theirs, places):
            return "has an Excel table that cannot be widened to sort them with its own columns"
        return None

    def fill(self, ours: pl.DataFrame, rows: list[int], view: View) -> list[str]:
        """Write our columns on `rows`. Return the earlier run's columns that are now empty."""
        self._require_free(rows)
        places = self._places(ours.columns)
        for table in self._excel_tables():
            tables.widen(table, places)
        self._write(ours, places, rows, view)
        return [name for name in places.values() if name not in ours.columns]

    def clear(self) -> None:
        """Remove an earlier run's values. Their headers stay if a gap would split the table."""
        if self.earlier.columns:
            is_last = self._first_free_column() <= min(self.earlier.columns.values())
            places = {} if is_last and not self._excel_tables() else self._places([])
            self._write(pl.DataFrame(), places, [], View())

    def _write(
        self, ours: pl.DataFrame, places: dict[int, str], rows: list[int], view: View
    ) -> None:
        earlier, header_row = self.earlier, self.table.header.stop
        in_view = [at for name, at in self.table.columns.items() if name in view.kept_in_view]
        addition = Addition(
            with_vacancies(ours, list(places.values())),
            list(places),
            rows,
            header_row,
            cleared_columns=set(earlier.columns.values()),
            cleared_rows={row + 1 for row in earlier.rows},
            kept=earlier.theirs,
            filter_from=self._filter_start(places) if rows else None,
            folded=[at for at, name in places.items() if name in view.folded],
            frozen_columns=max(in_view, default=-1) + 1,
        )
        extend_sheet(self.package, self.name, addition, self.styles)

    def _places(self, names: Sequence[str]) -> dict[int, str]:
        """Each column's name, from left to right: those of the earlier run, and then new ones."""
        taken = {at: name for name, at in self.earlier.columns.items()}
        start = max(self._first_free_column(), max(taken, default=-1) + 1)
        new = (name for name in names if name not in self.earlier.columns)
        return dict(sorted(taken.items())) | dict(zip(count(start), new, strict=False))

    def _first_free_column(self) -> int:
        """The one to the right of all that is the user's, be it a formula that shows nothing."""
        grid, header = self.table.grid, self.table.header
        assert grid is not None
        used = {
            *self.table.columns.values(),
            *(at for row in grid.cells[: header.stop] for at, cell in enumerate(row) if cell),
            *(merge.right for merge in grid.merges if merge.bottom >= header.stop - 1),
            *(column for _, column in grid.formulas - self.earlier.theirs),
        }
        return max(used) + 1

    def _filter_start(self, places: dict[int, str]) -> int | None:
        """Without a filter, Excel sorts only up to an empty column, and would leave ours behind."""
        used = {*self.table.columns.values(), *places}
        has_gap = len(used) <= max(used) - min(used)
        return min(used) if has_gap and not self._excel_tables() else None

    def _excel_tables(self) -> list[Element]:
        rows = range(self.table.header.stop - 1, self.table.rows[-1])
        return tables.tables_beside(self.package.tables(self.name), rows)

    def _require_free(self, rows: list[int]) -> None:
        needed = set(rows)
        if clashes := sorted(cell for cell in self.earlier.theirs if cell[0] + 1 in needed):
            row, column = clashes[0]
            name = next(name for name, at in self.earlier.columns.items() if at == column)
            raise PsynormError(
                f"Cell {address(row, column)} of {self.table.name} holds an entry of yours in "
                f"psynorm's column {name}, where this run would write over it. Move it to a "
                "column of your own, or delete it."
            )


def with_vacancies(frame: pl.DataFrame, names: Sequence[str]) -> pl.DataFrame:
    """The columns `names` of the frame, and an empty column for each name that it lacks."""
    present = {column.name: column for column in frame}
    empty = pl.Series(dtype=pl.String).extend_constant(None, frame.height)
    return pl.DataFrame([present[name] if name in present else empty.alias(name) for name in names])
