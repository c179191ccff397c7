"""Compute each distinct prefix once: "He ate rice" and "He ate soup" share "He ate".

Sorted sequences are merged into a tree, whose nodes go through the network as one unpadded
sequence. A node's position is its depth, and it attends to its ancestors alone.
"""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from torch.nn import functional

from psynorm.core.devices import to_device
from psynorm.core.ragged import expand, reduce_ranges, starts_of

ATTENTION_NAME = "psynorm_prefix_tree"


def shared_lengths(ids: np.ndarray, lengths: np.ndarray) -> np.ndarray:
    """Count the leading tokens that each sequence has in common with the one before it."""
    first = starts_of(lengths)
    depth = expand(np.zeros_like(lengths), lengths)
    length_before = np.repeat(np.append(0, lengths[:-1]), lengths)
    same = (depth < length_before) & (ids == ids[np.arange(len(ids)) - length_before])
    differs_at = np.where(same, np.repeat(lengths, lengths), depth)
    return reduce_ranges(np.minimum, differs_at, first, first + lengths, 0)


@dataclass
class Tree:
    """Nodes are numbered depth first, so a node's descendants follow it without a gap."""

    ids: np.ndarray  # each node's token id
    depth: np.ndarray  # each node's position in its sequence
    subtree_stop: np.ndarray  # for each node, the number just past its last descendant
    origin: np.ndarray  # for each node, the index of the input token that created it
    node: np.ndarray  # for each input token, its node

    @classmethod
    def of(cls, ids: np.ndarray, lengths: np.ndarray) -> "Tree":
        depth = expand(np.zeros_like(lengths), lengths)
        is_new = depth >= np.repeat(shared_lengths(ids, lengths), lengths)
        # A shared token takes the latest new node at its depth.
        by_depth = np.argsort(depth, kind="stable")
        latest = np.maximum.accumulate(np.where(is_new[by_depth], np.arange(len(ids)), 0))
        node = np.empty_like(ids)
        node[by_depth] = (np.cumsum(is_new) - 1)[by_depth[latest]]
        origin = np.flatnonzero(is_new)
        subtree_stop = np.zeros(len(origin), np.int64)
        np.maximum.at(subtree_stop, node, np.repeat(node[np.cumsum(lengths) - 1] + 1, lengths))
        return cls(ids[origin], depth[origin], subtree_stop, origin, node)


@dataclass
class Blocks:
    """Split attention into blocks of consecutive nodes, to avoid one huge square mask.

    A block needs to attend only to its own nodes and to the ancestors of its first node.
    """

    keys: torch.Tensor  # blocks x keys: node numbers
    mask: torch.Tensor  # blocks x 1 x queries x keys

    @classmethod
    def of(cls, tree: Tree, device: torch.device, dtype: torch.dtype) -> "Blocks | None":
        """Return None for a tree with no branches, where plain causal attention is enough."""
        count = len(tree.ids)
        if tree.depth[-1] == count - 1:
            return None
        # Each block copies its ancestors, so a deeper tree gets fewer and wider blocks.
        width = 24 * (1 + int(tree.depth.max()) // 72)
        heads = np.arange(0, count, width)
        steps = np.arange(8 * math.ceil(tree.depth[heads].max() / 8))
        is_ancestor = steps < tree.depth[heads, None]
        root = (tree.origin - tree.depth)[heads, None]
        ancestors = tree.node[np.where(is_ancestor, root + steps, 0)]
        queries = heads[:, None] + np.arange(width)
        own = np.minimum(queries, count - 1)  # the last block is padded with its last node
        keys = np.hstack([ancestors, own])
        stops = np.where(np.hstack([is_ancestor, queries < count]), tree.subtree_stop[keys], 0)
        query, key, stop = (to_device(each, device) for each in (own, keys, stops))
        visible = (key[:, None] <= query[..., None]) & (query[..., None] < stop[:, None])
        # Not -inf, which GPU kernels can turn into NaN where a whole tile of keys is hidden.
        return cls(key, torch.where(visible, 0.0, -1e9).to(dtype)[:, None])


def attend(
    module: torch.nn.Module,
    query: torch.Tensor,
    key: torch.Tensor,
    value: torch.Tensor,
    attention_mask: None,
    *,
    blocks: Blocks | None,
    scaling: float | None = None,
    **_: Any,
) -> tuple[torch.Tensor, None]:
    """An attention function for transformers. Inputs are 1 x heads x nodes x width."""
    _batch, heads, count, width = query.shape
    if (repeats := heads // key.shape[1]) > 1:
        key, value = key.repeat_interleave(repeats, 1), value.repeat_interleave(repeats, 1)
    if blocks is None:
        output = functional.scaled_dot_product_attention(
            query, key, value, is_causal=True, scale=scaling
        )
        return output.transpose(1, 2), None

    def in_blocks(by_node: torch.Tensor) -> torch.Tensor:
        return by_node.view(len(blocks.keys), -1, heads, width).transpose(1, 2)

    query, key, value = (each[0].transpose(0, 1) for each in (query, key, value))
    output = functional.scaled_dot_product_attention(
        in_blocks(functional.pad(query, (0, 0, 0, 0, 0, -count % blocks.mask.shape[2]))),
        in_blocks(key.index_select(0, blocks.keys.flatten())),
        in_blocks(value.index_select(0, blocks.keys.flatten())),
        attn_mask=blocks.mask,
        scale=scaling,
    )
    return output.transpose(1, 2).reshape(1, -1, heads, width)[:, :count], None
