"""The BiLSTM: a sequence of vectors in, a score for each class out."""

from collections.abc import Iterator, Sequence

import numpy as np
import torch
from torch import nn

from psynorm.core.devices import full_precision

_DROPOUT = 0.3
_BATCH_VECTORS = 8192


class BiLSTM(nn.Module):
    centre: torch.Tensor
    scale: torch.Tensor

    def __init__(self, width: int, n_classes: int, hidden: int = 64) -> None:
        super().__init__()
        self._n_classes = n_classes
        self.register_buffer("centre", torch.zeros(width))
        self.register_buffer("scale", torch.ones(width))
        self.narrow = nn.Sequential(nn.Linear(width, 2 * hidden), nn.ReLU(), nn.Dropout(_DROPOUT))
        # Two one-way LSTMs, each of which meets the padding last. One bidirectional LSTM would need
        # PyTorch's packed sequences, which are far slower.
        self.forwards = nn.LSTM(2 * hidden, hidden, batch_first=True)
        self.backwards = nn.LSTM(2 * hidden, hidden, batch_first=True)
        self.decide = nn.Sequential(nn.Dropout(_DROPOUT), nn.Linear(4 * hidden, n_classes))

    def standardise_like(self, sequences: Sequence[np.ndarray]) -> None:
        """Take each dimension's mean and spread from these sequences."""
        sample = torch.from_numpy(np.concatenate(sequences)).float()
        self.centre.copy_(sample.mean(0))
        self.scale.copy_(sample.std(0, correction=0) + 0.01 * sample.std() + 1e-9)

    def forward(self, sequences: Sequence[np.ndarray]) -> torch.Tensor:
        """Return logits, computed from the mean and the maximum of each direction's states."""
        device = self.centre.device
        lengths = torch.tensor([len(each) for each in sequences], device=device)[:, None]
        vectors = torch.from_numpy(np.concatenate(sequences)).to(device).float()
        narrowed = self.narrow(vectors.sub_(self.centre).div_(self.scale))
        position = torch.arange(int(lengths.max()), device=device)
        real = (position < lengths)[..., None]
        position = torch.minimum(position, lengths - 1)
        first = lengths.cumsum(0) - lengths
        forwards, _ = self.forwards(nn.functional.embedding(first + position, narrowed))
        last = first + lengths - 1
        backwards, _ = self.backwards(nn.functional.embedding(last - position, narrowed))
        states = torch.cat([forwards, backwards], -1)
        mean = (states * real).sum(1) / lengths
        return self.decide(torch.cat([mean, states.masked_fill(~real, -1).amax(1)], -1))

    def log_probabilities(self, sequences: Sequence[np.ndarray]) -> np.ndarray:
        """Classify the sequences with dropout off. An empty sequence gets NaN."""
        self.eval()
        answers = np.full((len(sequences), self._n_classes), np.nan)
        with full_precision():
            for batch in _like_lengths(np.array([len(each) for each in sequences], np.int64)):
                logits = self([sequences[i] for i in batch]).cpu().double()
                answers[batch] = logits.log_softmax(-1).numpy()
        return answers


def _like_lengths(lengths: np.ndarray) -> Iterator[np.ndarray]:
    waiting = np.argsort(-lengths, kind="stable")[: np.count_nonzero(lengths)]
    while len(waiting):
        batch, waiting = np.split(waiting, [max(1, _BATCH_VECTORS // lengths[waiting[0]])])
        yield batch
