"""Keep each ARPA file's trie on disk under the file's hash, so that only its first use is slow."""

import hashlib
from contextlib import suppress
from dataclasses import fields
from pathlib import Path

import numpy as np

from psynorm.errors import PsynormError
from psynorm.files import atomic, cache_folder, content_hash
from psynorm.models.ngram.trie import Trie
from psynorm.models.ngram.vocabulary import Vocabulary

_FOLDER = "ngrams-1"  # renumber when the arrays change
_ARRAYS = ("words", *(field.name for field in fields(Trie)))
_QUICK_TO_HASH = 1 << 24
_DIGEST_LENGTH = 64


def remembered_hash(path: Path) -> str:
    """The file's SHA-256. A large file is read again only once it has been touched."""
    status = path.stat()
    if status.st_size < _QUICK_TO_HASH:
        return content_hash([path])
    stamp = (path.resolve(), status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns)
    note = cache_folder() / f"{hashlib.sha256(ascii(stamp).encode()).hexdigest()}.hash"
    with suppress(OSError, ValueError):
        if len(digest := note.read_text("ascii")) == _DIGEST_LENGTH:
            return digest
    digest = content_hash([path])
    with suppress(PsynormError), atomic(note) as scratch:
        scratch.write_text(digest, "ascii")
    return digest


def open_trie(arpa: Path, digest: str) -> tuple[Vocabulary, Trie]:
    folder = cache_folder() / _FOLDER / digest
    if opened := _open(folder):
        return opened
    from filelock import FileLock

    try:
        folder.mkdir(parents=True, exist_ok=True)
        # The workers of a batch start together: one builds, and the others wait for it.
        with FileLock(folder.with_suffix(".lock")):
            return _open(folder) or _build(arpa, folder)
    except OSError as error:
        raise PsynormError(
            f"Cannot keep the index of {arpa} in {folder.parent}: {error.strerror or error}. "
            "Free some disk space, or set PSYNORM_CACHE to another folder."
        ) from error


def _open(folder: Path) -> tuple[Vocabulary, Trie] | None:
    """None if any array is absent or cut short."""
    try:
        words, *arrays = (
            np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in _ARRAYS
        )
        return Vocabulary(words.tobytes().decode()), Trie(*arrays)
    except (OSError, ValueError, EOFError):
        return None


def _build(arpa: Path, folder: Path) -> tuple[Vocabulary, Trie]:
    from psynorm.models.ngram.arpa import ArpaError
    from psynorm.models.ngram.indexing import index_arpa

    try:
        words, trie = index_arpa(arpa)
    except ArpaError as error:
        raise PsynormError(
            f"Cannot read the n-gram model {arpa}: {error}. Copy it again, or train it again."
        ) from error
    for leftover in folder.iterdir():
        leftover.unlink()
    lines = "\n".join(words)
    for name, array in {"words": np.frombuffer(lines.encode(), np.uint8), **vars(trie)}.items():
        scratch = folder / "partial.npy"
        np.save(scratch, array)
        scratch.replace(folder / f"{name}.npy")
    return _open(folder) or (Vocabulary(lines), trie)
