"""The base of what `compare`, `match`, `lists` and the other commands return."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, Self

import pandas as pd

from psynorm import sheets
from psynorm.core.files import PathLike


@dataclass(repr=False, eq=False)
class CommandResult:
    """A command's tables and notes. A subclass declares a DataFrame field for each table."""

    notes: list[str]
    written: list[Path] = field(default_factory=list, kw_only=True)  # the files of `output`
    shown: ClassVar[tuple[str, ...]]  # the tables that a notebook shows
    inputs: list[Path] = field(default_factory=list, kw_only=True)  # `save` never replaces these
    for_programs: ClassVar[bool] = False  # if so, a CSV file holds the exact text, or is refused

    @property
    def tables(self) -> dict[str, pd.DataFrame]:
        return {name: each for name, each in vars(self).items() if isinstance(each, pd.DataFrame)}

    def save(self, path: PathLike) -> list[Path]:
        """Write a sheet for each table; or the first as x.csv, and the others beside it."""
        tables = self.tables | {"notes": pd.DataFrame({"note": self.notes})}
        return sheets.write_tables(path, tables, self.inputs, exact=self.for_programs)

    def deliver(self, output: PathLike | None, inputs: list[Path]) -> Self:
        """End a command: note the files that it read, and write its `output` if there is one."""
        self.inputs = inputs
        if output:
            self.written = self.save(output)
        return self

    def __repr__(self) -> str:
        sizes = ", ".join(f"{name} ({len(table):,} rows)" for name, table in self.tables.items())
        return f"<{type(self).__name__}: {sizes}>"

    def _repr_html_(self) -> str:
        from psynorm.reporting.notebook import tables_html

        return tables_html(self.notes, {name: getattr(self, name) for name in self.shown})
