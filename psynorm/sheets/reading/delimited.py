"""Cut a CSV, TSV or plain text file into cells."""

import csv
import io

import regex

from psynorm.core.errors import PsynormError
from psynorm.sheets import limits
from psynorm.sheets.detecting.delimiter import find_delimiter
from psynorm.sheets.grid import Grid
from psynorm.sheets.layout import NONE

csv.field_size_limit(limits.FILE_BYTES)


def split(text: str, delimiter: str | None, suffix: str, name: str) -> Grid:
    """With no `delimiter`, it is guessed. With "none", each line is one cell."""
    if declared := regex.match(r'"?sep=(.)"?(?=[\r\n])', text):  # Excel's own hint
        text, delimiter = text[declared.end() :], delimiter or declared[1]
    delimiter = delimiter or find_delimiter(text, suffix, name)
    limits.require_within(limits.ROWS, text.count("\n") - 1, name, "rows", "Split the file.")
    rows = _lines(text) if delimiter == NONE else _rows(text, delimiter, name)
    lengths = [len(row) for row in rows]
    width = max(lengths, default=0)
    limits.require_within(limits.CELLS, width * len(rows), name, "cells", "Split the file.")
    for row in rows:
        row.extend([""] * (width - len(row)))
    return Grid(rows, lengths=lengths, quoted_header=text.startswith('"'))


def _lines(text: str) -> list[list[str]]:
    return [[line.rstrip("\n")] for line in io.StringIO(text, newline=None)]


def _rows(text: str, delimiter: str, name: str) -> list[list[str]]:
    # Typed by hand as `item, sentence`, a file has a space after every delimiter.
    padded = delimiter != "\t" and text.count(f"{delimiter} ") >= 0.9 * text.count(delimiter)
    lines = io.StringIO(text, newline="")
    reader = csv.reader(lines, delimiter=delimiter, strict=True, skipinitialspace=padded)
    rows: list[list[str]] = []
    try:
        rows.extend(reader)
    except csv.Error as error:
        if delimiter != "\t":
            raise PsynormError(
                f"Row {len(rows) + 1} of {name} has a quotation mark that does not enclose a "
                'whole cell. Put the cell in quotes and double those inside it (""), or use '
                "--delimiter none if each line is one sentence."
            ) from error
    else:
        # In a file that uses no quoting, an opening quotation mark swallows the next lines.
        swallowed = '"' in text and any(
            "\t" in cell and "\n" in cell for row in rows for cell in row
        )
        if delimiter != "\t" or not swallowed:
            return rows
    # Many tab-separated files use no quoting, so their quotation marks are part of the text.
    return [line.split("\t") for (line,) in _lines(text)]
