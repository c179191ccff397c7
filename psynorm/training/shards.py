"""Segment a raw corpus shard by shard, so that the work can be shared out and resumed."""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from psynorm import __version__
from psynorm.errors import PsynormError
from psynorm.files import atomic
from psynorm.parallel import run_tasks
from psynorm.progress import progress_bar
from psynorm.text.preparation import Preparation, prepare
from psynorm.text.segmenters import SegmenterSpec, load_segmenter
from psynorm.text.typography import tidy
from psynorm.training.corpus import RESERVED, SHARDS, finished_shards, shard_name
from psynorm.training.sources import Document
from psynorm.training.variants import resolve_variants

SHARD_SIZE = 250_000  # characters: a few minutes of HanLP on one core


@dataclass(frozen=True)
class Recipe:
    """Everything that decides how a document becomes lines of tokens."""

    preparation: Preparation
    segmenter: SegmenterSpec | None  # None cuts between characters
    tidy: bool


class _Shard(NamedTuple):
    """Carries its own text, so that a cluster's workers need no shared disk."""

    name: str
    documents: list[Document]
    recipe: Recipe
    device: str


def segment_corpus(
    documents: Iterable[Document],
    folder: Path,
    recipe: Recipe,
    *,
    device: str,
    scheduler: str | None,
    workers: int | None,
) -> tuple[list[str], int]:
    """Write the shards that `folder` lacks. Return the names of all, and how many it had."""
    names: list[str] = []
    finished = {path.name for path in finished_shards(folder)}

    def missing_shards() -> Iterator[_Shard]:
        for index, batch in enumerate(_batches(documents)):
            names.append(shard_name(index, _fingerprint(batch, recipe)))
            if names[-1] in finished:
                bar.update()
            else:
                yield _Shard(names[-1], batch, recipe, device)

    with progress_bar("Segmenting", None, "shards") as bar:
        try:
            tasks = missing_shards()
            for name, lines in run_tasks(_segment, tasks, scheduler=scheduler, workers=workers):
                with atomic(folder / SHARDS / name) as scratch:
                    scratch.parent.mkdir(parents=True, exist_ok=True)
                    scratch.write_bytes(lines)
                bar.update()
        except PsynormError as error:
            if not (kept := len(finished_shards(folder))):
                raise
            raise PsynormError(
                f"{error} The finished shards ({kept}) are kept in {folder}, for the next run."
            ) from error
    return names, len(finished.intersection(names))


def measure(folder: Path, names: Sequence[str]) -> dict[str, Any]:
    """The size and hash of a segmented corpus."""
    digest, tokens, sentences = hashlib.sha256(), 0, 0
    for name in names:
        lines = (folder / SHARDS / name).read_bytes()
        digest.update(lines)
        sentences += lines.count(b"\n")
        tokens += lines.count(b" ")
    if not sentences:
        raise PsynormError("The corpus holds no text. Give a file with some sentences in it.")
    return {"tokens": tokens + sentences, "sentences": sentences, "sha256": digest.hexdigest()}


def remove_shards(folder: Path, keep: Iterable[str] = ()) -> None:
    """Remove the shards of other runs, and any that a killed run left half written."""
    wanted = set(keep)
    for path in [*finished_shards(folder), *folder.glob(f"{SHARDS}/.*.partial.txt")]:
        if path.name not in wanted:
            path.unlink()


def _batches(documents: Iterable[Document]) -> Iterator[list[Document]]:
    batch, size = [], 0
    for document in documents:
        if document.text:
            batch.append(document)
            size += len(document.text)
        if size >= SHARD_SIZE:
            yield batch
            batch, size = [], 0
    if batch:
        yield batch


def _fingerprint(documents: list[Document], recipe: Recipe) -> str:
    """A finished shard is used again only for the same text, prepared in the same way."""
    parts = [__version__, repr(recipe), *(part for document in documents for part in document)]
    return hashlib.sha256("\0".join(parts).encode(errors="surrogatepass")).hexdigest()


def _segment(shard: _Shard) -> tuple[str, bytes]:
    preparation, spec = shard.recipe.preparation, shard.recipe.segmenter
    paragraphs = [p for each in shard.documents for p in _paragraphs(each, preparation.script)]
    if shard.recipe.tidy:
        paragraphs = [tidy(paragraph).text for paragraph in paragraphs]
    segmenter = load_segmenter(spec, shard.device) if spec else None
    lines = "".join(
        " ".join([text[start:end] for start, end in tokens]) + "\n"
        for text, sentences in prepare(paragraphs, preparation, segmenter)
        for tokens in sentences
        if tokens
    )
    for token in RESERVED:  # typed in a text, it is text
        if token in lines:
            lines = _split_token(lines, token)
    return shard.name, lines.encode(errors="replace")


def _split_token(lines: str, token: str) -> str:
    return "\n".join(
        " ".join(f"< {word[1:-1]} >" if word == token else word for word in line.split(" "))
        for line in lines.split("\n")
    )


def _paragraphs(document: Document, script: str | None) -> Iterable[str]:
    if document.markup == "none":
        return resolve_variants(document.text, script).splitlines()
    from psynorm.training import wikitext

    if document.markup == "wikitext":
        return wikitext.page_paragraphs(document.text, script)
    return wikitext.clean_paragraphs(document.text, script)
