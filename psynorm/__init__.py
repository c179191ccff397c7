"""Norm experimental sentences: a stimulus sheet in, the enriched tables out.

Names load on first use, so importing the package costs nothing.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "PsynormError": "errors",
    "Scorer": "api.scorer",
    "score": "api.scorer",
    "score_files": "api.batch",
    "watch": "api.watch",
    "Result": "api.result",
    "load": "api.result",
    "check": "api.check",
    "list_models": "api.models",
    "verify_models": "api.models",
    "compare": "api.compare",
    "predict": "api.predict",
    "suggest": "api.suggest",
    "match": "api.match",
    "lists": "api.lists",
    "report": "api.report",
    "plot": "api.report",
    "describe": "api.describe",
    "similar": "api.similar",
    "prepare_corpus": "api.prepare_corpus",
    "train_ngram": "api.train_ngram",
    "train_vectors": "api.train_vectors",
    "train_classifier": "api.train_classifier",
}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'psynorm' has no attribute {name!r}")
    return getattr(import_module(f"psynorm.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
