"""Fit the BiLSTM, and stop when it no longer improves on texts that it has not seen."""

import copy
import math
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple, cast

import numpy as np
import pandas as pd
import torch
from torch import nn
from torch.optim.swa_utils import AveragedModel, get_ema_multi_avg_fn

from psynorm.core.devices import choose_device
from psynorm.core.errors import PsynormError, explaining_os_errors
from psynorm.core.progress import progress_bar
from psynorm.models.classifier import in_chunks
from psynorm.models.classifier.features import Features
from psynorm.models.classifier.network import BiLSTM
from psynorm.training.classifier_examples import LabelledTexts
from psynorm.training.options import BiLstmOptions

_BATCH_TEXTS = 32
_LEARNING_RATE, _WEIGHT_DECAY = 2e-3, 0.05
_KEPT_SHARE, _NEVER_THINNED = 0.35, 24  # see _Trainer._thinned
_LEAST_GAIN = 1e-3  # a smaller fall in validation loss does not count as an improvement


class _Examples(NamedTuple):
    sequences: Sequence[np.ndarray]
    labels: np.ndarray  # class numbers

    def take(self, indices: np.ndarray) -> "_Examples":
        return _Examples([self.sequences[i] for i in indices], self.labels[indices])


def train(
    texts: LabelledTexts, features: Features, settings: BiLstmOptions, device: str
) -> tuple[BiLSTM, pd.DataFrame, pd.DataFrame]:
    """Return the network, a table of each epoch's figures, and the validation predictions."""
    chosen_device = choose_device(device)
    _require_fit(features, texts.rows["prepared"])
    with _stored_sequences(features, texts.rows["prepared"].tolist()) as sequences:
        unread = np.array([not len(each) for each in sequences])
        texts.leave_out(unread, f"{features.card.name} does not know its words")
        classes = np.array(texts.classes())
        labels = np.searchsorted(classes, texts.rows["label"].tolist())
        examples = _Examples([each for each in sequences if len(each)], labels)
        held = texts.choose_validation(settings)
        training, validation = (examples.take(np.flatnonzero(part)) for part in (~held, held))
        network, history = _fit(training, validation, settings, chosen_device)
        probabilities = np.exp(network.log_probabilities(validation.sequences))
    answers = texts.rows.loc[held, ["row", "text", "label"]].reset_index(drop=True)
    answers["predicted"] = classes[probabilities.argmax(axis=1)]
    by_class = pd.DataFrame(probabilities, columns=classes).add_prefix("p_")
    return network, history, answers.join(by_class)


def _require_fit(features: Features, texts: pd.Series) -> None:
    sample = [text[:100] for text in texts[:: 1 + len(texts) // 20]]
    if sum(not len(each) for each in features.sequences(sample)) > len(sample) / 2:
        raise PsynormError(
            f"{features.card.name} does not know the words of most of the texts. "
            "Choose vectors or a model, and a --segmenter, of their language."
        )


@contextmanager
def _stored_sequences(features: Features, texts: Sequence[str]) -> Iterator[list[np.ndarray]]:
    """Compute each text's vectors once, and keep them on disk: they may not fit in memory."""
    lengths: list[int] = []
    with tempfile.TemporaryFile() as file:
        failure = f"Cannot keep the texts' vectors in {tempfile.gettempdir()}"
        with explaining_os_errors(
            failure, "Free some disk space, or set TMPDIR to another folder."
        ):
            with progress_bar("Reading the texts", len(texts), "texts") as bar:
                for chunk in in_chunks(texts):
                    for sequence in features.sequences(chunk):
                        file.write(sequence.astype(np.float16).tobytes())
                        lengths.append(len(sequence))
                    bar.update(len(chunk))
            file.write(bytes(2 * features.width))  # an empty file cannot be mapped
            file.flush()
        stored = np.asarray(np.memmap(file, np.float16, "r")).reshape(-1, features.width)
        yield np.split(stored, np.cumsum(lengths))[:-1]


def _fit(
    training: _Examples, validation: _Examples, settings: BiLstmOptions, device: torch.device
) -> tuple[BiLSTM, pd.DataFrame]:
    """Return the network from the epoch with the lowest validation loss, and all the figures."""
    history: list[dict[str, float]] = []
    best_epoch, best_loss = 0, np.inf
    with (
        torch.random.fork_rng(devices=[device] if device.type == "cuda" else []),
        torch.enable_grad(),
        _one_thread(),
        progress_bar("Training", None, "epochs") as bar,
    ):
        torch.manual_seed(settings.seed)
        trainer = _Trainer(training, np.random.default_rng(settings.seed), device)
        for epoch in range(1, settings.epochs + 1):
            figures = trainer.run_epoch()
            answers = trainer.smoothed.log_probabilities(validation.sequences)
            figures |= _figures("validation", answers, validation.labels)
            history.append({"epoch": epoch, **figures})
            bar.update()
            if epoch == 1 or figures["validation_loss"] < best_loss - _LEAST_GAIN:
                best_epoch, best_loss = epoch, figures["validation_loss"]
                best = copy.deepcopy(trainer.smoothed)
            elif epoch - best_epoch >= settings.patience:
                break
    return best, pd.DataFrame(history).assign(kept=lambda table: table["epoch"] == best_epoch)


@contextmanager
def _one_thread() -> Iterator[None]:
    """Use one thread. Training steps are so small that threads mostly wait for each other."""
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(before)


class _Trainer:
    def __init__(self, examples: _Examples, random: np.random.Generator, device: torch.device):
        self._examples, self._random = examples, random
        self._lengths = np.array([len(each) for each in examples.sequences])
        # A small set gets small batches, so that an epoch still has steps enough to learn.
        self._batch_size = int(np.clip(len(self._lengths) // 32, 2, _BATCH_TEXTS))
        counts = np.bincount(examples.labels)
        self._network = BiLSTM(examples.sequences[0].shape[1], len(counts))
        self._network.standardise_like(examples.sequences[:: 1 + self._lengths.sum() // 30_000])
        self._network.to(device)
        # Classes count equally, so their shares of the table do not tilt the probabilities.
        self._weights = torch.tensor(counts.mean() / counts, dtype=torch.float32, device=device)
        self._optimiser = torch.optim.AdamW(
            self._network.parameters(), _LEARNING_RATE, weight_decay=_WEIGHT_DECAY
        )
        # The weights that are judged and kept are a running mean over about half an epoch.
        decay = 1 - 2 * self._batch_size / max(len(self._lengths), 4 * self._batch_size)
        self._average = AveragedModel(self._network, multi_avg_fn=get_ema_multi_avg_fn(decay))
        self.smoothed = cast(BiLSTM, self._average.module)

    def run_epoch(self) -> dict[str, float]:
        self._network.train()
        answers = np.empty((len(self._lengths), len(self._weights)))
        for batch in self._batches():
            sequences, labels = self._examples.take(batch)
            logits = self._network([self._thinned(each) for each in sequences])
            truth = torch.from_numpy(labels).to(logits.device)
            losses = nn.functional.cross_entropy(logits, truth, self._weights, reduction="none")
            self._optimiser.zero_grad()
            losses.mean().backward()
            nn.utils.clip_grad_norm_(self._network.parameters(), 1.0)
            self._optimiser.step()
            self._average.update_parameters(self._network)
            answers[batch] = logits.detach().log_softmax(-1).cpu().numpy()
        return _figures("training", answers, self._examples.labels)

    def _batches(self) -> list[np.ndarray]:
        """Group texts of similar length to limit padding, with noise so that epochs differ."""
        order = np.argsort(self._lengths * self._random.uniform(0.85, 1.15, len(self._lengths)))
        batches = np.array_split(order, math.ceil(len(order) / self._batch_size))
        return [batches[i] for i in self._random.permutation(len(batches))]

    def _thinned(self, sequence: np.ndarray) -> np.ndarray:
        """Drop a random part of a long text's vectors, so that it cannot be learnt by heart."""
        kept = max(_NEVER_THINNED, round(len(sequence) * _KEPT_SHARE))
        return sequence[np.sort(self._random.permutation(len(sequence))[:kept])]


def _figures(part: str, log_probabilities: np.ndarray, labels: np.ndarray) -> dict[str, float]:
    """Return loss and accuracy. Every class counts equally in the loss, as it does in training."""
    losses = -log_probabilities[np.arange(len(labels)), labels]
    return {
        f"{part}_loss": float(np.mean(np.bincount(labels, losses) / np.bincount(labels))),
        f"{part}_accuracy": float(np.mean(log_probabilities.argmax(axis=1) == labels)),
    }
