"""Faster float32 layers for the CPU. They change the speed, and not the results.

PyTorch's default matrix product reaches under half of some processors' peak rate. oneDNN, which
PyTorch ships, comes close to it, and is not tied to a vendor.
PSYNORM_PLAIN_KERNELS=1 turns this off.
"""

import os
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


class _PrepackedLinear(nn.Module):
    """The fastest linear layer. It uses private operators that PyTorch may remove."""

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
    """The fallback: the same oneDNN kernel through the public API, which costs two copies."""

    def __init__(self, weight: torch.Tensor, bias: torch.Tensor | None, gelu: bool) -> None:
        super().__init__()
        self._weight = weight.contiguous().to_mkldnn()
        self._bias = None if bias is None else bias.to_mkldnn()
        self._gelu = gelu

    def forward(self, x: torch.Tensor) -> torch.Tensor:
        y = nn.functional.linear(x.contiguous().to_mkldnn(), self._weight, self._bias).to_dense()
        return nn.functional.gelu(y, approximate="tanh") if self._gelu else y


KERNELS = (_PrepackedLinear, _PublicLinear)


def tune(network: Any) -> None:
    """Make a transformers model faster, if its architecture allows that."""
    config = network.config
    known = config.model_type in _ARCHITECTURES and not getattr(config, "auto_map", None)
    if known and not os.environ.get("PSYNORM_PLAIN_KERNELS"):
        swap_layers(network)


def swap_layers(network: nn.Module) -> None:
    weight = next(network.parameters())
    on_cpu = weight.device.type == "cpu" and weight.dtype == torch.float32
    kernel = next(filter(_works, KERNELS), None) if on_cpu else None
    # Allocate and free one large block. glibc then keeps freed memory for reuse (up to twice that
    # block, which must be under 32 MB). Otherwise every layer's output needs fresh pages from the
    # system, which adds up to a quarter to the time of a matrix product.
    torch.empty(31 << 20, dtype=torch.uint8)
    for parent in list(network.modules()):
        # GPT-2 computes GELU in six separate steps; one fused step is faster.
        gelu = type(getattr(parent, "act", None)).__name__ in _TANH_GELUS
        fused = gelu and kernel is not None and hasattr(parent, "c_fc")
        if gelu:
            parent.act = nn.Identity() if fused else nn.GELU("tanh")
        layer: Any
        for name, layer in list(parent.named_children()):
            if kernel and type(layer) in (Conv1D, nn.Linear):
                matrix = layer.weight.T if isinstance(layer, Conv1D) else layer.weight
                setattr(parent, name, kernel(matrix, layer.bias, fused and name == "c_fc"))


def _works(kernel: type[nn.Module]) -> bool:
    x = torch.arange(24.0).reshape(1, 3, 8).sin()
    weight, bias = torch.arange(32.0).reshape(4, 8).cos(), torch.ones(4)
    expected = nn.functional.gelu(x @ weight.T + bias, approximate="tanh")
    try:
        return torch.allclose(kernel(weight, bias, True)(x), expected, atol=1e-5)
    except (AttributeError, RuntimeError, TypeError):
        return False
