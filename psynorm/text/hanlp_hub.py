"""Fetch HanLP's models, the other archives that their configs name, and its word vectors.

HanLP's own downloader retries a dead host for minutes, asks PyPI for its latest version, and sends
only some addresses to the mirror that HANLP_URL names. These functions take its place, and keep its
layout of HANLP_HOME. Nothing here imports torch, so that a dead host is reported at once.
"""

import json
import os
import re
import shutil
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch
from urllib.parse import urljoin

from filelock import FileLock

from psynorm.core.downloads import DownloadError, download
from psynorm.core.errors import PsynormError, first_line, unobtainable
from psynorm.core.files import writable_folder

_HANLP_SITE = "https://file.hankcs.com/hanlp/"
# Each of HanLP's addresses, and where its files lie on a mirror, relative to HANLP_URL.
_PLACE_ON_MIRROR = {
    _HANLP_SITE: "",
    "https://file.hankcs.com/": "../",
    "http://download.hanlp.com/": "",
}
_SCHEMES = ("http://", "https://")
_ARCHIVE_ENDING = re.compile(r"\.(zip|tgz|tar\.gz)$")
_DAMAGED = (zipfile.BadZipFile, tarfile.TarError, zlib.error, EOFError)
_MODEL_FILES = ("config.json", "vocabs.json", "model.pt")


def on_disk(name: str) -> bool:
    """Tell whether the model can be loaded with no network."""
    url = _address_of(name)
    folder = _unpacked_path(url) if url else Path(name)
    with failing_in_one_line(name):
        return _holds_model(folder) and all(
            _unpacked_path(each).exists() for each in _addresses_needed(folder)
        )


def fetch(name: str) -> Path:
    """Download all that a model needs, and return its folder. `name` may itself be a folder."""
    url = _address_of(name)
    if not url and not Path(name).is_dir():
        raise PsynormError(
            f"{name} is neither a folder nor the name of a HanLP model. "
            "Names look like FINE_ELECTRA_SMALL_ZH."
        )
    with failing_in_one_line(name):
        folder = _unpacked_path(url) if url else Path(name)
        if url and not _holds_model(folder):
            _fetch_resource(url, replace=folder.is_dir())
        for each in _addresses_needed(folder):
            _fetch_resource(each)
    return folder


def paths_behind(name: str) -> list[Path]:
    """List the folders and files that a model reads as it loads, and fetch any that are absent.

    The list is empty if the model takes its encoder's vocabulary from the Hugging Face hub, where
    it may change unseen.
    """
    from hanlp.layers.transformers.resource import tokenizer_mirrors

    folder = fetch(name)
    config = json.loads((folder / "config.json").read_bytes())
    encoder = config.get("transformer")
    if not (isinstance(encoder, str) and (encoder in tokenizer_mirrors or Path(encoder).is_dir())):
        return []
    # A model that a user has trained may name files of theirs, such as a table of characters.
    values = [encoder, *(value for part in objects_in(config) for value in part.values())]
    own = [Path(each) for each in values if isinstance(each, str) and os.path.exists(each)]  # noqa: PTH110
    return [folder, *map(_unpacked_path, _addresses_needed(folder)), *own]


def fetch_file(name: str) -> Path | None:
    """Download the file that a HanLP name stands for, such as word vectors. None if it has none."""
    if not (url := _address_of(name)):
        return None
    with failing_in_one_line(name):
        _fetch_resource(url)
    path = _unpacked_path(url)
    if path.is_dir():
        path /= url.partition("#")[2]  # ARCHIVE#FILE names one file of several
    return path if path.is_file() else None


@contextmanager
def our_resources() -> Iterator[None]:
    """Make HanLP use our downloader inside the `with` block, and never its own."""

    def fetched(url: str, *_: Any) -> str:
        _fetch_resource(url)
        return str(_saved_path(url))

    def refused(url: str, **_: Any) -> None:
        raise ValueError(f"psynorm cannot unpack {url}")

    with patch.multiple(
        "hanlp.utils.io_util", path_from_url=fetched, download=refused, uncompress=refused
    ):
        yield


@contextmanager
def failing_in_one_line(name: str) -> Iterator[None]:
    try:
        yield
    except DownloadError as error:
        raise unobtainable(f"the HanLP model {name}", str(error)) from error
    except PsynormError:
        raise
    except Exception as error:
        raise PsynormError(
            f"Cannot load the HanLP model {name} ({first_line(error)}). "
            "Delete its folder (in HANLP_HOME, for a named model) and fetch it again."
        ) from error


def objects_in(value: Any) -> Iterator[dict[str, Any]]:
    """Yield every JSON object inside `value`, at any depth, leaving out `value` itself."""
    if isinstance(value, dict | list):
        for child in value.values() if isinstance(value, dict) else value:
            if isinstance(child, dict):
                yield child
            yield from objects_in(child)


def _address_of(name: str) -> str | None:
    from hanlp.pretrained import ALL
    from hanlp_common.constant import HANLP_URL

    if not HANLP_URL.startswith(_SCHEMES):
        raise PsynormError(
            f"HANLP_URL cannot be {HANLP_URL!r}. Give an address that starts with https://, "
            "or unset it."
        )
    return ALL.get(name)


def _holds_model(folder: Path) -> bool:
    return all((folder / file).is_file() for file in _MODEL_FILES)


def _addresses_needed(folder: Path) -> list[str]:
    """List the other downloads that the model needs, such as an encoder's vocabulary."""
    from hanlp.layers.transformers.resource import model_mirrors, tokenizer_mirrors

    config = json.loads((folder / "config.json").read_bytes())
    values = [value for part in objects_in(config) for value in part.values()]
    values += [each.get(config.get("transformer")) for each in (tokenizer_mirrors, model_mirrors)]
    return [value for value in values if isinstance(value, str) and value.startswith(_SCHEMES)]


def _without_mirror(url: str) -> str:
    """Return the file's address on HanLP's own site. HanLP may have put HANLP_URL in its place."""
    from hanlp_common.constant import HANLP_URL

    url = url.partition("#")[0]
    if url.startswith(HANLP_URL) and not url.startswith(_HANLP_SITE):
        return _HANLP_SITE + url.removeprefix(HANLP_URL).lstrip("/")
    return url


def _on_mirror(url: str) -> str:
    url, mirror = _without_mirror(url), os.environ.get("HANLP_URL")
    for site, place in _PLACE_ON_MIRROR.items():
        if mirror and url.startswith(site):
            return urljoin(mirror.rstrip("/") + "/", place + url.removeprefix(site))
    return url


def _saved_path(url: str) -> Path:
    """Return where HanLP would save the file with no mirror set. We use that for any mirror."""
    from hanlp.utils.io_util import hanlp_home

    url, home = _without_mirror(url), Path(hanlp_home()).expanduser().resolve()
    if url.startswith(_HANLP_SITE):
        relative = url.removeprefix(_HANLP_SITE)
    else:
        relative = "thirdparty/" + url.partition("://")[2]
    path = Path(os.path.normpath(home / relative))
    if home not in path.parents:
        raise ValueError(f"the address {url} leads out of HANLP_HOME")
    return path


def _unpacked_path(url: str) -> Path:
    path = _saved_path(url)
    return path.with_name(_ARCHIVE_ENDING.sub("", path.name))


def _fetch_resource(url: str, replace: bool = False) -> None:
    saved, unpacked = _saved_path(url), _unpacked_path(url)
    if unpacked.exists() and not replace:
        return
    writable_folder(saved.parent, "Set HANLP_HOME to a folder that you can write to.")
    with FileLock(saved.with_name(f".{saved.name}.unpacking")):
        if unpacked.exists() and not replace:  # another process has just fetched it
            return
        download(_on_mirror(url), saved)
        try:
            if saved != unpacked:
                _unpack(saved, unpacked)
        except _DAMAGED as error:
            saved.unlink()
            raise DownloadError(f"{_on_mirror(url)} sent a damaged archive") from error


def _unpack(archive: Path, target: Path) -> None:
    """Unpack in a scratch folder and then rename it, so that a killed run leaves no half model."""
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=archive.parent) as scratch:
        contents = Path(scratch) / "contents"
        if archive.suffix == ".zip":
            with zipfile.ZipFile(archive) as zipped:
                zipped.extractall(contents)
        else:
            with tarfile.open(archive) as tarred:
                tarred.extractall(contents, filter="data")
        # An archive holds one folder, one file, or the files of a folder.
        entries = [entry for entry in contents.iterdir() if entry.name != "__MACOSX"]
        shutil.rmtree(target, ignore_errors=True)
        (entries[0] if len(entries) == 1 else contents).replace(target)
    archive.unlink()
