"""Notice that a file has changed, without reading a large one again on every run."""

import hashlib
import re
from contextlib import suppress
from pathlib import Path

from psynorm.core.errors import PsynormError
from psynorm.core.files import atomic, cache_folder, content_hash

_QUICK_TO_HASH = 1 << 24  # bytes
_SAMPLES, _SAMPLE_BYTES = 64, 512
_DIGEST = re.compile(r"[0-9a-f]{64}")


def remembered_hash(path: Path) -> str:
    """Return the file's SHA-256. A large file is read in full again only if it looks changed."""
    if path.stat().st_size < _QUICK_TO_HASH:
        return content_hash([path])
    try:
        note = cache_folder() / f"{_stamp(path)}.hash"
    except PsynormError:  # there is nowhere to remember it
        return content_hash([path])
    with suppress(OSError, ValueError):
        if _DIGEST.fullmatch(digest := note.read_text("ascii")):
            return digest
    digest = content_hash([path])
    with suppress(PsynormError), atomic(note) as scratch:
        scratch.write_text(digest, "ascii")
    return digest


def _stamp(path: Path) -> str:
    """Hash the file's path, size and dates, and short samples from all through it.

    The samples catch damage that leaves the dates alone, as a failing disk does.
    """
    status = path.stat()
    facts = (path.resolve(), status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns)
    stamp = hashlib.sha256(ascii(facts).encode())
    with path.open("rb", buffering=0) as file:
        for n in range(_SAMPLES):
            file.seek(status.st_size * n // _SAMPLES)
            stamp.update(file.read(_SAMPLE_BYTES))
    return stamp.hexdigest()
