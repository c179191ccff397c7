"""Sizes past which input is refused, set well above real use."""

from psynorm.errors import PsynormError

FILE_BYTES = 500_000_000
UNPACKED_BYTES = 2_000_000_000
ROWS = 2_000_000
CELLS = 50_000_000
CELL_CHARACTERS = 100_000
CONDITIONS = 256


def require_within(limit: int, size: int, what: str, unit: str, fix: str) -> None:
    if size > limit:
        raise PsynormError(f"{what} has {size:,} {unit}, and the limit is {limit:,}. {fix}")
