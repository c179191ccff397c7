"""Score with a transformers model that the user has already loaded.

The model is saved to a temporary folder, and loaded from there like any other. The user's object
is therefore never changed, the usual checks apply, and `about` has the hash of the very weights
that were used, whether or not they were trained further.
"""

from collections.abc import Iterator
from copy import copy, deepcopy
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from transformers import PreTrainedModel, PreTrainedTokenizerBase

from psynorm.core.errors import PsynormError
from psynorm.models import hub
from psynorm.models.causal.model import CausalModel

_LIBRARIES = ("transformers.", "accelerate.", "torch.")


def copy_causal(network: Any, tokenizer: Any, device: str, dtype: str) -> CausalModel:
    _require_plain_model(network, tokenizer)
    origin = network.name_or_path or type(network).__name__
    name = f"{Path(origin).name if Path(origin).is_dir() else origin} (loaded in Python)"
    # Saving writes to the config, so it is a twin that is saved. The twin shares the weights.
    twin = copy(network)
    twin.config = deepcopy(network.config)
    twin.generation_config = deepcopy(getattr(network, "generation_config", None))
    with TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        with hub.loading(name):
            twin.save_pretrained(folder)
            tokenizer.save_pretrained(folder)
        model = CausalModel(name, Path(folder), device, dtype, trust_remote_code=False)
    model.card = replace(model.card, name=name)
    return model


def _require_plain_model(network: Any, tokenizer: Any) -> None:
    if not (
        isinstance(network, PreTrainedModel) and isinstance(tokenizer, PreTrainedTokenizerBase)
    ):
        raise PsynormError(
            f"lm cannot be ({type(network).__name__}, {type(tokenizer).__name__}). Give a "
            "transformers model and then its tokenizer. For an adapter, call merge_and_unload()."
        )
    for code in _code_that_runs(network):
        if not (getattr(code, "__module__", None) or "").startswith(_LIBRARIES):
            raise PsynormError(
                f"The loaded model runs code of its own ({getattr(code, '__name__', 'a hook')}), "
                "which psynorm's copy of it would not. Remove that hook or layer, or give the "
                "model's folder with trust_remote_code=True."
            )


def _code_that_runs(network: Any) -> Iterator[Any]:
    """Each layer's forward method and hooks."""
    for layer in network.modules():
        yield layer.forward
        yield from layer._forward_pre_hooks.values()
        yield from layer._forward_hooks.values()
