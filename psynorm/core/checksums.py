"""Notice that a file has changed, without reading a large one again on every run."""

import hashlib
import os
import re
from contextlib import suppress
from pathlib import Path

from psynorm.core.errors import PsynormError
from psynorm.core.files import atomic, cache_folder, content_hash

_QUICK_TO_HASH = 1 << 24  # bytes
_SAMPLES, _SAMPLE_BYTES = 64, 512
_DIGEST = re.compile(r"[0-9a-f]{64}")


def remembered_hash(path: Path) -> str:
    """The file's SHA-256. A large file is read in full again only if its stamp has changed."""
    if path.stat().st_size < _QUICK_TO_HASH:
        return content_hash([path])
    note = cache_folder() / f"{_stamp(path)}.hash"
    with suppress(OSError, ValueError):
        if _DIGEST.fullmatch(digest := note.read_text("ascii")):
            return digest
    digest = content_hash([path])
    with suppress(PsynormError), atomic(note) as scratch:
        scratch.write_text(digest, "ascii")
    return digest


def seal(folder: Path) -> None:
    """Record the checksums of a cache folder that has just been written, for `is_intact`."""
    for path in _files(folder):
        # Otherwise a power cut could leave zeros in a file whose stamp vouches for it.
        with path.open("r+b") as file:
            os.fsync(file.fileno())
    with atomic(_seal_file(folder)) as scratch:
        scratch.write_bytes(_checksums(folder))


def is_intact(folder: Path) -> bool:
    """True if the cache folder was sealed, and its files are still as they were then."""
    try:
        return _seal_file(folder).read_bytes() == _checksums(folder)
    except OSError:
        return False


def _stamp(path: Path) -> str:
    """A hash of the file's place, size and dates, and of short samples from all through it.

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


def _files(folder: Path) -> list[Path]:
    """Hidden files, such as the .DS_Store that a Mac adds, are no part of the cache."""
    return sorted(path for path in folder.iterdir() if not path.name.startswith("."))


def _checksums(folder: Path) -> bytes:
    return "".join(f"{remembered_hash(path)}  {path.name}\n" for path in _files(folder)).encode()


def _seal_file(folder: Path) -> Path:
    return folder.with_suffix(".sha256")
