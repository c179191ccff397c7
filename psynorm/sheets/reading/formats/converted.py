"""What a reader makes of a file that is not a table."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from psynorm.core.errors import PsynormError
from psynorm.sheets import limits
from psynorm.sheets.grid import Grid
from psynorm.sheets.layout import Layout

_TEXT_OPTIONS = {"text", "regions", "wide", "frame", "word"}


class Converted(NamedTuple):
    kind: str  # for messages, such as "a Linger item file"
    grid: Grid  # with its header in the first row
    layout: Mapping[str, Any]  # the layout options that the file itself settles

    def completed(self, given: Layout) -> Layout:
        """Add the file's own layout to the user's, unless the user chose other text columns."""
        asked = given.settings()
        own = {} if asked.keys() & (_TEXT_OPTIONS - self.layout.keys()) else self.layout
        return Layout(**{"header": 1, **own, **asked})


def as_grid(columns: Sequence[str], rows: Sequence[Mapping[str, str]], name: str) -> Grid:
    """A header, and a row for each mapping. A cell that a row lacks is empty."""
    if not rows or not columns:
        raise PsynormError(f"There are no items in {name}. Check that it is the right file.")
    limits.require_within(limits.ROWS, len(rows), name, "rows", "Split the file.")
    limits.require_within(limits.CELLS, len(rows) * len(columns), name, "cells", "Split the file.")
    return Grid([list(columns), *([row.get(column, "") for column in columns] for row in rows)])
