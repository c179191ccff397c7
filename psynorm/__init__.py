"""Norm experimental sentences: a stimulus sheet in, the enriched tables out.

Names load on first use, so importing the package costs nothing.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "PsynormError": "core.errors",
    "Scorer": "tasks.score.run",
    "score": "tasks.score.run",
    "score_files": "tasks.score.batch",
    "watch": "tasks.score.watch",
    "Result": "tasks.shared.result",
    "load": "tasks.shared.result",
    "check": "tasks.check.run",
    "list_models": "tasks.models.run",
    "verify_models": "tasks.models.run",
    "compare": "tasks.compare.run",
    "predict": "tasks.predict.run",
    "suggest": "tasks.suggest.run",
    "match": "tasks.match.run",
    "lists": "tasks.lists.run",
    "report": "tasks.report.run",
    "plot": "tasks.report.run",
    "describe": "tasks.describe.run",
    "similar": "tasks.similar.run",
    "prepare_corpus": "tasks.prepare_corpus.run",
    "train_ngram": "tasks.train_ngram.run",
    "train_vectors": "tasks.train_vectors.run",
    "train_classifier": "tasks.train_classifier.run",
}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'psynorm' has no attribute {name!r}")
    return getattr(import_module(f"psynorm.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
