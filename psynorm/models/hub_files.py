"""Which files a hub model needs, whether the cache has them all, and fetching those it lacks."""

import json
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

from psynorm.core.errors import PsynormError
from psynorm.core.files import atomic
from psynorm.models.hub_client import http_status, using_hub

_SOURCE = re.compile(r"(\w[\w.-]*(?:/[\w.-]+)?)(?:@(\w[\w.-]*(?:/\w[\w.-]*)*))?", re.ASCII)
_COMMIT = re.compile(r"[0-9a-f]{12,40}")  # a run's signature shows the first 12 characters
_WEIGHTS = {
    "model.safetensors": r"model.*\.safetensors",
    "pytorch_model.bin": r"pytorch_model.*\.bin",
}
_SMALL_FILES = (".json", ".txt", ".model", ".tiktoken", "README.md")
# A tokenizer's vocabulary is in any one of these sets of files.
_VOCABULARIES = (["tokenizer.json"], ["vocab.txt"], ["vocab.json", "merges.txt"], ["*.model"])


class HubModel(NamedTuple):
    name: str
    revision: str  # a commit, tag or branch

    @classmethod
    def parse(cls, source: str) -> "HubModel | None":
        """Read NAME or NAME@REVISION. None if `source` cannot be a name on the hub."""
        match = _SOURCE.fullmatch(source)
        return cls(match[1], match[2] or "main") if match else None

    @property
    def cache(self) -> Path:
        from huggingface_hub import constants

        return Path(constants.HF_HUB_CACHE) / f"models--{self.name.replace('/', '--')}"


def cached(model: HubModel, with_code: bool = False) -> Path | None:
    """Return the model's folder in the hub's cache, or None if any file that it needs is absent."""
    folder = _snapshot(model)
    if not folder or not weight_files(folder):
        return None
    if (listing := _listing(folder)).is_file():
        needed = _small_files(json.loads(listing.read_bytes()), with_code)
        complete = all((folder / file).is_file() for file in needed)
    else:
        complete = _looks_complete(folder, with_code)
    return folder if complete else None


def download(model: HubModel, with_code: bool = False) -> Path:
    """Fetch the files that the cache lacks. A partial download is finished at the same commit."""
    from huggingface_hub import hf_hub_download

    started = _snapshot(model)
    with using_hub(model.name):
        info = _model_info(model.name, started.name if started else model.revision)
        if not _COMMIT.fullmatch(info.sha or ""):  # it becomes the name of a folder
            raise ValueError("the server names no commit")
        if _COMMIT.fullmatch(model.revision) and not info.sha.startswith(model.revision):
            raise PsynormError(
                f"Cannot get the model {model.name} at {model.revision}: the server offers "
                f"{info.sha[:12]} in its place. Set HF_ENDPOINT to a mirror that has it."
            )
        files = [each.rfilename for each in info.siblings or () if "/" not in each.rfilename]
        folder = model.cache / "snapshots" / info.sha
        wanted = _small_files(files, with_code)
        if not weight_files(folder):
            wanted += _weights_among(files)
        _write(_listing(folder), json.dumps(files))
        # We ask for files by commit, so the client does not record which commit the branch is at.
        if model.revision != info.sha:
            _write(model.cache / "refs" / model.revision, info.sha)
        for file in wanted:
            hf_hub_download(model.name, file, revision=info.sha)
    return folder


def weight_files(folder: Path) -> list[Path]:
    """List the files that hold a model's weights. The list is empty if any is missing."""
    for name in _WEIGHTS:
        files = [folder / name]
        if (index := folder / f"{name}.index.json").is_file():
            shards = set(json.loads(index.read_bytes())["weight_map"].values())
            files = [folder / shard for shard in sorted(shards)]
        if all(file.is_file() for file in files):
            return files
    return []


def _snapshot(model: HubModel) -> Path | None:
    """Return the cache's folder for the revision, whether or not it is complete."""
    reference = model.cache / "refs" / model.revision
    commit = reference.read_text("ascii").strip() if reference.is_file() else model.revision
    folders = (model.cache / "snapshots").glob(f"{commit}*") if _COMMIT.fullmatch(commit) else ()
    return next(iter(folders), None)


def _listing(snapshot: Path) -> Path:
    """Return the path of our list of a commit's files, which shows offline if any is missing."""
    return snapshot.parents[1] / "psynorm" / f"{snapshot.name}.json"


def _looks_complete(snapshot: Path, with_code: bool) -> bool:
    """Guess whether a model is complete when another program fetched it, leaving no listing."""
    configs = [snapshot / "config.json", snapshot / "tokenizer_config.json"]
    known_absent = snapshot.parents[1] / ".no_exist" / snapshot.name / "tokenizer_config.json"
    if known_absent.exists():
        configs.pop()
    has_vocabulary = any(
        all(any(snapshot.glob(pattern)) for pattern in patterns) for patterns in _VOCABULARIES
    )
    if not has_vocabulary or not all(config.is_file() for config in configs):
        return False
    # A model with its own code names its modules in auto_map, as in "modeling_x.XModel".
    code = [json.loads(config.read_bytes()).get("auto_map") for config in configs if with_code]
    return all((snapshot / f"{m}.py").is_file() for m in re.findall(r'"(\w+)\.', json.dumps(code)))


def _small_files(files: Iterable[str], with_code: bool) -> list[str]:
    endings = (*_SMALL_FILES, ".py") if with_code else _SMALL_FILES
    return [file for file in files if file.endswith(endings)]


def _weights_among(files: list[str]) -> list[str]:
    for pattern in _WEIGHTS.values():
        if weights := [file for file in files if re.fullmatch(pattern, file)]:
            return weights
    raise ValueError("it has no PyTorch weights")


def _model_info(name: str, revision: str) -> Any:
    """Ask the hub about a model, with retries. The client itself retries only downloads."""
    from huggingface_hub import model_info

    from psynorm.core import downloads  # slow to import

    *first_waits, last_wait = downloads.WAIT_SECONDS[: downloads.TRIES_IF_UNANSWERED]
    asked = None if revision == "main" else revision
    for wait in first_waits:
        try:
            return model_info(name, revision=asked, timeout=wait)
        except Exception as error:
            if (status := http_status(error)) and status < 500:
                raise
    return model_info(name, revision=asked, timeout=last_wait)


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    with atomic(path) as scratch:
        scratch.write_text(text, "ascii")
