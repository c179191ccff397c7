"""What the BiLSTM reads: each text as a sequence of static or contextual vectors."""

import inspect
import shutil
from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, Protocol

import numpy as np
import torch

from psynorm.core.errors import PsynormError
from psynorm.core.provenance import Card
from psynorm.lexicon.embeddings import StaticVectors
from psynorm.models import hub
from psynorm.models.manifest import read_manifest
from psynorm.text.script import is_punctuation
from psynorm.text.segmenters import SegmenterSpec, load_segmenter

_VECTORS, _ENCODER = "vectors", "encoder"


class Features(Protocol):
    card: Card
    width: int

    def sequences(self, texts: Sequence[str]) -> list[np.ndarray]:
        """Return each text's vectors in order. A text that cannot be read has none."""

    def save(self, folder: Path) -> dict[str, Any]:
        """Copy the vectors or model into `folder`. Return the settings for `load_features`."""


class StaticFeatures:
    """One vector a word. Unknown words are skipped, but a text of mostly those is not read."""

    def __init__(self, vectors: StaticVectors, segmenter: SegmenterSpec) -> None:
        self._vectors, self._spec = vectors, segmenter
        self._segmenter = load_segmenter(segmenter)
        self.card = vectors.card
        self.width = vectors.matrix.shape[1]

    def sequences(self, texts: Sequence[str]) -> list[np.ndarray]:
        sequences = []
        for text, spans in zip(texts, self._segmenter.cut(texts), strict=True):
            words = [text[start:end] for start, end in spans]
            known = [word for word in words if self._vectors.row_of(word) >= 0]
            readable = 0 < _count_words(words) <= 2 * _count_words(known)
            sequences.append(self._vectors.look_up(known if readable else []))
        return sequences

    def save(self, folder: Path) -> dict[str, Any]:
        self._vectors.copy_to(folder / _VECTORS)
        return {"kind": "static", "segmenter": asdict(self._spec)}


class ContextualFeatures:
    """One hidden state a token. The layers above `layer` are never loaded."""

    def __init__(self, source: str, layer: int | None, device: str) -> None:
        self._folder = hub.locate(source)
        from transformers import AutoConfig

        from psynorm.models.classifier.windowed import WindowedNetwork

        with hub.loading(source):
            config = AutoConfig.from_pretrained(self._folder, trust_remote_code=False)
            if config.is_encoder_decoder:
                raise PsynormError(f"{source} has a decoder too. Use a model like BERT or GPT-2.")
            self._layer = _choose_layer(layer, config.num_hidden_layers, source)
            self._windowed = WindowedNetwork(
                self._load_network(), self._folder, device, always_start=True
            )
        self.width = config.hidden_size
        card = hub.model_card(source, self._folder, self._windowed.subwords.unit)
        self.card = replace(card, details=f"layer {self._layer}")

    def sequences(self, texts: Sequence[str]) -> list[np.ndarray]:
        start, none = len(self._windowed.opening), torch.empty(0, self.width)
        return [
            torch.cat([none, *(states[start : start + size] for size, states in windows)]).numpy()
            for windows in self._windowed.read(texts, "last_hidden_state")
        ]

    def save(self, folder: Path) -> dict[str, Any]:
        # Fresh copies: the network and tokenizer in use have been altered for speed.
        with hub.loading(self.card.name):
            self._load_network().save_pretrained(folder / _ENCODER)
            hub.load_tokenizer(self._folder).save_pretrained(folder / _ENCODER)
        for weights in (folder / _ENCODER).glob("*.safetensors"):  # written for their owner alone
            shutil.copymode(folder / _ENCODER / "config.json", weights)
        if manifest := read_manifest(self._folder):
            manifest.write(folder / _ENCODER)
        return {"kind": "contextual"}

    def _load_network(self) -> Any:
        from transformers import MODEL_MAPPING, AutoConfig, AutoModel

        config = AutoConfig.from_pretrained(self._folder, trust_remote_code=False)
        config.num_hidden_layers, config.use_cache = self._layer, False
        if getattr(config, "layer_types", None):
            config.layer_types = config.layer_types[: self._layer]
        # A masked model's files often lack the pooling layer, which is of no use here.
        pools = "add_pooling_layer" in inspect.signature(MODEL_MAPPING[type(config)]).parameters
        options = {"add_pooling_layer": False} if pools else {}
        return hub.load_weights(AutoModel, self._folder, config=config, **options)


def load_features(folder: Path, settings: dict[str, Any], device: str) -> Features:
    if settings["kind"] == "contextual":
        return ContextualFeatures(str(folder / _ENCODER), -1, device)
    spec = SegmenterSpec.from_json(settings["segmenter"])
    return StaticFeatures(StaticVectors(folder / _VECTORS), spec)


def _count_words(tokens: list[str]) -> int:
    return sum(not is_punctuation(token) for token in tokens)


def _choose_layer(layer: int | None, n_layers: int, source: str) -> int:
    if layer is None:
        # The top layers serve the model's own task of guessing words; see docs/meaning.md.
        return max(1, round(n_layers * 5 / 6))
    if not 1 <= abs(layer) <= n_layers:
        raise PsynormError(f"--layer cannot be {layer}. For {source}, use 1 to {n_layers}.")
    return layer if layer > 0 else n_layers + 1 + layer
