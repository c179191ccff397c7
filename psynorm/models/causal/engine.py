"""Run a causal network over many token sequences, in batches that fit the device."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from psynorm.core.devices import (
    full_precision,
    padded_costs,
    run_shrinking,
    to_device,
)
from psynorm.core.progress import progress_bar
from psynorm.core.ragged import expand, starts_of
from psynorm.models.causal.prefix_tree import Blocks, Tree, shared_lengths
from psynorm.models.tuning import tune

# Architectures that take positions from position_ids, attend to the whole past, and use their
# output layer's logits as they are. Any other takes plain batches.
TREE_ARCHITECTURES = ("gpt2", "gpt_neox", "llama", "mistral", "qwen2", "qwen3")

# Logits are made and used a few rows at a time, so memory does not grow with the text.
_CPU_LOGITS = 3_600_000  # few enough for the processor's cache
_LOGITS_A_TOKEN = 3500  # on a GPU, for each token of a batch
_PLAIN_LOGITS = 1 << 26
RULED_OUT = -1e9  # the logit of an impossible token; -inf would make the entropy NaN


def can_share_prefixes(config: Any) -> bool:
    windowed = getattr(config, "sliding_window", None) is not None
    own_code = getattr(config, "auto_map", None) is not None
    return config.model_type in TREE_ARCHITECTURES and not windowed and not own_code


@dataclass
class NetworkOutput:
    """The network's output for some of the sequences.

    A "node" is one position that the network computed. Sequences that begin alike may share nodes.
    """

    tokens: np.ndarray  # indices into the ids given to `run`
    node: np.ndarray  # the node of each
    logits: Callable[[torch.Tensor], torch.Tensor]  # of the given nodes, in float32
    states: torch.Tensor | None  # nodes x requested layers x width


class Engine:
    def __init__(self, network: Any, shares_prefixes: bool) -> None:
        self.network = network
        self.device, self._dtype = network.device, network.dtype
        self.shares_prefixes = shares_prefixes
        self.vocabulary_size = network.config.get_text_config().vocab_size
        self.batch_tokens = tune(network)
        logits = _CPU_LOGITS if self.device.type == "cpu" else self.batch_tokens * _LOGITS_A_TOKEN
        self.logit_rows = max(128, logits // self.vocabulary_size)
        if not shares_prefixes:
            self.batch_tokens = min(self.batch_tokens, _PLAIN_LOGITS // self.vocabulary_size)

    def run(
        self,
        ids: np.ndarray,
        lengths: np.ndarray,
        use: Callable[[NetworkOutput], None],
        layers: Sequence[int] = (),
    ) -> None:
        """Call `use` on batches that cover the sequences, which lie end to end in `ids`."""
        first = starts_of(lengths)
        order, cost = self._plan(ids, first, lengths)
        forward = self._forward_tree if self.shares_prefixes else self._forward_plain

        def run_batch(chosen: slice) -> None:
            sequences = order[chosen]
            tokens = expand(first[sequences], (first + lengths)[sequences])
            use(forward(tokens, ids[tokens], lengths[sequences], layers))
            bar.update(len(sequences))

        with full_precision(), progress_bar("Neural model", len(order), "texts") as bar:
            self.batch_tokens = run_shrinking(run_batch, cost, self.batch_tokens)

    def next_log_probs(self, sequences: Sequence[Sequence[int]]) -> torch.Tensor:
        """Return a row of next-token log probabilities for each sequence, on the CPU."""
        lengths = np.array([len(each) for each in sequences])
        owner = np.full(lengths.sum(), -1)
        owner[np.cumsum(lengths) - 1] = np.arange(len(sequences))
        log_probs = np.empty((len(sequences), self.vocabulary_size), np.float32)

        def keep_last(batch: NetworkOutput) -> None:
            last = owner[batch.tokens] >= 0
            logits = batch.logits(to_device(batch.node[last], self.device))
            log_probs[owner[batch.tokens[last]]] = logits.log_softmax(-1).cpu().numpy()

        self.run(np.concatenate(sequences), lengths, keep_last)
        return torch.from_numpy(log_probs)

    def _plan(
        self, ids: np.ndarray, first: np.ndarray, lengths: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """Order the sequences so that batches waste little work. Also return each one's cost.

        With shared prefixes the order is alphabetical; otherwise it is by length, to limit padding.
        """
        filled = np.flatnonzero(lengths)
        if not self.shares_prefixes:
            order = filled[np.argsort(-lengths[filled], kind="stable")]
            return order, padded_costs(lengths[order], self.batch_tokens)
        packed = ids.astype(">u4").tobytes()  # big-endian bytes sort as the numbers do
        spans = zip((4 * first[filled]).tolist(), (4 * lengths[filled]).tolist(), strict=True)
        keys = [packed[start : start + size] for start, size in spans]
        order = filled[sorted(range(len(keys)), key=keys.__getitem__)]
        in_order = ids[expand(first[order], (first + lengths)[order])]
        return order, lengths[order] - shared_lengths(in_order, lengths[order])

    def _forward_tree(
        self, tokens: np.ndarray, ids: np.ndarray, lengths: np.ndarray, layers: Sequence[int]
    ) -> NetworkOutput:
        tree = Tree.of(ids, lengths)
        output = self.network.base_model(
            input_ids=to_device(tree.ids, self.device)[None],
            position_ids=to_device(tree.depth, self.device)[None],
            blocks=Blocks.of(tree, self.device, self._dtype),
            use_cache=False,
            output_hidden_states=bool(layers),
        )
        last, head = output.last_hidden_state[0], self.network.get_output_embeddings()
        states = stack_layers(output, layers) if layers else None
        return NetworkOutput(tokens, tree.node, lambda nodes: head(last[nodes]).float(), states)

    def _forward_plain(
        self, tokens: np.ndarray, ids: np.ndarray, lengths: np.ndarray, layers: Sequence[int]
    ) -> NetworkOutput:
        # Padding goes on the right, where no real token can see it.
        real = np.arange(lengths.max()) < lengths[:, None]
        padded = np.zeros(real.shape, np.int64)
        padded[real] = ids
        output = self.network(
            input_ids=to_device(padded, self.device),
            attention_mask=to_device(real.astype(np.int64), self.device),
            use_cache=False,
            output_hidden_states=bool(layers),
        )
        logits = output.logits.flatten(0, 1)
        return NetworkOutput(
            tokens,
            np.flatnonzero(real),
            lambda nodes: logits[nodes].float().clamp_(min=RULED_OUT),
            stack_layers(output, layers) if layers else None,
        )


def stack_layers(output: Any, layers: Sequence[int]) -> torch.Tensor:
    """Return the chosen hidden states as one tensor of positions x layers x width."""
    return torch.stack([output.hidden_states[layer].flatten(0, 1) for layer in layers], 1).float()
