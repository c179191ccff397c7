"""Where neural models run, and at what precision. Importing this does not import torch."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import numpy as np

from psynorm.core.errors import PsynormError, first_line

if TYPE_CHECKING:
    import torch


def choose_device(name: str | None) -> "torch.device":
    """Return the named device. "auto" picks a CUDA or Apple GPU if there is one, else the CPU."""
    import torch

    if name in (None, "auto"):
        gpus = {"cuda": torch.cuda.is_available(), "mps": torch.backends.mps.is_available()}
        name = next((gpu for gpu, present in gpus.items() if present), "cpu")
    try:
        return torch.empty(1, device=name).device
    except (RuntimeError, AssertionError, ImportError) as error:
        raise PsynormError(
            f"--device {name} is not available ({first_line(error)[:80]}). Use auto or cpu."
        ) from error


@contextmanager
def full_precision() -> Iterator[None]:
    """Run without gradients and in true float32, even if the user's notebook has enabled TF32."""
    import torch

    backends = [torch.backends.cuda.matmul, torch.backends.mkldnn.matmul]  # type: ignore[attr-defined]
    before = [backend.fp32_precision for backend in backends]
    reduced = {"tf32", "bf16"}.intersection(before)
    try:
        if reduced:
            torch.set_float32_matmul_precision("highest")
        with torch.inference_mode():
            yield
    finally:
        if reduced:
            # torch keeps this setting in two forms, and refuses to run if they disagree.
            torch.set_float32_matmul_precision("medium" if "bf16" in reduced else "high")
            for backend, precision in zip(backends, before, strict=True):
                backend.fp32_precision = precision


def to_device(array: np.ndarray, device: "torch.device") -> "torch.Tensor":
    """Copy an array to the device. On CUDA this returns at once, so the CPU can keep working."""
    import torch

    if device.type == "cuda":
        return torch.from_numpy(array).pin_memory().to(device, non_blocking=True)
    return torch.from_numpy(array).to(device)


def run_shrinking(run: Callable[[slice], None], costs: np.ndarray, budget: int) -> int:
    """Call `run` on consecutive slices of items whose `costs` add up to about `budget`.

    The budget is halved whenever the device runs out of memory. Returns the one that worked.
    """
    spent = np.append(0, np.cumsum(costs))
    start = 0
    while start < len(costs):
        # Equal shares, so that the last batch is not a small and slow one.
        left = spent[-1] - spent[start]
        share = left / max(1, round(left / budget))
        stop = max(start + 1, int(np.searchsorted(spent, spent[start] + share, "right")) - 1)
        try:
            run(slice(start, stop))
            start = stop
        except RuntimeError as error:
            if "out of memory" not in str(error):
                raise
            if stop == start + 1:
                raise PsynormError(
                    "The device ran out of memory on a single text. "
                    "Use --dtype bfloat16, a smaller model, or --device cpu."
                ) from error
            budget = max(1, int(spent[stop] - spent[start]) // 2)
    return budget


def run_padded(run: Callable[[np.ndarray], None], lengths: np.ndarray, budget: int) -> int:
    """Call `run` with the indices of each batch of rows of like length. See `run_shrinking`."""
    order = np.argsort(-lengths, kind="stable")
    costs = padded_costs(lengths[order], budget)
    with full_precision():
        return run_shrinking(lambda chosen: run(order[chosen]), costs, budget)


def padded_costs(lengths: np.ndarray, budget: int) -> np.ndarray:
    """Return the cost of each row for `run_shrinking`, given lengths in descending order.

    A row much shorter than the one before costs extra, so it tends to start a new batch.
    """
    drop = np.append(0, 1 - lengths[1:] / lengths[:-1])[: len(lengths)]
    return lengths + (2 * budget * drop).astype(np.int64)
