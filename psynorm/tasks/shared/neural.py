"""Open the neural models of a run: behind the score store, unless it is turned off."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from psynorm.core import store
from psynorm.core.stored import Stored, files_in
from psynorm.models import hub
from psynorm.models.causal import load_causal
from psynorm.models.classifier import load_classifier
from psynorm.models.hub_files import weight_files
from psynorm.models.presets import LOADED, ModelOptions
from psynorm.models.stored import StoredClassifier, StoredModel
from psynorm.text.parsing import Parser, load_parser
from psynorm.text.segmenters import Segmenter, SegmenterSpec, load_segmenter


def open_segmenter(spec: SegmenterSpec, options: ModelOptions) -> Segmenter:
    if spec.name == "hanlp" and _uses_store(options):
        from psynorm.text.hanlp_stored import stored_segmenter

        return stored_segmenter(spec, options.device)
    return load_segmenter(spec, options.device)


def open_parser(options: ModelOptions) -> Parser:
    spec = options.parser_spec()
    if spec.library == "hanlp" and _uses_store(options):
        from psynorm.text.hanlp_stored import stored_parser

        return stored_parser(spec, options.device)
    return load_parser(spec, options.device)


def open_causal(label: str, source: str, options: ModelOptions) -> Any:
    if source == LOADED:
        from psynorm.models.causal.loaded import copy_causal

        return copy_causal(*options.loaded[label], options.device, options.dtype)
    load = partial(load_causal, source, options.device, options.dtype, options.trust_remote_code)
    return _behind_store(StoredModel, "causal", load, source, options)


def open_masked(source: str, options: ModelOptions) -> Any:
    def load() -> Any:
        from psynorm.models.masked import MaskedModel

        return MaskedModel(source, options.device, options.dtype, options.trust_remote_code)

    return _behind_store(StoredModel, "masked", load, source, options)


def open_classifier(source: str, options: ModelOptions) -> Any:
    load = partial(load_classifier, source, options.device)
    return _behind_store(StoredClassifier, "classifier", load, source, options)


def _behind_store(
    stand_in: type[Stored], role: str, load: Callable[[], Any], source: str, options: ModelOptions
) -> Any:
    folder = hub.on_disk(source)
    if not (_uses_store(options) and folder and _is_self_contained(folder, options)):
        return load()
    settings = [role, os.fsencode(source), options.device, options.dtype]
    return stand_in(load, lambda: files_in(hub.on_disk(source) or folder), settings)


def _is_self_contained(folder: Path, options: ModelOptions) -> bool:
    """A model's results can be stored only if the files in its folder are all that decides them.

    A model's own code may read anything. An adapter, or a classifier from train-classifier, reads
    another model.
    """
    is_adapter = (folder / "adapter_config.json").exists()
    is_whole = (folder / "config.json").exists() and bool(weight_files(folder))
    return is_whole and not (is_adapter or options.trust_remote_code)


def _uses_store(options: ModelOptions) -> bool:
    return not (options.no_store or store.is_turned_off())
