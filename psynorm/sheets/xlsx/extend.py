"""Add columns to a sheet of the user's, and leave the rest of its XML as it is."""

import copy
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import polars as pl

from psynorm.sheets.grid import Block, column_number, parse_block
from psynorm.sheets.xlsx import cells
from psynorm.sheets.xlsx.package import Element, Package, child, parse, serialized
from psynorm.sheets.xlsx.styles import Styles
from psynorm.sheets.xlsx.tables import widen_range
from psynorm.sheets.xlsx.view import fold, freeze

_DATA = re.compile(rb"<((?:\w+:)?)sheetData\b[^>]*>")
_ROW = re.compile(rb"<(?:\w+:)?row\b([^>]*?)(?:/>|>(.*?)</(?:\w+:)?row>)", re.DOTALL)
_CELL = re.compile(rb"<(?:\w+:)?c\b([^>]*?)(?:/>|>.*?</(?:\w+:)?c>)", re.DOTALL)
_ROW_NUMBER = re.compile(rb"""\br=["'](\d+)""")
_COLUMN = re.compile(rb"""\br=["']([A-Z]+)""")
_SPANS = re.compile(rb' spans="[^"]*"')
_BEFORE_FILTER = [  # the order of a sheet's parts is fixed
    f"{{*}}{tag}"
    for tag in ("sheetData", "sheetCalcPr", "sheetProtection", "protectedRanges", "scenarios")
]
_ROWS_AT_ONCE = 10_000


class Addition(NamedTuple):
    """The columns to add to a sheet, and where they go."""

    frame: pl.DataFrame
    columns: Sequence[int]  # where each column goes, from 0, in rising order
    rows: Sequence[int]  # where each row goes, from 1, in rising order
    header_row: int
    # The cells of an earlier run, which are removed: its columns, and its rows from 1.
    cleared_columns: Collection[int]
    cleared_rows: Collection[int]
    kept: Collection[tuple[int, int]]  # the user's own cells among those, by row and column from 0

    filter_from: int | None  # the column where a filter is to start, if the sheet has none
    folded: Collection[int] = ()  # those of `columns` that go into outline groups
    frozen_columns: int = 0

    @property
    def band(self) -> Block:
        """The block from the header to the last row, and from column A to the last added column."""
        return Block(self.header_row - 1, 0, self.rows[-1] - 1, max(self.columns))


def extend_sheet(package: Package, sheet: str, addition: Addition, styles: Styles) -> None:
    xml = package.sheet_xml(sheet)
    opening = _DATA.search(xml)
    assert opening is not None
    prefix = opening[1]
    end = xml.rindex(b"</" + prefix + b"sheetData>")
    # The settings around the cells are small enough to parse; the cells may not be.
    root = parse(xml[: opening.end()] + b"ROWS" + xml[end:])
    _set_widths(root, dict(zip(addition.columns, cells.widths(addition.frame), strict=True)))
    fold(root, addition.folded)
    freeze(root, addition.header_row, addition.frozen_columns)
    for dimension in root.iterfind("{*}dimension"):
        widen_range(dimension, max(addition.columns, default=0))
    if filtered := _widen_filter(root, addition):
        package.name_filter(sheet, filtered)
    before, after = serialized(root).split(b">ROWS</" + prefix + b"sheetData>")

    def pieces() -> Iterator[bytes]:
        yield before + b">"
        yield from _rows(xml, opening.end(), end, prefix, addition, styles)
        yield b"</" + prefix + b"sheetData>" + after

    package.put_sheet(sheet, pieces())


def _new_cells(addition: Addition, styles: Styles) -> Iterator[tuple[int, str]]:
    frame, columns, rows, header_row, *_ = addition
    yield header_row, cells.header_cells(frame, header_row, columns, styles)
    formats = cells.cell_formats(frame, styles)
    for start in range(0, len(rows), _ROWS_AT_ONCE):
        numbers = rows[start : start + _ROWS_AT_ONCE]
        xml = cells.row_cells(frame.slice(start, _ROWS_AT_ONCE), numbers, columns, formats)
        yield from zip(numbers, xml, strict=True)


def _rows(
    xml: bytes, start: int, end: int, prefix: bytes, addition: Addition, styles: Styles
) -> Iterator[bytes]:
    """Stream the sheet's rows, with the new cells added and those of an earlier run removed."""
    pending = _new_cells(addition, styles)
    wanted, new = next(pending)
    ours = {*addition.columns, *addition.cleared_columns}
    last_cleared = max(addition.cleared_rows, default=0)
    kept: dict[int, set[int]] = defaultdict(set)
    for row_index, column in addition.kept:
        kept[row_index + 1].add(column)
    number, done = 0, []
    for row in _ROW.finditer(xml, start, end):
        numbered = _ROW_NUMBER.search(row[1])
        number = int(numbered[1]) if numbered else number + 1
        if not wanted and number > last_cleared:
            break
        start = row.end()
        added = b""
        if number == wanted:
            added = re.sub(rb"<(/?)", rb"<\1" + prefix, new.encode()) if prefix else new.encode()
            wanted, new = next(pending, (0, ""))
        elif number not in addition.cleared_rows:
            done.append(row[0])
            continue
        content = _merged(row[2] or b"", added, ours - kept[number] if number in kept else ours)
        done.append(b"<%brow%b>%b</%brow>" % (prefix, _SPANS.sub(b"", row[1]), content, prefix))
        if len(done) >= _ROWS_AT_ONCE:
            yield b"".join(done)
            done.clear()
    yield b"".join(done)
    yield xml[start:end]


def _merged(theirs: bytes, added: bytes, ours: Collection[int]) -> bytes:
    """Merge the added cells into a row's own, in column order.

    Existing cells in the columns `ours` are dropped: they are blank, or from an earlier run.
    """
    last = _COLUMN.match(theirs, theirs.rfind(b' r="') + 1)
    if (
        last
        and column_number(last[1].decode()) < min(ours, default=0)
        and theirs.endswith((b"c>", b"/>"))
    ):
        return theirs + added
    kept = {column: xml for column, xml in _by_column(theirs) if column not in ours}
    return b"".join(xml for _, xml in sorted([*kept.items(), *_by_column(added)]))


def _by_column(row: bytes) -> Iterator[tuple[int, bytes]]:
    column = -1
    for cell in _CELL.finditer(row):
        address = _COLUMN.search(cell[1])
        column = column_number(address[1].decode()) if address else column + 1
        yield column, cell[0]


def _set_widths(root: Element, widths: dict[int, int]) -> None:
    group = root.find("{*}cols")
    if group is None:
        root.find("{*}sheetData").addprevious(group := child(root, "cols"))
    # Ranges may not overlap, so a range of the user's is cut around the added columns.
    for theirs in list(group):
        first, last = int(theirs.get("min")), int(theirs.get("max"))
        cuts = [first - 1, *(at + 1 for at in widths if first <= at + 1 <= last), last + 1]
        for left, right in pairwise(cuts):
            if right - left > 1:
                group.append(piece := copy.copy(theirs))
                piece.attrib.update({"min": str(left + 1), "max": str(right - 1)})
        group.remove(theirs)
    for at, width in widths.items():
        child(group, "col", min=at + 1, max=at + 1, width=width, customWidth=1)
    group[:] = sorted(group, key=lambda column: int(column.get("min")))
    if not len(group):
        root.remove(group)


def _widen_filter(root: Element, addition: Addition) -> str | None:
    """Extend the sheet's filter over the added columns, and return its range.

    Otherwise, sorting by the filter would move the sentences and leave their scores behind.
    """
    autofilter = root.find("{*}autoFilter")
    if autofilter is None and addition.filter_from is not None:
        *_, before = root.iterchildren(*_BEFORE_FILTER)
        whole = addition.band._replace(left=addition.filter_from)
        before.addnext(autofilter := child(root, "autoFilter", ref=whole.address))
    block = None if autofilter is None else parse_block(autofilter.get("ref", ""))
    if not block or not addition.rows or not block.overlaps(addition.band):
        return None
    for element in autofilter.iter("{*}autoFilter", "{*}sortState"):
        widen_range(element, max(addition.columns))
    return autofilter.get("ref")
