"""Fetch and load HanLP's resources, failing in seconds and in one line.

HanLP's own loader retries a dead host for minutes, asks PyPI for its latest version, hides the
cause of an error, and accepts a file that lacks weights. These functions go round it.
"""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

import requests

from psynorm.errors import PsynormError, first_line, unobtainable
from psynorm.files import atomic
from psynorm.progress import progress_bar

_CONNECT_SECONDS, _READ_SECONDS = 4, 10
_SECOND_HOST = "http://download.hanlp.com/"


def on_disk(name: str) -> bool:
    from hanlp.pretrained import ALL
    from hanlp.utils import io_util

    if name not in ALL:
        return Path(name).is_dir()
    unpacked, _ = io_util.split_if_compressed(io_util.path_from_url(ALL[name].partition("#")[0]))
    return Path(unpacked).exists()


def fetch(name: str) -> Path:
    """The local path of a HanLP name, downloaded if need be. A folder is its own path."""
    from hanlp.pretrained import ALL
    from hanlp.utils import io_util

    if name not in ALL and not Path(name).is_dir():
        raise PsynormError(
            f"{name} is neither a folder nor the name of a HanLP model. "
            "Names look like FINE_ELECTRA_SMALL_ZH."
        )
    with _our_downloads(name):
        return Path(io_util.get_resource(name, verbose=False))


def load_component(name: str, device: str, role: str) -> Any:
    """The HanLP model `name`, whose class must live in a package called `role`."""
    folder = fetch(name)
    import torch
    from hanlp_common.reflection import object_from_classpath

    with _our_downloads(name):
        classpath = json.loads((folder / "config.json").read_bytes())["classpath"]
        if not classpath.startswith(f"hanlp.components.{role}.transformer"):
            raise PsynormError(
                f"{name} is not one of HanLP's transformer {role}. "
                "Check --hanlp-tok and --hanlp-pos."
            )
        component = object_from_classpath(classpath)
        component.load(str(folder), devices=-1, verbose=False)
        saved = torch.load(folder / "model.pt", map_location="cpu", weights_only=True)
        if missing := [key for key, _ in component.model.named_parameters() if key not in saved]:
            raise ValueError(f"model.pt lacks {missing[0]}")
    component.model.to(device)
    return component


@contextmanager
def _our_downloads(name: str) -> Iterator[None]:
    try:
        with patch("hanlp.utils.io_util.download", _download):
            yield
    except PsynormError:
        raise
    except requests.RequestException as error:
        url = str(error.request.url) if error.request else "its host"
        status = error.response.status_code if error.response is not None else None
        cause = f"answered {status}" if status else f"gave no answer: {type(error).__name__}"
        raise unobtainable(f"the HanLP model {name}", f"{url} {cause}") from error
    except Exception as error:
        raise PsynormError(
            f"Cannot load the HanLP model {name} ({first_line(error)}). "
            "Delete its folder (in HANLP_HOME, for a named model) and fetch it again."
        ) from error


def _download(url: str, save_path: str, **_: Any) -> str:
    path = Path(save_path)
    # A few resources live on a second host, which HanLP does not send to the user's mirror.
    url = url.replace(_SECOND_HOST, os.environ.get("HANLP_URL", _SECOND_HOST))
    with requests.get(url, stream=True, timeout=(_CONNECT_SECONDS, _READ_SECONDS)) as response:
        response.raise_for_status()
        path.parent.mkdir(parents=True, exist_ok=True)
        size = int(response.headers.get("content-length", 0)) or None
        with (
            atomic(path) as scratch,
            scratch.open("wb") as file,
            progress_bar(f"Downloading {path.name}", size, "bytes") as bar,
        ):
            for block in response.iter_content(1 << 20):
                bar.update(file.write(block))
    return save_path
