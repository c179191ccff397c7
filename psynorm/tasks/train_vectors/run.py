"""`psynorm.train_vectors`: a corpus in, word vectors for `--embeddings` out."""

from collections.abc import Sequence
from pathlib import Path

from psynorm.core.destination import write_files
from psynorm.core.errors import PsynormError, require_extra
from psynorm.core.options import takes
from psynorm.core.provenance import Card
from psynorm.lexicon.embeddings import FOLDER, StaticVectors, load_embeddings, save_embeddings
from psynorm.lexicon.vector_files import Block
from psynorm.models.manifest import Manifest
from psynorm.tasks.prepare_corpus.corpus import (
    corpus_name,
    corpus_sources,
    paths_among,
    require_outside_inputs,
    segment,
)
from psynorm.tasks.prepare_corpus.options import CorpusOptions
from psynorm.tasks.train_vectors.options import TrainVectorsOptions
from psynorm.text.segmenters import SegmenterSpec
from psynorm.training.corpus import corpus_files, corpus_manifest, corpus_notes
from psynorm.training.options import Word2VecOptions
from psynorm.training.shards import remove_corpus
from psynorm.training.sources import detect_format
from psynorm.training.word_vectors import REFERENCES, train_word2vec

_WORD2VEC_SUFFIXES = (".txt", ".vec", ".bin")


@takes(TrainVectorsOptions)
def train_vectors(options: TrainVectorsOptions) -> StaticVectors:
    """Train word2vec on a corpus, and write the vectors to a folder or a file.

    The corpus is a prepare-corpus folder, a name such as wikipedia:zh, or text with spaces between
    its words. For raw text, name a `segmenter`.

    Example:
        vectors = psynorm.train_vectors("news.txt", "news_vectors", segmenter="jieba")
        psynorm.similar("雨伞", embeddings=vectors)
    """
    require_extra("gensim", "semantics")
    segmenter, encoding = options.segmenter, options.encoding
    sources, path = corpus_sources(options), Path(options.output).expanduser()
    paths = paths_among(sources)
    _check_output(path, paths)
    has_wikipedia, is_prepared = len(paths) < len(sources), any(map(corpus_manifest, paths))
    if has_wikipedia and is_prepared:
        raise PsynormError("Only some of the corpora are prepared. Run prepare-corpus on them all.")
    # Beside the output, so that a run that was stopped finds its shards again.
    work = path.resolve().with_name(f"{path.resolve().name}.unfinished-corpus")
    is_raw = has_wikipedia or bool(segmenter and not is_prepared)
    if is_raw:
        reading = CorpusOptions(options.corpus, work, segmenter=segmenter, encoding=encoding)
        segment(sources, work, reading)[0].write(work)
        paths = [work]
    spec = _segmenter_of(paths, segmenter, encoding)
    block, training = train_word2vec(paths, options.only(Word2VecOptions), encoding)
    if path.suffix.lower() in _WORD2VEC_SUFFIXES:
        _write_word2vec(path, block)
    else:
        save_embeddings(path, [block], _card(paths, training["corpus_words"]), spec, training)
    if is_raw:
        remove_corpus(work)
    return load_embeddings(path)


def _card(sources: Sequence[Path], words: int) -> Card:
    """Describe the vectors, with the name and citation of any prepared corpus behind them."""
    corpora = [
        corpus_manifest(source) or Manifest("corpus", source.resolve().name, "word")
        for source in sources
    ]
    return Card(
        f"word2vec of {corpus_name([each.name for each in corpora])}",
        "",
        unit="word",
        citation="; ".join(filter(None, (each.citation for each in corpora))),
        references=REFERENCES,
        details=f"trained on {words:,} words",
    )


def _check_output(path: Path, sources: Sequence[Path]) -> None:
    require_outside_inputs(path, sources)
    if path.suffix.lower() not in _WORD2VEC_SUFFIXES:
        FOLDER.check_output(path)
    elif path.is_dir() or not path.parent.is_dir():
        raise PsynormError(f"Cannot write the file {path}. Name one in a folder that exists.")


def _segmenter_of(
    sources: Sequence[Path], asked: str | None, encoding: str | None
) -> SegmenterSpec | None:
    """Return the segmenter that cut the corpus, if known. Refuse a corpus that is not cut."""
    specs = set()
    for source in sources:
        manifest = corpus_manifest(source)
        if manifest is None and (
            any(detect_format(path, encoding) != "text" for path in corpus_files(source))
            or corpus_notes([source], Manifest("corpus", source.name, "word"), 0, encoding)
        ):
            raise PsynormError(
                f"{source} is not cut into words. Add --segmenter jieba (or hanlp, kiwi or "
                "whitespace), or run prepare-corpus on it first."
            )
        specs.add(manifest.segmenter if manifest else None)
    names = {spec.name for spec in specs if spec}
    if len(specs - {None}) > 1 or (asked and (None in specs or names != {asked})):
        raise PsynormError(
            "The corpora were not all cut by one and the same segmenter. "
            "Prepare them alike, and leave out --segmenter."
        )
    return next(filter(None, specs), None)


def _write_word2vec(path: Path, block: Block) -> None:
    from gensim.models import KeyedVectors

    words, matrix = block
    vectors = KeyedVectors(matrix.shape[1])
    vectors.add_vectors(words, matrix)
    for rank, word in enumerate(words):
        vectors.set_vecattr(word, "count", len(words) - rank)  # gensim writes by this order
    binary = path.suffix.lower() == ".bin"
    write_files(
        {path: lambda file: vectors.save_word2vec_format(str(file.absolute()), binary=binary)}
    )
