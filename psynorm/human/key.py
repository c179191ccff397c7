"""The key of a survey: a table that says what each question asks, and which stimulus it is from."""

from dataclasses import asdict, dataclass, fields
from enum import StrEnum

import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.core.files import PathLike
from psynorm.human.extents import Extent
from psynorm.sheets.normed.record import unguarded
from psynorm.sheets.reading.books import open_book

KEY_FILE = "key.csv"
KEY_FORMAT = 1


class Role(StrEnum):
    ITEM = "item"
    FILLER = "filler"
    PRACTICE = "practice"
    CHECK = "check"  # an attention check


@dataclass(frozen=True, kw_only=True)
class KeyRow:
    """One question in one list. A question that several stimuli share has a row for each."""

    question: str  # its id in the service, such as q3f2a9c1e; the same in every list that has it
    list: int  # from 1
    position: int  # from 1; Wenjuanxing numbers its questions in this order
    role: Role
    task: str  # "cloze" or "rating"
    extent: Extent
    text: str  # the frame or sentence, without the blank or any instruction
    expected: str = ""  # the right answer to an attention check
    scale: str = ""  # the lowest and highest rating, as "1 to 7"
    item: str = ""
    condition: str = ""
    target: str = ""
    stimulus_key: str = ""  # as in the normed file; empty for an attention check


def key_table(rows: list[KeyRow]) -> pd.DataFrame:
    return pd.DataFrame(map(asdict, rows)).assign(key_format=KEY_FORMAT)


def read_key(path: PathLike) -> list[KeyRow]:
    """Read a key, even if it has been sorted, given more columns, or saved as a workbook."""
    book = open_book(path)
    header, *lines = book.grid(book.sheets[0]).cells or [[]]
    names = [field.name for field in fields(KeyRow)]
    fix = f"Name the {KEY_FILE} that psynorm survey wrote."
    if missing := [name for name in [*names, "key_format"] if name not in header]:
        raise PsynormError(f"{book.path.name} is not a key: it has no column {missing[0]}. {fix}")
    rows = []
    for number, line in enumerate(lines, 2):
        if not any(line):
            continue
        cells = dict(zip(header, map(unguarded, line), strict=True))
        try:
            if int(cells["key_format"] or KEY_FORMAT) > KEY_FORMAT:
                raise PsynormError(f"{book.path.name} is from a later psynorm. Upgrade psynorm.")
            rows.append(KeyRow(**{name: _TYPES.get(name, str)(cells[name]) for name in names}))
        except ValueError as error:
            raise PsynormError(f"{book.path.name}, row {number}: {error}. {fix}") from error
    return rows


_TYPES: dict[str, type] = {"list": int, "position": int, "role": Role, "extent": Extent}
