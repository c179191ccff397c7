"""GPT-2's network, for the prefix tree. Every preset's model is a GPT-2.

transformers has the same network, but importing its modelling code takes longer than scoring a
few edited sentences does. Any model that is at all unusual is still left to transformers.
"""

from pathlib import Path
from typing import Any, NamedTuple

import torch
from safetensors.torch import load_file
from torch import nn

from psynorm.models.causal.prefix_tree import Blocks, attend
from psynorm.models.hub_files import weight_files

# The settings that change the computation, and the values of each that are computed here.
_USUAL: dict[str, list[object]] = {
    "model_type": ["gpt2"],
    "activation_function": ["gelu_new", "gelu_pytorch_tanh"],
    "scale_attn_weights": [True],
    "scale_attn_by_inverse_layer_idx": [False],
    "add_cross_attention": [False],
    "tie_word_embeddings": [True],
    "quantization_config": [None],
}
_OLD_MASKS = (".attn.bias", ".attn.masked_bias")  # older files hold these, and nothing reads them


def load_gpt2(folder: Path, config: Any, dtype: torch.dtype) -> "Gpt2 | None":
    """Load a plain GPT-2. Return None for any other model, or if its weights do not fit."""
    files = weight_files(folder)
    is_usual = all(getattr(config, name, None) in values for name, values in _USUAL.items())
    if not is_usual or len(files) != 1 or (folder / "adapter_config.json").exists():
        return None
    if files[0].suffix == ".safetensors":
        saved = load_file(files[0])
    else:
        saved = torch.load(files[0], map_location="cpu", weights_only=True)
    weights = {
        # GPT-2's files hold each block's matrices as inputs x outputs, the reverse of nn.Linear.
        name.removeprefix("transformer."): (values.T if _is_matrix(name) else values).to(dtype)
        for name, values in saved.items()
        if not name.endswith(_OLD_MASKS)
    }
    head = weights.pop("lm_head.weight", None)
    with torch.device("meta"):  # so that no memory is taken, or filled with random numbers
        body = _Body(config)
    if _shapes(weights) != _shapes(body.state_dict()):
        return None
    if head is not None and not torch.equal(head, weights["wte.weight"]):
        return None
    body.load_state_dict(weights, assign=True)
    return Gpt2(config, body).requires_grad_(False)


class Gpt2(nn.Module):
    """Offers what `Engine` uses of a transformers model, under the same names."""

    def __init__(self, config: Any, body: "_Body") -> None:
        super().__init__()
        self.config, self.base_model = config, body
        self.lm_head = nn.Linear(config.n_embd, config.vocab_size, bias=False, device="meta")
        self.lm_head.weight = body.wte.weight

    @property
    def device(self) -> torch.device:
        return self.base_model.wte.weight.device

    @property
    def dtype(self) -> torch.dtype:
        return self.base_model.wte.weight.dtype

    def get_output_embeddings(self) -> nn.Module:
        return self.lm_head


class _Output(NamedTuple):
    last_hidden_state: torch.Tensor
    hidden_states: list[torch.Tensor]


class _Body(nn.Module):
    """The layers have the names that they have in the model's file."""

    def __init__(self, config: Any) -> None:
        super().__init__()
        self.wte = nn.Embedding.from_pretrained(torch.empty(config.vocab_size, config.n_embd))
        self.wpe = nn.Embedding.from_pretrained(torch.empty(config.n_positions, config.n_embd))
        self.h = nn.ModuleList(_Block(config) for _ in range(config.n_layer))
        self.ln_f = nn.LayerNorm(config.n_embd, config.layer_norm_epsilon)

    def forward(
        self,
        input_ids: torch.Tensor,
        position_ids: torch.Tensor,
        blocks: Blocks | None,
        use_cache: bool,
        output_hidden_states: bool,
    ) -> _Output:
        states, kept = self.wte(input_ids) + self.wpe(position_ids), []
        for block in self.h:
            if output_hidden_states:
                kept.append(states)
            states = block(states, blocks)
        states = self.ln_f(states)
        return _Output(states, [*kept, states])


class _Block(nn.Module):
    def __init__(self, config: Any) -> None:
        super().__init__()
        self.ln_1 = nn.LayerNorm(config.n_embd, config.layer_norm_epsilon)
        self.attn = _Attention(config.n_embd, config.n_head)
        self.ln_2 = nn.LayerNorm(config.n_embd, config.layer_norm_epsilon)
        self.mlp = _FeedForward(config.n_embd, config.n_inner or 4 * config.n_embd)

    def forward(self, states: torch.Tensor, blocks: Blocks | None) -> torch.Tensor:
        states = states + self.attn(self.ln_1(states), blocks)
        return states + self.mlp(self.ln_2(states))


class _Attention(nn.Module):
    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self._heads = heads
        self.c_attn, self.c_proj = nn.Linear(width, 3 * width), nn.Linear(width, width)

    def forward(self, states: torch.Tensor, blocks: Blocks | None) -> torch.Tensor:
        by_head = self.c_attn(states).unflatten(-1, (3, self._heads, -1))
        query, key, value = by_head.permute(2, 0, 3, 1, 4)  # each 1 x heads x nodes x width
        attended, _ = attend(self, query, key, value, None, blocks=blocks)
        return self.c_proj(attended.flatten(2))


class GELUTanh(nn.GELU):
    """`kernels.swap_layers` knows this activation by its name in transformers."""


class _FeedForward(nn.Module):
    def __init__(self, width: int, inner: int) -> None:
        super().__init__()
        self.c_fc, self.c_proj = nn.Linear(width, inner), nn.Linear(inner, width)
        self.act = GELUTanh("tanh")

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        return self.c_proj(self.act(self.c_fc(states)))


def _is_matrix(name: str) -> bool:
    return name.endswith(("c_attn.weight", "c_proj.weight", "c_fc.weight"))


def _shapes(weights: dict[str, torch.Tensor]) -> dict[str, torch.Size]:
    return {name: values.shape for name, values in weights.items()}
