"""What compare, match, lists and report start from, and the shape of what they return."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar, Self, TypeAlias, TypeGuard

import pandas as pd

from psynorm import sheets
from psynorm.core.errors import PsynormError, require_keywords
from psynorm.core.files import PathLike
from psynorm.core.tables import Tables
from psynorm.design.build import design_of, find_design
from psynorm.design.label_checks import design_fault
from psynorm.design.measures import Measures
from psynorm.design.structure import Design, DesignColumns, as_text, read_texts, stimulus_identity
from psynorm.scoring.stimulus import Stimulus
from psynorm.tasks.shared.result import files_behind, open_result, scored_stimuli

Source: TypeAlias = Tables | pd.DataFrame | PathLike
Names = str | Sequence[str] | None


@dataclass
class Study:
    """A set of stimuli with its design and its numbers, which each command starts from."""

    name: str  # for messages
    table: pd.DataFrame  # one row a stimulus
    stimuli: list[Stimulus]  # row for row with `table`; empty if psynorm did not score it
    scored: Tables | None  # None for a table that psynorm did not score
    design: Design
    measures: Measures
    notes: list[str]  # what was found without being asked for, such as hidden rows

    @property
    def item(self) -> str:
        """What names the items, for messages. It is empty if each row is an item of its own."""
        columns = self.design.columns
        return ",".join(columns.item) or "the item number" * columns.has_items

    @property
    def sheet_rows(self) -> pd.Series:
        return self.scored.scores["row"] if self.scored else self.table.index.to_series()

    @property
    def fault(self) -> str | None:
        """Why the conditions cannot be compared, if they cannot."""
        if self.design.levels.columns.empty:
            columns = ", ".join(self.scored.user_columns if self.scored else self.table.columns)
            fault = f"No conditions were named. Add --by with one or more of: {columns}."
            unscored = f" Or first run psynorm score on {self.name}, which has no scores yet."
            return fault + unscored * (not self.scored)
        return design_fault(self.design, self.sheet_rows, self.name)

    def require_conditions(self) -> "Study":
        if fault := self.fault:
            raise PsynormError(fault)
        return self

    def require_scores(self) -> Tables:
        if not self.scored:
            raise PsynormError(f"{self.name} is not a normed file. Run psynorm score on it first.")
        return self.scored


def open_study(
    source: Source,
    *,
    item: Names = None,
    item_rows: int | None = None,
    by: Names = None,
    paired: bool = False,
    fillers: Names = None,
    sheet: str | None = None,
    **file_options: Any,
) -> Study:
    """Read a result, a normed file or any table.

    `item` and `by` default to those of the scoring. In a plain table of sentences, they are found
    as `check` finds them.
    `file_options` are `header`, `encoding` and `delimiter`, for a file that is not normed.
    """
    hint = "Check its spelling against the function's help."
    require_keywords(file_options, ("header", "encoding", "delimiter"), hint)
    path = Path(source) if is_path(source) else None
    name = path.name if path else "Stimuli"
    notes: list[str] = []
    if path and (file := sheets.find_normed(path, sheet)):
        source = open_result(file, sheet)
        notes += source.notes
    scored = source.renumbered() if isinstance(source, Tables) else None
    given = [option for option, value in file_options.items() if value is not None]
    given += ["sheet"] * (sheet is not None and not path)
    if given and (scored or not path):
        raise PsynormError(f"{given[0]} is for reading a file that is not normed. Leave it out.")
    read = scored_stimuli(scored, name) if scored else None
    table = scored.sentences if scored else sheets.read_frame(source, sheet=sheet, **file_options)
    theirs = table[scored.user_columns] if scored else table
    asked = sheets.Layout(item=item or (), item_rows=item_rows, by=by or ())
    if scored:
        columns = _design_columns(theirs, stimulus_identity(scored), asked, scored.settings, notes)
    else:
        identity = _plain_sentences(table)
        columns = _design_columns(theirs, identity, asked, {}, notes)
        table = theirs = _without_headings(table, [*columns.item, *columns.by])
    columns = replace(columns, paired=True) if paired else columns
    marked = _filler_rows(theirs, listed(fillers))
    if scored:
        design = design_of(scored, columns, marked)
    else:
        known = None if identity is None or not columns.has_items else identity.loc[table.index]
        design = find_design(table, columns, marked, known)
    measures = Measures(table, [*columns.item, *columns.by], scored, name)
    hidden: list[int] = []
    if path and read:
        hidden = sheets.hidden_rows(read.origin.book, read.origin.sheet, read.origin.table.rows)
    elif path and table.attrs.get("sheet"):
        hidden = sheets.hidden_in_file(path, table.attrs["sheet"], set(table.index))
    if hidden:
        rule = "Hidden rows count: to leave one out, delete it."
        notes.append(f"{sheets.hidden_sentence(hidden)} {rule}")
    return Study(name, table, read.stimuli if read else [], scored, design, measures, notes)


def _design_columns(
    table: pd.DataFrame,
    identity: pd.DataFrame | None,
    asked: sheets.Layout,
    settings: dict[str, Any],
    notes: list[str],
) -> DesignColumns:
    """The columns that were asked for; or else those of the scoring; or else those that fit."""
    recorded = DesignColumns.of(settings)
    if not (asked.item or asked.item_rows):
        item = ("none",) if recorded.paired is False else recorded.item
        asked = replace(asked, item=item, item_rows=recorded.item_rows)
    if not asked.by:
        asked = replace(asked, by=("none",) if settings.get("by") == [] else recorded.by)
    # A recorded --paired vouches for the recorded items, and for no others.
    paired: bool | None = (recorded.paired and asked.item == recorded.item) or None
    paired = False if asked.item == ("none",) else paired
    if identity is None:  # with no sentences to bear a choice out, none is made
        named = asked.item or (() if asked.item_rows else ("none",))
        asked = replace(asked, item=named, by=asked.by or ("none",))
    texts = [""] * len(table) if identity is None else read_texts(identity).tolist()
    found = sheets.resolve_design(table, texts, asked, notes, stimulus=recorded.stimulus)
    return DesignColumns(
        tuple(found.item), tuple(found.by), found.item_rows, paired, recorded.stimulus
    )


def _plain_sentences(table: pd.DataFrame) -> pd.DataFrame | None:
    """What is read in each row of a table that was not scored, if it holds sentences."""
    cells = table[sheets.sentence_columns(table)].fillna("").to_numpy().tolist()
    texts = [" ".join(" ".join(row).split()) for row in cells]
    return pd.DataFrame({"scored_text": texts}, table.index) if any(texts) else None


def checked_output(output: PathLike | None, source: Source) -> Path | None:
    return None if output is None else sheets.check_output(output, files_behind(source))


def listed(names: Names) -> list[str]:
    parts = [names] if isinstance(names, str) else names or []
    return [
        name.strip()
        for part in parts
        for name in part.replace("，", ",").split(",")
        if name.strip()
    ]


def is_path(source: Source) -> TypeGuard[PathLike]:
    return isinstance(source, str | os.PathLike)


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
