"""A sheet of ours that the user has added to is theirs now, and a new run must not replace it."""

import re
from itertools import count
from typing import Any

from psynorm.sheets.grid import as_text
from psynorm.sheets.normed.locate import EDITED
from psynorm.sheets.normed.record import Record, column_checksum
from psynorm.sheets.reading.books import Workbook
from psynorm.sheets.xlsx.package import Package

# LibreOffice saves a plain TRUE as the formula TRUE(), and gives each sheet an empty drawing.
_FORMULA = re.compile(rb"<(?:\w+:)?f(?: [^>]*)?>(?!(?:TRUE|FALSE)\(\)<)")
_ATTACHMENTS = ("drawing", "comments", "pivotTable")
_LONGEST_NAME = 31
# The column that every row of ours fills, in the tables that have no sentence_index.
_KEYS: dict[str, tuple[str, Any]] = {"problems": ("severity", str), "about": ("name", str)}


def set_edited_sheets_aside(book: Workbook, package: Package, source: str) -> list[str]:
    """Rename `words` to `edited words`, and so on. Returns a line to show for each.

    `package` is the copy of `book` that is being written, and `source` the sheet that was scored.
    Formulas elsewhere keep the old name, and so refer to the new run's values.
    """
    notes = []
    for record in book.records:
        if record.source != source and record.source in book.sheets:
            continue
        for table, sheet in record.sheets.items():
            if sheet != source and sheet in package.sheets and _is_edited(book, record, table):
                name = _rename(package, sheet)
                notes.append(f"The sheet {sheet} holds work of yours, so it is kept as {name}.")
    return notes


def _is_edited(book: Workbook, record: Record, table: str) -> bool:
    """True if the sheet has a formula, chart, comment, column or row that we did not put there."""
    sheet = record.sheets[table]
    if book.package:
        part = book.package.sheet_part(sheet)
        attached = [each for kind in _ATTACHMENTS for each in book.package.related(kind, part)]
        if any(len(book.package.tree(each)) for each in attached):
            return True
        if _FORMULA.search(book.package.sheet_xml(sheet)):
            return True
    if table not in record.types:  # a copy of the user's own rows, whose columns are not recorded
        return False
    rows = book.values(sheet)[0]
    filled = [column for column in zip(*rows, strict=True) if any(c != "" for c in column[1:])]
    columns = {as_text(name): cells for name, *cells in filled}
    if len(columns) < len(filled) or not columns.keys() <= record.types[table].keys():
        return True
    if table == "sentences" and any(
        column_checksum(map(as_text, columns.get(name, ()))) != checksum
        for name, checksum in record.checksums.items()
    ):
        return True
    key, kind = _KEYS.get(table, ("sentence_index", int | float))
    return any(
        (cell == "" or not isinstance(cell, kind)) and any(each != "" for each in row)
        for cell, row in zip(columns.get(key, ()), rows[1:], strict=False)
    )


def _rename(package: Package, sheet: str) -> str:
    taken = {name.casefold() for name in package.sheets}
    names = (f"{EDITED} {number if number > 1 else ''}".strip() for number in count(1))
    names = (f"{start} {sheet}"[:_LONGEST_NAME].rstrip(" '") for start in names)
    name = next(name for name in names if name.casefold() not in taken)
    entry, position = package.sheets[sheet], list(package.sheets).index(sheet)
    entry.set("name", name)
    # Names that belong to the sheet, such as its filter and print area, spell out its name.
    old, new = (each.replace("'", "''") for each in (sheet, name))
    for defined in entry.getroottree().iterfind(f"{{*}}definedNames/*[@localSheetId='{position}']"):
        defined.text = re.sub(f"'?{re.escape(old)}'?!", lambda _: f"'{new}'!", defined.text or "")
    return name
