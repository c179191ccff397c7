"""A stand-in for a slow model: it answers from the score store, and loads the model on a miss.

Only the models' raw results are stored. Every measure is computed from them anew on each run, so
a new measure or option needs no change here.
"""

import hashlib
import sys
from collections.abc import Callable, Iterable, Sequence
from dataclasses import asdict
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

import msgpack
import numpy as np

from psynorm.core import store
from psynorm.core.checksums import remembered_hash
from psynorm.core.provenance import Card

_LIBRARIES = ("torch", "transformers", "tokenizers", "hanlp", "numpy", "opencc", "regex")


class Stored:
    """The base of the stand-ins. A subclass passes its slow methods through `each`.

    `load` loads the model from `files`, and `settings` is all else that decides its results.
    """

    # The attributes of the model, besides its card, that a run needs without loading it.
    attributes: tuple[str, ...] = ()

    def __init__(
        self, load: Callable[[], Any], files: Callable[[], Iterable[Path]], settings: object
    ) -> None:
        self._load, self._files = load, files
        self._contents = self._hash_files()
        self._identity = _digest([type(self).__name__, _software(), self._contents, settings])
        if found := store.read([self._identity]):
            self._facts: dict[str, Any] = _unpack(found[self._identity])
        else:
            self.load()

    @property
    def card(self) -> Card:
        return Card(**self._facts["card"] | {"references": (*self._facts["card"]["references"],)})

    def load(self) -> Any:
        """Return the model itself, loading it if this is the first time that it is needed."""
        return self._model

    @cached_property
    def _model(self) -> Any:
        model = self._load()
        self._facts = {name: getattr(model, name) for name in self.attributes}
        self._facts["card"] = asdict(model.card)
        self._keep({self._identity: _pack(self._facts)})
        return model

    def each(
        self, question: object, inputs: Sequence[Any], compute: Callable[[Any, list], Iterable]
    ) -> list[Any]:
        """Return a result for each input. `compute(model, inputs)` gives those that are not stored.

        `question` names the method and its options. A result may hold lists, dicts and arrays.
        """
        # The card is part of each key, because it tells where --device auto has put the model.
        prefix = _digest([self._identity, self._facts, question])
        keys = [_digest([prefix, each]) for each in inputs]
        found = store.read(keys)
        if missing := {k: each for k, each in zip(keys, inputs, strict=True) if k not in found}:
            model = self.load()
            if prefix != _digest([self._identity, self._facts, question]):
                return self.each(question, inputs, compute)
            results = map(_pack, compute(model, list(missing.values())))
            new = dict(zip(missing, results, strict=True))
            self._keep(new)
            found |= new
        return [_unpack(found[key]) for key in keys]

    def _keep(self, entries: dict[bytes, bytes]) -> None:
        # If the files were replaced during the run, we cannot tell which of them gave the results.
        if self._contents and self._hash_files() == self._contents:
            store.write(entries)

    def _hash_files(self) -> list[tuple[str, str]] | None:
        try:
            return [
                (ascii(path.parent.resolve() / path.name), remembered_hash(path))
                for path in self._files()
            ]
        except OSError:
            return None


def files_in(folder: Path) -> list[Path]:
    """List the files directly inside a model's folder, except hidden ones."""
    return sorted(each for each in folder.iterdir() if each.is_file() and each.name[0] != ".")


@cache
def _software() -> list[object]:
    """Identify the code that computes results. A checkout changes while its version does not."""
    source = hashlib.sha256()
    for path in sorted(Path(__file__).parents[1].rglob("*.py")):  # __init__.py has the version
        source.update(path.read_bytes())
    return [source.digest(), sys.version, *map(version, _LIBRARIES)]


def _digest(parts: list[Any]) -> bytes:
    return hashlib.blake2b(_pack(parts), digest_size=16).digest()


def _pack(value: object) -> bytes:
    """Write plain data with MessagePack. Unlike a pickle, reading it back can run no code."""
    return msgpack.packb(value, default=_pack_numpy, unicode_errors="surrogatepass")


def _pack_numpy(value: np.ndarray | np.generic) -> object:
    if isinstance(value, np.generic):
        return value.item()
    return {"dtype": value.dtype.str, "shape": value.shape, "bytes": value.tobytes()}


def _unpack(packed: bytes) -> Any:
    return msgpack.unpackb(packed, object_hook=_unpack_numpy, unicode_errors="surrogatepass")


def _unpack_numpy(fields: dict[str, Any]) -> object:
    if "dtype" not in fields:
        return fields
    return np.frombuffer(fields["bytes"], fields["dtype"]).reshape(fields["shape"])
