"""What an output says about itself in `about`, so that it can be opened or scored again."""

import json
import re
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

FORMAT = 2
SECTION = "file"  # the section of `about` that holds the record
FORMAT_NAME = "psynorm format"
CONTENTS = "contents"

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
    """Where one scored table and its scores are in an output, and which stimuli were scored."""

    # The user's table.
    source: str = ""  # the name of its sheet
    header: list[str] = field(default_factory=list)  # the names of its columns
    header_rows: int = 1
    in_own_workbook: bool = False  # if not, psynorm wrote the table out, from cell A1
    is_copy: bool = False  # if so, it has one row a stimulus, whatever the layout was
    user_columns: list[str] = field(default_factory=list)  # those of `sentences`

    # Our columns beside the user's.
    host: str = ""  # the sheet that holds them
    hosted: str = "sentences"  # the table that they come from; empty if there are none
    added: list[str] = field(default_factory=list)  # their names

    # Our tables.
    sheets: dict[str, str] = field(default_factory=dict)  # table -> a sheet of its own
    files: dict[str, str] = field(default_factory=dict)  # table -> how its side file's name ends
    types: dict[str, dict[str, Any]] = field(default_factory=dict)  # table -> column -> type
    columns: dict[str, list[str]] = field(default_factory=dict)  # name -> the fields of its Column
    vectors_checksum: int | None = None
    # Of the user's columns as they were copied into a `sentences` sheet, to notice typing there.
    checksums: dict[str, int] = field(default_factory=dict)

    # The scored stimuli. These lists match place for place.
    numbers: list[int] = field(default_factory=list)  # each one's stored `sentence_index`
    keys: list[str] = field(default_factory=list)
    sizes: dict[str, list[int | None]] = field(default_factory=dict)  # table -> its rows for each

    # The rest of the output.
    other_sheets: list[str] = field(default_factory=list)  # the user's, as they were named then
    siblings: list[str] = field(default_factory=list)  # sheets scored into files of their own

    # These two have rows of their own in `about`.
    settings: dict[str, Any] = field(default_factory=dict)
    version: int = FORMAT

    def rows(self, notes: list[str]) -> list[tuple[str, str, str]]:
        """Return the last rows of `about`. The pieces are numbered, so the sheet may be sorted."""
        stored = {k: v for k, v in vars(self).items() if k not in ("settings", "version")}
        contents = json.dumps(stored, ensure_ascii=False, separators=(",", ":"))
        pieces = [contents[at : at + _CHUNK] for at in range(0, len(contents), _CHUNK)]
        return [
            *((SECTION, "note", note) for note in notes),
            (SECTION, FORMAT_NAME, str(FORMAT)),
            *((SECTION, f"{CONTENTS} {n:04}", piece) for n, piece in enumerate(pieces, 1)),
        ]


def column_checksum(cells: Iterable[str]) -> int:
    """Return a checksum of a column that is the same in any order of its rows."""
    return sum(zlib.crc32(cell.encode(errors="replace")) for cell in cells)


def unguarded(cell: str) -> str:
    """Remove the apostrophe that keeps a spreadsheet from running a cell of a CSV file."""
    return cell[1:] if cell[:1] == "'" and re.match(GUARDED, cell) else cell
