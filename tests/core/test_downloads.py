"""The downloader, against a server that stalls, cuts the connection and changes its file."""

import random
import sys

import pytest

from psynorm import PsynormError
from psynorm.core import downloads
from psynorm.core.downloads import download
from tests import network_guard

DATA = random.Random(0).randbytes(4000)
GIVING_UP = ["cut", *[503] * len(downloads.WAIT_SECONDS)]


@pytest.fixture
def fetch(mirror, tmp_path):
    """Download the mirror's file, which meets the given faults, and return what was saved."""
    (mirror.root / "a.zip").write_bytes(DATA)

    def run(*faults):
        mirror.faults["a.zip"] = list(faults)
        download(f"{mirror.url}/a.zip", tmp_path / "saved" / "a.zip")
        return (tmp_path / "saved" / "a.zip").read_bytes()

    return run


@pytest.mark.parametrize(
    ("faults", "first_bytes"),
    [
        ([], [0]),
        (["cut"], [0, 2000]),
        (["stall"], [0, 2000]),
        (["silent"], [0]),
        ([503, "cut", 429, "cut"], [0, 2000, 3000]),
        (["cut"] * 7, [0, 2000, 3000, 3500, 3750, 3875, 3937, 3968]),
        (["cut", "no range"], [0, 0]),
    ],
)
def test_a_download_goes_on_from_where_it_stopped(fetch, mirror, faults, first_bytes):
    assert fetch(*faults) == DATA
    assert [start for _, start in mirror.sent] == first_bytes


def test_the_next_run_resumes_and_the_one_after_downloads_nothing(fetch, mirror, tmp_path):
    with pytest.raises(PsynormError, match=r"/a\.zip answered 503.*after 2,000 bytes"):
        fetch(*GIVING_UP)
    assert not (tmp_path / "saved" / "a.zip").exists()
    assert fetch() == fetch() == DATA
    assert [start for _, start in mirror.sent] == [0, 2000]


@pytest.mark.parametrize("new", [DATA[::-1], DATA[:100], DATA * 2], ids=len)
def test_half_of_an_old_file_is_not_joined_to_a_new_one(fetch, mirror, new):
    with pytest.raises(PsynormError):
        fetch(*GIVING_UP)
    (mirror.root / "a.zip").write_bytes(new)
    assert fetch() == new


def test_a_missing_file_is_not_asked_for_twice(fetch, mirror):
    with pytest.raises(PsynormError, match="answered 404"):
        fetch(404, 404)
    assert mirror.faults["a.zip"] == [404]


def test_the_tests_own_guard_refuses_other_hosts():
    # These raise the events that the socket module would, and make no connection.
    for host in ("127.0.0.1", "::1", "localhost"):
        sys.audit("socket.getaddrinfo", host, 80)
    with pytest.raises(network_guard.OutsideHostError):
        sys.audit("socket.getaddrinfo", "models.invalid", 80)
    assert network_guard.reached_for.pop() == "models.invalid"
