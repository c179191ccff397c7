"""Download a file over an unreliable connection. Hub models go through the hub's own client."""

import re
import time
from pathlib import Path

import requests
import urllib3
from filelock import FileLock

from psynorm.core.errors import PsynormError, explaining_os_errors
from psynorm.core.files import writable_folder
from psynorm.core.progress import progress_bar

CONNECT_SECONDS = 4
# Seconds to wait for data on the first try, the second, and so on. A try that brings any new data
# resets the count.
WAIT_SECONDS = (8, 15, 30, 30, 30)
# A host that has never answered is probably blocked, and the user should hear that soon.
TRIES_IF_UNANSWERED = 2
PAUSE_SECONDS = 1.0
_BUSY_STATUSES = (408, 429, 500, 502, 503, 504)


class DownloadError(PsynormError):
    """A failed download. The message gives the address and cause; callers add the purpose."""


def download(url: str, path: Path) -> None:
    """Save `url` as `path`, unless `path` exists. The file appears only once it is complete.

    Until then the bytes collect in a hidden file beside it, so an interrupted download resumes.
    """
    writable_folder(path.parent, f"It is where {url} is saved.")
    with FileLock(path.with_name(f".{path.name}.lock")):
        fix = "Free some disk space, and run the command again."
        with explaining_os_errors(f"Cannot save the download {path}", fix):
            if not path.exists():
                _Transfer(url, path).run()


class _Transfer:
    def __init__(self, url: str, path: Path) -> None:
        self._url, self._path = url, path
        self._partial = path.with_name(f".{path.name}.partial")
        # Holds the size and version of the server's file, so that two files are never joined.
        self._identity = path.with_name(f".{path.name}.identity")
        self._answered = False

    def run(self) -> None:
        failures, most_bytes = 0, self._bytes_saved()
        while cause := self._try(WAIT_SECONDS[failures]):
            saved = self._bytes_saved()
            failures = 0 if saved > most_bytes else failures + 1
            most_bytes = max(most_bytes, saved)
            if failures == (len(WAIT_SECONDS) if self._answered else TRIES_IF_UNANSWERED):
                kept = f"; the next run resumes after {saved:,} bytes" if saved else ""
                raise DownloadError(f"{self._url} {cause}{kept}")
            time.sleep(PAUSE_SECONDS * failures)
        self._partial.replace(self._path)
        self._identity.unlink()

    def _bytes_saved(self) -> int:
        both = self._partial.exists() and self._identity.exists()
        return self._partial.stat().st_size if both else 0

    def _try(self, wait: float) -> str | None:
        """Ask for the rest of the file. Return why it is still incomplete, or None if whole."""
        start = self._bytes_saved()
        # Compression would make the server's byte counts differ from those of the file.
        headers = {"Accept-Encoding": "identity"} | ({"Range": f"bytes={start}-"} if start else {})
        try:
            with requests.get(
                self._url, headers=headers, stream=True, timeout=(CONNECT_SECONDS, wait)
            ) as response:
                self._answered = True
                return self._receive(response, start)
        except requests.RequestException as error:
            return f"gave no answer: {type(error).__name__}"
        except urllib3.exceptions.HTTPError:
            return "stopped sending"

    def _receive(self, response: requests.Response, start: int) -> str | None:
        status = response.status_code
        if status in _BUSY_STATUSES:
            return f"answered {status}"
        if status not in (200, 206, 416):
            raise DownloadError(f"{self._url} answered {status}")
        first, size = _extent(response)
        version = response.headers.get("ETag") or response.headers.get("Last-Modified")
        identity = f"{size} {version}".encode()
        if status == 200:  # the whole file, whatever was asked for
            self._partial.write_bytes(b"")
            self._identity.write_bytes(identity)
        elif not start or first != start or identity != self._identity.read_bytes():
            self._partial.unlink(missing_ok=True)
            return "changed during the download"
        with (
            self._partial.open("ab") as file,
            progress_bar(f"Downloading {self._path.name}", size, "bytes") as bar,
        ):
            bar.update(first)
            # read1 returns what has arrived; a plain read loses it if the connection then fails.
            while block := response.raw.read1(1 << 20, decode_content=False):
                bar.update(file.write(block))
        return None if size in (None, self._bytes_saved()) else "stopped sending"


def _extent(response: requests.Response) -> tuple[int, int | None]:
    """Return the offset at which the response begins, and the whole file's size if stated."""
    part = re.fullmatch(r"bytes (\d+)-\d+/(\d+)", response.headers.get("Content-Range", ""))
    if part and response.status_code == 206:
        return int(part[1]), int(part[2])
    length = response.headers.get("Content-Length", "")
    return 0, int(length) if length.isdecimal() else None
