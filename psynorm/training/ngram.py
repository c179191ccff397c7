"""Train an n-gram model on a segmented corpus, and write its folder."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from psynorm.core.errors import PsynormError
from psynorm.core.files import atomic
from psynorm.core.streams import BLOCK
from psynorm.models.manifest import Manifest
from psynorm.training.kneser_ney.arpa import write_counts
from psynorm.training.kneser_ney.estimate import estimate
from psynorm.training.kneser_ney.vocabulary import BOUNDARY, FIRST_WORD, number_corpus
from psynorm.training.kneser_ney.workspace import Workspace

MODEL, COUNTS = "model.arpa", "counts.tsv"
_SIZE = re.compile(r"(\d+(?:\.\d+)?) *([KMGT])(?:i?B)?", re.IGNORECASE)


def prune_thresholds(prune: int | str | Sequence[int] | None, order: int) -> list[int]:
    """Parse --prune into one threshold per order. As in lmplz, "0 1" means [0, 1, 1, ...]."""
    given = prune if isinstance(prune, Sequence) and not isinstance(prune, str) else [prune or 0]
    fields = " ".join(map(str, given)).replace(",", " ").split() or ["0"]
    thresholds = [int(field) for field in fields if re.fullmatch("[0-9]{1,9}", field)]
    if len(thresholds) != len(fields) or len(fields) > order or thresholds != sorted(thresholds):
        raise PsynormError(
            f"--prune cannot be {' '.join(fields)}. Give up to {order} whole numbers, "
            "none smaller than the one before, as in --prune 0 1."
        )
    return thresholds + thresholds[-1:] * (order - len(thresholds))


def memory_bytes(memory: int | str | None) -> int | None:
    if memory is None or isinstance(memory, int):
        return memory
    if not (size := _SIZE.fullmatch(memory.strip())):
        raise PsynormError(f"--memory cannot be {memory!r}. Give a size such as 500M or 8G.")
    return int(float(size[1]) * 1024 ** (1 + "KMGT".index(size[2].upper())))


def train(
    lines: Iterable[str], corpus: Manifest, prune: Sequence[int], space: Workspace, folder: Path
) -> Manifest:
    """Write the model and its manifest. An earlier model stays until the new one is complete."""
    for abandoned in (*folder.glob(".*.partial.arpa"), *folder.glob(".*.partial.tsv")):
        abandoned.unlink()
    digest = hashlib.sha256()
    with atomic(folder / COUNTS) as counts_path, atomic(folder / MODEL) as model_path:
        numbered = number_corpus(_blocks(lines, digest), corpus.tokens == "char", space)
        with model_path.open("wb") as file:
            summary = estimate(numbered, prune, space, file)
        with counts_path.open("wb") as file:
            write_counts(numbered, file)
    unit = "word" if corpus.tokens == "word" else "character"
    manifest = replace(
        corpus,
        kind="ngram",
        name=f"{corpus.name}, {unit} {len(prune)}-gram",
        corpus={
            "tokens": int(numbered.counts[FIRST_WORD:].sum()),
            "sentences": int(numbered.counts[BOUNDARY]),
            "types": len(numbered.words) - FIRST_WORD,
            "sha256": digest.hexdigest(),
            **{key: corpus.corpus[key] for key in ("files", "wikipedia") if key in corpus.corpus},
        },
        training={"order": len(prune), "prune": list(prune), **vars(summary)},
    )
    manifest.write(folder)
    return manifest


def _blocks(lines: Iterable[str], digest: Any) -> Iterator[bytes]:
    """Join small files into full blocks, and hash the text as it passes."""
    block = b""
    for text in lines:
        digest.update(encoded := text.encode())
        block += encoded
        if len(block) >= BLOCK:
            yield block
            block = b""
    yield block
