"""The score store's file: bounded, private, and never in the way of a run."""

import os
import random
import signal
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from psynorm.core import store

ENTRIES = {f"key {n}".encode(): bytes([n]) * 300 for n in range(200)}
unix = pytest.mark.skipif(sys.platform == "win32", reason="needs Unix permissions and signals")
WRITER = """
import sys
from psynorm.core import store
name, rounds = sys.argv[1], int(sys.argv[2])
for n in range(rounds):
    keys = [f"{name} {n} {i}".encode() for i in range(50)]
    store.write({key: key * 100 for key in keys})
    print(flush=True)
"""


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PSYNORM_CACHE", str(tmp_path))


@pytest.fixture
def file(tmp_path):
    store.write(ENTRIES)
    [path] = tmp_path.glob("*/scores.sqlite")
    return path


def start_writer(name, rounds):
    command = [sys.executable, "-c", WRITER, name, str(rounds)]
    return subprocess.Popen(command, stdout=subprocess.PIPE)


def written_by(name, rounds):
    keys = [f"{name} {n} {i}".encode() for n in range(rounds) for i in range(50)]
    return {key: key * 100 for key in keys}


def test_entries_are_kept_until_the_store_is_cleared(file):
    assert store.read([*ENTRIES, b"other"]) == ENTRIES
    assert store.clear() > 60_000
    assert store.read(list(ENTRIES)) == {}


def test_the_entries_used_longest_ago_make_room(file, monkeypatch):
    monkeypatch.setattr(store, "LIMIT_BYTES", 200_000)
    for day in range(1, 20):
        monkeypatch.setattr(store.time, "time", lambda day=day: 1e10 + day * 86_400)
        assert store.read([b"key 0"])
        store.write({f"{day} {n}".encode(): bytes(300) for n in range(100)})
    assert list(store.read([b"key 0", b"key 1", b"1 0", b"19 0"])) == [b"key 0", b"19 0"]
    assert file.stat().st_size < 300_000


@pytest.mark.parametrize("seed", range(40))
def test_damage_never_gives_a_wrong_value(file, seed):
    chance, content = random.Random(seed), bytearray(file.read_bytes())
    reach = chance.choice([100, 4096, len(content)])  # the header, the schema, or anywhere
    for _ in range(chance.choice([1, 30])):
        content[chance.randrange(reach)] = chance.randrange(256)
    file.write_bytes(content[: chance.choice([len(content), len(content), 5000])])
    assert store.read(list(ENTRIES)).items() <= ENTRIES.items()
    for _ in range(2):  # the first may be the one that finds the damage
        store.write(ENTRIES)
    assert store.read(list(ENTRIES)) == ENTRIES


def test_a_changed_value_is_not_returned(file):
    file.write_bytes(file.read_bytes().replace(bytes([7]) * 300, bytes([8]) * 300))
    assert set(ENTRIES) - set(store.read(list(ENTRIES))) == {b"key 7"}


def test_a_locked_store_is_passed_over_and_left_whole(file, monkeypatch):
    monkeypatch.setattr(store, "_WAIT_SECONDS", 0)
    with closing(sqlite3.connect(file)) as other:
        other.execute("BEGIN EXCLUSIVE")
        store.write({b"new": b"value"})
        assert store.read(list(ENTRIES)) == {}
    assert store.read([b"new", *ENTRIES]) == ENTRIES


def test_a_cache_that_cannot_be_made_is_passed_over(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("PSYNORM_CACHE", str(tmp_path / "file" / "cache"))
    store.write(ENTRIES)
    assert store.read(list(ENTRIES)) == {}


@unix
def test_only_a_private_folder_is_used(file):
    assert file.parent.stat().st_mode & 0o777 == 0o700
    assert file.parent.name == f"scores-{os.getuid()}"
    file.parent.chmod(0o777)
    assert store.read(list(ENTRIES)) == {}


def test_two_runs_write_at_once():
    with start_writer("a", 40) as first, start_writer("b", 40) as second:
        assert (first.wait(), second.wait()) == (0, 0)
    expected = written_by("a", 40) | written_by("b", 40)
    assert store.read(list(expected)) == expected


@unix
def test_a_kill_loses_nothing_that_was_written():
    with start_writer("a", 10**6) as writer:
        for _ in range(5):
            writer.stdout.readline()
        writer.send_signal(signal.SIGKILL)
    assert store.read(list(written_by("a", 5))) == written_by("a", 5)
