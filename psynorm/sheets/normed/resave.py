"""Save tables that were loaded from a file, without losing what else the file holds."""

from pathlib import Path

import numpy as np

from psynorm.core.destination import remember, write_files
from psynorm.core.errors import PsynormError
from psynorm.core.tables import Tables
from psynorm.sheets.normed.stored import NormedFile
from psynorm.sheets.reading.stimulus_table import StimulusTable
from psynorm.sheets.writing.output import is_beside
from psynorm.sheets.writing.paths import WORKBOOKS
from psynorm.sheets.writing.write import Written, write


def resave(
    tables: Tables, home: NormedFile, on_disk: Tables, source: StimulusTable, path: Path
) -> Written:
    """Write to `path` the tables that were loaded from `home`, and may have been changed since.

    `on_disk` and `source` are the tables and the stimuli that `home` holds now.
    """
    in_place = path.exists() and path.samefile(home.path)
    changed = not _are_equal(tables, on_disk)
    if in_place and not changed:
        return Written([path], [])
    book, record = home.book, home.record
    if book and path.suffix.lower() in WORKBOOKS:
        has_side_files = any(each.files for each in book.records)
        if not (changed or has_side_files) and path.suffix.lower() == home.path.suffix.lower():
            write_files({path: lambda scratch: scratch.write_bytes(book.data)})
            return Written([path], [])
        if in_place and not is_beside(tables, source):
            raise _needs_another_name(path, "has other rows or values in your own sheet")
        written = write([(tables, source)], path)
    elif in_place and (record.siblings or record.hosted != "sentences"):
        raise _needs_another_name(path, "holds more than these tables")
    else:
        written = write([(tables, None)], path, [] if in_place else [home.path])
    if changed:
        remember(written, edited=True)
    return written


def _needs_another_name(home: Path, reason: str) -> PsynormError:
    return PsynormError(f"{home.name} {reason}, which would be lost. Save under another name.")


def _are_equal(one: Tables, other: Tables) -> bool:
    return (
        one.frames.keys() == other.frames.keys()
        and all(table.equals(other.frames[name]) for name, table in one.frames.items())
        and one.vectors.keys() == other.vectors.keys()
        and all(np.array_equal(v, other.vectors[k], equal_nan=True) for k, v in one.vectors.items())
    )
