"""Turn the network's output into numbers for each token, sliding a window over long texts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from psynorm.core.devices import to_device
from psynorm.core.ragged import expand, ranges_of, starts_of
from psynorm.models.causal.engine import RULED_OUT, Engine, NetworkOutput
from psynorm.models.protocol import Request


@dataclass
class NextTokenFigures:
    """For each token, figures from the distribution over the token that comes next."""

    windowed: np.ndarray  # True if the start of the text was outside the window
    vectors: np.ndarray | None
    surprisal: np.ndarray  # of the actual next token
    entropy: np.ndarray
    boundary: np.ndarray  # log P(one of the boundary ids)
    end_probability: np.ndarray  # of the end token; NaN if the model has none
    subset_surprisal: np.ndarray  # one entry for each of the `subsets` given to `read`


def windows(length: int, size: int, opening: int) -> list[tuple[int, int, int]]:
    """Cover a long text with windows that overlap by half, as (start, first new token, stop).

    Every window after the first leaves room for the `opening` tokens, which are repeated.
    """
    found, stop = [(0, 0, min(length, size))], size
    context = math.ceil(size / 2)
    while stop < length:
        start = stop - context
        first_new, stop = stop, min(length, start + size - opening)
        found.append((start, first_new, stop))
    return found


def read(
    engine: Engine,
    ids: np.ndarray,
    lengths: np.ndarray,
    following: np.ndarray,
    *,
    window: int,
    opening: int,
    request: Request,
    end_id: int | None,
    cannot_end: np.ndarray,
    wanted: np.ndarray,
    boundary_ids: np.ndarray | None,
    subsets: Sequence[tuple[int, np.ndarray]],
) -> NextTokenFigures:
    """Run the network, and summarise the next-token distribution after each of the `ids`.

    Tokens that are not `wanted` get NaN, which spares the output layer.
    The end token is ruled out wherever `cannot_end` is true. Each of the `subsets`, in ascending
    order, is (token index, vocabulary ids), and asks for the total probability of those ids next.
    """
    source, is_new, lengths, windowed = _slide(lengths, window, opening)
    device, layers = engine.device, request.layers
    # Results stay on the device until the end, because each fetch would make a GPU wait.
    surprisal, entropy, boundary, end_probability = torch.full(
        (4, len(ids)), torch.nan, device=device
    )
    subset_values = torch.full((len(subsets),), torch.nan, device=device)
    scratch = torch.empty(0, device=device)  # reused, as allocating costs more than a softmax
    subset_tokens = np.array([token for token, _ in subsets], np.int64)
    is_boundary = None
    if boundary_ids is not None:
        is_boundary = torch.zeros(engine.vocabulary_size, device=device)
        is_boundary[to_device(boundary_ids, device)] = 1
    width = engine.network.config.get_text_config().hidden_size
    vectors = np.empty((len(ids), len(layers), width), np.float32) if layers else None

    def use(batch: NetworkOutput) -> None:
        new = is_new[batch.tokens]
        tokens, node = source[batch.tokens[new]], batch.node[new]
        if vectors is not None and batch.states is not None:
            vectors[tokens] = batch.states.cpu().numpy()[node]
        tokens, node = tokens[wanted[tokens]], node[wanted[tokens]]
        if not len(tokens):
            return
        # One text may end at a node where another goes on, so a node can need two rows.
        key = 2 * node + cannot_end[tokens]
        order = np.argsort(key, kind="stable")
        tokens, node = tokens[order], node[order]
        keys, row = np.unique(key[order], return_inverse=True)
        nodes, without_end = np.divmod(keys, 2)
        n_chunks = math.ceil(len(nodes) / engine.logit_rows)
        for chunk in np.array_split(np.arange(len(nodes)), n_chunks):
            mine = slice(*np.searchsorted(row, [chunk[0], chunk[-1] + 1]))
            rows, places = row[mine] - chunk[0], tokens[mine]
            logits = batch.logits(to_device(nodes[chunk], device))
            if without_end[chunk].any():
                going_on = to_device(np.flatnonzero(without_end[chunk]), device)
                logits[:, end_id].index_fill_(0, going_on, RULED_OUT)
            log_probs = torch.log_softmax(logits, -1, out=scratch.resize_(logits.shape))
            first, stop = ranges_of(subset_tokens, places)
            for i, at in zip(expand(first, stop), np.repeat(rows, stop - first), strict=True):
                subset_values[i] = -log_probs[at, to_device(subsets[i][1], device)].logsumexp(0)
            at_rows, at_places = to_device(rows, device), to_device(places, device)
            surprisal[at_places] = -log_probs[at_rows, to_device(following[places], device)]
            probs = torch.exp(log_probs, out=logits)
            if end_id is not None:
                end_probability[at_places] = probs[at_rows, end_id]
            if is_boundary is not None:
                boundary[at_places] = (probs @ is_boundary).log()[at_rows]
            entropy[at_places] = -probs.mul_(log_probs).sum(-1)[at_rows]
            del logits, probs  # so that the next chunk can have their memory

    engine.run(ids[source], lengths, use, layers)
    request.meanwhile()
    fetched = [
        each.cpu().numpy().astype(float)
        for each in (surprisal, entropy, boundary, end_probability, subset_values)
    ]
    return NextTokenFigures(windowed, vectors, *fetched)


def _slide(
    lengths: np.ndarray, size: int, opening: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Replace each text that is longer than `size` by overlapping windows, laid end to end.

    Returns four arrays: the original token at each position; whether its values are taken there,
    and not from an earlier window; each window's length; and, for each original token, whether its
    window lacks the start of its text.
    """
    first = starts_of(lengths)
    kept = np.minimum(lengths, size)
    source, sizes = [expand(first, first + kept)], list(kept)
    is_new = [np.ones(kept.sum(), bool)]
    for text in np.flatnonzero(lengths > size):
        for start, new, stop in windows(lengths[text], size, opening)[1:]:
            slots = np.append(np.arange(opening), np.arange(start, stop))
            source.append(first[text] + slots)
            is_new.append(slots >= new)
            sizes.append(len(slots))
    windowed = expand(np.zeros_like(lengths), lengths) >= size
    return np.concatenate(source), np.concatenate(is_new), np.array(sizes, np.int64), windowed
