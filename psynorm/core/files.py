"""Where things live on disk, and how files are written whole or not at all."""

import hashlib
import os
import tempfile
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import platformdirs

from psynorm.core.errors import explaining_os_errors

PathLike = str | os.PathLike[str]

_PACKAGE = Path(__file__).parents[1]
# A wheel holds the models inside the package; a checkout holds them beside it.
BUNDLED = (_PACKAGE if (_PACKAGE / "lm_models").is_dir() else _PACKAGE.parent) / "lm_models"


def cache_folder() -> Path:
    """Return the folder for derived files, all of which can be deleted and made again."""
    folder = Path(os.environ.get("PSYNORM_CACHE") or platformdirs.user_cache_dir("psynorm"))
    return writable_folder(folder, "Set PSYNORM_CACHE to a folder that you can write to.")


def writable_folder(folder: Path, fix: str = "Choose another -o.") -> Path:
    """Make the folder if need be, and refuse now if nothing can be written there."""
    with explaining_os_errors(f"Cannot write to the folder {folder}", fix):
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    return folder


def content_hash(paths: Iterable[Path]) -> str:
    """Return the SHA-256 of the files' contents, joined in order."""
    digest = hashlib.sha256()
    for path in paths:
        with path.open("rb") as file:
            hashlib.file_digest(file, lambda: digest)
    return digest.hexdigest()


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """Yield a scratch path that takes the place of `path` only if the block succeeds."""
    scratch = path.with_name(f".{uuid.uuid4().hex[:8]}.partial{path.suffix}")
    fix = "Close it if it is open in Excel, free some disk space, or choose another place with -o."
    try:
        with explaining_os_errors(f"Cannot write {path}", fix):
            yield scratch
            scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)
