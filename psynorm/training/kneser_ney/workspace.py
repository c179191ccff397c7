"""The memory, scratch disk and threads that one estimation may use."""

import tempfile
import threading
import weakref
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import numpy as np
import pyarrow as pa

from psynorm.core.errors import PsynormError

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

MB = 1 << 20
_DEFAULT_SPARE = 2048 * MB
_INTERPRETER = 100 * MB  # Python and the libraries, before any work
_PER_THREAD = 45 * MB  # a block of text or a batch of lines, and malloc's slack
_MOST_THREADS = 8  # beyond this, they only wait for the disk
_SCRATCH_FILE = 1024 * MB
_REUSED_BLOCK = 8 * MB


class _ScratchFile:
    """A nameless temporary file. It vanishes with its last array, or if the process is killed."""

    def __init__(self, folder: Path) -> None:
        self.file = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115
        self.lock = threading.Lock()
        self.size = 0
        weakref.finalize(self, self.file.close)


class _OnDisk:
    """An array in a scratch file. Slicing it reads those rows."""

    def __init__(self, array: np.ndarray, scratch: _ScratchFile) -> None:
        self._scratch, self._shape, self._dtype = scratch, array.shape, array.dtype
        self._row_bytes = array.nbytes // len(array)
        with scratch.lock:
            self._offset = scratch.file.seek(scratch.size)
            scratch.size += scratch.file.write(np.ascontiguousarray(array).data)

    def __len__(self) -> int:
        return self._shape[0]

    def __getitem__(self, rows: slice) -> np.ndarray:
        start, stop, _ = rows.indices(len(self))
        array = np.empty((stop - start, *self._shape[1:]), self._dtype)
        with self._scratch.lock:
            self._scratch.file.seek(self._offset + start * self._row_bytes)
            self._scratch.file.readinto(array.data)
        return array


Stored = np.ndarray | _OnDisk  # either way, `stored[:]` is the array


class Workspace:
    """Keep arrays and threads within --memory. The default is 2 GB over what the corpus needs."""

    def __init__(self, folder: Path, limit: int | None) -> None:
        self._folder, self._limit = folder, limit
        self._lock = threading.RLock()
        self._scratch: _ScratchFile | None = None
        self._held = 0
        self.plan(reserved=0, is_final=False)
        if limit is None:
            # Once glibc's malloc has freed a block of this size, it keeps smaller ones for reuse.
            # Otherwise it returns each temporary array to the system, and pays for its pages again.
            np.empty(_REUSED_BLOCK, np.uint8)

    def plan(self, reserved: int, per_thread: int = 0, *, is_final: bool = True) -> None:
        """Divide the memory left after `reserved` bytes between threads and stored arrays.

        Under a limit, all arrays go to disk until the final plan, as the vocabulary may still grow.
        """
        least = _INTERPRETER + _PER_THREAD + reserved
        if self._limit is not None and self._limit < least:
            size = least // MB + 1
            advice = f"Give at least {size}M" if is_final else f"Try {2 * size}M or more"
            raise PsynormError(f"--memory is too small for this corpus and order. {advice}.")
        spare = max(0, (self._limit or least + _DEFAULT_SPARE) - least)
        per_thread += _PER_THREAD
        self._threads = min(pa.cpu_count(), _MOST_THREADS, 1 + spare // 2 // per_thread)
        spare -= (self._threads - 1) * per_thread
        # malloc cannot use all of the gaps between stored arrays again.
        self._allowance = spare // 2 if is_final or self._limit is None else 0

    def store(self, array: np.ndarray) -> Stored:
        """Keep an array for later: in memory while there is room, then on disk."""
        with self._lock:
            if not array.size:
                return array
            if self._held + array.nbytes <= self._allowance:
                self._hold(array.nbytes)
                weakref.finalize(array, self._hold, -array.nbytes)
                return array
            if self._scratch is None or self._scratch.size > _SCRATCH_FILE:
                self._scratch = _ScratchFile(self._folder)
            scratch = self._scratch
        return _OnDisk(array, scratch)

    def _hold(self, size: int) -> None:
        with self._lock:
            self._held += size

    def map(
        self,
        function: Callable[[Item], Outcome],
        items: Iterable[Item],
        is_large: Callable[[Item], bool] = lambda _: False,
    ) -> Iterator[Outcome]:
        """Yield `function(item)` in order, using threads. Large items run one at a time."""
        running: deque[Future[Outcome]] = deque()
        with ThreadPoolExecutor(self._threads) as pool:
            for item in items:
                if self._threads == 1 or is_large(item):
                    running.append(Future())
                    running[-1].set_result(function(item))
                else:
                    running.append(pool.submit(function, item))
                while running and (len(running) > 2 * self._threads or running[0].done()):
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
