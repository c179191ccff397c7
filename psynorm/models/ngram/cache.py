"""Keep each ARPA file's trie on disk under the file's hash, so that only its first use is slow."""

from dataclasses import fields
from pathlib import Path

import numpy as np

from psynorm.core.checksums import is_intact, seal
from psynorm.core.errors import PsynormError
from psynorm.core.files import cache_folder
from psynorm.models.ngram.trie import Trie
from psynorm.models.ngram.vocabulary import Vocabulary

_FOLDER = "ngrams-1"  # renumber when the arrays change
_ARRAYS = ("words", *(field.name for field in fields(Trie)))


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
    """None if the index is absent or damaged."""
    if not is_intact(folder):
        return None
    words, *arrays = (
        np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in _ARRAYS
    )
    return Vocabulary(words.tobytes().decode()), Trie(*arrays)


def _build(arpa: Path, folder: Path) -> tuple[Vocabulary, Trie]:
    from psynorm.models.ngram.arpa import ArpaError
    from psynorm.models.ngram.indexing import index_arpa

    try:
        words, trie = index_arpa(arpa)
    except ArpaError as error:
        raise PsynormError(f"Cannot read the n-gram model {arpa}: {error}. {error.fix}") from error
    for leftover in folder.iterdir():
        leftover.unlink()
    lines = "\n".join(words)
    for name, array in {"words": np.frombuffer(lines.encode(), np.uint8), **vars(trie)}.items():
        scratch = folder / "partial.npy"
        np.save(scratch, array)
        scratch.replace(folder / f"{name}.npy")
    seal(folder)
    return _open(folder) or (Vocabulary(lines), trie)
