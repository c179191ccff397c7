"""Bytes to text, in the encodings that labs' files come in."""

import codecs
from pathlib import Path

import chardet

from psynorm.errors import PsynormError

_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("gb18030", "big5hkscs", "cp949", "cp932", "cp1252"),
)


def read_text(path: Path, what: str = "", encoding: str | None = None) -> str:
    """A whole text file. `what` is the option that named it, for messages."""
    name = f"{what} {path}".strip()
    try:
        data = path.read_bytes()
    except OSError as error:
        raise PsynormError(
            f"Cannot read {name}: {error.strerror}. Check its name and folder."
        ) from error
    return decode(data, encoding, name, "Save it as UTF-8 text.")[0]


def decode(data: bytes, encoding: str | None, name: str, fix: str) -> tuple[str, str]:
    """The text, and the encoding that it was in. `fix` ends the message if it is not text."""
    if data.startswith(codecs.BOM_UTF8):
        encoding = "utf-8"
    elif encoding is None:
        found = chardet.detect(
            data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1, no_match_encoding="utf-8"
        )
        encoding = codecs.lookup(found["encoding"] or "utf-8").name
    try:
        text = data.decode(encoding).removeprefix("\ufeff").rstrip("\x1a\0")
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise PsynormError(f"{name} is not {encoding} text at line {line}. {fix}") from error
    if "\0" in text:
        raise PsynormError(f"{name} is not {encoding} text. {fix}")
    return text, encoding
