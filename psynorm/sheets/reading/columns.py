"""Find the columns that an option names: by name, by letter or as a range."""

from collections.abc import Iterable, Mapping, Sequence

import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.sheets.grid import letter
from psynorm.sheets.layout import as_list
from psynorm.text.headers import folded

_MOST_LISTED = 30


class ColumnFinder:
    """Looks up the columns of one table. `letters` maps each name to its letter in the sheet."""

    def __init__(self, letters: Mapping[str, str], table_name: str) -> None:
        self.letters, self.table_name = letters, table_name

    def get(self, wanted: str) -> str | None:
        """Find a column by its exact name, else by its name in any case, else by its letter."""
        if wanted in self.letters:
            return wanted
        alike = [name for name in self.letters if folded(name) == folded(wanted)]
        lettered = [name for name, its in self.letters.items() if its == wanted.strip()]
        if len(wanted) == 1 and lettered:  # B is a letter even beside a condition named b
            return lettered[0]
        return alike[0] if len(alike) == 1 else next(iter(lettered), None)

    def one(self, wanted: str, option: str) -> str:
        """Find the column that `option` names, or refuse with a list of those there are."""
        name = self.get(wanted)
        if name is None:
            raise PsynormError(
                f"{option} {wanted}: {self.table_name} has no such column. "
                f"Use a name or a letter from: {self.listed(self.letters)}."
            )
        return name

    def many(self, wanted: Sequence[str], option: str) -> list[str]:
        """Find several columns. Each part is a name, a letter or a range such as D:U."""
        names: list[str] = []
        for part in self.rejoined(wanted):
            if self.get(part) or ":" not in part:
                names.append(self.one(part, option))
                continue
            order = list(self.letters)
            first, last = (order.index(self.one(end, option)) for end in part.split(":", 1))
            if first > last:
                raise PsynormError(f"{option} {part} runs backwards. Put the left column first.")
            names += order[first : last + 1]
        return names

    def rejoined(self, parts: Sequence[str]) -> list[str]:
        """Undo the split of a list at a comma that belongs to a name, such as "high, long"."""
        by_pieces = {as_list(name): name for name in self.letters if len(as_list(name)) > 1}
        joined = list(parts)
        for pieces, name in by_pieces.items():
            for at in range(len(joined)):
                if tuple(joined[at : at + len(pieces)]) == pieces and not self.get(pieces[0]):
                    joined[at : at + len(pieces)] = [name]
        return joined

    def listed(self, names: Iterable[str]) -> str:
        """List columns for a message: "item (A), sentence (B)"."""
        shown = [
            name if self.letters[name] in (name, "") else f"{name[:40]} ({self.letters[name]})"
            for name in names
        ]
        return ", ".join(shown[:_MOST_LISTED]) + (", ..." if len(shown) > _MOST_LISTED else "")


def find_column(frame: pd.DataFrame, name_or_letter: str, option: str) -> str:
    """Find the column of a DataFrame that `option` (such as "--item") names, or refuse."""
    return columns_of(frame).one(str(name_or_letter), option)


def find_columns(frame: pd.DataFrame, spec: str | Sequence[str] | None, option: str) -> list[str]:
    """Find the columns in a list or a comma-separated string, in which `D:U` is a range."""
    return columns_of(frame).many(as_list(spec), option)


def columns_of(frame: pd.DataFrame) -> ColumnFinder:
    # A table need not start in column A, so `read_frame` notes each column's letter.
    known = frame.attrs.get("letters")
    letters = {
        str(name): known.get(name, "") if known else letter(at) for at, name in enumerate(frame)
    }
    return ColumnFinder(letters, frame.attrs.get("name", "the table"))
