"""Sentence classifiers: those that train-classifier makes, and those on the Hugging Face hub."""

import os
from abc import ABC, abstractmethod
from collections.abc import Collection, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from psynorm.core.files import PathLike
from psynorm.core.folders import FolderFormat
from psynorm.core.provenance import Card
from psynorm.models import hub
from psynorm.text.script import main_script, simplified
from psynorm.text.typography import tidy

FOLDER = FolderFormat("classifier.json", version=1)
_CHUNK_CHARACTERS = 50_000  # bounds the vectors that are held at once


class Classifier(ABC):
    card: Card
    classes: list[str]

    def probabilities(self, texts: Sequence[str]) -> pd.DataFrame:
        """Return a row per text and a column per class. An unreadable text's row is all NaN."""
        rows = [self._classify(chunk) for chunk in in_chunks(texts)]
        return pd.DataFrame(np.concatenate(rows) if rows else [], None, self.classes, float)

    @abstractmethod
    def _classify(self, texts: Sequence[str]) -> np.ndarray: ...


def load_classifier(source: PathLike, device: str = "auto") -> Classifier:
    """Open a train-classifier folder, or a transformers classifier by its folder or hub name."""
    if FOLDER.holds(Path(source)):
        from psynorm.models.classifier.trained import TrainedClassifier

        return TrainedClassifier(Path(source), device)
    folder = hub.locate(os.fspath(source))
    from psynorm.models.classifier.pretrained import PretrainedClassifier

    return PretrainedClassifier(os.fspath(source), folder, device)


def prepare_text(text: str, scripts: Collection[str]) -> str:
    """Normalise a text in the same way for training and for scoring.

    Returns "" if the text is in none of the `scripts` that the classifier was trained on.
    """
    text = tidy(text).text
    if main_script(text) not in scripts:
        return ""
    return text if "kana" in scripts else simplified(text)


def in_chunks(texts: Sequence[str]) -> list[list[str]]:
    chunks: list[list[str]] = []
    size = _CHUNK_CHARACTERS
    for text in texts:
        if size >= _CHUNK_CHARACTERS:
            chunks.append([])
            size = 0
        chunks[-1].append(text)
        size += len(text)
    return chunks
