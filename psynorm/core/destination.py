"""The one place that decides whether a file may be written or deleted.

An output is a main file, such as x.csv, and perhaps side files, such as x.words.csv.

- An input is never replaced or deleted.
- A file that is exactly as psynorm wrote it may be replaced, or deleted if it is left over.
- Any other main file, and a side file that was edited, is first kept as a backup.
- A side file that psynorm did not write stops the run, because the user never named it.

To know its own files, psynorm keeps a fingerprint of each in the cache. Losing the cache costs
nothing but a backup.
"""

import hashlib
import json
import os
import shutil
import sys
import tempfile
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import ExitStack, suppress
from itertools import count
from pathlib import Path

from psynorm.core.errors import PsynormError, explaining_os_errors
from psynorm.core.files import PathLike, atomic, cache_folder, content_hash

Writers = Mapping[Path, Callable[[Path], object]]  # each file, and the function that writes it


_FIX = "Close it if it is open in Excel, or choose another name or place with -o."


def check_files(paths: Iterable[Path], inputs: Collection[PathLike] = ()) -> None:
    """Refuse an output that must not, or cannot, be written. `paths` starts with its main file."""
    main, *sides = paths
    for path in (main, *sides):
        with explaining_os_errors(f"Cannot write {path}", _FIX):
            refuse_input(path, inputs)
            if path.exists():
                path.open("r+b").close()  # fails on Windows while Excel has it open
            else:
                tempfile.TemporaryFile(dir=path.parent).close()
    present = [side for side in sides if side.exists()]
    # An output copied from another computer has no fingerprints here. If most of its side files are
    # present, take them for one earlier output and not for the user's own files.
    if main.exists() and not _fingerprints(main) and len(present) > len(sides) / 2:
        return
    if foreign := next((side for side in present if not _fingerprints(side)), None):
        raise PsynormError(
            f"Writing {main.name} would also replace {foreign}, which psynorm does not know as "
            "its own. Move that file, or write the output under another name."
        )


def refuse_input(path: Path, inputs: Iterable[PathLike]) -> None:
    if _is_input(path, inputs):
        raise PsynormError(
            f"{path} is an input, which is never overwritten. Choose another name with -o."
        )


def write_files(writers: Writers, inputs: Collection[PathLike] = ()) -> None:
    """Write all the files of an output, or none. Then delete the files that it no longer has."""
    main = next(iter(writers))
    check_files(writers, inputs)
    left_over = {
        path: fingerprint
        for name, fingerprint in _fingerprints(main).items()
        if (path := main.with_name(name)) not in writers and not _is_input(path, inputs)
    }
    with ExitStack() as stack:  # no file takes its place until all have been written
        new = {}
        for path in reversed(list(writers)):
            new[path] = stack.enter_context(atomic(path))
            writers[path](new[path])
        back_up_if_edited({path: new[path] for path in writers})
    remember(list(writers))
    for path, fingerprint in left_over.items():
        with suppress(OSError):
            if content_hash([path]) == fingerprint:
                path.unlink()
            else:
                _announce(f"{path} is not part of this output. It has changed, so it is kept.")


def back_up_if_edited(replacements: Mapping[Path, Path]) -> None:
    """Copy an output to x.backup-1.csv and so on, if any of its files holds the user's work.

    All its files are copied, so that the backup can be loaded as the output could.
    `replacements` gives, for each file, the new one that is about to take its place.
    """
    paths = list(replacements)
    main, present = paths[0], [path for path in paths if path.exists()]
    with explaining_os_errors(f"Cannot write {main}", _FIX):
        edited = next((path for path in present if _holds_work(path, replacements[path])), None)
    if edited is None:
        return
    with explaining_os_errors(f"Cannot write a backup of {edited}", _FIX):
        for number in count(1):
            backups = {path: _backup_of(path, main, number) for path in paths}
            if not any(backup.exists() for backup in backups.values()):
                break
        for path in present:
            with atomic(backups[path]) as scratch:
                shutil.copy2(path, scratch)
    _announce(f"{edited.name} may hold work of yours, so it is kept as {backups[edited]}.")


def remember(paths: list[Path], edited: bool = False) -> None:
    """Record the fingerprints of files that psynorm has just written as one output.

    Pass `edited` if the user changed the tables in Python: the files then count as their work.
    """
    with suppress(OSError, PsynormError):  # without a cache, the next run makes a backup
        fingerprints = {path.name: "edited" if edited else content_hash([path]) for path in paths}
        for path in paths:
            noted = fingerprints if path == paths[0] else {path.name: fingerprints[path.name]}
            (note := _note_file(path)).parent.mkdir(exist_ok=True)
            note.write_text(json.dumps(noted), "ascii")


def _fingerprints(path: Path) -> dict[str, str]:
    """Return the hashes of the file and its side files as psynorm last wrote them, by name."""
    try:
        return json.loads(_note_file(path).read_bytes())
    except (OSError, ValueError, PsynormError):
        return {}


def _note_file(path: Path) -> Path:
    place = os.fsencode(path.parent.resolve() / path.name)
    return cache_folder() / "written" / hashlib.sha256(place).hexdigest()


def _backup_of(path: Path, main: Path, number: int) -> Path:
    """Beside x.csv, x.words.csv gives x.backup-1.words.csv; list1.txt gives list1.backup-1.txt."""
    stem = main.stem if path.name.startswith(main.stem) else path.stem
    return path.with_name(f"{stem}.backup-{number}{path.name[len(stem) :]}")


def _holds_work(path: Path, replacement: Path) -> bool:
    now = content_hash([path])
    return now != _fingerprints(path).get(path.name) and now != content_hash([replacement])


def _is_input(path: Path, inputs: Iterable[PathLike]) -> bool:
    for source in inputs:
        with suppress(OSError):
            if path.samefile(Path(source).expanduser()):
                return True
    return False


def _announce(message: str) -> None:
    """Print the message directly, so that no command or notebook call can leave it out."""
    print(message, file=sys.stderr)
