"""What an output says about itself in `about`, so that it can be loaded or scored again."""

import json
import re
import zlib
from collections.abc import Iterable
from dataclasses import asdict, dataclass, field
from typing import Any

from psynorm.core.errors import PsynormError

FORMAT = 1
SECTION = "file"

_FORMAT_NAME = "psynorm format"
_CHUNK = 30_000  # an Excel cell holds 32,767 characters

# The cells of a CSV file that a spreadsheet would run: a formula such as =A1, or a sign before a
# call or a link, such as +SUM(A1) or -cmd|'x'!A0. Text such as -anim or "- Where?" runs nothing.
_CALL = r"""[A-Za-z][A-Za-z0-9._]*(?:\(|\s+\(\s*["'])"""
_LINK = r"(?:![A-Za-z0-9'$]|\|\s*'.*'\s*!)"
RUNNABLE = rf"^[\t\r]*(?s:=.|[+@-].*(?:{_CALL}|{_LINK}))"
# The cells whose first apostrophe is ours. Version 0.1.0 also gave one to text such as -anim.
GUARDED = r"^'+[\t\r]*(?s:[=@].|[+-].*[^\d.,\s+=—-]|[+-].*\d[\s+=-]+\d)"


@dataclass
class Record:
    source: str = ""  # the name of the sheet that was scored
    host: str = ""  # the sheet that holds the user's columns with ours beside them
    hosted: str = "sentences"  # the table that our columns there come from; empty if none
    added: list[str] = field(default_factory=list)  # the names of those columns
    header_rows: int = 1
    user_columns: list[str] = field(default_factory=list)
    sheets: dict[str, str] = field(default_factory=dict)  # table -> a sheet of its own
    files: dict[str, str] = field(default_factory=dict)  # table -> how its side file's name ends
    siblings: list[str] = field(default_factory=list)  # sheets scored into files of their own
    types: dict[str, dict[str, Any]] = field(default_factory=dict)  # table -> column -> type
    vectors_checksum: int | None = None
    checksums: dict[str, int] = field(default_factory=dict)  # of a `sentences` sheet, by column
    settings: dict[str, Any] = field(default_factory=dict)  # from the rows of that section

    def rows(self, notes: list[str]) -> list[tuple[str, str, str]]:
        stored = {name: value for name, value in asdict(self).items() if name != "settings"}
        contents = json.dumps(stored, ensure_ascii=False, separators=(",", ":"))
        chunks = [contents[at : at + _CHUNK] for at in range(0, len(contents), _CHUNK)]
        return [
            *((SECTION, "note", note) for note in notes),
            (SECTION, _FORMAT_NAME, str(FORMAT)),
            *((SECTION, "contents", chunk) for chunk in chunks),
        ]


def find_record(rows: list[list[str]], file_name: str) -> Record | None:
    """The record among the rows of an `about` table; None if the table is someone else's."""
    ours = [row for row in rows if len(row) >= 3 and row[0] == SECTION]
    version = next((row[2] for row in ours if row[1] == _FORMAT_NAME), None)
    if version is None:
        return None
    if version != str(FORMAT):
        raise PsynormError(
            f"{file_name} is in psynorm's format {version}, and this version reads format "
            f"{FORMAT}. Upgrade psynorm, or score the original sheet again."
        )
    try:
        contents = json.loads("".join(row[2] for row in ours if row[1] == "contents"))
        settings = {row[1]: json.loads(row[2]) for row in rows if row[0] == "settings"}
        if not all(map(_is_setting, settings.values())):
            raise TypeError("a setting holds what no option takes")
        return Record(**contents, settings=settings)
    except (ValueError, TypeError) as error:
        raise PsynormError(
            f"The settings or the last rows of the about table of {file_name} have been changed. "
            "Score the original sheet again."
        ) from error


def _is_setting(value: Any) -> bool:
    if isinstance(value, list):
        return all(isinstance(each, str) for each in value)
    return isinstance(value, str | int | float)


def column_checksum(cells: Iterable[str]) -> int:
    """The same in any order of rows."""
    return sum(zlib.crc32(cell.encode(errors="replace")) for cell in cells)


def unguarded(cell: str) -> str:
    return cell[1:] if cell[:1] == "'" and re.match(GUARDED, cell) else cell
