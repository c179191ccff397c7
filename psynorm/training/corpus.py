"""A segmented corpus on disk: one sentence a line, with spaces between its tokens."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from psynorm.core.errors import PsynormError
from psynorm.core.files import PathLike
from psynorm.core.streams import open_text, read_blocks
from psynorm.models.manifest import Manifest, read_manifest

SHARDS = "shards"
RESERVED = ("</s>", "<s>", "<unk>")
# Only these separate tokens, as in KenLM. Other spaces, such as U+3000, can be part of a token.
SEPARATORS = " \t\r\n\0"
_TOKEN = re.compile(f"[^{SEPARATORS}]+")
_HANZI = re.compile("[\u4e00-\u9fff]+")
_LONGEST_MEAN = 4  # Chinese words average under 2 characters


def read_sentences(*sources: PathLike, encoding: str | None = None) -> Iterator[list[str]]:
    """Yield each sentence's tokens, from `prepare-corpus` folders or pre-segmented files."""
    for block in read_lines(*sources, encoding=encoding):
        yield from filter(None, map(_TOKEN.findall, block.split("\n")))


def read_lines(*sources: PathLike, encoding: str | None = None) -> Iterator[str]:
    """Yield the text that `read_sentences` reads, in large blocks of whole lines."""
    for source in map(Path, sources):
        is_ours = corpus_manifest(source) is not None
        for path in corpus_files(source):
            with open_text(path, "utf-8" if is_ours else encoding) as text:
                yield from read_blocks(text, path)


def corpus_manifest(source: Path) -> Manifest | None:
    """Return the manifest of a `prepare-corpus` folder, or None for any other source."""
    manifest = read_manifest(source) if source.is_dir() else None
    if manifest is None and finished_shards(source):
        raise PsynormError(
            f"The corpus in {source} is unfinished. Run the command that began it again."
        )
    if manifest and manifest.kind != "corpus":
        raise PsynormError(f"{source} holds a model, not a corpus. Give the text to train on.")
    return manifest


def corpus_files(source: Path) -> list[Path]:
    """List a source's files: the file itself, a prepared corpus's shards, or a folder's files."""
    if manifest := corpus_manifest(source):
        return [source / SHARDS / name for name in manifest.corpus["shards"]]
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


def shard_name(index: int, digest: str) -> str:
    return f"{index:06}-{digest[:16]}.txt"


def finished_shards(folder: Path) -> list[Path]:
    """List the files named as `shard_name` names them. Any others may be the user's own."""
    return sorted(folder.glob(f"{SHARDS}/{'[0-9]' * 6}-{'[0-9a-f]' * 16}.txt"))


def corpus_notes(
    sources: Sequence[Path], manifest: Manifest, resumed: int, encoding: str | None = None
) -> list[str]:
    """Return notes for the user: the run was resumed, or the text looks unsegmented."""
    notes = [f"Resumed: {resumed} finished shards were used again."] if resumed else []
    sample = next(read_lines(*sources, encoding=encoding), "")[:20_000]
    runs = [len(run) for run in _HANZI.findall(sample)]
    if manifest.tokens == "word" and sum(runs) > max(len(sample) / 2, _LONGEST_MEAN * len(runs)):
        notes.append(
            "The corpus looks like unsegmented Chinese, so its tokens are clauses, not words. "
            "Use --segmenter jieba or hanlp, without --prepared."
        )
    return notes
