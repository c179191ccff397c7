import os
import socket
import subprocess
import sys
import time

import pytest

from psynorm import PsynormError
from psynorm.core.parallel import CONNECT_SECONDS, run_tasks
from tests.dask_cluster import local_cluster


@pytest.fixture(scope="module", params=["this process", "processes", "dask"])
def where(request):
    if request.param == "dask":
        with local_cluster() as (address, _):
            yield {"scheduler": address}
    else:
        yield {"workers": 1 if request.param == "this process" else 2}


def test_every_task_runs_once_and_is_drawn_only_when_needed(where):
    drawn = []
    results = run_tasks(abs, (drawn.append(n) or -(n // 2) for n in range(20)), **where)
    first = next(results)
    assert len(drawn) <= 4
    assert sorted([first, *results]) == [n // 2 for n in range(20)]


def test_a_refusal_in_a_task_reaches_the_caller_as_itself(where):
    def refuse(task):
        raise PsynormError("No such model. Name another.")

    with pytest.raises(PsynormError, match=r"^No such model\. Name another\.$"):
        list(run_tasks(refuse, range(3), **where))


@pytest.mark.parametrize("readable", [1, 7])
def test_tasks_under_way_finish_before_a_reading_error_is_raised(where, readable):
    def tasks():
        yield from range(readable)
        raise PsynormError("Cut short.")

    results = []
    with pytest.raises(PsynormError, match="Cut short"):
        results.extend(run_tasks(abs, tasks(), **where))
    assert sorted(results) == list(range(readable))


def test_a_local_worker_that_dies_is_reported():
    with pytest.raises(PsynormError, match="fewer --workers"):
        list(run_tasks(os._exit, [1, 1], workers=2))


def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "from psynorm.core.parallel import run_tasks\n"
        "print(sum(run_tasks(abs, [-1, -2], workers=2)))"
    )
    assert subprocess.check_output([sys.executable, script], text=True) == "3\n"


@pytest.mark.parametrize("listens", [False, True])
def test_an_address_with_no_scheduler_is_refused(monkeypatch, listens):
    pytest.importorskip("distributed")
    monkeypatch.setattr("psynorm.core.parallel.CONNECT_SECONDS", 0.3)
    monkeypatch.setattr("psynorm.core.parallel.ANSWER_SECONDS", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        if listens:
            silent.listen()
        with pytest.raises(PsynormError, match="No Dask scheduler answers"):
            list(run_tasks(abs, [1], scheduler=f"127.0.0.1:{silent.getsockname()[1]}"))


@pytest.fixture
def cluster():
    distributed = pytest.importorskip("distributed")
    place = {"protocol": "tcp", "host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=1, processes=False, silence_logs=50, **place) as made:
        yield made


def test_a_busy_scheduler_is_waited_for(cluster):
    cluster.loop.add_callback(time.sleep, CONNECT_SECONDS + 0.5)
    assert list(run_tasks(abs, [-1], scheduler=cluster.scheduler_address)) == [1]


def test_a_result_counts_though_its_worker_dies_while_it_is_in_transit(cluster, monkeypatch):
    from distributed import Client

    gather = Client._gather

    async def gather_then_hear_of_the_loss(client, futures):
        results = await gather(client, futures)
        client._handle_lost_data(key=futures[0].key)
        return results

    monkeypatch.setattr(Client, "_gather", gather_then_hear_of_the_loss)
    assert list(run_tasks(abs, [-1], scheduler=cluster.scheduler_address)) == [1]
