"""Choose the CPU's kernel and batch size by timing them on this machine, once.

No choice is best everywhere: oneDNN is over twice as fast as PyTorch's default product on some
processors, and slower on others. The choice is kept in the cache, and changes only the speed.
"""

import hashlib
import json
import os
import platform
from collections.abc import Callable, Mapping
from functools import cache, partial
from pathlib import Path
from time import perf_counter
from typing import Any, NamedTuple, TypeVar

import torch
from torch import nn

from psynorm.core.cache import cached_folder
from psynorm.models import kernels

Candidate = TypeVar("Candidate")

_BATCH_SIZES = (1024, 512, 2048)  # in tokens; the first wins unless another is clearly faster
_GPU_BATCH_SIZES = {"cuda": 16384}  # enough to keep the GPU busy
_CLEAR_GAIN = 1.03
_ROUNDS = 3
_WIDTH = 768  # GPT-2's
_BLOCKS = 3  # so many that, as in a real model, the weights do not all fit in the processor's cache
# These make PyTorch's libraries use other instructions, as if on another processor.
_INSTRUCTION_SETTINGS = ("ONEDNN_MAX_CPU_ISA", "MKL_ENABLE_INSTRUCTIONS", "ATEN_CPU_CAPABILITY")


class Tuning(NamedTuple):
    kernel: str  # a key of `kernels.KERNELS`
    batch_tokens: int


def tune(network: Any) -> int:
    """Give a transformers model the fastest layers, and return how many tokens to run at once."""
    if network.device.type != "cpu":
        tuning = Tuning(kernels.PLAIN, _GPU_BATCH_SIZES.get(network.device.type, 4096))
    elif network.dtype != torch.float32 or os.environ.get("PSYNORM_PLAIN_KERNELS"):
        tuning = Tuning(kernels.PLAIN, _BATCH_SIZES[0])
    else:
        tuning = fastest_on_cpu()
    if kernels.can_swap_layers(network.config):
        kernels.swap_layers(network, tuning.kernel)
    return tuning.batch_tokens


@cache
def fastest_on_cpu() -> Tuning:
    """Return this machine's choice. The first call on a machine takes a second or two."""

    def write(folder: Path) -> None:
        (folder / "choice.json").write_text(json.dumps(_time_candidates()), "utf-8")

    folder = cached_folder(f"tuning/{_machine_key()}", write, "the fastest settings")
    return Tuning(*json.loads((folder / "choice.json").read_bytes()))


def _machine_key() -> str:
    """Name all that could change the choice. A cluster's nodes may share one cache folder."""
    facts = [platform.node(), platform.machine(), torch.backends.cpu.get_cpu_capability()]
    facts += [torch.__version__, str(torch.get_num_threads()), *kernels.KERNELS]
    facts += [os.environ.get(name, "") for name in _INSTRUCTION_SETTINGS]
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


@torch.inference_mode()
def _time_candidates() -> Tuning:
    kernels.keep_freed_memory()
    networks = {name: _feed_forward_blocks(name) for name in kernels.usable_kernels()}
    few = min(_BATCH_SIZES) // 2
    kernel = _fastest({name: partial(_token_time, each, few) for name, each in networks.items()})
    network = networks[kernel]
    size = _fastest({size: partial(_token_time, network, size) for size in _BATCH_SIZES})
    return Tuning(kernel, size)


def _feed_forward_blocks(kernel: str) -> nn.Module:
    """Build the part of GPT-2 that takes most of its time. The weights' values do not matter."""
    layers = []
    for inputs, outputs in [(_WIDTH, 4 * _WIDTH), (4 * _WIDTH, _WIDTH)] * _BLOCKS:
        weight = torch.full((inputs, outputs), 1 / inputs).T
        layers.append(kernels.KERNELS[kernel](weight, torch.zeros(outputs), outputs > inputs))
    return nn.Sequential(*layers)


def _token_time(network: nn.Module, tokens: int) -> float:
    states = torch.ones(1, tokens, _WIDTH)
    start = perf_counter()
    network(states)
    return (perf_counter() - start) / tokens


def _fastest(timers: Mapping[Candidate, Callable[[], float]]) -> Candidate:
    """Return the first candidate, unless another is clearly faster.

    The candidates take turns and each keeps its best time, so that a moment's load from another
    program does not decide.
    """
    rounds = [{each: timer() for each, timer in timers.items()} for _ in range(_ROUNDS)]
    best = {each: min(times[each] for times in rounds) for each in timers}
    first, winner = next(iter(best)), min(best, key=best.__getitem__)
    return winner if best[first] > _CLEAR_GAIN * best[winner] else first
