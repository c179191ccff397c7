"""Parquet corpora: one document a row, read a few rows at a time."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from psynorm.core.errors import PsynormError, first_line
from psynorm.core.streams import open_bytes

_ROWS_AT_ONCE = 256


def is_parquet(path: Path) -> bool:
    """Judge by the first bytes or the suffix, so that a damaged file is not read as text."""
    with open_bytes(path) as file:
        return file.read(5) == b"PAR1\x15" or path.suffix.lower() == ".parquet"


def parquet_rows(path: Path, field: str) -> Iterator[tuple[dict[str, Any], int]]:
    """Yield each row's `field`, `title` and `url`, with an estimate of the bytes read so far."""
    import pyarrow as pa
    from pyarrow import parquet

    try:
        with parquet.ParquetFile(path, pre_buffer=False, buffer_size=1 << 20) as file:
            names, size, rows_read = file.schema_arrow.names, path.stat().st_size, 0
            if field not in names:
                raise PsynormError(
                    f"{path} has no column {field!r}. "
                    f"Give --field one of: {', '.join(names)[:200]}."
                )
            columns = [name for name in names if name in (field, "title", "url")]
            for batch in file.iter_batches(_ROWS_AT_ONCE, columns=columns, use_threads=False):
                rows_read += len(batch)
                position = size * rows_read // file.metadata.num_rows
                yield from ((row, position) for row in batch.to_pylist())
    except (pa.ArrowException, OSError, UnicodeError) as error:
        raise PsynormError(
            f"{path} is truncated, or is not Parquet ({first_line(error)}). Download it again."
        ) from error
