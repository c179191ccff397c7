"""Text files: their delimiter and their cells."""

import csv
import io
from collections import Counter
from itertools import islice

import regex

from psynorm.core.errors import PsynormError
from psynorm.sheets import limits
from psynorm.sheets.detecting.kinds import ends_sentence, is_number, is_sentence
from psynorm.sheets.grid import Grid
from psynorm.sheets.layout import NONE
from psynorm.text.headers import role

_SAMPLE_LINES = 300

csv.field_size_limit(limits.FILE_BYTES)


def split(text: str, delimiter: str | None, suffix: str, name: str) -> Grid:
    if declared := regex.match(r'"?sep=(.)"?(?=[\r\n])', text):  # Excel's own hint
        text, delimiter = text[declared.end() :], delimiter or declared[1]
    delimiter = delimiter or _find_delimiter(text, suffix, name)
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
        swallowed = '"' in text and any(
            "\t" in cell and "\n" in cell for row in rows for cell in row
        )
        if delimiter != "\t" or not swallowed:
            return rows
    # Many tab-separated files use no quoting, so their quotation marks are part of the text.
    return [line.split("\t") for (line,) in _lines(text)]


def _find_delimiter(text: str, suffix: str, name: str) -> str:
    head = list(islice(io.StringIO(text[:1_000_000], newline=""), _SAMPLE_LINES))
    lines = [line for line in head if line.strip() and not line.startswith(("# ", "##"))]
    tables = {mark: list(csv.reader(lines, delimiter=mark)) for mark in "\t;,|"}
    fits = {mark: _fit(rows, mark, suffix) for mark, rows in tables.items()}
    best = max(fits, key=fits.__getitem__)
    if fits[best]:
        return best
    for mark, option in ((" ", "space"), ("，", "，"), ("；", "；")):
        cells = lines[0].split(mark) if lines and not ends_sentence(lines[0]) else []
        if (
            len(cells) > 1
            and sum(bool(role(cell)) for cell in cells) > len(cells) / 2
            and not role(lines[0])
        ):
            raise PsynormError(
                f"The header of {name} is divided by {mark!r}, which sentences hold too. Use "
                f"--delimiter {option}, or --delimiter none if each line is one sentence."
            )
    # One column. A spreadsheet puts quotes around those of its cells that hold a comma.
    if suffix in (".csv", ".tsv"):
        mark = "," if suffix == ".csv" else "\t"
        quoted = [line.strip() for line in lines if line.startswith('"')]
        if all(len(row) == 1 for row in tables[mark]) and all(q.endswith('"') for q in quoted):
            return mark
    return NONE


def _fit(rows: list[list[str]], mark: str, suffix: str) -> float:
    """The share of rows that `mark` cuts into the usual number of cells; 0 if it is only text."""
    cut = [row for row in rows if len(row) > 1]
    if not cut:
        return 0
    headed = any(map(_is_header, cut[:5]))
    if not headed and (2 * len(cut) <= len(rows) or _is_punctuation(cut, mark, suffix)):
        return 0
    if mark == "|" and not (_is_header(cut[0]) and len(cut[0]) == len(cut[-1])):
        return 0  # it marks regions
    usual = Counter(map(len, cut)).most_common(1)[0][1]
    return (usual + len(cut)) / (2 * len(rows)) + headed


def _is_header(row: list[str]) -> bool:
    """Words such as "No" and "text" are also met in sentences, which commas may cut up."""
    roles = [role(cell) for cell in row]
    known = "text" in roles or 2 * sum(map(bool, roles)) >= len(row) or sum(map(bool, roles)) > 1
    return known and not (ends_sentence(row[-1]) or is_sentence(row[-1]))


def _is_punctuation(rows: list[list[str]], mark: str, suffix: str) -> bool:
    """True if the commas or semicolons read as those of sentences."""
    if mark == "\t" or all(is_number(row[0]) for row in rows):
        return False
    after = [cell for row in rows for cell in row[1:]]
    prose = r"[ \"”]" if suffix == ".csv" else r"[ \"”\p{Han}]"
    return 2 * sum(bool(regex.match(prose, cell)) for cell in after) > len(after)
