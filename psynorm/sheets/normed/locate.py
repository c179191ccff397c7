"""Find the records in a file, and the sheets that they describe, which may have been renamed."""

import json
from collections.abc import Collection, Sequence
from typing import Any, Protocol

from psynorm.core.errors import PsynormError
from psynorm.sheets.normed import format_1
from psynorm.sheets.normed.record import CONTENTS, FORMAT, FORMAT_NAME, SECTION, Record

ABOUT_HEADER = ("section", "name", "value")
EDITED = "edited"  # starts the name of a sheet of ours that is kept for the user's work in it
HEADER_DEPTH = 200  # how far down a sheet its header is looked for

_FEWEST_SHEETS = 6  # the user's, and five of ours


class Sheets(Protocol):
    """What this module needs of a workbook."""

    @property
    def sheets(self) -> list[str]: ...

    def top_rows(self, sheet: str, count: int | None) -> list[list[str]]: ...


def workbook_records(book: Sheets, file_name: str) -> list[Record]:
    """Return a record for each sheet that was scored, with the names that the sheets have now."""
    names = [name for name in book.sheets if name.startswith("about")]
    records = _records_in(book, names, file_name)
    if len(book.sheets) >= _FEWEST_SHEETS * (len(records) + 1):  # an `about` may be renamed
        taken = _claimed(records)
        others = [name for name in book.sheets if name not in taken and not name.startswith(EDITED)]
        names = [name for name in others if _has_header(book, name, ABOUT_HEADER, 1)]
        # A copy of an `about` sheet describes the same table as the original.
        records += _records_in(book, names, file_name)
    firsts: dict[str, Record] = {}
    for record in records:
        firsts.setdefault(record.source, record)
    records = list(firsts.values())
    for record in records:
        _follow_renames(book, record, records)
    return records


def find_record(rows: list[list[str]], file_name: str) -> Record | None:
    """Read the record among the rows of an `about` table. Return None for someone else's table."""
    header = next((row for row in rows if set(ABOUT_HEADER) <= set(row)), None)
    places = [header.index(name) for name in ABOUT_HEADER] if header else [0, 1, 2]
    rows = [[row[at] for at in places] for row in rows if len(row) >= 3]
    ours = {name: value for section, name, value in rows if section == SECTION}
    pieces = sorted(name for name in ours if name.startswith(f"{CONTENTS} "))
    version = ours.get(FORMAT_NAME)
    if version is None and not pieces:
        return None
    if version not in (None, "1", str(FORMAT)):
        raise PsynormError(
            f"{file_name} is in psynorm's format {version}, and this version reads formats up to "
            f"{FORMAT}. Upgrade psynorm, or score the original sheet again."
        )
    try:
        settings = {name: json.loads(value) for part, name, value in rows if part == "settings"}
        if not all(map(_is_setting, settings.values())):
            raise TypeError("a setting holds what no option takes")
        if version == "1":
            return format_1.record(rows, settings)
        return Record(**json.loads("".join(ours[name] for name in pieces)), settings=settings)
    except (ValueError, TypeError) as error:
        raise PsynormError(
            f"The settings or the last rows of the about table of {file_name} have been changed. "
            "Score the original sheet again."
        ) from error


def _records_in(book: Sheets, names: Sequence[str], file_name: str) -> list[Record]:
    records = []
    for name in names:
        if record := find_record(book.top_rows(name, None), file_name):
            record.sheets["about"] = name
            records.append(record)
    return records


def _follow_renames(book: Sheets, record: Record, records: list[Record]) -> None:
    """Give a missing sheet's place to the only new sheet that has its header.

    Where several fit, such as the real sheet and a backup of it, the old name stays in the record,
    and the user is asked.
    """

    def only_new_sheet(header: Collection[str], share: float) -> str | None:
        taken = _claimed(records)
        new = [name for name in book.sheets if name not in taken and not name.startswith(EDITED)]
        fitting = [name for name in new if _has_header(book, name, header, share)]
        return fitting[0] if len(fitting) == 1 else None

    for table, sheet in record.sheets.items():
        if sheet not in book.sheets and table in record.types:
            record.sheets[table] = only_new_sheet(record.types[table], 0.9) or sheet
    if record.source and record.source not in book.sheets:
        # A header of several rows, or of none, has no row with the columns' names in it.
        header = record.added or (record.header if record.header_rows == 1 else [])
        if renamed := only_new_sheet(header, 0.5):
            record.source, record.host = renamed, record.host and renamed


def _claimed(records: list[Record]) -> set[str]:
    return {
        name
        for record in records
        for name in (record.source, *record.sheets.values(), *record.other_sheets)
    }


def _has_header(book: Sheets, sheet: str, header: Collection[str], share: float) -> bool:
    try:
        rows = book.top_rows(sheet, HEADER_DEPTH)
    except PsynormError:  # a sheet that is too large to read is none of ours
        return False
    return any(len(set(row).intersection(header)) >= share * len(header) for row in rows)


def _is_setting(value: Any) -> bool:
    if isinstance(value, list):
        return all(isinstance(each, str) for each in value)
    return isinstance(value, str | int | float)
