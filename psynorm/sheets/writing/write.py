"""Write results: every file of an output appears whole, or none is touched."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl

from psynorm.errors import PsynormError
from psynorm.files import PathLike, atomic
from psynorm.scoring.tables import Tables
from psynorm.sheets.reading.books import Workbook, open_book
from psynorm.sheets.reading.read import StimulusTable
from psynorm.sheets.writing.frames import plain, write_flat
from psynorm.sheets.writing.load import flat_record
from psynorm.sheets.writing.output import Output, prepare
from psynorm.sheets.writing.paths import (
    VECTORS,
    WORKBOOKS,
    check_output,
    require_writable,
    sibling_file,
    side_file,
)
from psynorm.sheets.writing.workbook import Builder
from psynorm.sheets.xlsx.cells import fits

_Files = dict[Path, Callable[[Path], None]]  # each file, and the function that writes it


class Written(list[Path]):
    """The files that were written, the main one first. `notes` are lines to show the user."""

    def __init__(self, paths: Iterable[Path], notes: Iterable[str]) -> None:
        super().__init__(paths)
        self.notes = list(dict.fromkeys(notes))


def write(scored: Sequence[tuple[Tables, StimulusTable | None]], path: PathLike) -> Written:
    """Write all the scored sheets of one input to one output."""
    outputs = [prepare(tables, source) for tables, source in scored]
    book = outputs[0].origin.book if outputs[0].origin else None
    inputs = [book.path] if book else []
    path = check_output(path, inputs)
    in_workbook = path.suffix.lower() in WORKBOOKS
    for output in outputs:
        if not (in_workbook and isinstance(book, Workbook)):
            output.notes += _left_behind(output)
    files = _workbook_files(outputs, path) if in_workbook else _flat_files(outputs, path)
    stale = [old for old in _side_files(path) if old not in files and old not in inputs]
    _write_all(files, inputs)
    for old in stale:
        with suppress(OSError):
            old.unlink()
    notes = [note for output in outputs for note in output.notes]
    if (vectors := side_file(path, VECTORS)) not in files and vectors.exists():
        notes.append(f"{vectors.name} is from another run, and does not belong to this output.")
    return Written(files, notes)


def write_tables(path: PathLike, tables: Mapping[str, pd.DataFrame]) -> Written:
    """A sheet for each table; or the first at `path`, and the others as x.NAME.csv."""
    path = check_output(path)
    frames = {name: plain(frame) for name, frame in tables.items()}
    notes: list[str] = []
    if path.suffix.lower() in WORKBOOKS:
        builder = Builder(path, None)
        for name, frame in frames.items():
            if not fits(frame):
                builder.set_aside(name, frame, "", notes)
                frame = pl.DataFrame({"note": notes[-1:]})
            builder.add_table(name, frame)
        files = _built(builder)
    else:
        paths = [path, *(side_file(path, f".{name}{path.suffix}") for name in list(frames)[1:])]
        files = dict(zip(paths, map(_flat, frames.values()), strict=True))
    _write_all(files, [])
    return Written(files, notes)


def _workbook_files(outputs: list[Output], path: Path) -> _Files:
    builder = Builder(path, outputs[0].origin.book if outputs[0].origin else None)
    vectors: _Files = {}
    for output in outputs:
        qualifier = output.record.source if len(outputs) > 1 else ""
        vectors |= _vector_file(output, path, f".{qualifier}" if qualifier else "")
        builder.add_output(output, qualifier)
    return _built(builder) | vectors


def _built(builder: Builder) -> _Files:
    sides = {side_file(builder.path, end): _flat(frame) for end, frame in builder.overflow.items()}
    return {builder.path: builder.package.save, **sides}


def _flat_files(outputs: list[Output], path: Path) -> _Files:
    """The first sheet goes to x.csv, and any other to x.SHEET.csv, each with its side files."""
    files: _Files = {}
    outputs[0].record.siblings = [output.record.source for output in outputs[1:]]
    for output in outputs:
        record = output.record
        main = path if output is outputs[0] else sibling_file(path, record.source)
        files[main] = _flat(output.main, output.theirs.columns)
        tables = {n: f for n, f in output.tables.items() if n != "sentences" or record.hosted != n}
        record.files = {name: f".{name}{path.suffix}" for name in (*tables, "about")}
        vectors = _vector_file(output, main, "")
        for name, frame in (tables | {"about": output.finished_about()}).items():
            files[side_file(main, record.files[name])] = _flat(frame, record.user_columns)
        files |= vectors
    return files


def _flat(frame: pl.DataFrame, as_typed: Sequence[str] = ()) -> Callable[[Path], None]:
    return partial(write_flat, frame, as_typed=list(as_typed))


def _vector_file(output: Output, path: Path, infix: str) -> _Files:
    if not output.vectors:
        return {}
    output.record.files["vectors"] = infix + VECTORS
    arrays: dict = output.vectors
    return {side_file(path, infix + VECTORS): lambda scratch: np.savez(scratch, **arrays)}


def _left_behind(output: Output) -> list[str]:
    """What a table of values cannot carry over from the input."""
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


def _side_files(path: Path) -> list[Path]:
    """The files that belong to an earlier output at `path`, by its own account."""
    if not path.exists():
        return []
    try:
        if path.suffix.lower() in WORKBOOKS:
            return [
                side_file(path, end) for r in open_book(path).records for end in r.files.values()
            ]
        record = flat_record(path)[0]
    except PsynormError:
        return []
    siblings = [sibling_file(path, name) for name in record.siblings]
    own = [side_file(path, ending) for ending in record.files.values()]
    return own + siblings + [side for sibling in siblings for side in _side_files(sibling)]


def _write_all(files: _Files, inputs: list[Path]) -> None:
    require_writable(list(files), inputs)
    with ExitStack() as stack:  # no file takes its place until all have been written
        for path, writer in reversed(files.items()):
            writer(stack.enter_context(atomic(path)))
