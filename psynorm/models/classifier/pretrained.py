"""A transformers sequence classifier, such as the sentiment models on the hub."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from transformers import (
    CONFIG_MAPPING,
    AutoConfig,
    AutoModelForSequenceClassification,
    PretrainedConfig,
)

from psynorm.core.errors import PsynormError
from psynorm.models import hub
from psynorm.models.classifier import Classifier
from psynorm.models.classifier.windowed import WindowedNetwork


class PretrainedClassifier(Classifier):
    def __init__(self, source: str, folder: Path, device: str) -> None:
        with hub.loading(source):
            settings, _ = PretrainedConfig.get_config_dict(folder)
            if settings.get("model_type") not in CONFIG_MAPPING and "auto_map" in settings:
                raise PsynormError(
                    f"{source} needs to run its own code, which --classifier never does. "
                    "Choose another classifier."
                )
            config = AutoConfig.from_pretrained(folder, trust_remote_code=False)
            # Any language model would load, with a classifier of random weights on top.
            heads = config.architectures or ["ForSequenceClassification"]
            if not any(head.endswith("ForSequenceClassification") for head in heads):
                raise PsynormError(
                    f"{source} is not a sentence classifier. Give --classifier one that is, "
                    "or a folder made by train-classifier."
                )
            if config.problem_type == "regression" or config.num_labels < 2:
                raise PsynormError(
                    f"{source} gives scores, not class probabilities. Choose another classifier."
                )
            network = hub.load_weights(AutoModelForSequenceClassification, folder)
            self._windowed = WindowedNetwork(network, folder, device, always_start=False)
        self.classes = [str(config.id2label[i]) for i in range(config.num_labels)]
        self._exclusive = config.problem_type != "multi_label_classification"
        details = (
            f"classes {', '.join(self.classes)}; a text of over {self._windowed.window} tokens "
            "gets the mean probabilities of its equal parts"
        )
        self.card = hub.model_card(source, folder, self._windowed.subwords.unit, details)

    def _classify(self, texts: Sequence[str]) -> np.ndarray:
        probabilities = np.full((len(texts), len(self.classes)), np.nan)
        for i, windows in enumerate(self._windowed.read(texts, "logits")):
            if windows:
                logits = torch.stack([output for _, output in windows]).double()
                by_window = logits.softmax(-1) if self._exclusive else logits.sigmoid()
                probabilities[i] = by_window.mean(0).numpy()
        return probabilities
