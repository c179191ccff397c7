"""Find, fetch and load a transformers model, from a folder or the Hugging Face hub."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from psynorm.core.checksums import remembered_hash
from psynorm.core.errors import PsynormError, first_line
from psynorm.core.files import content_hash
from psynorm.core.provenance import Card
from psynorm.models.hub_files import HubModel, cached, download, weight_files
from psynorm.models.manifest import read_manifest
from psynorm.models.references import hub_references

_POSITION_SETTINGS = ("max_position_embeddings", "max_seq_len", "seq_length")
_POSITIONS_IF_UNSTATED = 2048
_LICENCE = re.compile(r"^license: *(\S+)", re.MULTILINE)


def on_disk(source: str, with_code: bool = False) -> Path | None:
    """Return the model's folder if all its files are here. This never contacts the hub."""
    if Path(source).is_dir():
        return Path(source)
    model = HubModel.parse(source)
    return cached(model, with_code) if model else None


def locate(source: str, with_code: bool = False) -> Path:
    """Return the model's folder, downloading it if need be. Takes a path or NAME[@REVISION]."""
    if folder := on_disk(source, with_code):
        return folder
    model = HubModel.parse(source)
    if not model or Path(source).exists():
        raise PsynormError(
            f"{source} is not a model folder. Give the folder that holds config.json, "
            "or a hub name such as openai-community/gpt2."
        )
    return download(model, with_code)


class NoOutputLayerError(Exception):
    """The files are whole, but were saved for another task. The message is a missing weight."""


@contextmanager
def loading(source: str) -> Iterator[None]:
    """Keep transformers quiet, and turn whatever it raises into one line."""
    from transformers.utils import logging

    verbosity, bars = logging.get_verbosity(), logging.is_progress_bar_enabled()
    logging.set_verbosity_error()
    logging.disable_progress_bar()
    try:
        yield
    except PsynormError:
        raise
    except NoOutputLayerError as error:
        raise PsynormError(
            f"{source} has no output layer for this task (it lacks {error}). It was saved for "
            "another use, as a sentence encoder is. Choose a model that was trained for this "
            "task, such as google-bert/bert-base-chinese for --masked-lm."
        ) from error
    except Exception as error:
        if "trust_remote_code" in str(error):
            raise PsynormError(
                f"{source} needs to run its own code. If you trust it, add --trust-remote-code."
            ) from error
        raise PsynormError(
            f"Cannot load the model {source} ({first_line(error)}). Copy or download it again."
        ) from error
    finally:
        logging.set_verbosity(verbosity)
        if bars:
            logging.enable_progress_bar()


def is_causal(config: Any) -> bool:
    """Check that a model reads left to right. BERT loads as causal too, but sees the answer."""
    from transformers.models.auto.modeling_auto import MODEL_FOR_MASKED_LM_MAPPING_NAMES

    if getattr(config, "is_encoder_decoder", False) or config.model_type == "xlnet":
        return False
    masked = config.model_type in MODEL_FOR_MASKED_LM_MAPPING_NAMES
    return not masked or getattr(config, "is_decoder", False)


def positions(config: Any) -> int:
    """Return the largest number of tokens that the model can read at once."""
    stated = (getattr(config, name, None) for name in _POSITION_SETTINGS)
    count = next((n for n in stated if n and n > 0), _POSITIONS_IF_UNSTATED)
    return count - 2 * ("roberta" in config.model_type)  # its first two are for padding


def load_weights(auto_class: Any, folder: Path, **options: Any) -> Any:
    """Load the network, inside `loading`. Missing weights would be random, so they are refused."""
    import torch

    options = {"dtype": torch.float32, "trust_remote_code": False, **options}
    network, report = auto_class.from_pretrained(folder, output_loading_info=True, **options)
    if missing := sorted(report["missing_keys"]):
        body = f"{network.base_model_prefix}."
        if network.base_model is not network and not any(key.startswith(body) for key in missing):
            raise NoOutputLayerError(missing[0])
        raise ValueError(f"its files lack weights, such as {missing[0]}")
    return network.eval().requires_grad_(False)


def load_tokenizer(folder: Path, trust_remote_code: bool = False) -> Any:
    """Load a tokenizer that gives character offsets. Call this inside `loading`."""
    from transformers import AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(folder, trust_remote_code=trust_remote_code)
    if not hasattr(tokenizer, "backend_tokenizer"):
        raise ValueError("its tokenizer gives no character offsets; it needs a tokenizer.json")
    # With no vocabulary file, transformers builds a tokenizer of special tokens alone.
    if len(tokenizer) <= len(tokenizer.all_special_ids) + 1:
        raise ValueError("it has no tokenizer files")
    return tokenizer


def model_card(source: str, folder: Path, unit: str = "", details: str = "") -> Card:
    from_hub = folder.parent.name == "snapshots"
    revision = folder.name if from_hub else f"sha256 {_weights_hash(folder)[:12]}"
    if manifest := read_manifest(folder):
        return Card(manifest.name, revision, manifest.licence, unit, manifest.citation, details)
    readme = folder / "README.md"
    stated = _LICENCE.search(readme.read_text("utf-8", "replace")) if readme.is_file() else None
    name = source if from_hub else folder.resolve().name
    licence = stated[1] if stated else "not stated"
    references = hub_references(source) if from_hub else ()
    return Card(name, revision, licence, unit, details=details, references=references)


def _weights_hash(folder: Path) -> str:
    files = weight_files(folder)
    return remembered_hash(files[0]) if len(files) == 1 else content_hash(files)
