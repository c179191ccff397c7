"""Guess the delimiter of a text file. `csv.Sniffer` is misled by the commas in sentences."""

import csv
import io
from collections import Counter
from itertools import islice

import regex

from psynorm.core.errors import PsynormError
from psynorm.sheets.detecting.kinds import ends_sentence, is_number, is_sentence
from psynorm.sheets.layout import NONE
from psynorm.text.headers import role

_SAMPLE_LINES = 300


def find_delimiter(text: str, suffix: str, name: str) -> str:
    """Return the mark that best cuts the first lines into a table, or "none" for a list."""
    head = list(islice(io.StringIO(text[:1_000_000], newline=""), _SAMPLE_LINES))
    lines = [line for line in head if line.strip() and not line.startswith(("# ", "##"))]
    tables = {mark: list(csv.reader(lines, delimiter=mark)) for mark in "\t;,|"}
    fits = {mark: _fit(rows, mark, suffix) for mark, rows in tables.items()}
    best = max(fits, key=fits.__getitem__)
    if fits[best]:
        return best
    if lines:
        _refuse_unsafe_delimiter(lines[0], name)
    # One column. A spreadsheet puts quotes around those of its cells that hold a comma.
    if suffix in (".csv", ".tsv"):
        mark = "," if suffix == ".csv" else "\t"
        quoted = [line.strip() for line in lines if line.startswith('"')]
        if all(len(row) == 1 for row in tables[mark]) and all(q.endswith('"') for q in quoted):
            return mark
    return NONE


def _refuse_unsafe_delimiter(header: str, name: str) -> None:
    """A header such as "item sentence" shows a delimiter that would also cut the sentences up."""
    if ends_sentence(header) or role(header):
        return
    for mark, option in ((" ", "space"), ("，", "，"), ("；", "；")):
        cells = header.split(mark)
        if sum(bool(role(cell)) for cell in cells) > len(cells) / 2:
            raise PsynormError(
                f"The header of {name} is divided by {mark!r}, which sentences hold too. Use "
                f"--delimiter {option}, or --delimiter none if each line is one sentence."
            )


def _fit(rows: list[list[str]], mark: str, suffix: str) -> float:
    """Score `mark` as the delimiter: 0 if it is only part of the text.

    The score is higher the more rows it cuts evenly, and gains 1 if it reveals a header.
    """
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
    """True for a row of usual headers, but not for "No, she said." cut at its comma."""
    roles = [role(cell) for cell in row]
    known = "text" in roles or 2 * sum(map(bool, roles)) >= len(row) or sum(map(bool, roles)) > 1
    return known and not (ends_sentence(row[-1]) or is_sentence(row[-1]))


def _is_punctuation(rows: list[list[str]], mark: str, suffix: str) -> bool:
    """True if the commas or semicolons belong to sentences, as when a space follows most."""
    if mark == "\t" or all(is_number(row[0]) for row in rows):
        return False
    after = [cell for row in rows for cell in row[1:]]
    prose = r"[ \"”]" if suffix == ".csv" else r"[ \"”\p{Han}]"
    return 2 * sum(bool(regex.match(prose, cell)) for cell in after) > len(after)
