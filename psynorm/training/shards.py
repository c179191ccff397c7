"""Segment a raw corpus shard by shard, so that the work can be shared out and resumed."""

import hashlib
import html
import re
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from psynorm import __version__
from psynorm.core.errors import PsynormError
from psynorm.core.files import atomic
from psynorm.core.parallel import run_tasks
from psynorm.core.progress import progress_bar
from psynorm.models.manifest import FOLDER
from psynorm.text.preparation import Preparation, prepare
from psynorm.text.segmenters import SegmenterSpec, load_segmenter
from psynorm.text.typography import tidy
from psynorm.training.corpus import RESERVED, SHARDS, finished_shards, shard_name
from psynorm.training.prose import article_paragraphs
from psynorm.training.sources import CorpusDocument
from psynorm.training.variants import resolve_variants

SHARD_SIZE = 250_000  # characters: a few minutes of HanLP on one core
_ONE_AT_A_TIME = threading.Lock()  # a Dask worker's threads share one segmenter
_BREAK = re.compile(r"</?(?:br|p|div|li)(?: [^<>=]*=[^<>]*| )?/?>", re.IGNORECASE)
_TAG = re.compile(r"</?(?:a|b|i|u|em|strong|span|font|img)(?: [^<>=]*=[^<>]*| )?/?>", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w+;")
# A corpus may mention <s> literally. It is respelt, so that it is not taken for the start token.
_RESERVED_TOKEN = re.compile(rf"(?<!\S)(?:{'|'.join(RESERVED)})(?!\S)")


@dataclass(frozen=True)
class Recipe:
    """Everything that decides how a document becomes lines of tokens."""

    preparation: Preparation
    segmenter: SegmenterSpec | None  # None cuts between characters
    tidy: bool


class _Shard(NamedTuple):
    """One task. It carries its own text, so that a cluster's workers need no shared disk."""

    name: str
    documents: list[CorpusDocument]
    recipe: Recipe
    device: str


def segment_corpus(
    documents: Iterable[tuple[CorpusDocument, int]],
    total_bytes: int | None,
    folder: Path,
    recipe: Recipe,
    *,
    device: str,
    scheduler: str | None,
    workers: int | None,
) -> tuple[list[str], int]:
    """Write the shards that `folder` lacks. Return all their names, and how many were reused."""
    sizes: dict[str, int] = {}  # each shard's name, and its share of the input's bytes
    finished = {path.name for path in finished_shards(folder)}

    def missing_shards() -> Iterator[_Shard]:
        for index, (batch, size) in enumerate(_batches(documents)):
            name = shard_name(index, _fingerprint(batch, recipe))
            sizes[name] = size
            if name in finished:
                bar.update(size)
            else:
                yield _Shard(name, batch, recipe, device)

    with progress_bar("Segmenting", total_bytes, "B") as bar:
        try:
            tasks = missing_shards()
            for name, lines in run_tasks(_segment, tasks, scheduler=scheduler, workers=workers):
                with atomic(folder / SHARDS / name) as scratch:
                    scratch.parent.mkdir(parents=True, exist_ok=True)
                    scratch.write_bytes(lines)
                bar.update(sizes[name])
        except PsynormError as error:
            if not (kept := len(finished_shards(folder))):
                raise
            raise PsynormError(
                f"{error} The finished shards ({kept}) are kept in {folder}, for the next run."
            ) from error
    return list(sizes), len(finished.intersection(sizes))


def measure(folder: Path, names: Sequence[str]) -> dict[str, Any]:
    """Return a segmented corpus's token count, sentence count and hash."""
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


def remove_corpus(folder: Path) -> None:
    """Remove a segmented corpus, and its folder unless the user has put other files there."""
    remove_shards(folder)
    (folder / FOLDER.settings_name).unlink()
    with suppress(OSError):
        (folder / SHARDS).rmdir()
        folder.rmdir()


def _batches(
    documents: Iterable[tuple[CorpusDocument, int]],
) -> Iterator[tuple[list[CorpusDocument], int]]:
    batch, characters, start = [], 0, 0
    for document, position in documents:
        if document.text:
            batch.append(document)
            characters += len(document.text)
        if characters >= SHARD_SIZE:
            yield batch, position - start
            batch, characters, start = [], 0, position
    if batch:
        yield batch, position - start


def _fingerprint(documents: list[CorpusDocument], recipe: Recipe) -> str:
    """Hash a shard's text and recipe, so that it is reused only if neither has changed."""
    parts = [__version__, repr(recipe), *(part for document in documents for part in document)]
    return hashlib.sha256("\0".join(parts).encode(errors="surrogatepass")).hexdigest()


def _segment(shard: _Shard) -> tuple[str, bytes]:
    preparation, spec = shard.recipe.preparation, shard.recipe.segmenter
    paragraphs = [p for each in shard.documents for p in _paragraphs(each, preparation.script)]
    if shard.recipe.tidy:
        paragraphs = [tidy(_without_html(paragraph)).text for paragraph in paragraphs]
    with _ONE_AT_A_TIME:
        segmenter = load_segmenter(spec, shard.device) if spec else None
        prepared = prepare(paragraphs, preparation, segmenter)
    lines = "".join(
        " ".join([text[start:end] for start, end in tokens]) + "\n"
        for text, sentences in prepared
        for tokens in sentences
        if tokens
    )
    if "<" in lines:
        lines = _RESERVED_TOKEN.sub(lambda token: f"< {token[0][1:-1]} >", lines)
    return shard.name, lines.encode(errors="replace")


def _without_html(text: str) -> str:
    """Remove the tags and entities that text gathered from the web often keeps."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), _TAG.sub("", _BREAK.sub(" ", text)))


def _paragraphs(document: CorpusDocument, script: str | None) -> Iterable[str]:
    if document.markup == "none":
        return resolve_variants(document.text, script).splitlines()
    if document.markup == "extracted":
        return article_paragraphs(document.text, script)
    from psynorm.training.wikitext import page_paragraphs

    return page_paragraphs(document.text, script)
