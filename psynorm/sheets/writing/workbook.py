"""Put results into the user's workbook, or into a new one."""

import io
import re
from collections.abc import Collection
from functools import partial
from itertools import chain, count
from pathlib import Path

import polars as pl

from psynorm.sheets.grid import address, as_text
from psynorm.sheets.normed.earlier import outdated_formulas
from psynorm.sheets.normed.record import column_checksum
from psynorm.sheets.reading.books import Book, Workbook, refusing_damage
from psynorm.sheets.reading.stimulus_table import Origin
from psynorm.sheets.writing.frames import plain
from psynorm.sheets.writing.host import HostSheet, with_vacancies
from psynorm.sheets.writing.output import Output
from psynorm.sheets.xlsx import cells
from psynorm.sheets.xlsx.formulas import without_values
from psynorm.sheets.xlsx.package import Package
from psynorm.sheets.xlsx.styles import add_styles
from psynorm.sheets.xlsx.view import View

_LONGEST_NAME = 31
_PROSE_TABLES = ("problems", "about")


class WorkbookWriter:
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

    def add_table(
        self,
        name: str,
        frame: pl.DataFrame,
        as_typed: Collection[str] = (),
        view: View | None = None,
    ) -> str:
        """Add a sheet with the name, or one like it if that is taken, and return its name."""
        name = self._free_name(name)
        self._put(name, frame, as_typed, view)
        return name

    def add_output(self, output: Output, qualifier: str) -> None:
        """Add one scored sheet's tables. `qualifier` ends their names, as in `words Exp1`."""
        record = output.record
        reused = self._earlier_sheets(record.source)
        if reused:
            output.notes.append("The columns and sheets that psynorm added are written anew.")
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
                placed = self._in_earlier_order(record.sheets[name], frame)
                self._put(record.sheets[name], placed, record.user_columns, output.views.get(name))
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
        """Put our columns beside the user's. Return False if they cannot stand there."""
        origin, record = output.origin, output.record
        if self.book and origin:
            with refusing_damage(self.book.path):
                return self._host_in_their_sheet(self.book, origin, output)
        if origin and not output.rows and cells.fits(table := plain(origin.table.frame())):
            record.source = self.add_table("stimuli", table, table.columns)
            output.keep_own_table()
            return False
        if not cells.fits(output.main):
            record.source = ""
            return False
        if record.hosted == "words":
            output.keep_own_table()
        name = "stimuli" if record.hosted == "words" else "sentences"
        view = output.views[record.hosted]
        record.source = record.host = self.add_table(name, output.main, output.theirs.columns, view)
        return True

    def _host_in_their_sheet(self, book: Workbook, origin: Origin, output: Output) -> bool:
        record = output.record
        output.keep_own_table()
        record.in_own_workbook, record.header_rows = not record.is_copy, len(origin.table.header)
        record.other_sheets = [name for name in book.sheets if name != origin.sheet]
        self._drop_outdated_values(book, origin, output.notes)
        sheet = HostSheet(self.package, origin, self.styles)
        if obstacle := sheet.obstacle(output):
            sheet.clear()
            note = f"The values are in a table of their own: {origin.sheet} {obstacle}."
            output.notes.append(note)
            return False
        record.host = origin.sheet
        vacant = sheet.fill(output.ours, output.rows or [], output.views[record.hosted])
        record.added += vacant
        if vacant:
            output.notes.append(
                f"This run does not make {', '.join(vacant)}. Such columns are left empty, so "
                "that the others keep their places; you may delete them."
            )
        return True

    def _drop_outdated_values(self, book: Workbook, origin: Origin, notes: list[str]) -> None:
        """Formulas that read our cells lose their stored values, which nothing may use now."""
        outdated = outdated_formulas(book, origin.sheet, origin.earlier)
        outdated = {name: found for name, found in outdated.items() if name in self.package.sheets}
        for name, found in outdated.items():
            self.package.edit_sheet(name, partial(without_values, cells=found))
        if outdated:
            first = ", ".join(f"{name}!{address(*min(found))}" for name, found in outdated.items())
            notes.append(
                f"Your formulas that use the scores (from {first}) have no values until the "
                "workbook is opened and saved in Excel or LibreOffice."
            )
        if outdated or self.package.related("calcChain"):  # only formulas have such a chain
            self.package.calculate_on_opening()

    def _in_earlier_order(self, sheet: str, frame: pl.DataFrame) -> pl.DataFrame:
        """Keep the columns of a sheet that is made again in place: formulas may refer to them."""
        if self.book is None or sheet not in self.book.sheets:
            return frame
        header = next(iter(self.book.top_rows(sheet, 1)), [])
        if len(set(header)) < len(header) or "" in header:
            return frame
        kept = with_vacancies(frame, list(dict.fromkeys([*header, *frame.columns])))
        return kept if cells.fits(kept) else frame

    def _earlier_sheets(self, source: str) -> dict[str, str]:
        """Return the sheets, by table, that an earlier run made from `source`. We replace them."""
        found: dict[str, str] = {}
        for record in self.book.records if self.book else ():
            if record.source == source or record.source not in self.package.sheets:
                found = {t: s for t, s in record.sheets.items() if s in self.package.sheets} | found
                self.package.forget_calculation_order()
        return found

    def _put(
        self, name: str, frame: pl.DataFrame, as_typed: Collection[str], view: View | None = None
    ) -> None:
        wrap = name.startswith(_PROSE_TABLES)
        xml = cells.sheet_xml(
            frame, self.styles, self.package.namespace, view or View(), as_typed=as_typed, wrap=wrap
        )
        self.package.put_sheet(name, xml)
        self.package.name_filter(name, cells.area(frame))

    def _free_name(self, name: str, qualifier: str = "") -> str:
        taken = {sheet.casefold() for sheet in self.package.sheets}
        name = re.sub(r"[\\/*?:\[\]]", "_", f"{name} {qualifier}").strip(" '") or "table"
        endings = chain([""], (f" ({number})" for number in count(2)))
        names = (name[: _LONGEST_NAME - len(ending)].rstrip(" '") + ending for ending in endings)
        return next(name for name in names if name.casefold() not in taken)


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
        for merge in merges:  # `merge_cells` would make an object of every cell in the block
            sheet.merged_cells.add(merge.address)
    copy.save(data := io.BytesIO())
    return data.getvalue()
