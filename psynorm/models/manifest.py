"""The manifest of a model folder: how the model's text was prepared, and where it came from."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

from psynorm.core.errors import PsynormError, first_line
from psynorm.core.files import atomic
from psynorm.text.preparation import Preparation
from psynorm.text.segmenters import SegmenterSpec

FORMAT_VERSION = 1
FILE_NAME = "manifest.json"


@dataclass(frozen=True)
class Manifest:
    kind: Literal["ngram", "causal", "corpus"]
    name: str
    tokens: Literal["word", "char"]
    preparation: Preparation = field(default_factory=Preparation)
    segmenter: SegmenterSpec | None = None  # None for characters, or for text that came cut
    corpus: dict[str, Any] = field(default_factory=dict)  # tokens, sentences, sha256
    training: dict[str, Any] = field(default_factory=dict)  # order, prune, discounts
    licence: str = "not stated"
    citation: str = ""

    @property
    def trained_on_single_lines(self) -> bool:
        """True for a neural model that learnt to expect its end token after nearly every stop."""
        return bool(self.training.get("single_lines"))

    def write(self, folder: Path) -> None:
        fields = {"format_version": FORMAT_VERSION, **asdict(self)}
        with atomic(folder / FILE_NAME) as scratch:
            scratch.write_text(json.dumps(fields, ensure_ascii=False, indent=2) + "\n", "utf-8")


def read_manifest(folder: Path) -> Manifest | None:
    """The folder's manifest, or None if it has none."""
    path = folder / FILE_NAME
    if not path.is_file():
        return None
    try:
        fields = json.loads(path.read_bytes())
        if (version := fields.pop("format_version")) > FORMAT_VERSION:
            raise PsynormError(f"{path} has format version {version}. Upgrade psynorm to read it.")
        fields["preparation"] = Preparation(**fields["preparation"])
        if spec := fields.get("segmenter"):
            fields["segmenter"] = SegmenterSpec.from_json(spec)
        return Manifest(**fields)
    except (OSError, ValueError, TypeError, KeyError, AttributeError) as error:
        raise PsynormError(
            f"{path} is damaged ({first_line(error)}). Copy the folder again, or train it again."
        ) from error
