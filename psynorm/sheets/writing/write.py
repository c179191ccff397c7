"""Write results: every file of an output appears whole, or none is touched."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl

from psynorm.core.destination import Writers, write_files
from psynorm.core.files import PathLike
from psynorm.core.tables import Tables
from psynorm.sheets.normed.edited import set_edited_sheets_aside
from psynorm.sheets.reading.books import Workbook
from psynorm.sheets.reading.stimulus_table import StimulusTable
from psynorm.sheets.writing.frames import plain, require_harmless, write_flat
from psynorm.sheets.writing.output import Output, prepare
from psynorm.sheets.writing.paths import (
    VECTORS,
    WORKBOOKS,
    check_output,
    sibling_file,
    side_file,
    with_side_files,
)
from psynorm.sheets.writing.workbook import WorkbookWriter
from psynorm.sheets.xlsx.cells import fits

_Files = dict[Path, Callable[[Path], object]]


class Written(list[Path]):
    """The files that were written, the main one first. `notes` are lines to show the user."""

    def __init__(self, paths: Iterable[Path], notes: Iterable[str]) -> None:
        super().__init__(paths)
        self.notes = list(dict.fromkeys(notes))


def write(
    scored: Sequence[tuple[Tables, StimulusTable | None]],
    path: PathLike,
    inputs: Collection[PathLike] = (),
) -> Written:
    """Write all the scored sheets of one input to one output. `inputs` are never replaced."""
    outputs = [prepare(tables, source) for tables, source in scored]
    book = outputs[0].origin.book if outputs[0].origin else None
    path = check_output(path, inputs)
    in_workbook = path.suffix.lower() in WORKBOOKS
    for output in outputs:
        if not (in_workbook and isinstance(book, Workbook)):
            output.notes += _left_behind(output)
    files = _workbook_files(outputs, path) if in_workbook else _flat_files(outputs, path)
    write_files(files, with_side_files(inputs))
    notes = [note for output in outputs for note in output.notes]
    if (vectors := side_file(path, VECTORS)) not in files and vectors.exists():
        notes.append(f"{vectors.name} is from another run, and does not belong to this output.")
    return Written(files, notes)


def write_tables(
    path: PathLike,
    tables: Mapping[str, pd.DataFrame],
    inputs: Collection[PathLike] = (),
    exact: bool = False,
    beside: Writers | None = None,
) -> Written:
    """A sheet for each table; or the first at `path`, and the others as x.NAME.csv.

    `exact` is for files that other programs read: no cell of a CSV file gains an apostrophe.
    `beside` are further side files of the output, such as plots.
    """
    path = check_output(path, inputs)
    frames = {name: plain(frame) for name, frame in tables.items()}
    notes: list[str] = []
    if path.suffix.lower() in WORKBOOKS:
        writer = WorkbookWriter(path, None)
        for name, frame in frames.items():
            if not fits(frame):
                writer.set_aside(name, frame, "", notes)
                frame = pl.DataFrame({"note": notes[-1:]})
            writer.add_table(name, frame)
        files = _built(writer)
    else:
        paths = [path, *(side_file(path, f".{name}{path.suffix}") for name in list(frames)[1:])]
        for name, frame in frames.items():
            if exact and path.suffix.lower() != ".parquet":
                require_harmless(frame, name, path)
        writers = (_flat(frame, exact=exact) for frame in frames.values())
        files = dict(zip(paths, writers, strict=True))
    files |= beside or {}
    write_files(files, with_side_files(inputs))
    return Written(files, notes)


def _workbook_files(outputs: list[Output], path: Path) -> _Files:
    writer = WorkbookWriter(path, outputs[0].origin.book if outputs[0].origin else None)
    vectors: _Files = {}
    for output in outputs:
        qualifier = output.record.source if len(outputs) > 1 else ""
        vectors |= _vector_file(output, path, f".{qualifier}" if qualifier else "")
        if writer.book:
            source = output.record.source
            output.notes += set_edited_sheets_aside(writer.book, writer.package, source)
        writer.add_output(output, qualifier)
    return _built(writer) | vectors


def _built(writer: WorkbookWriter) -> _Files:
    sides = {side_file(writer.path, end): _flat(frame) for end, frame in writer.overflow.items()}
    return {writer.path: writer.package.save, **sides}


def _flat_files(outputs: list[Output], path: Path) -> _Files:
    """The first sheet goes to x.csv, and any other to x.SHEET.csv, each with its side files."""
    files: _Files = {}
    outputs[0].record.siblings = [output.record.source for output in outputs[1:]]
    for output in outputs:
        record = output.record
        main = path if output is outputs[0] else sibling_file(path, record.source)
        if record.hosted == "words":
            output.keep_own_table()
        files[main] = _flat(output.main, output.theirs.columns)
        tables = {n: f for n, f in output.tables.items() if n != "sentences" or record.hosted != n}
        record.files = {name: f".{name}{path.suffix}" for name in (*tables, "about")}
        vectors = _vector_file(output, main, "")
        for name, frame in (tables | {"about": output.finished_about()}).items():
            files[side_file(main, record.files[name])] = _flat(frame, record.user_columns)
        files |= vectors
    return files


def _flat(
    frame: pl.DataFrame, as_typed: Sequence[str] = (), exact: bool = False
) -> Callable[[Path], None]:
    return partial(write_flat, frame, as_typed=list(as_typed), exact=exact)


def _vector_file(output: Output, path: Path, infix: str) -> _Files:
    if not output.vectors:
        return {}
    output.record.files["vectors"] = infix + VECTORS
    arrays: dict = output.vectors
    return {side_file(path, infix + VECTORS): lambda scratch: np.savez(scratch, **arrays)}


def _left_behind(output: Output) -> list[str]:
    """Say what a table of plain values cannot carry over from the input."""
    origin = output.origin
    if origin is None or origin.book is None or origin.table.grid is None:
        return []
    table, notes = origin.table, []
    kept = {*table.rows, *(row + 1 for row in table.header)}
    rows = enumerate(origin.table.grid.cells, 1)
    if lost := [str(row) for row, cells in rows if row not in kept and "".join(cells).strip()]:
        listed = ", ".join(lost[:10]) + (", ..." if len(lost) > 10 else "")
        notes.append(f"Title and divider rows of {table.name} are not carried over: {listed}.")
    if isinstance(origin.book, Workbook):
        notes.append("Formatting and other sheets are carried over only into an xlsx output.")
    return notes
