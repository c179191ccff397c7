"""Large text files, compressed or not, read piece by piece."""

import bz2
import codecs
import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import IO, Any

from psynorm.core.errors import PsynormError, first_line

BLOCK = 1 << 19  # characters
LONGEST_LINE = 1_000_000
_SAMPLE = 1 << 16
_OPENERS: dict[str, Callable[..., Any]] = {".bz2": bz2.open, ".gz": gzip.open, ".xz": lzma.open}
_ENCODINGS = (
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("gb18030", "big5hkscs", "cp949", "cp932", "cp1252"),
)


@contextmanager
def open_bytes(path: Path) -> Iterator[IO[bytes]]:
    """Open a file, decompressing .gz, .bz2 or .xz. A failed read becomes a `PsynormError`."""
    try:
        with _OPENERS.get(path.suffix.lower(), open)(path, "rb") as file:
            yield file
    except EOFError as error:
        raise cut_short(path) from error
    except (OSError, lzma.LZMAError, zlib.error) as error:
        raise PsynormError(
            f"Cannot read {path}: {first_line(error)}. Check the file, or download it again."
        ) from error


@contextmanager
def open_text(path: Path, encoding: str | None = None) -> Iterator[IO[str]]:
    """Open a file as `open_bytes` does, but as text. The encoding is detected if not given."""
    if encoding is None:
        with open_bytes(path) as file:
            encoding = _sample_encoding(file.read(_SAMPLE))
    if encoding is None:
        raise PsynormError(
            f"{path} is not text. Give a text file, as it is or as .gz, .bz2 or .xz. "
            "Unpack any other archive first."
        )
    codec = "utf-8-sig" if codecs.lookup(encoding).name == "utf-8" else encoding
    try:
        with open_bytes(path) as file, io.TextIOWrapper(file, codec) as text:
            yield text
    except UnicodeError as error:
        raise PsynormError(
            f"{path} is damaged, or is not all in the encoding {encoding}. Save it as UTF-8."
        ) from error


def cut_short(path: Path) -> PsynormError:
    return PsynormError(f"{path} is truncated: it ends too early. Download or copy it again.")


def read_blocks(text: IO[str], path: Path) -> Iterator[str]:
    """Yield the text in large blocks of whole lines. Each block ends in a newline."""
    while block := text.read(BLOCK):
        rest = text.readline(LONGEST_LINE)
        if len(rest) == LONGEST_LINE:
            raise PsynormError(
                f"{path} has a line of over {LONGEST_LINE:,} characters. "
                "Put each sentence or paragraph on a line of its own."
            )
        yield block + rest.removesuffix("\n") + "\n"


@lru_cache(maxsize=1)
def _sample_encoding(sample: bytes) -> str | None:
    """Cache the detection: a file is often opened to find its format, then again to read it."""
    return detect_encoding(sample)


def detect_encoding(data: bytes) -> str | None:
    """Return the name of the bytes' encoding, or None if they are not text."""
    import chardet

    return chardet.detect(
        data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1, no_match_encoding="utf-8"
    )["encoding"]
