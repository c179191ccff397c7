"""Large text files, compressed or not, read piece by piece."""

import bz2
import gzip
import lzma
from collections.abc import Iterator
from pathlib import Path

_OPENERS = {".bz2": bz2.open, ".gz": gzip.open, ".xz": lzma.open}


def read_blocks(path: Path, size: int = 1 << 22) -> Iterator[bytes]:
    """Whole lines, about `size` bytes at a time."""
    with _OPENERS.get(path.suffix, open)(path, "rb") as file:
        while block := file.read(size):
            yield block + file.readline()
