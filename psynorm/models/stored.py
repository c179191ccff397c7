"""Neural language models and classifiers that answer from the score store where they can."""

from collections.abc import Iterator, Sequence
from dataclasses import fields
from itertools import pairwise
from typing import Any

import numpy as np

from psynorm.core.ragged import starts_of
from psynorm.core.stored import Stored
from psynorm.models.classifier import Classifier
from psynorm.models.protocol import Passage, Request, Splits, TokenScores

# Hidden states take about 3 kB for each token and layer. Beyond this many characters times layers,
# one run's states would push everything else out of the store.
_MOST_STATES = 40_000


class StoredModel(Stored):
    """A causal or masked model. Each passage's token scores are stored on their own."""

    attributes = ("n_layers",)

    @property
    def n_layers(self) -> int:
        return self._facts["n_layers"]

    def score(self, passages: Sequence[Passage], request: Request) -> TokenScores:
        states = len(request.layers) * sum(len(each.text) for each in passages)
        if not passages or states > _MOST_STATES:
            return self.load().score(passages, request)

        def compute(model: Any, missing: list[Passage]) -> Iterator[dict[str, Any]]:
            return _by_passage(model.score(missing, request), len(missing))

        options = {name: value for name, value in vars(request).items() if not callable(value)}
        return _joined(self.each(options, passages, compute))

    def __getattr__(self, name: str) -> Any:
        """Anything else, such as what the search for likely words needs, comes from the model."""
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self.load(), name)


class StoredClassifier(Stored, Classifier):  # type: ignore[override]  # `card` is a property here
    attributes = ("classes",)

    @property
    def classes(self) -> list[str]:  # type: ignore[override]
        return self._facts["classes"]

    def _classify(self, texts: Sequence[str]) -> np.ndarray:
        rows = self.each("", texts, lambda model, missing: model.probabilities(missing).to_numpy())
        return np.stack(rows)


def _by_passage(scores: TokenScores, count: int) -> Iterator[dict[str, Any]]:
    """Divide a batch's scores into those of each passage, with its tokens numbered from 0."""
    whole, splits = vars(scores).copy(), scores.splits
    del whole["passage"], whole["splits"]
    edges = np.searchsorted(scores.passage, np.arange(count + 1))
    split_edges = np.searchsorted(splits.token, edges)
    for (first, stop), cuts in zip(pairwise(edges), pairwise(split_edges), strict=True):
        part = {k: v[first:stop] if isinstance(v, np.ndarray) else v for k, v in whole.items()}
        part["splits"] = {name: values[slice(*cuts)] for name, values in vars(splits).items()}
        part["splits"]["token"] = part["splits"]["token"] - first
        yield part


def _joined(parts: Sequence[dict[str, Any]]) -> TokenScores:
    """Put the passages' scores end to end: the reverse of `_by_passage`."""
    lengths = np.array([len(part["start"]) for part in parts])
    splits = [part.pop("splits") for part in parts]
    for each, first in zip(splits, starts_of(lengths), strict=True):
        each["token"] = each["token"] + first
    return TokenScores(
        passage=np.repeat(np.arange(len(parts)), lengths),
        splits=Splits(**{each.name: _join(splits, each.name) for each in fields(Splits)}),
        **{name: _join(parts, name) for name in parts[0]},
    )


def _join(parts: Sequence[dict[str, Any]], name: str) -> Any:
    values = [part[name] for part in parts]
    return np.concatenate(values) if isinstance(values[0], np.ndarray) else values[0]
