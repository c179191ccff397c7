"""`psynorm.prepare_corpus`: raw text in, one segmented corpus out, for any number of models."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from psynorm.core.errors import PsynormError
from psynorm.core.files import PathLike
from psynorm.models.manifest import Manifest
from psynorm.tasks.prepare_corpus.corpus_options import (
    Corpus,
    CorpusOptions,
    corpus_sources,
    make_output_folder,
    paths_among,
    segment,
)
from psynorm.training.corpus import corpus_manifest, corpus_notes
from psynorm.training.shards import remove_shards


@dataclass(frozen=True)
class Trained:
    """A folder that was written: a corpus or a model."""

    folder: Path
    manifest: Manifest
    notes: list[str]  # what the user should know about it

    def __fspath__(self) -> str:
        return str(self.folder)


def prepare_corpus(corpus: Corpus, output: PathLike, **options: Any) -> Trained:
    """Clean and segment `corpus` into the folder `output`, resuming any unfinished run.

    The options are those of `psynorm prepare-corpus`. The result can be given as a path.
    """
    chosen = CorpusOptions(**options)
    sources = corpus_sources(corpus, chosen.articles)
    if done := next(filter(corpus_manifest, paths_among(sources)), None):
        raise PsynormError(f"{done} is prepared already. Give it to train-ngram or train-vectors.")
    folder = make_output_folder(output, "corpus", sources)
    manifest, resumed = segment(sources, folder, chosen)
    manifest.write(folder)
    remove_shards(folder, keep=manifest.corpus["shards"])
    return Trained(folder, manifest, corpus_notes([folder], manifest, resumed))
