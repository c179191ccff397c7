"""What compare, match, lists and report start from, and the shape of what they return."""

import os
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from shlex import quote
from typing import Any, TypeAlias, TypeGuard

import pandas as pd

from psynorm import sheets
from psynorm.core.errors import PsynormError
from psynorm.core.files import PathLike
from psynorm.core.tables import Tables
from psynorm.design.build import design_of, find_design
from psynorm.design.label_checks import design_fault
from psynorm.design.measures import Measures
from psynorm.design.structure import Design, DesignColumns, as_text, read_texts, stimulus_identity
from psynorm.scoring.stimulus import Stimulus
from psynorm.sheets.layout import as_list
from psynorm.tasks.shared.copied_scores import refuse_outdated_scores
from psynorm.tasks.shared.design_options import Names, PlainTableOptions, StudyOptions
from psynorm.tasks.shared.result import files_behind, open_result, scored_stimuli
from psynorm.text.headers import role

Source: TypeAlias = Tables | pd.DataFrame | PathLike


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
        """Say what names the items, for messages. It is empty if each row is an item of its own."""
        columns = self.design.columns
        return ",".join(columns.item) or "the item number" * columns.has_items

    @property
    def sheet_rows(self) -> pd.Series:
        return self.scored.scores["row"] if self.scored else self.table.index.to_series()

    @cached_property
    def fault(self) -> str | None:
        """Why the conditions cannot be compared, if they cannot."""
        if self.design.levels.columns.empty:
            texts = [] if self.scored else sheets.sentence_columns(self.table)
            texts = [name for name in texts if role(name) not in ("context", "word")]
            if len(texts) > 1:
                return (
                    f"{self.name} has several columns of text, and none of conditions. If each "
                    "holds one condition, first run psynorm score with "
                    f"--wide {quote(','.join(texts))}, and use the file that it writes. If not, "
                    "name the conditions with --by."
                )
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


def open_study(options: StudyOptions) -> Study:
    """Open a result, a normed file or any table.

    The items and conditions default to those of the scoring. In a plain table of sentences, they
    are found as `check` finds them.
    """
    source, sheet = options.source, options.sheet
    reading = {each.name: getattr(options, each.name, None) for each in fields(PlainTableOptions)}
    given = [option for option, value in reading.items() if value is not None]
    if is_path(source):
        file, name = sheets.find_normed(source, sheet), Path(source).name
    else:
        file, name, given = None, "Stimuli", given + ["sheet"] * (sheet is not None)
    if given and (file or not is_path(source)):
        raise PsynormError(f"{given[0]} is for reading a file that is not normed. Leave it out.")
    if file:
        result = open_result(file, sheet)
        study = _scored_study(result.renumbered(), name, options, result.notes)
        assert result.source
        table, book, its_sheet, _ = result.source.origin
        hidden = sheets.hidden_rows(book, its_sheet, table.rows)
    elif isinstance(source, Tables):
        study, hidden = _scored_study(source.renumbered(), name, options, []), []
    else:
        frame = sheets.read_frame(source, sheet=sheet, **reading)
        study, hidden = _plain_study(frame, name, options), []
        if is_path(source) and (found := frame.attrs.get("sheet")):
            hidden = sheets.hidden_in_file(Path(source), found, set(study.sheet_rows))
    if hidden:
        rule = "Hidden rows count: to leave one out, delete it."
        study.notes.append(f"{sheets.hidden_sentence(hidden)} {rule}")
    return study


def _scored_study(scored: Tables, name: str, options: StudyOptions, notes: list[str]) -> Study:
    stimuli, table = scored_stimuli(scored, name).stimuli, scored.sentences
    theirs = table[scored.user_columns]
    columns = _design_columns(theirs, stimulus_identity(scored), options, scored.settings, notes)
    design = design_of(scored, columns, _filler_rows(theirs, listed(options.fillers)))
    measures = Measures(table, [*columns.item, *columns.by], scored, name)
    return Study(name, table, stimuli, scored, design, measures, notes)


def _plain_study(table: pd.DataFrame, name: str, options: StudyOptions) -> Study:
    refuse_outdated_scores(table, name)
    notes: list[str] = []
    identity = _plain_sentences(table)
    columns = _design_columns(table, identity, options, {}, notes)
    labels = [*columns.item, *columns.by]
    table = _without_headings(table, labels)
    known = identity.loc[table.index] if identity is not None and columns.has_items else None
    design = find_design(table, columns, _filler_rows(table, listed(options.fillers)), known)
    return Study(name, table, [], None, design, Measures(table, labels, None, name), notes)


def _design_columns(
    table: pd.DataFrame,
    identity: pd.DataFrame | None,
    options: StudyOptions,
    settings: dict[str, Any],
    notes: list[str],
) -> DesignColumns:
    """Choose the item and condition columns: as asked, or else as scored, or else as they fit."""
    asked = sheets.Layout(item=options.item or (), item_rows=options.item_rows, by=options.by or ())
    recorded = DesignColumns.of(settings)
    if not (asked.item or asked.item_rows):
        item = ("none",) if recorded.paired is False else recorded.item
        asked = replace(asked, item=item, item_rows=recorded.item_rows)
    if not asked.by:
        asked = replace(asked, by=("none",) if settings.get("by") == [] else recorded.by)
    # A recorded --paired vouches for the recorded items, and for no others.
    paired: bool | None = (recorded.paired and asked.item == recorded.item) or None
    paired = options.paired or (False if asked.item == ("none",) else paired)
    if identity is None:  # with no sentences to bear a choice out, none is made
        named = asked.item or (() if asked.item_rows else ("none",))
        asked = replace(asked, item=named, by=asked.by or ("none",))
    texts = [""] * len(table) if identity is None else read_texts(identity).tolist()
    found = sheets.resolve_design(table, texts, asked, notes, stimulus=recorded.stimulus)
    return DesignColumns(
        tuple(found.item), tuple(found.by), found.item_rows, paired, recorded.stimulus
    )


def _plain_sentences(table: pd.DataFrame) -> pd.DataFrame | None:
    """Return the text of each row of an unscored table, or None if it holds no sentences."""
    cells = table[sheets.sentence_columns(table)].fillna("").to_numpy().tolist()
    texts = [" ".join(" ".join(row).split()) for row in cells]
    return pd.DataFrame({"scored_text": texts}, table.index) if any(texts) else None


def checked_output(output: PathLike | None, source: Source) -> Path | None:
    return None if output is None else sheets.check_output(output, files_behind(source))


def listed(names: Names) -> list[str]:
    """Split an option's value at its commas: `["a, b", "c"]` gives a, b and c."""
    parts = [names] if isinstance(names, str) else names or []
    return [name for part in parts for name in as_list(part)]


def is_path(source: Source) -> TypeGuard[PathLike]:
    return isinstance(source, str | os.PathLike)


def _without_headings(table: pd.DataFrame, keys: list[str]) -> pd.DataFrame:
    """Drop rows such as "Fillers follow", whose only cell is in an item or condition column."""
    filled = table.notna() & ~table.isin(["-", "–", "—"])
    return table[filled.drop(columns=keys).any(axis=1) | (filled.sum(axis=1) > 1)]


def _filler_rows(table: pd.DataFrame, specs: list[str]) -> pd.Series | None:
    """Mark the rows that --fillers names: `COL=VALUE`, with any further values, or `none`."""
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
