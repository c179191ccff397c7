"""Large text files, compressed or not, read piece by piece."""

import bz2
import gzip
import io
import lzma
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

from psynorm.errors import PsynormError, first_line

BLOCK = 1 << 19  # characters
LONGEST_LINE = 1_000_000
_SAMPLE = 1 << 16
_OPENERS: dict[str, Callable[..., Any]] = {".bz2": bz2.open, ".gz": gzip.open, ".xz": lzma.open}
# No Western code page is listed: any damaged file would pass for one.
_ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "gb18030", "big5hkscs", "cp949", "cp932"]


@contextmanager
def open_text(path: Path, encoding: str | None = None) -> Iterator[IO[str]]:
    """Open a corpus file. Whatever goes wrong while it is read becomes a refusal."""
    opener = _OPENERS.get(path.suffix.lower(), open)
    try:
        if encoding is None:
            with opener(path, "rb") as file:
                encoding = _detect_encoding(file.read(_SAMPLE), path)
        with io.TextIOWrapper(opener(path, "rb"), encoding) as text:
            yield text
    except EOFError as error:
        raise cut_short(path) from error
    except UnicodeError as error:
        raise PsynormError(
            f"{path} is not all {encoding} text. Save it as UTF-8, or give its --encoding."
        ) from error
    except (OSError, lzma.LZMAError, zlib.error) as error:
        raise PsynormError(
            f"Cannot read {path}: {first_line(error)}. Check the file, or download it again."
        ) from error


def cut_short(path: Path) -> PsynormError:
    return PsynormError(f"{path} is truncated: it ends too early. Download or copy it again.")


def read_blocks(text: IO[str], path: Path) -> Iterator[str]:
    """Many whole lines at a time. Each block ends in a newline."""
    if (block := text.read(BLOCK)).startswith("\ufeff"):
        block = block[1:]
    while block:
        rest = text.readline(LONGEST_LINE)
        if len(rest) == LONGEST_LINE:
            raise PsynormError(
                f"{path} has a line of over {LONGEST_LINE:,} characters. "
                "Put each sentence or paragraph on a line of its own."
            )
        yield block + rest.removesuffix("\n") + "\n"
        block = text.read(BLOCK)


def _detect_encoding(sample: bytes, path: Path) -> str:
    import chardet

    found = chardet.detect(sample, include_encodings=_ENCODINGS, no_match_encoding="utf-8")
    if found["encoding"] is None:
        raise PsynormError(
            f"{path} is not text. Give text, JSON or a MediaWiki dump, as it is or as .gz, .bz2 "
            "or .xz. Unpack any other archive first."
        )
    return found["encoding"]
