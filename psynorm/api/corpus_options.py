"""What `prepare_corpus` and `train_ngram` share: the input, its preparation, the output folder."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from psynorm.errors import PsynormError, require_choice
from psynorm.files import PathLike, writable_folder
from psynorm.models.manifest import Manifest, read_manifest
from psynorm.models.presets import ModelOptions
from psynorm.text.preparation import Preparation
from psynorm.text.segmenters import SegmenterSpec, load_segmenter
from psynorm.training.corpus import corpus_files
from psynorm.training.shards import Recipe, measure, segment_corpus
from psynorm.training.sources import read_documents

Corpus = PathLike | Sequence[PathLike]
SCRIPTS = ("simplified", "traditional", "keep")


@dataclass(frozen=True)
class CorpusOptions:
    """None means not given, which matters where a corpus has been prepared already."""

    tokens: Literal["word", "char"] | None = None
    segmenter: str | None = None
    hanlp_tok: PathLike | None = None
    user_dict: PathLike | None = None
    script: str | None = None
    keep_case: bool = False
    keep_typography: bool = False
    field: str = "text"
    encoding: str | None = None
    workers: int | None = None
    scheduler: str | None = None
    device: str = "cpu"

    def __post_init__(self) -> None:
        require_choice("--tokens", self.tokens or "word", ("word", "char"))
        require_choice("--script", self.script or "keep", SCRIPTS)
        try:
            "a".encode(self.encoding or "utf-8")
        except LookupError as error:
            raise PsynormError(
                f"--encoding cannot be {self.encoding!r}. Use a name such as utf-8 or gb18030."
            ) from error

    def segmenter_spec(self) -> SegmenterSpec:
        tokenizer = self.hanlp_tok or SegmenterSpec.hanlp_tok
        return ModelOptions(
            segmenter=self.segmenter,
            # The manifest must lead to a folder from wherever the model is used.
            hanlp_tok=Path(tokenizer).resolve() if Path(tokenizer).is_dir() else tokenizer,
            user_dict=self.user_dict,
            device=self.device,
        ).segmenter_spec()

    def preparation(self, *, of_raw_text: bool) -> Preparation:
        script = self.script or ("simplified" if of_raw_text else "keep")
        return Preparation(
            script=None if script == "keep" else script,  # type: ignore[arg-type]
            lower_case=of_raw_text and not self.keep_case,
            ascii_width=of_raw_text,
            split_sentences=True,
        )


def corpus_paths(corpus: Corpus) -> list[Path]:
    given = [corpus] if isinstance(corpus, str | os.PathLike) else list(corpus)
    if not given:
        raise PsynormError("There is no corpus. Give one or more files or folders.")
    return [Path(source).expanduser() for source in given]


def make_output_folder(output: PathLike, kind: str, sources: Sequence[Path]) -> Path:
    """A folder for a corpus or an n-gram model. It may replace only an earlier one of its kind."""
    folder = Path(output).expanduser()
    for source in sources:
        corpus_files(source)  # a missing input leaves no empty folder behind
        if folder.resolve().is_relative_to(source.resolve()):
            raise PsynormError(f"{folder} is, or is inside, the input {source}. Choose another -o.")
    writable_folder(folder)
    earlier = read_manifest(folder)
    if earlier and earlier.kind != kind:
        raise PsynormError(f"{folder} holds {earlier.name}, of another kind. Choose another -o.")
    return folder


def segment(sources: Sequence[Path], folder: Path, options: CorpusOptions) -> tuple[Manifest, int]:
    """Segment raw text into `folder`. Return its manifest, and the number of shards used again."""
    spec = None if options.tokens == "char" else options.segmenter_spec()
    if spec and spec.name == "hanlp" and options.scheduler is None:
        load_segmenter(spec, options.device)  # one download, and one early error, for all workers
    recipe = Recipe(options.preparation(of_raw_text=True), spec, not options.keep_typography)
    paths = [path for source in sources for path in corpus_files(source)]
    names, resumed = segment_corpus(
        read_documents(paths, options.field, options.encoding),
        sum(path.stat().st_size for path in paths),
        folder,
        recipe,
        device=options.device,
        scheduler=options.scheduler,
        workers=options.workers,
    )
    size = measure(folder, names)
    files = [source.resolve().name for source in sources]
    return Manifest(
        kind="corpus",
        name=corpus_name(files),
        tokens=options.tokens or "word",
        preparation=recipe.preparation,
        segmenter=spec,
        corpus={**size, "files": files, "shards": names},
    ), resumed


def corpus_name(files: Sequence[str]) -> str:
    return files[0] if len(files) == 1 else f"{files[0]} and {len(files) - 1} more"
