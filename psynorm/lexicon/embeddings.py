"""Static word vectors: one vector a word, whatever its context.

They are kept in a folder that is mapped into memory, so a million words open in about a second.
A published file is converted to such a folder, in the cache, the first time that it is used.
"""

import hashlib
import json
import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from psynorm.core.cache import cached_folder
from psynorm.core.errors import PsynormError
from psynorm.core.files import PathLike, content_hash
from psynorm.core.folders import FolderFormat
from psynorm.core.provenance import Card
from psynorm.lexicon.vector_files import Block, read_vector_file
from psynorm.text.languages import fold
from psynorm.text.segmenters import SegmenterSpec

FOLDER = FolderFormat("vectors.json", version=1)
_WORDS = "words.json"
_MATRIX = "vectors.float32"
_LARGEST_COPIED = 200_000_000  # bytes
_HANLP_NAME = re.compile(r"[A-Z][A-Z0-9]*(_[A-Z0-9]+)+")


class StaticVectors:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        with FOLDER.reading(folder) as settings:
            self.card = Card(**settings["card"])
            self.segmenter = (
                SegmenterSpec.from_json(spec) if (spec := settings["segmenter"]) else None
            )
            listed = json.loads((folder / _WORDS).read_bytes())
            self.words: list[str] = listed["words"]
            self._other_spellings: dict[str, int] = listed["other_spellings"]
            shape = (len(self.words), settings["dimensions"])
            mapped = np.asarray(np.memmap(folder / _MATRIX, "<f4", "r", shape=shape))
            # Windows will not replace a mapped file, as training again in a notebook must.
            self.matrix = mapped if mapped.nbytes > _LARGEST_COPIED else mapped.copy()

    def __repr__(self) -> str:
        return f"<StaticVectors {self.card.name}: {self.card.details}>"

    def __fspath__(self) -> str:
        return str(self.folder)

    def look_up(self, words: Sequence[str]) -> np.ndarray:
        """Return a matrix with a row for each word. A word with no vector gets a row of NaN."""
        found = {word: self.row_of(word) for word in set(words)}
        rows = np.array([found[word] for word in words], np.int64)
        vectors = self.matrix[rows]
        vectors[rows < 0] = np.nan
        return vectors

    def row_of(self, word: str) -> int:
        """Find the word as typed, or else in another case or script. Return -1 if it is absent."""
        if word in self._rows:
            return self._rows[word]
        found = (self._rows.get(key, self._other_spellings.get(key)) for key in _keys(word))
        return next((row for row in found if row is not None), -1)

    def copy_to(self, folder: Path) -> None:
        folder.mkdir()
        for name in (_MATRIX, _WORDS, FOLDER.settings_name):
            shutil.copyfile(self.folder / name, folder / name)

    @cached_property
    def _rows(self) -> dict[str, int]:
        return dict(zip(self.words, range(len(self.words)), strict=True))


def load_embeddings(source: PathLike) -> StaticVectors:
    """Open a train-vectors folder, a file of published vectors, or a HanLP name."""
    path = Path(source).expanduser()
    if FOLDER.holds(path):
        return StaticVectors(path)
    if path.is_dir():
        raise PsynormError(
            f"{path} was not made by train-vectors. Give --embeddings the file of vectors itself."
        )
    if path.is_file():
        return _converted(path, path.name)
    if not _HANLP_NAME.fullmatch(name := str(source)):
        raise PsynormError(
            f"There is no file or folder {source}. Give --embeddings a file of word vectors, "
            "a folder made by train-vectors, or a HanLP name such as MERGE_SGNS_BIGRAM_CHAR_300_ZH."
        )
    from psynorm.text.hanlp_hub import fetch_file

    if not (fetched := fetch_file(name)):
        raise PsynormError(
            f"HanLP has no file of word vectors called {name}. "
            "Give --embeddings a name such as MERGE_SGNS_BIGRAM_CHAR_300_ZH."
        )
    return _converted(fetched, name)


def save_embeddings(
    folder: Path,
    blocks: Iterable[Block],
    card: Card,
    segmenter: SegmenterSpec | None = None,
    training: dict[str, Any] | None = None,
) -> None:
    """Write a folder of vectors. A card with no revision gets the hash of the numbers."""
    settings: dict[str, Any] = {"segmenter": segmenter and asdict(segmenter), "training": training}
    with FOLDER.writing(folder, settings) as scratch:
        words, dimensions = _write_matrix(scratch / _MATRIX, blocks, card.name)
        listed = {"words": words, "other_spellings": _other_spellings(words)}
        (scratch / _WORDS).write_text(json.dumps(listed, ensure_ascii=False), "utf-8")
        size = f"{len(words):,} words, {dimensions} dimensions"
        card = replace(
            card,
            revision=card.revision or content_hash([scratch / _MATRIX])[:12],
            details=", ".join(filter(None, [size, card.details])),
        )
        settings |= {"dimensions": dimensions, "card": asdict(card)}


def cached_embeddings(identity: object, blocks: Iterator[Block], card: Card) -> StaticVectors:
    """Open the vectors cached under `identity`. If they are absent or damaged, save `blocks`."""
    key = hashlib.sha256(ascii((identity, FOLDER.version)).encode()).hexdigest()[:16]
    convert = partial(save_embeddings, blocks=blocks, card=card)
    return StaticVectors(cached_folder(f"vectors-{key}", convert, f"the vectors of {card.name}"))


def _converted(path: Path, name: str) -> StaticVectors:
    status = path.stat()
    identity = (str(path.resolve()), name, status.st_size, status.st_mtime_ns)
    return cached_embeddings(identity, read_vector_file(path), Card(name, "", unit="word"))


def _write_matrix(path: Path, blocks: Iterable[Block], name: str) -> tuple[list[str], int]:
    """Write the vectors, and return their words and the number of dimensions.

    A repeated word keeps its first vector. Vectors that are all zeros, or hold NaN, are skipped.
    """
    kept: dict[str, None] = {}
    with path.open("wb") as file:
        for words, matrix in blocks:
            rows = []
            for row in np.flatnonzero(np.isfinite(matrix).all(axis=1) & matrix.any(axis=1)):
                if words[row].strip() and words[row] not in kept:
                    kept[words[row]] = None
                    rows.append(row)
            file.write(matrix[rows].astype("<f4").tobytes())
    if not kept:
        raise PsynormError(f"{name} holds no word vectors. Check that it is the right file.")
    return list(kept), matrix.shape[1]


def _other_spellings(words: list[str]) -> dict[str, int]:
    """Map each folded spelling to the first word that has it, which is the commonest."""
    rows: dict[str, int] = {}
    for row, word in enumerate(words):
        for key in _keys(word):
            if key != word:
                rows.setdefault(key, row)
    return rows


def _keys(word: str) -> tuple[str, str]:
    """Return the look-up forms, best first. Maße should find maße before Masse, its folded twin."""
    return word.lower(), fold(word)
