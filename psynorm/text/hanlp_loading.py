"""Load a HanLP model, after checking what its files ask to be built.

HanLP's own loader hides the cause of an error, accepts a file that lacks weights, and calls
whatever class or function a config names.
"""

import json
from pathlib import Path
from typing import Any

from psynorm.core.errors import PsynormError
from psynorm.text import hanlp_hub

_PACKAGES = ("hanlp.", "hanlp_common.")
# For each role, where HanLP keeps the classes that can play it, and the option that names it.
_ROLES = {
    "tokenizer": ("hanlp.components.tokenizers.transformer", "--hanlp-tok"),
    "tagger": ("hanlp.components.taggers.transformer", "--hanlp-pos"),
    "parser": ("hanlp.components.parsers.biaffine.biaffine_dep.", "--hanlp-dep"),
}


def load_component(name: str, device: str, role: str) -> Any:
    """Load the HanLP model `name`. Its `role` is "tokenizer", "tagger" or "parser"."""
    folder = hanlp_hub.fetch(name)
    import torch

    with hanlp_hub.failing_in_one_line(name), hanlp_hub.our_resources():
        component = _checked_class(name, folder, role)()
        component.load(str(folder), devices=-1, verbose=False)
        saved = torch.load(folder / "model.pt", map_location="cpu", weights_only=True)
        if missing := [key for key, _ in component.model.named_parameters() if key not in saved]:
            raise ValueError(f"model.pt lacks {missing[0]}")
    component.model.to(device)
    return component


def _checked_class(name: str, folder: Path, role: str) -> type:
    """Return the model's class, after checking that its files name only HanLP's own classes."""
    from hanlp.common.torch_component import TorchComponent
    from hanlp.common.vocab import Vocab
    from hanlp_common.configurable import Configurable

    config = json.loads((folder / "config.json").read_bytes())
    home, option = _ROLES[role]
    # The older parsers need tags from one particular tagger.
    if not config["classpath"].startswith(home) or config.get("feat") == "pos":
        raise PsynormError(f"{name} is not one of HanLP's transformer {role}s. Check {option}.")
    for part in hanlp_hub.objects_in(config):
        if "classpath" in part:
            _hanlp_class(name, part["classpath"], Configurable)
    for vocabulary in hanlp_hub.objects_in(json.loads((folder / "vocabs.json").read_bytes())):
        if "idx_to_token" in vocabulary and vocabulary.get("type"):
            _hanlp_class(name, vocabulary["type"], Vocab)
    return _hanlp_class(name, config["classpath"], TorchComponent)


def _hanlp_class(name: str, classpath: Any, base: type) -> type:
    from hanlp_common.reflection import str_to_type

    # The prefix is not enough: hanlp.utils.io_util.Popen is the standard library's Popen.
    found = str_to_type(classpath) if str(classpath).startswith(_PACKAGES) else None
    if not (isinstance(found, type) and issubclass(found, base)):
        raise PsynormError(
            f"{name} asks to run {classpath}, which is not one of HanLP's own model classes. "
            "Choose a model that uses only HanLP's classes."
        )
    return found
