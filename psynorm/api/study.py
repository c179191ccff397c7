"""What compare, match, lists and report start from, and the shape of what they return."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from numbers import Integral
from pathlib import Path
from typing import Any, ClassVar, Self, TypeAlias, TypeGuard

import pandas as pd

from psynorm import sheets
from psynorm.api.edits import require_unedited
from psynorm.api.result import files_behind
from psynorm.design.claims import Claims, read_claims
from psynorm.design.label_checks import split_items
from psynorm.design.measures import Measures
from psynorm.design.structure import Design, as_text, find_design, stimulus_identity
from psynorm.errors import PsynormError, require_keywords
from psynorm.files import PathLike
from psynorm.scoring.tables import Tables

Source: TypeAlias = Tables | pd.DataFrame | PathLike
Names = str | Sequence[str] | None


@dataclass
class Study:
    name: str
    table: pd.DataFrame  # one row a stimulus
    scored: Tables | None  # None for a table that psynorm did not score
    item: str | None
    design: Design
    measures: Measures
    unpaired: bool  # the user has said that no rows are versions of one item

    @property
    def sheet_rows(self) -> pd.Series:
        return self.scored.scores["row"] if self.scored else self.table.index.to_series()

    @property
    def fault(self) -> str | None:
        """Why the conditions cannot be compared, if they cannot."""
        factors, conditions = list(self.design.levels), self.design.conditions
        if not factors:
            columns = ", ".join(self.scored.user_columns if self.scored else self.table.columns)
            fault = f"No conditions were named. Add --by with one or more of: {columns}."
            unscored = f" Or first run psynorm score on {self.name}, which has no scores yet."
            return fault + unscored * (not self.scored)
        if len(conditions) < 2:
            found = f"only one condition ({conditions[0]})" if conditions else "nothing but fillers"
            return (
                f"--by {','.join(factors)} gives {found}, and two are needed. "
                "Name the columns that hold the conditions, or check --fillers."
            )
        if (self.design.counts.gt(0).sum() >= 2).sum() < 2:
            return (
                "Too few items: at least two conditions must have two items or more. "
                "Add items, or check that --item and --by name the right columns."
            )
        numbered = self.design.experimental["numbered"]
        if numbered.any() and not numbered.all():
            return (
                f"{self.name}, row {self.sheet_rows[numbered.idxmin()]}: {self.item} is empty, so "
                "the row's other versions are not known. Give every experimental row its item."
            )
        for check, _, problem in () if self.unpaired else split_items(self.design, self.scored):
            return f"{problem} {check.fix}"
        return None

    def require_conditions(self) -> "Study":
        if fault := self.fault:
            raise PsynormError(fault)
        return self

    def require_scores(self) -> Tables:
        if not self.scored:
            raise PsynormError(f"{self.name} is not a normed file. Run psynorm score on it first.")
        return self.scored

    def claims(self, differ: Names, equal: Names) -> Claims:
        return read_claims(listed(differ), listed(equal), self.design, self.measures)


def open_study(
    source: Source,
    *,
    item: str | None = None,
    by: Names = None,
    fillers: Names = None,
    sheet: str | None = None,
    **file_options: Any,
) -> Study:
    """Read a result, a normed file or any table. `item` and `by` default to those of the scoring.

    `file_options` are `header`, `encoding` and `delimiter`, for a file that is not normed.
    """
    hint = "Check its spelling against the function's help."
    require_keywords(file_options, ("header", "encoding", "delimiter"), hint)
    path = Path(source) if is_path(source) else None
    name = path.name if path else "Stimuli"
    if path and sheets.is_normed(path, sheet):
        source = sheets.load(path, sheet)
    scored = source if isinstance(source, Tables) else None
    given = [option for option, value in file_options.items() if value is not None]
    given += ["sheet"] * (sheet is not None and not path)
    if given and (scored or not path):
        raise PsynormError(f"{given[0]} is for reading a file that is not normed. Leave it out.")
    if scored:
        require_unedited(scored, name, path)
    table = scored.sentences if scored else sheets.read_frame(source, sheet=sheet, **file_options)
    theirs = table[scored.user_columns] if scored else table
    settings = scored.settings if scored else {}

    item = item or settings.get("item")
    unpaired = item in ("none", "")
    item = sheets.find_column(theirs, item, "--item") if item and not unpaired else None
    by = sheets.find_columns(theirs, by, "--by") if by else settings.get("by", [])
    if item in by:
        raise PsynormError(f"{item} cannot be both --item and --by. Name another column.")
    keys = [*filter(None, [item]), *by]
    if not scored:
        table = theirs = _without_headings(table, keys)
    marked = _filler_rows(theirs, listed(fillers))
    design = find_design(theirs, item, by, marked, stimulus_identity(scored) if scored else None)
    return Study(name, table, scored, item, design, Measures(table, keys, scored, name), unpaired)


def checked_output(output: PathLike | None, source: Source) -> Path | None:
    return None if output is None else sheets.check_output(output, files_behind(source))


def require_count(value: int, option: str, least: int) -> int:
    if not isinstance(value, Integral) or value < least:
        raise PsynormError(f"{option} cannot be {value!r}. Use a whole number, {least} or more.")
    return int(value)


def listed(names: Names) -> list[str]:
    parts = [names] if isinstance(names, str) else names or []
    return [
        name.strip()
        for part in parts
        for name in part.replace("，", ",").split(",")
        if name.strip()
    ]


def is_path(source: Source) -> TypeGuard[PathLike]:
    return not isinstance(source, Tables | pd.DataFrame)


def _without_headings(table: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """A row such as "Fillers follow" has one cell, where an item or a condition should be."""
    filled = table.notna() & ~table.isin(["-", "–", "—"])
    return table[filled.drop(columns=keys).any(axis=1) | (filled.sum(axis=1) > 1)]


def _filler_rows(table: pd.DataFrame, specs: list[str]) -> pd.Series | None:
    """`COL=VALUE`, where more values of that column may follow, or `none`."""
    if not specs:
        return None
    marked = pd.Series(False, table.index)
    column = None
    for spec in specs if specs != ["none"] else ():
        name, equals, value = (part.strip() for part in spec.rpartition("="))
        if equals:
            column = sheets.find_column(table, name, "--fillers")
        if column is None:
            raise PsynormError(f"--fillers cannot be {spec!r}. Write COL=VALUE, or none.")
        cells = as_text(table[column])
        found = cells.str.lower() == value.lower()
        if not found.any():
            values = ", ".join(cells.unique()[:10])
            raise PsynormError(f"--fillers: no row has {value!r} in {column}. It holds {values}.")
        marked |= found
    return marked


@dataclass(repr=False, eq=False)
class TableSet:
    """Some DataFrames, and the notes that go with them."""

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
