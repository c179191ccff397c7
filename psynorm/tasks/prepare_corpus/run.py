"""`psynorm.prepare_corpus`: raw text in, one segmented corpus out, for any number of models."""

from dataclasses import dataclass
from pathlib import Path

from psynorm.core.errors import PsynormError
from psynorm.core.options import takes
from psynorm.models.manifest import Manifest
from psynorm.tasks.prepare_corpus.corpus import (
    corpus_sources,
    make_output_folder,
    paths_among,
    segment,
)
from psynorm.tasks.prepare_corpus.options import CorpusOptions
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


@takes(CorpusOptions)
def prepare_corpus(options: CorpusOptions) -> Trained:
    """Clean and segment a corpus once, so that several models can be trained on it.

    A run that was stopped resumes when it is repeated. The result can be used as a path.

    Example:
        corpus = psynorm.prepare_corpus("news.txt", "news", segmenter="jieba")
        psynorm.train_ngram(corpus, "news_trigram")
    """
    sources = corpus_sources(options)
    if done := next(filter(corpus_manifest, paths_among(sources)), None):
        raise PsynormError(f"{done} is prepared already. Give it to train-ngram or train-vectors.")
    folder = make_output_folder(options.output, "corpus", sources)
    manifest, resumed = segment(sources, folder, options)
    manifest.write(folder)
    remove_shards(folder, keep=manifest.corpus["shards"])
    return Trained(folder, manifest, corpus_notes([folder], manifest, resumed))
