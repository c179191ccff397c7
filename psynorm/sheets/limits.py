"""Sizes past which input is refused, set well above real use."""

from typing import NamedTuple

from psynorm.core.errors import PsynormError

FILE_BYTES = 500_000_000
UNPACKED_BYTES = 2_000_000_000
ROWS = 2_000_000
CELLS = 50_000_000
EMPTY_ROWS = 100_000
CELL_CHARACTERS = 100_000
CONDITIONS = 256
REGIONS = 1_000


class SheetExtent(NamedTuple):
    """How far a sheet's values reach. Every cell up to there takes memory, filled or not."""

    rows: int
    columns: int
    filled_rows: int


def require_within(limit: int, size: int, what: str, unit: str, fix: str) -> None:
    if size > limit:
        raise PsynormError(f"{what} has {size:,} {unit}, and the limit is {limit:,}. {fix}")


def require_compact(extent: SheetExtent, what: str) -> None:
    """Refuse a sheet that a stray cell has made huge, before its cells are read."""
    fix = (
        f"Delete the stray cells far below or to the right of the table (its last row is "
        f"{extent.rows:,})."
    )
    require_within(CELLS, extent.rows * extent.columns, what, "cells", fix)
    require_within(EMPTY_ROWS, extent.rows - extent.filled_rows, what, "empty rows", fix)
