"""Bytes to text, in the encodings that labs' files come in."""

import codecs
import re
from pathlib import Path

from psynorm.core.errors import PsynormError
from psynorm.core.streams import detect_encoding

# The GBK bytes of ‘ ’ “ ” — … and of ，？！：（）. An English file saved by Chinese Excel has no
# other GBK in it, so chardet takes it for another encoding, in which ’ comes out as ¡¯.
_GBK_PUNCTUATION = re.compile(rb"\xa1[\xae-\xb1\xaa\xad\xa2\xa3]|\xa3[\xac\xbf\xa1\xba\xa8\xa9]")


def read_text(path: Path, what: str = "", encoding: str | None = None) -> str:
    """Read a whole text file. `what` is the option that named it, for error messages."""
    name = f"{what} {path}".strip()
    try:
        data = path.read_bytes()
    except OSError as error:
        raise PsynormError(
            f"Cannot read {name}: {error.strerror}. Check its name and folder."
        ) from error
    return decode(data, encoding, name, "Save it as UTF-8 text.")[0]


def decode(data: bytes, encoding: str | None, name: str, fix: str) -> tuple[str, str]:
    """Return the text and its encoding. An error message starts with `name` and ends with `fix`."""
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
    if not named and _may_be_gbk(data, encoding):
        raise PsynormError(f"{name} may be in gbk: its punctuation is garbled as {encoding}. {fix}")
    return text, encoding


def _may_be_gbk(data: bytes, detected: str) -> bool:
    if detected.startswith("utf") or not _GBK_PUNCTUATION.search(data):
        return False
    is_english = detected == "cp1252" or _GBK_PUNCTUATION.sub(b"", data).isascii()
    return is_english and data.decode(detected) != data.decode("gb18030", "replace")
