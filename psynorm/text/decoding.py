"""Bytes to text, in the encodings that labs' files come in."""

import codecs
import re
from pathlib import Path

from psynorm.core.errors import PsynormError
from psynorm.core.streams import detect_encoding

# English saved by Chinese Excel has too few GBK bytes to detect, and ’ comes out as ¡¯.
_GBK_PUNCTUATION = re.compile("¡[®¯°±ª\xad£¢]|£[¬¿¡º¨©]")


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
    named = encoding is not None
    if data.startswith(codecs.BOM_UTF8):
        encoding = "utf-8"
    elif encoding is None:
        encoding = codecs.lookup(detect_encoding(data) or "utf-8").name
    try:
        text = data.decode(encoding).removeprefix("\ufeff").rstrip("\x1a\0")
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise PsynormError(f"{name} is not {encoding} text at line {line}. {fix}") from error
    if text.count("\0") > len(text) / 20:  # binary data, or UTF-16 read as something else
        raise PsynormError(f"{name} is not {encoding} text. {fix}")
    if encoding == "cp1252" and not named and (garbled := _GBK_PUNCTUATION.search(text)):
        raise PsynormError(f"{name} may be in gbk: as cp1252 it holds {garbled[0]}. {fix}")
    return text, encoding
