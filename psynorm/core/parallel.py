"""Run one function over many tasks: on this machine's cores, or on a Dask cluster."""

import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import (
    FIRST_COMPLETED,
    CancelledError,
    Future,
    ThreadPoolExecutor,
    wait,
)
from contextlib import suppress
from functools import partial
from itertools import chain, islice
from multiprocessing.connection import Connection
from typing import TypeVar

from tqdm import tqdm

from psynorm.core.errors import PsynormError, require_extra

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

CONNECT_SECONDS = 4
ANSWER_SECONDS = 20  # a busy scheduler accepts a connection at once, but may answer much later
_THREAD_LIMITS = ("OMP_NUM_THREADS", "MKL_NUM_THREADS", "OPENBLAS_NUM_THREADS", "RAYON_NUM_THREADS")
_NO_PROGRESS_BARS = {"TQDM_MININTERVAL": "1e9"}  # a worker's bar would draw over the caller's


def run_tasks(
    function: Callable[[Task], Outcome],
    tasks: Iterable[Task],
    *,
    scheduler: str | None = None,
    workers: int | None = None,
) -> Iterator[Outcome]:
    """Yield `function(task)` for every task, in the order in which they finish.

    Tasks are drawn only as workers are ready for them, so there may be more than fit in memory.
    If drawing one fails, those under way are still yielded before the error is raised.
    `workers` defaults to every core; one worker, or one task, runs in this process.
    """
    if workers is not None and workers < 1:
        raise PsynormError(f"--workers cannot be {workers}. Use 1 or more.")
    if scheduler is not None:
        return _on_cluster(function, iter(tasks), scheduler)
    return _on_this_machine(function, iter(tasks), workers or core_count())


def core_count() -> int:
    """Count the cores that this process may use. A container or SLURM job may not get them all."""
    import loky

    return loky.cpu_count()


def _on_this_machine(
    function: Callable[[Task], Outcome], tasks: Iterator[Task], workers: int
) -> Iterator[Outcome]:
    first: list[Task] = []
    try:
        first.extend(islice(tasks, workers))
    except PsynormError:
        yield from map(function, first)
        raise
    if len(first) < 2:
        yield from map(function, chain(first, tasks))
        return

    # Unlike multiprocessing's, loky's workers do not run the user's script again as they start.
    import loky

    threads = str(max(1, core_count() // len(first)))
    lifeline, held_end = multiprocessing.Pipe(duplex=False)
    pool = loky.ProcessPoolExecutor(
        len(first),
        initializer=_start_worker,
        initargs=(lifeline,),
        env=dict.fromkeys(_THREAD_LIMITS, threads) | _NO_PROGRESS_BARS,
    )
    try:
        submit = partial(pool.submit, function)
        yield from _as_finished(submit, chain(first, tasks), lambda: len(first))
    except loky.BrokenProcessPool as error:
        raise PsynormError(
            "A worker process was killed, most often for lack of memory. "
            "Run the command again with fewer --workers."
        ) from error
    finally:
        pool.shutdown(kill_workers=True)
        held_end.close()


def _start_worker(lifeline: Connection) -> None:
    """Make a worker exit when its parent does, even if the parent is killed.

    The parent holds the other end of `lifeline`, which the system closes however the parent ends.
    """

    def watch() -> None:
        with suppress(EOFError, OSError):
            lifeline.recv()
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to report
    tqdm.set_lock(threading.RLock())  # tqdm's default lock would be reported as leaked
    threading.Thread(target=watch, daemon=True).start()


def _on_cluster(
    function: Callable[[Task], Outcome], tasks: Iterator[Task], address: str
) -> Iterator[Outcome]:
    """Dask itself gives a dead worker's tasks to the others."""
    require_extra("distributed", "cluster")
    import distributed

    def submit(task: Task) -> Future[distributed.Future]:
        # Not client.get_executor(), which fails if a worker dies while its result is in transit.
        finished: Future[distributed.Future] = Future()
        client.submit(function, task, pure=False).add_done_callback(finished.set_result)
        return finished

    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    _require_scheduler(address)
    with distributed.Client(address, set_as_default=False) as client:
        if not client.nthreads():
            print(f"Waiting for workers to join {address}.", file=sys.stderr)
        try:
            for remote in _as_finished(submit, tasks, lambda: sum(client.nthreads().values())):
                yield remote.result()
        except distributed.KilledWorker as error:
            raise PsynormError(
                "One task has killed several Dask workers, most often for lack of memory. "
                "Give each worker more, and run the command again."
            ) from error
        except ModuleNotFoundError as error:
            raise PsynormError(
                f"A Dask worker cannot import {error.name}. Start the workers from the "
                "environment in which psynorm is installed."
            ) from error
        except (CancelledError, distributed.comm.CommClosedError) as error:
            raise PsynormError(
                f"The Dask scheduler at {address} has stopped. Start it, and run the command again."
            ) from error


def _require_scheduler(address: str) -> None:
    """Refuse an address with no scheduler. Dask's client would wait on it for ever."""
    import asyncio

    import distributed

    async def identify() -> str:
        security = distributed.Security().get_connection_args("client")
        async with distributed.rpc(
            address, timeout=CONNECT_SECONDS, connection_args=security
        ) as peer:
            return (await asyncio.wait_for(peer.identity(), ANSWER_SECONDS))["type"]

    with ThreadPoolExecutor(1) as thread:  # a notebook's own thread already runs an event loop
        answer = thread.submit(asyncio.run, identify())
    if answer.exception() or answer.result() != "Scheduler":
        raise PsynormError(
            f"No Dask scheduler answers at {address}. Give the address that `dask scheduler` "
            "printed, or leave out --scheduler to use this machine."
        ) from answer.exception()


def _as_finished(
    submit: Callable[[Task], Future[Outcome]], tasks: Iterator[Task], slots: Callable[[], int]
) -> Iterator[Outcome]:
    """Keep two tasks submitted for each worker slot. A cluster's number of `slots` may change."""
    running: set[Future[Outcome]] = set()
    unreadable = None
    while True:
        try:
            for task in islice(tasks, max(0, 2 * max(1, slots()) - len(running))):
                running.add(submit(task))
        except PsynormError as error:
            unreadable, tasks = error, iter(())
        if not running:
            break
        finished, running = wait(running, timeout=5, return_when=FIRST_COMPLETED)
        yield from (future.result() for future in finished)
    if unreadable:
        raise unreadable
