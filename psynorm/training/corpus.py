"""A segmented corpus on disk: one sentence a line, with spaces between its tokens."""

import re
from collections.abc import Iterator
from pathlib import Path

from psynorm.errors import PsynormError
from psynorm.files import PathLike
from psynorm.models.manifest import Manifest, read_manifest
from psynorm.training.streams import read_blocks

SHARDS = "shards"
# Other spaces, such as U+3000, are tokens or parts of tokens, as they are to KenLM.
SEPARATORS = " \t\r\n\0"
_TOKEN = re.compile(f"[^{SEPARATORS}]+")


def read_sentences(*sources: PathLike) -> Iterator[list[str]]:
    """Stream the sentences of `prepare-corpus` folders, or of text files that are already cut."""
    for source in sources:
        for path in corpus_files(Path(source)):
            for block in read_blocks(path):
                yield from filter(None, map(_TOKEN.findall, block.decode().split("\n")))


def corpus_manifest(source: Path) -> Manifest | None:
    """How a `prepare-corpus` folder was prepared. None for anything else."""
    manifest = read_manifest(source) if source.is_dir() else None
    if manifest is None and (source / SHARDS).is_dir():
        raise PsynormError(
            f"The corpus in {source} is unfinished. Run the command that began it again."
        )
    if manifest and manifest.kind != "corpus":
        raise PsynormError(f"{source} holds a model, not a corpus. Give the text to train on.")
    return manifest


def corpus_files(source: Path) -> list[Path]:
    """The text files of a corpus, in order."""
    if manifest := corpus_manifest(source):
        return [shard_path(source, index) for index in range(manifest.corpus["shards"])]
    return text_files(source)


def shard_path(folder: Path, index: int) -> Path:
    return folder / SHARDS / f"{index:06}.txt"


def text_files(source: Path) -> list[Path]:
    """A file, or all that a folder holds, less the hidden ones."""
    if source.is_file():
        return [source]
    if not source.is_dir():
        raise PsynormError(f"There is no file or folder {source}. Check its name.")
    files = [
        path
        for path in sorted(source.rglob("*"))
        if path.is_file() and not any(part[0] == "." for part in path.relative_to(source).parts)
    ]
    if not files:
        raise PsynormError(f"The folder {source} is empty. Give one that holds text files.")
    return files
