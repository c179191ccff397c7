"""`psynorm.train_vectors`: a corpus in, word vectors for `--embeddings` out."""

from collections.abc import Sequence
from pathlib import Path

from psynorm.core.destination import write_files
from psynorm.core.errors import PsynormError, require_extra
from psynorm.core.files import PathLike
from psynorm.core.provenance import Card
from psynorm.lexicon.embeddings import FOLDER, StaticVectors, load_embeddings, save_embeddings
from psynorm.lexicon.vector_files import Block
from psynorm.models.manifest import Manifest
from psynorm.tasks.prepare_corpus.corpus_options import (
    Corpus,
    CorpusOptions,
    corpus_name,
    corpus_sources,
    paths_among,
    segment,
)
from psynorm.text.segmenters import SegmenterSpec
from psynorm.training.corpus import corpus_files, corpus_manifest, corpus_notes
from psynorm.training.shards import remove_corpus
from psynorm.training.sources import detect_format
from psynorm.training.word_vectors import CITATION, Word2VecSettings, train_word2vec

_WORD2VEC_SUFFIXES = (".txt", ".vec", ".bin")


def train_vectors(
    corpus: Corpus,
    output: PathLike,
    *,
    segmenter: str | None = None,
    encoding: str | None = None,
    articles: int | None = None,
    **options: int,
) -> StaticVectors:
    """Train word2vec on `corpus`, and write it to a folder, or to a .txt, .vec or .bin file.

    `corpus` is a prepare-corpus folder, a name such as wikipedia:zh, text with spaces between its
    words or, with `segmenter`, raw text. The options are those of `psynorm train-vectors`. The
    result can be given as `embeddings=`.
    """
    settings = Word2VecSettings(**options)
    reading = CorpusOptions(segmenter=segmenter, encoding=encoding, articles=articles)
    require_extra("gensim", "semantics")
    sources, path = corpus_sources(corpus, articles), Path(output).expanduser()
    paths = paths_among(sources)
    _check_output(path, paths)
    has_wikipedia, is_prepared = len(paths) < len(sources), any(map(corpus_manifest, paths))
    if has_wikipedia and is_prepared:
        raise PsynormError("Only some of the corpora are prepared. Run prepare-corpus on them all.")
    # Beside the output, so that a run that was stopped finds its shards again.
    work = path.resolve().with_name(f"{path.resolve().name}.unfinished-corpus")
    is_raw = has_wikipedia or bool(segmenter and not is_prepared)
    if is_raw:
        segment(sources, work, reading)[0].write(work)
        paths = [work]
    spec = _segmenter_of(paths, segmenter, encoding)
    block, training = train_word2vec(paths, settings, encoding)
    if path.suffix.lower() in _WORD2VEC_SUFFIXES:
        _write_word2vec(path, block)
    else:
        save_embeddings(path, [block], _card(paths, training["corpus_words"]), spec, training)
    if is_raw:
        remove_corpus(work)
    return load_embeddings(path)


def _card(sources: Sequence[Path], words: int) -> Card:
    """A prepared corpus passes on its name and credit, such as a Wikipedia's snapshot."""
    corpora = [
        corpus_manifest(source) or Manifest("corpus", source.resolve().name, "word")
        for source in sources
    ]
    return Card(
        f"word2vec of {corpus_name([each.name for each in corpora])}",
        "",
        unit="word",
        citation="; ".join(filter(None, [CITATION, *(each.citation for each in corpora)])),
        details=f"trained on {words:,} words",
    )


def _check_output(path: Path, sources: Sequence[Path]) -> None:
    for source in sources:
        corpus_files(source)
        if path.resolve().is_relative_to(source.resolve()):
            raise PsynormError(f"{path} is, or is inside, the input {source}. Choose another -o.")
    if path.suffix.lower() not in _WORD2VEC_SUFFIXES:
        FOLDER.check_output(path)
    elif path.is_dir() or not path.parent.is_dir():
        raise PsynormError(f"Cannot write the file {path}. Name one in a folder that exists.")


def _segmenter_of(
    sources: Sequence[Path], asked: str | None, encoding: str | None
) -> SegmenterSpec | None:
    """What cut the corpus into words, if that is known. A corpus that is not cut is refused."""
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
