"""The score store: a SQLite file in the user's cache that keeps what the neural models computed.

SQLite makes it safe under a kill and under several runs at once. The store is only a short cut, so
nothing that goes wrong with it stops a run: what cannot be read is computed again.
"""

import os
import sqlite3
import sys
import time
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from psynorm.core.errors import PsynormError, explaining_os_errors
from psynorm.core.files import cache_folder

LIMIT_BYTES = 500_000_000
_WAIT_SECONDS = 10  # for another run to finish writing
_SCHEMA = """
    PRAGMA synchronous = OFF;  -- a power cut may damage it, and it is then rebuilt
    CREATE TABLE IF NOT EXISTS entries (key BLOB PRIMARY KEY, used REAL, checksum INT, value BLOB);
    CREATE INDEX IF NOT EXISTS by_use ON entries (used);
"""
_SELECT = "SELECT used, checksum, CAST(value AS BLOB) FROM entries WHERE key = ?"
# These errors pass, or lie outside the file. Any other means that the file is damaged.
_UNAVAILABLE = ("SQLITE_BUSY", "SQLITE_LOCKED", "SQLITE_FULL", "SQLITE_IOERR", "SQLITE_CANTOPEN")
_HOUR = 3600  # an entry's time of last use is kept to the hour, so that most reads write nothing


def is_turned_off() -> bool:
    return os.environ.get("PSYNORM_NO_STORE", "") not in ("", "0")


def read(keys: Sequence[bytes]) -> dict[bytes, bytes]:
    """Return the value of each key that is in the store, and whose checksum is still right."""
    found, aged, now = {}, [], time.time()
    with _transaction() as database:
        if database is None:
            return {}
        for key in keys:
            for used, checksum, value in database.execute(_SELECT, [key]).fetchall():
                if value and checksum == zlib.crc32(key + value):
                    found[key] = value
                    if not (isinstance(used, float) and used > now - _HOUR):
                        aged.append((now, key))
    if aged:
        with _transaction("IMMEDIATE") as database:
            if database:
                database.executemany("UPDATE entries SET used = ? WHERE key = ?", aged)
    return found


def write(entries: Mapping[bytes, bytes]) -> None:
    """Add the entries, and drop those that were used longest ago if the store is then too large."""
    now = time.time()
    rows = ((key, now, zlib.crc32(key + value), value) for key, value in entries.items())
    with _transaction("IMMEDIATE") as database:
        if database:
            database.executemany("INSERT OR REPLACE INTO entries VALUES (?, ?, ?, ?)", rows)
            # SQLite does not notice all damage to its index, but entries then go missing.
            if not all(database.execute(_SELECT, [key]).fetchall() for key in entries):
                raise sqlite3.DatabaseError("an entry cannot be found again")
            _shrink(database)


def clear() -> int:
    """Delete the store, and return how many bytes that freed."""
    folder = _folder()
    with explaining_os_errors(f"Cannot clear {folder}", "Stop any other run, and try again."):
        files = list(folder.glob("scores.sqlite*"))  # SQLite may have left a journal too
        freed = sum(file.stat().st_size for file in files)
        for file in files:
            file.unlink(missing_ok=True)
    return freed


def _shrink(database: sqlite3.Connection) -> None:
    size = (
        "SELECT (page_count - freelist_count) * page_size "
        "FROM pragma_page_count, pragma_freelist_count, pragma_page_size"
    )
    drop = "DELETE FROM entries WHERE rowid IN (SELECT rowid FROM entries ORDER BY used LIMIT 50)"
    while database.execute(size).fetchone()[0] > LIMIT_BYTES and database.execute(drop).rowcount:
        pass


@contextmanager
def _transaction(kind: str = "DEFERRED") -> Iterator[sqlite3.Connection | None]:
    """Yield the database, or None if it cannot be used. A failure in the block only ends it."""
    database = None
    with _surviving_failure():
        database = _open(kind)
    if database is None:
        yield None
        return
    # The order matters: commit or roll back, then close, and only then delete a damaged file.
    with _surviving_failure(), closing(database), database:
        yield database


def _open(kind: str) -> sqlite3.Connection:
    folder = _folder()
    folder.mkdir(mode=0o700, exist_ok=True)
    if sys.platform != "win32":
        # Nobody else may learn about unpublished stimuli from the store, or put scores in it.
        status = folder.lstat()
        if status.st_uid != os.getuid() or status.st_mode & 0o077:
            raise PermissionError(f"{folder} is not private")
    database = sqlite3.connect(folder / "scores.sqlite", timeout=_WAIT_SECONDS)
    try:
        database.executescript(f"{_SCHEMA} BEGIN {kind};")
    except BaseException:
        database.close()
        raise
    return database


@contextmanager
def _surviving_failure() -> Iterator[None]:
    """Go on without a store that is locked, full or unwritable. Delete one that is damaged."""
    try:
        yield
    except (sqlite3.Error, UnicodeDecodeError) as error:  # a message may quote damaged bytes
        if not getattr(error, "sqlite_errorname", "").startswith(_UNAVAILABLE):
            with suppress(PsynormError):
                clear()
    except (OSError, PsynormError):
        pass


def _folder() -> Path:
    """Each user has a folder of their own, even where a lab shares one PSYNORM_CACHE."""
    return cache_folder() / ("scores" if sys.platform == "win32" else f"scores-{os.getuid()}")
