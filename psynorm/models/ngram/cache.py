"""Keep each ARPA file's trie on disk under the file's hash, so that only its first use is slow."""

from dataclasses import fields
from functools import partial
from pathlib import Path

import numpy as np

from psynorm.core.cache import cached_folder
from psynorm.core.errors import PsynormError
from psynorm.models.ngram.trie import Trie
from psynorm.models.ngram.vocabulary import Vocabulary

_FOLDER = "ngrams-1"  # renumber when the arrays change
_ARRAYS = ("words", *(field.name for field in fields(Trie)))


def open_trie(arpa: Path, digest: str) -> tuple[Vocabulary, Trie]:
    folder = cached_folder(f"{_FOLDER}/{digest}", partial(_build, arpa), f"the index of {arpa}")
    words, *arrays = (
        np.asarray(np.load(folder / f"{name}.npy", mmap_mode="r")) for name in _ARRAYS
    )
    return Vocabulary(words.tobytes().decode()), Trie(*arrays)


def _build(arpa: Path, folder: Path) -> None:
    from psynorm.models.ngram.arpa import ArpaError
    from psynorm.models.ngram.indexing import index_arpa

    try:
        words, trie = index_arpa(arpa)
    except ArpaError as error:
        raise PsynormError(f"Cannot read the n-gram model {arpa}: {error}. {error.fix}") from error
    np.save(folder / "words.npy", np.frombuffer("\n".join(words).encode(), np.uint8))
    for name, array in vars(trie).items():
        np.save(folder / f"{name}.npy", array)
