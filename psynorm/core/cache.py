"""Keep the result of slow work, such as an n-gram's index, in a folder of the cache."""

import os
import shutil
from collections.abc import Callable
from pathlib import Path

from psynorm.core.checksums import remembered_hash
from psynorm.core.errors import explaining_os_errors
from psynorm.core.files import atomic, cache_folder


def cached_folder(name: str, fill: Callable[[Path], object], contents: str) -> Path:
    """Return the cache's folder `name`. If it is absent or damaged, `fill` first writes its files.

    `contents` says what the folder holds, for an error message: "the index of model.arpa".
    """
    folder = cache_folder() / name
    if _is_intact(folder):
        return folder
    from filelock import FileLock  # slow to import, and needed only the first time

    fix = "Free some disk space, or set PSYNORM_CACHE to another folder."
    with explaining_os_errors(f"Cannot keep {contents} in {folder.parent}", fix):
        folder.parent.mkdir(exist_ok=True)
        # The workers of a batch start together: one fills the folder while the others wait.
        with FileLock(folder.with_suffix(".lock")):
            if not _is_intact(folder):
                shutil.rmtree(folder, ignore_errors=True)
                folder.mkdir(exist_ok=True)
                fill(folder)
                _record_checksums(folder)
    return folder


def _record_checksums(folder: Path) -> None:
    for path in _files(folder):
        # A large file is not read again, so a power cut must not leave it half on disk.
        with path.open("r+b") as file:
            os.fsync(file.fileno())
    with atomic(folder.with_suffix(".sha256")) as scratch:
        scratch.write_bytes(_checksums(folder))


def _is_intact(folder: Path) -> bool:
    try:
        return folder.with_suffix(".sha256").read_bytes() == _checksums(folder)
    except OSError:
        return False


def _checksums(folder: Path) -> bytes:
    return "".join(f"{remembered_hash(path)}  {path.name}\n" for path in _files(folder)).encode()


def _files(folder: Path) -> list[Path]:
    """List the folder's files, except hidden ones such as the .DS_Store that a Mac adds."""
    return sorted(path for path in folder.iterdir() if not path.name.startswith("."))
