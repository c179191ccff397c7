"""A folder made by train-classifier: the BiLSTM, and a copy of the vectors or model it reads."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.torch import load_file, save

from psynorm.core.devices import choose_device
from psynorm.core.files import content_hash
from psynorm.core.provenance import Card
from psynorm.models.classifier import FOLDER, Classifier, prepare_text
from psynorm.models.classifier.features import Features, load_features
from psynorm.models.classifier.network import BiLSTM

_WEIGHTS = "bilstm.safetensors"


class TrainedClassifier(Classifier):
    def __init__(self, folder: Path, device: str) -> None:
        with FOLDER.reading(folder) as settings:
            self.classes = settings["classes"]
            self._scripts = settings["scripts"]
            self._features = load_features(folder, settings["features"], device)
            self._network = BiLSTM(self._features.width, len(self.classes))
            self._network.load_state_dict(load_file(folder / _WEIGHTS))
            self._network.to(choose_device(device))
            vectors, training = Card(**settings["vectors"]), settings["training"]
            self.card = Card(
                folder.resolve().name,
                f"sha256 {content_hash([folder / _WEIGHTS])[:12]}",
                unit=vectors.unit,
                details=(
                    f"BiLSTM over {vectors.name} ({vectors.details}; licence {vectors.licence}); "
                    f"classes {', '.join(self.classes)}; trained on {training['n_training']:,} "
                    f"texts; validation accuracy {training['accuracy']:.1%}"
                ),
            )

    def _classify(self, texts: Sequence[str]) -> np.ndarray:
        prepared = [prepare_text(text, self._scripts) for text in texts]
        return np.exp(self._network.log_probabilities(self._features.sequences(prepared)))


def save_network(folder: Path, network: BiLSTM, features: Features) -> dict[str, Any]:
    """Write the network and its features into `folder`. Return the settings for them."""
    weights = {name: tensor.cpu().clone() for name, tensor in network.state_dict().items()}
    (folder / _WEIGHTS).write_bytes(save(weights))
    return {"features": features.save(folder), "vectors": vars(features.card)}
