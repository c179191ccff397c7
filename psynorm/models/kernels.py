"""Interchangeable linear layers for the CPU. They change the speed, and not the results.

PyTorch's default matrix product reaches under half of some processors' peak rate, where oneDNN,
which PyTorch also ships, comes close to it. `tuning.py` chooses between them.
"""

from typing import Any

import torch
from torch import nn
from transformers.pytorch_utils import Conv1D

# Architectures that only ever call their linear layers. Others may read a layer's `weight`
# directly, which our replacement layers do not have.
_ARCHITECTURES = (
    *("gpt2", "gpt_neox", "llama", "mistral", "qwen2", "qwen3"),
    *("bert", "distilbert", "electra", "roberta", "xlm-roberta"),
)
_TANH_GELUS = ("NewGELUActivation", "GELUTanh", "FastGELUActivation")


class _PlainLinear(nn.Module):
    """PyTorch's default product, as a model's own layers compute it. It is here to be timed."""

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor | None, gelu: bool) -> None:
        super().__init__()
        self._weight, self._bias, self._gelu = weight, bias, gelu

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        y = nn.functional.linear(x, self._weight, self._bias)
        return torch.ops.aten.gelu_(y, approximate="tanh") if self._gelu else y


class _PrepackedLinear(nn.Module):
    """oneDNN, with the weights rearranged once. PyTorch may remove these private operators."""

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor | None, gelu: bool) -> None:
        super().__init__()
        self._weight = torch.ops.mkldnn._reorder_linear_weight(weight.contiguous(), None)
        self._bias = bias
        self._then: tuple[str, list[float], str] = (
            ("gelu", [], "tanh") if gelu else ("none", [], "")
        )

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        return torch.ops.mkldnn._linear_pointwise(x, self._weight, self._bias, *self._then)


class _PublicLinear(nn.Module):
    """The same oneDNN kernel through the public API, which costs two copies."""

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor | None, gelu: bool) -> None:
        super().__init__()
        self._weight = weight.contiguous().to_mkldnn()
        self._bias = None if bias is None else bias.to_mkldnn()
        self._gelu = gelu

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        y = nn.functional.linear(x.contiguous().to_mkldnn(), self._weight, self._bias).to_dense()
        return nn.functional.gelu(y, approximate="tanh") if self._gelu else y


PLAIN = "plain"
KERNELS = {PLAIN: _PlainLinear, "prepacked": _PrepackedLinear, "public": _PublicLinear}


def usable_kernels() -> list[str]:
    """List the kernels worth timing here: the plain one, and the first form of oneDNN to work."""
    return [name for name, kernel in KERNELS.items() if _works(kernel)][:2]


def can_swap_layers(config: Any) -> bool:
    return config.model_type in _ARCHITECTURES and not getattr(config, "auto_map", None)


def swap_layers(network: nn.Module, kernel: str) -> None:
    """Replace each linear layer by one of `KERNELS`, and fuse GPT-2's GELU with its layer."""
    keep_freed_memory()
    layer: Any
    for parent in list(network.modules()):
        # GPT-2 computes GELU in six separate steps; one step is faster.
        gelu = type(getattr(parent, "act", None)).__name__ in _TANH_GELUS
        fused = gelu and kernel != PLAIN and hasattr(parent, "c_fc")
        if gelu:
            parent.act = nn.Identity() if fused else nn.GELU("tanh")
        for name, layer in list(parent.named_children()):
            if kernel != PLAIN and type(layer) in (Conv1D, nn.Linear):
                matrix = layer.weight.T if isinstance(layer, Conv1D) else layer.weight
                setattr(parent, name, KERNELS[kernel](matrix, layer.bias, fused and name == "c_fc"))


def keep_freed_memory() -> None:
    """Allocate and free one large block, after which glibc keeps freed memory for reuse.

    It keeps up to twice that block, which must be under 32 MB. Otherwise every layer's output
    needs fresh pages from the system, which adds up to a quarter to the time of a matrix product.
    """
    torch.empty(31 << 20, dtype=torch.uint8)


def _works(kernel: type[nn.Module]) -> bool:
    x = torch.arange(24.0).reshape(1, 3, 8).sin()
    weight, bias = torch.arange(32.0).reshape(4, 8).cos(), torch.ones(4)
    expected = nn.functional.gelu(x @ weight.T + bias, approximate="tanh")
    try:
        return torch.allclose(kernel(weight, bias, True)(x), expected, atol=1e-5)
    except (AttributeError, RuntimeError, TypeError):
        return False
