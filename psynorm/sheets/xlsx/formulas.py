"""Find the formulas that depend on certain cells, and drop the values stored with them.

A workbook stores each formula's last value. Once we rewrite a column, the stored value of a
formula such as =K2*2 is that of the old column, and psynorm cannot calculate the new one.
"""

import html
import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import product
from typing import NamedTuple

from psynorm.sheets.grid import Block, column_number, parse_block
from psynorm.sheets.xlsx import scan
from psynorm.sheets.xlsx.cells import MOST_COLUMNS, MOST_ROWS
from psynorm.sheets.xlsx.package import Package

WHOLE_SHEET = Block(0, 0, MOST_ROWS - 1, MOST_COLUMNS - 1)

_COLUMN, _ROW = r"\$?[A-Z]{1,3}", r"\$?\d+"
_TOKEN = re.compile(
    r'"(?:[^"]|"")*"'  # text in quotes refers to nothing
    r"|(?:(?P<sheet>'(?:[^']|'')+'|(?:\[\d+\])?[\w.]+(?::[\w.]+)?)!)?"
    rf"(?:(?P<range>{_COLUMN}{_ROW}(?::{_COLUMN}{_ROW})?|{_COLUMN}:{_COLUMN}|{_ROW}:{_ROW})"
    r"(?![\w.(\[])|(?P<name>[\w.\\]+)(?:(?P<call>\()|(?P<columns>\[(?:'.|[^]['])*\]"
    r"|\[(?:\[(?:'.|[^]['])*\]|[^][])*\]))?)"
)
_CORNER = re.compile(r"(\$?)([A-Z]*)(\$?)(\d*)")
_ATTRIBUTE = re.compile(rb"""(\w+)=["']([^"']*)""")
_CELL_WITH_VALUE = re.compile(
    rb"(<(?:\w+:)?c [^>]*(?<!/)>)(\s*<(?:\w+:)?f\b[^>]*?(?:/>|>[^<]*</(?:\w+:)?f>))?"
    rb"\s*<(?:\w+:)?v\b[^>]*(?<!/)>[^<]*</(?:\w+:)?v>"
)


class Area(NamedTuple):
    sheet: str
    block: Block


class _Formula(NamedTuple):
    fills: Area  # several cells for a formula that is shared by them, or gives an array
    reads: list[Area]


def dependents(
    package: Package, sheets: Iterable[str], changed: Iterable[Area]
) -> dict[str, set[tuple[int, int]]]:
    """The cells of `sheets` whose formulas read `changed`, directly or through other formulas."""
    references = _References(package)
    waiting = [formula for sheet in sheets for formula in _formulas(package, sheet, references)]
    found: dict[str, set[tuple[int, int]]] = defaultdict(set)
    # Once a second outdated cell turns up below the first, the whole column below counts as
    # outdated (and likewise above). A chain such as =A1+1, =A2+1... then takes two passes, and
    # not one a row. At worst, a formula is calculated again without need.
    outdated: dict[tuple[str, int], Block] = {}
    areas = list(changed)
    while areas:
        before, untouched = dict(outdated), []
        for formula in waiting:
            if not any(_overlap(read, area) for read in formula.reads for area in areas):
                untouched.append(formula)
                continue
            sheet, (top, left, bottom, right) = formula.fills
            found[sheet].update(product(range(top, bottom + 1), range(left, right + 1)))
            for column in range(left, right + 1):
                known = outdated.get((sheet, column), Block(top, column, bottom, column))
                outdated[sheet, column] = known._replace(
                    top=known.top if top >= known.top else 0,
                    bottom=known.bottom if bottom <= known.bottom else WHOLE_SHEET.bottom,
                )
        waiting = untouched
        areas = [Area(key[0], block) for key, block in outdated.items() if before.get(key) != block]
    return dict(found)


def without_values(xml: bytes, cells: Collection[tuple[int, int]]) -> bytes:
    """Remove the stored values of `cells` from a sheet's XML, or from some whole rows of it."""

    def emptied(cell: re.Match[bytes]) -> bytes:
        if scan.position(cell[1]) not in cells:
            return cell[0]
        return re.sub(rb' t="\w+"', b"", cell[1]) + (cell[2] or b"")

    return _CELL_WITH_VALUE.sub(emptied, xml)


def _overlap(one: Area, other: Area) -> bool:
    return one.sheet == other.sheet and one.block.overlaps(other.block)


def _formulas(package: Package, sheet: str, references: "_References") -> Iterator[_Formula]:
    shared: dict[bytes, tuple[int, int, str]] = {}
    for cell in scan.formula_cells(package.sheet_xml(sheet)):
        settings = dict(_ATTRIBUTE.findall(cell.settings))
        first_row, first_column, text = cell.row, cell.column, html.unescape(cell.text.decode())
        fills = Block(cell.row, cell.column, cell.row, cell.column)
        if settings.get(b"t") == b"shared":  # only the first cell of a filled range has the text
            first = shared.setdefault(settings.get(b"si", b""), (cell.row, cell.column, text))
            first_row, first_column, text = first
        elif b"ref" in settings:
            fills = parse_block(settings[b"ref"].decode()) or fills
        shift = (cell.row - first_row, cell.column - first_column)
        yield _Formula(Area(sheet, fills), list(references.of(text, sheet, shift)))


class _References:
    """Resolves what a formula refers to: ranges, defined names and Excel tables."""

    def __init__(self, package: Package) -> None:
        self.sheets = {name.casefold(): name for name in package.sheets}
        self.names: dict[str, list[str]] = defaultdict(list)  # each sheet may define its own
        for name, formula in package.defined_names():
            self.names[name.casefold()].append(formula)
        self.tables = {
            table.get("displayName", "").casefold(): (sheet, table)
            for sheet in package.sheets
            for table in package.tables(sheet)
        }

    def of(
        self, formula: str, sheet: str, shift: tuple[int, int], within: Collection[str] = ()
    ) -> Iterator[Area]:
        """Find the areas that a formula reads.

        `shift` is how far it was filled down and across. `within` holds the defined names that are
        being expanded, so that a name which refers to itself does not loop.
        """
        for token in _TOKEN.finditer(formula):
            name = (token["name"] or "").casefold()
            if token["range"]:
                # OFFSET may reach any cell of its sheet, and a name's range moves with its user.
                roams = "OFFSET(" in formula or (within and "$" not in token["range"])
                block = WHOLE_SHEET if roams else _shifted(token["range"], *shift)
                yield from (Area(each, block) for each in self._sheets(token["sheet"], sheet))
            elif token["call"] and name == "indirect":  # its address is known only to Excel
                yield from (Area(each, WHOLE_SHEET) for each in self.sheets.values())
            elif name in self.tables:
                yield self._table_columns(name, token["columns"] or "")
            elif name in self.names and name not in within:
                for meaning in self.names[name]:
                    yield from self.of(meaning, sheet, (0, 0), {*within, name})

    def _sheets(self, written: str | None, own: str) -> list[str]:
        """List the sheets before a reference's !: several for List1:List4, none of another file."""
        if written is None:
            return [own]
        order = list(self.sheets.values())
        ends = written.strip("'").replace("''", "'").casefold().split(":")
        places = [order.index(self.sheets[end]) for end in ends if end in self.sheets]
        return order[min(places) : max(places) + 1] if places else []

    def _table_columns(self, name: str, specifier: str) -> Area:
        """The cells of Items[zipf], Items[[#This Row],[a]:[c]] or all of Items."""
        sheet, table = self.tables[name]
        block = parse_block(table.get("ref")) or WHOLE_SHEET
        plain = re.sub("'(.)", r"\1", specifier).casefold()
        columns = enumerate(table.iterfind("{*}tableColumns/{*}tableColumn"), block.left)
        named = [at for at, column in columns if f"[{column.get('name').casefold()}]" in plain]
        return Area(sheet, block._replace(left=named[0], right=named[-1]) if named else block)


def _shifted(reference: str, down: int, across: int) -> Block:
    """The cells of B2, B2:C9, B:C or 2:9, moved as filling moves the parts that have no $."""
    rows, columns = [], []
    for corner in reference.split(":"):
        parts = _CORNER.fullmatch(corner)
        assert parts is not None
        first_fixed, letters, second_fixed, digits = parts.groups()
        if letters:
            columns.append(column_number(letters) + (0 if first_fixed else across))
        if digits:
            fixed = second_fixed if letters else first_fixed
            rows.append(int(digits) - 1 + (0 if fixed else down))
    rows, columns = rows or [0, WHOLE_SHEET.bottom], columns or [0, WHOLE_SHEET.right]
    return Block(min(rows), min(columns), max(rows), max(columns))
