"""Put results into the user's workbook, or into a new one."""

import io
import re
from collections.abc import Collection
from itertools import chain, count
from pathlib import Path

import polars as pl

from psynorm.sheets.grid import as_text
from psynorm.sheets.reading.books import Book, Workbook, refusing_damage
from psynorm.sheets.reading.read import Origin
from psynorm.sheets.record import column_checksum
from psynorm.sheets.writing.frames import plain
from psynorm.sheets.writing.output import Output
from psynorm.sheets.xlsx import cells
from psynorm.sheets.xlsx.extend import Addition, extend_sheet
from psynorm.sheets.xlsx.package import Package
from psynorm.sheets.xlsx.styles import add_styles

_LONGEST_NAME = 31
_PROSE_TABLES = ("problems", "about")


class Builder:
    """A workbook being filled. Tables that Excel cannot hold collect in `overflow`."""

    def __init__(self, path: Path, book: Book | None) -> None:
        self.path = path
        self.notes: list[str] = []
        self.overflow: dict[str, pl.DataFrame] = {}  # by how the side file's name ends
        self.book = book if isinstance(book, Workbook) else None
        self.package = self._open(self.book) if self.book else Package()
        with refusing_damage(book.path if book else path):
            self.styles = add_styles(self.package)
        if self.package.set_macros(allowed=path.suffix.lower() == ".xlsm"):
            self.notes.append("The macros are not carried over. To keep them, write an .xlsm file.")

    def add_table(self, name: str, frame: pl.DataFrame, as_typed: Collection[str] = ()) -> str:
        """Add a sheet with the name, or one like it if that is taken, and return its name."""
        name = self._free_name(name)
        self._put(name, frame, as_typed)
        return name

    def add_output(self, output: Output, qualifier: str) -> None:
        """`qualifier` tells one scored sheet's tables from another's."""
        record = output.record
        reused = self._earlier_sheets(record.source)
        if reused:
            output.notes.append("The columns and sheets of the earlier run are replaced.")
        if "sentences" in reused:
            made = reused["sentences"]
            output.notes.append(f"The sheet {made} is made anew from {record.source}.")
        tables = dict(output.tables)
        if self._host(output):
            if record.hosted == "sentences":
                del tables["sentences"]
        else:
            if record.hosted == "words":
                tables = {"word_rows": output.main} | tables
            record.host, record.hosted, record.added = "", "", []
        for name in record.user_columns if "sentences" in tables else ():
            record.checksums[name] = column_checksum(map(as_text, tables["sentences"][name]))
        for name, frame in tables.items():
            if cells.fits(frame):
                record.sheets[name] = reused.pop(name, "") or self._free_name(name, qualifier)
                self._put(record.sheets[name], frame, record.user_columns)
            else:
                record.files[name] = self.set_aside(name, frame, qualifier, output.notes)
        record.sheets["about"] = reused.pop("about", "") or self._free_name("about", qualifier)
        output.notes[:0] = self.notes
        self._put(record.sheets["about"], output.finished_about(), ())
        for stale in reused.values():
            self.package.remove_sheet(stale)

    def set_aside(self, name: str, frame: pl.DataFrame, qualifier: str, notes: list[str]) -> str:
        # The workbook's suffix stays in the name, to keep it apart from the side files of x.csv.
        ending = ".".join(filter(None, (self.path.suffix, qualifier, name, "csv")))
        self.overflow[ending] = frame
        notes.append(
            f"The {name} table is too large for Excel, and is in {self.path.stem}{ending}."
        )
        return ending

    def _open(self, book: Workbook) -> Package:
        if book.package:
            return Package(book.data)
        self.notes.append(
            f"Only the values and merged cells of {book.path.name} are carried over, not its "
            "formatting, formulas, comments or images. To keep those, save it as xlsx first."
        )
        return Package(_as_xlsx(book))

    def _host(self, output: Output) -> bool:
        """Put our columns beside the user's, if they can stand there."""
        origin, record = output.origin, output.record
        if self.book and origin:
            if output.rows and origin.table.header and cells.fits(output.main):
                record.host, record.header_rows = origin.sheet, len(origin.table.header)
                return self._extend(origin, output.ours, output.rows)
            if origin.earlier:
                self._extend(origin, pl.DataFrame(), [])
            why = "has no header" if output.rows else "does not have one row for each sentence"
            why = why if cells.fits(output.main) else "has no room for them"
            output.notes.append(f"The values are in a table of their own: {origin.sheet} {why}.")
            return False
        if origin and not output.rows and cells.fits(table := plain(origin.table.frame())):
            record.source = self.add_table("stimuli", table, table.columns)
            return False
        if not cells.fits(output.main):
            return False
        name = "stimuli" if record.hosted == "words" else "sentences"
        record.source = record.host = self.add_table(name, output.main, output.theirs.columns)
        return True

    def _extend(self, origin: Origin, ours: pl.DataFrame, rows: list[int]) -> bool:
        earlier = origin.earlier.columns if origin.earlier else {}
        places = _places(origin, ours.columns, earlier)
        if max(places.values(), default=0) >= cells.MOST_COLUMNS:
            return False
        order = sorted(places, key=places.__getitem__)
        frame = pl.DataFrame([ours[name] for name in order])
        columns = [places[name] for name in order]
        addition = Addition(frame, columns, rows, origin.table.header.stop, set(earlier.values()))
        with refusing_damage(self.book.path if self.book else self.path):
            extend_sheet(self.package, origin.sheet, addition, self.styles)
        return True

    def _earlier_sheets(self, source: str) -> dict[str, str]:
        """The sheets that an earlier run made from `source`, which this run's replace."""
        found: dict[str, str] = {}
        for record in self.book.records if self.book else ():
            if record.source == source or record.source not in self.package.sheets:
                found = {t: s for t, s in record.sheets.items() if s in self.package.sheets} | found
                self.package.forget_calculation_order()
        return found

    def _put(self, name: str, frame: pl.DataFrame, as_typed: Collection[str]) -> None:
        wrap = name.startswith(_PROSE_TABLES)
        xml = cells.sheet_xml(
            frame, self.styles, self.package.namespace, as_typed=as_typed, wrap=wrap
        )
        self.package.put_sheet(name, xml)
        self.package.name_filter(name, cells.area(frame))

    def _free_name(self, name: str, qualifier: str = "") -> str:
        taken = {sheet.casefold() for sheet in self.package.sheets}
        name = re.sub(r"[\\/*?:\[\]]", "_", f"{name} {qualifier}").strip(" '") or "table"
        endings = chain([""], (f" ({number})" for number in count(2)))
        names = (name[: _LONGEST_NAME - len(ending)].rstrip(" '") + ending for ending in endings)
        return next(name for name in names if name.casefold() not in taken)


def _places(origin: Origin, names: list[str], earlier: dict[str, int]) -> dict[str, int]:
    """Our columns go to the right of everything on the sheet, or where they stood before."""
    grid = origin.table.grid
    assert grid is not None
    above = grid.cells[: origin.table.header.stop]
    used = [
        *origin.table.columns.values(),
        *(at for row in above for at, cell in enumerate(row) if cell),
        *(merge.right for merge in grid.merges if merge.bottom >= origin.table.header.stop - 1),
    ]
    start = max(used) + 1
    if not earlier or start <= min(earlier.values()):
        return dict(zip(names, count(start), strict=False))
    # The user has added columns beyond ours, whose formulas may refer to ours by position.
    freed = sorted(at for name, at in earlier.items() if name not in names)
    free = chain(freed, count(max(start, max(earlier.values()) + 1)))
    return {name: earlier[name] if name in earlier else next(free) for name in names}


def _as_xlsx(book: Workbook) -> bytes:
    """The values and merges of an xls or ods workbook."""
    import openpyxl
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    copy = openpyxl.Workbook()
    copy.remove(copy.active)
    for name in book.sheets:
        sheet = copy.create_sheet(name)
        values, merges = book.values(name)
        for row, cells_of_row in enumerate(values, 1):
            for column, value in enumerate(cells_of_row, 1):
                if not isinstance(value, str):
                    sheet.cell(row, column, value)
                elif value:
                    text = ILLEGAL_CHARACTERS_RE.sub(lambda c: f"_x{ord(c[0]):04X}_", value)
                    sheet.cell(row, column, text).data_type = "s"
        for top, left, bottom, right in merges:
            sheet.merge_cells(None, top + 1, left + 1, bottom + 1, right + 1)
    copy.save(data := io.BytesIO())
    return data.getvalue()
