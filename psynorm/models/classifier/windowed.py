"""Run a transformers network over texts of any length, one window at a time."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch.nn.utils.rnn import pad_sequence

from psynorm.core.devices import choose_device, run_padded
from psynorm.models import hub
from psynorm.models.subwords import Subwords
from psynorm.models.tuning import tune
from psynorm.text.script import is_punctuation

_LONGEST_WINDOW = 2048
# A text is not classified if the model lacks more than this share of its tokens. English BERT knows
# a few hundred hanzi, and would otherwise give any Chinese text a plausible answer.
_MOST_FOREIGN = 1 / 3


class WindowedNetwork:
    """A network with its tokenizer. Create it inside `hub.loading`, which reports failures."""

    def __init__(self, network: Any, folder: Path, device: str, always_start: bool) -> None:
        config = network.config
        tokenizer = hub.load_tokenizer(folder)
        self.opening, self._closing = _special_tokens(tokenizer)
        if always_start and not self.opening and tokenizer.bos_token_id is not None:
            self.opening = [tokenizer.bos_token_id]
        positions = min(hub.positions(config), tokenizer.model_max_length, _LONGEST_WINDOW)
        self.window = positions - len(self.opening) - len(self._closing)
        self.subwords = Subwords.load(folder, config, trust_remote_code=False)
        # A left-to-right classifier finds the last token by the padding that follows it.
        self._padding = getattr(config, "pad_token_id", None)
        self._device = choose_device(device)
        self._network = network.to(self._device)
        self._batch_tokens = tune(network)
        if self._padding is None and not always_start:
            self._batch_tokens = 1

    def read(self, texts: Sequence[str], output: str) -> list[list[tuple[int, torch.Tensor]]]:
        """Return, for each text, its windows as (number of tokens, the network's named output).

        A text that the model cannot read has no windows.
        """
        by_text = [
            np.array_split(ids, math.ceil(len(ids) / self.window)) if len(ids) else []
            for ids in self._readable_ids(texts)
        ]
        outputs = iter(self._run([window for each in by_text for window in each], output))
        return [[(len(window), next(outputs)) for window in each] for each in by_text]

    def _readable_ids(self, texts: Sequence[str]) -> list[np.ndarray]:
        encoded = self.subwords.encode(texts)
        owner, start, end = encoded.group_spans()
        spans = zip(owner, start, end, strict=True)
        wordlike = np.array([not is_punctuation(texts[i][a:b]) for i, a, b in spans], bool)
        n_wordlike = np.bincount(owner[wordlike], minlength=len(texts))
        n_foreign = np.bincount(owner[wordlike & encoded.foreign_groups()], minlength=len(texts))
        readable = (n_wordlike > 0) & (n_foreign <= _MOST_FOREIGN * n_wordlike)
        ids = np.split(encoded.ids, np.cumsum(encoded.lengths)[:-1])
        return [each if fits else each[:0] for each, fits in zip(ids, readable, strict=True)]

    def _run(self, windows: list[np.ndarray], output: str) -> list[torch.Tensor]:
        rows = [torch.tensor([*self.opening, *ids.tolist(), *self._closing]) for ids in windows]
        lengths = np.array([len(row) for row in rows], np.int64)
        outputs: dict[int, torch.Tensor] = {}

        def run_batch(chosen: np.ndarray) -> None:
            batch = [rows[i] for i in chosen]
            ids = pad_sequence(batch, batch_first=True, padding_value=self._padding or 0)
            real = pad_sequence([torch.ones_like(row) for row in batch], batch_first=True)
            result = self._network(ids.to(self._device), attention_mask=real.to(self._device))
            outputs.update(zip(chosen, result[output].cpu(), strict=True))

        self._batch_tokens = run_padded(run_batch, lengths, self._batch_tokens)
        return [outputs[i] for i in range(len(rows))]


def _special_tokens(tokenizer: Any) -> tuple[list[int], list[int]]:
    """Return the ids that the tokenizer puts before a text, and those that it puts after."""
    encoding = tokenizer("1", return_special_tokens_mask=True)
    typed = np.flatnonzero(np.array(encoding["special_tokens_mask"]) == 0)
    return encoding["input_ids"][: typed[0]], encoding["input_ids"][typed[-1] + 1 :]
