"""Pseudo-surprisal from a masked model, with the rest of the word masked too.

This is PLL-word-l2r (Kauf and Ivanova 2023). It sees the text on both sides of a word, so it is
not a probability, and never shares a column name with surprisal.
"""

from collections.abc import Sequence

import numpy as np
import torch
from transformers import AutoConfig, AutoModelForMaskedLM

from psynorm.core.devices import choose_device, run_padded, to_device
from psynorm.core.errors import PsynormError
from psynorm.core.progress import progress_bar
from psynorm.core.ragged import expand, ranges_of, reduce_ranges, starts_of
from psynorm.models import hub
from psynorm.models.causal.engine import stack_layers
from psynorm.models.protocol import Flag, Passage, Request, Splits, TokenScores, cuts_inside_tokens
from psynorm.models.subwords import Encoded, Subwords
from psynorm.models.tuning import tune


class MaskedModel:
    def __init__(
        self,
        source: str,
        device: str = "auto",
        dtype: str = "float32",
        trust_remote_code: bool = False,
    ) -> None:
        folder = hub.locate(source, trust_remote_code)
        with hub.loading(source):
            config = AutoConfig.from_pretrained(folder, trust_remote_code=trust_remote_code)
            self.subwords = Subwords.load(folder, config, trust_remote_code)
            tokenizer = self.subwords.tokenizer
            self._specials = tokenizer.cls_token_id, tokenizer.sep_token_id, tokenizer.mask_token_id
            if hub.is_causal(config) or None in self._specials:
                raise PsynormError(f"{source} is not a masked model. Give it to --lm instead.")
            if max(self._specials) >= self.subwords.n_embeddings:
                raise PsynormError(
                    f"The tokenizer of {source} has a start, end or mask token that its weights "
                    "lack. Use the tokenizer that the model was trained with, or another model."
                )
            self._device = choose_device(device)
            self._network = hub.load_weights(
                AutoModelForMaskedLM,
                folder,
                dtype=getattr(torch, dtype),
                trust_remote_code=trust_remote_code,
            ).to(self._device)
        self.n_layers: int = config.num_hidden_layers
        self._width = config.hidden_size
        self.window = min(hub.positions(config), tokenizer.model_max_length) - 2
        self._batch_tokens = tune(self._network)
        details = f"{dtype} on {self._device.type}; window of {self.window} tokens"
        self.card = hub.model_card(source, folder, self.subwords.unit, details)

    def score(self, passages: Sequence[Passage], request: Request) -> TokenScores:
        encoded = self.subwords.encode([passage.text for passage in passages])
        first, stop = encoded.groups
        length = encoded.lengths[encoded.passage]
        text_start = starts_of(encoded.lengths)[encoded.passage]
        # In a text that is too long for the model, each token gets a window centred on it.
        size = np.minimum(length, self.window)
        tokens = np.arange(len(length))
        start = np.clip(tokens - self.window // 2, text_start, text_start + length - size)
        surprisal = np.full(len(tokens), np.nan)
        if not request.vectors_only:
            surprisal = self._pseudo_surprisal(encoded, start, size, _word_stops(encoded, passages))
        flags = encoded.flags | np.where(length > self.window, Flag.WINDOWED, 0)
        nothing = np.full(len(first), np.nan)
        # Pseudo-surprisal has no chain rule, so a token that spans two words cannot be divided.
        cut_group, cut_offset = cuts_inside_tokens(passages, *encoded.group_spans())
        scores = TokenScores(
            *encoded.group_spans(),
            reduce_ranges(np.add, surprisal, first, stop, np.nan),
            nothing,
            nothing,
            encoded.group_flags(flags),
            splits=Splits(cut_group, cut_offset, nothing[cut_group]),
        )
        if request.layers:
            scores.vectors = encoded.group_means(self._states(encoded, start, size, request.layers))
        return scores

    def _pseudo_surprisal(
        self, encoded: Encoded, start: np.ndarray, size: np.ndarray, word_stop: np.ndarray
    ) -> np.ndarray:
        surprisal = np.empty(len(start))

        def run_batch(tokens: np.ndarray) -> None:
            inputs = self._inputs(encoded, start[tokens], size[tokens], tokens, word_stop[tokens])
            rows = torch.arange(len(tokens), device=self._device)
            columns = to_device(tokens - start[tokens] + 1, self._device)

            def keep_masked(_module: object, _inputs: object, output: dict) -> None:
                # The output layer is a fifth of the work, and only one position needs it.
                output["last_hidden_state"] = output["last_hidden_state"][rows, columns][:, None]

            with self._network.base_model.register_forward_hook(keep_masked):
                log_probs = self._network(**inputs).logits[:, 0].float().log_softmax(-1)
            true_ids = to_device(encoded.ids[tokens], self._device)
            surprisal[tokens] = -log_probs[rows, true_ids].cpu().numpy()
            bar.update(len(tokens))

        with progress_bar("Masked model", len(size), "tokens") as bar:
            self._batch_tokens = run_padded(run_batch, size + 2, self._batch_tokens)
        return surprisal

    def _states(
        self, encoded: Encoded, start: np.ndarray, size: np.ndarray, layers: Sequence[int]
    ) -> np.ndarray:
        """Return hidden states with nothing masked. Each distinct window is run once."""
        states = np.empty((len(start), len(layers), self._width), np.float32)
        _, first_token, window_of = np.unique(start, return_index=True, return_inverse=True)

        def run_batch(windows: np.ndarray) -> None:
            heads = first_token[windows]
            inputs = self._inputs(encoded, start[heads], size[heads], heads, heads)
            output = self._network.base_model(**inputs, output_hidden_states=True)
            first, stop = ranges_of(window_of, windows)
            tokens, rows = expand(first, stop), np.repeat(np.arange(len(windows)), stop - first)
            positions = rows * inputs["input_ids"].shape[1] + tokens - start[tokens] + 1
            states[tokens] = stack_layers(output, layers).cpu().numpy()[positions]

        run_padded(run_batch, size[first_token] + 2, self._batch_tokens)
        return states

    def _inputs(
        self,
        encoded: Encoded,
        start: np.ndarray,
        size: np.ndarray,
        mask_from: np.ndarray,
        mask_stop: np.ndarray,
    ) -> dict[str, torch.Tensor]:
        """Build a padded row for each window: [CLS], its tokens with one range masked, [SEP]."""
        opening, closing, mask = self._specials
        column = np.arange(size.max() + 2)
        token = start[:, None] + column - 1
        masked = (mask_from[:, None] <= token) & (token < mask_stop[:, None])
        ids = np.where(masked, mask, encoded.ids.take(token, mode="clip"))
        ids[:, 0] = opening
        ids[column > size[:, None]] = closing
        real = (column <= size[:, None] + 1).astype(np.int64)
        return {
            "input_ids": to_device(ids, self._device),
            "attention_mask": to_device(real, self._device),
        }


def _word_stops(encoded: Encoded, passages: Sequence[Passage]) -> np.ndarray:
    """Return, for each token, the index just past the last token of its word."""
    stops = []
    for passage, first, length in zip(
        passages, starts_of(encoded.lengths), encoded.lengths, strict=True
    ):
        word = np.searchsorted(passage.cuts, encoded.end[first : first + length])
        stops.append(first + np.searchsorted(word, word, side="right"))
    return np.concatenate(stops)
