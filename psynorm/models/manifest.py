"""The manifest of a model folder: how the model's text was prepared, and where it came from."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any, Literal

from psynorm.core.folders import FolderFormat
from psynorm.text.preparation import Preparation
from psynorm.text.segmenters import SegmenterSpec

FOLDER = FolderFormat("manifest.json", version=1)


@dataclass(frozen=True)
class Manifest:
    kind: Literal["ngram", "causal", "corpus"]
    name: str
    tokens: Literal["word", "char"]
    preparation: Preparation = field(default_factory=Preparation)
    segmenter: SegmenterSpec | None = None  # None for characters or pre-segmented text
    corpus: dict[str, Any] = field(default_factory=dict)  # tokens, sentences, sha256
    training: dict[str, Any] = field(default_factory=dict)  # order, prune, discounts
    licence: str = "not stated"
    citation: str = ""

    @property
    def trained_on_single_lines(self) -> bool:
        """True for a neural model that learnt to expect its end token after nearly every stop."""
        return bool(self.training.get("single_lines"))

    def write(self, folder: Path) -> None:
        FOLDER.write_settings(folder, asdict(self))


def read_manifest(folder: Path) -> Manifest | None:
    """Return the folder's manifest, or None if it has none."""
    if not FOLDER.holds(folder):
        return None
    with FOLDER.reading(folder) as fields:
        fields["preparation"] = Preparation(**fields["preparation"])
        if spec := fields.get("segmenter"):
            fields["segmenter"] = SegmenterSpec.from_json(spec)
        return Manifest(**fields)
