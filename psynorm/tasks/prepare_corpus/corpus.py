"""What the commands that read a corpus share: the input, its preparation, the output folder."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from psynorm.core.errors import PsynormError
from psynorm.core.files import PathLike, writable_folder
from psynorm.models.manifest import Manifest, read_manifest
from psynorm.models.presets import ModelOptions
from psynorm.tasks.prepare_corpus.options import CorpusOptions, CorpusSourceOptions
from psynorm.text.preparation import Preparation
from psynorm.text.segmenters import SegmenterSpec, load_segmenter
from psynorm.training import wikipedia
from psynorm.training.corpus import corpus_files
from psynorm.training.shards import Recipe, measure, segment_corpus
from psynorm.training.sources import CorpusDocument, end_to_end, read_documents
from psynorm.training.wikipedia import Wikipedia

Source = Path | Wikipedia


def corpus_sources(options: CorpusSourceOptions) -> list[Source]:
    """Turn each name that the user gave into a path or a Wikipedia."""
    corpus, articles = options.corpus, options.articles
    given = [corpus] if isinstance(corpus, str | os.PathLike) else list(corpus)
    if not given:
        raise PsynormError("There is no corpus. Give files, folders or wikipedia:zh.")
    sources = [
        Wikipedia(name, articles)
        if name.lower().startswith(wikipedia.PREFIX)
        else Path(name).expanduser()
        for name in (os.fspath(entry) for entry in given)
    ]
    if articles is not None and sources == paths_among(sources):
        raise PsynormError("--articles samples a source such as wikipedia:zh. Leave it out.")
    return sources


def paths_among(sources: Sequence[Source]) -> list[Path]:
    return [source for source in sources if isinstance(source, Path)]


def require_outside_inputs(output: Path, sources: Sequence[Source]) -> None:
    """Refuse an output that is one of the inputs, or inside one."""
    for source in paths_among(sources):
        corpus_files(source)  # a missing input is reported before any folder is made
        if output.resolve().is_relative_to(source.resolve()):
            raise PsynormError(f"{output} is, or is inside, the input {source}. Choose another -o.")


def make_output_folder(output: PathLike, kind: str, sources: Sequence[Source]) -> Path:
    """Make a folder for a corpus or an n-gram model. It may replace only one of the same kind."""
    folder = Path(output).expanduser()
    require_outside_inputs(folder, sources)
    writable_folder(folder)
    earlier = read_manifest(folder)
    if earlier and earlier.kind != kind:
        raise PsynormError(f"{folder} holds {earlier.name}, of another kind. Choose another -o.")
    return folder


def segment(
    sources: Sequence[Source], folder: Path, options: CorpusOptions
) -> tuple[Manifest, int]:
    """Segment raw text into `folder`. Return its manifest, and how many shards were resumed."""
    options = _suited_to(sources, options)
    spec = None if options.tokens == "char" else segmenter_spec(options)
    wikis = [source for source in sources if isinstance(source, Wikipedia)]
    for wiki in wikis:
        wiki.announce()
    if spec and (spec.name == "hanlp" or wikis) and options.scheduler is None:
        load_segmenter(spec, options.device)  # one download, and one early error, for all workers
    recipe = Recipe(preparation(options, of_raw_text=True), spec, not options.keep_typography)
    sizes = list(map(_size, sources))
    names, resumed = segment_corpus(
        _documents(sources, options),
        None if None in sizes else sum(filter(None, sizes)),
        folder,
        recipe,
        device=options.device,
        scheduler=options.scheduler,
        workers=options.workers,
    )
    corpus = Manifest("corpus", "", options.tokens or "word", recipe.preparation, spec)
    files = [each.resolve().name if isinstance(each, Path) else each.name for each in sources]
    described = with_origin(corpus, files, [wiki.record() for wiki in wikis])
    contents = {**measure(folder, names), **described.corpus, "shards": names}
    return replace(described, corpus=contents), resumed


def _suited_to(sources: Sequence[Source], options: CorpusOptions) -> CorpusOptions:
    """Let a Wikipedia's language decide the segmenter and the script, unless they were given."""
    wiki = next((source for source in sources if isinstance(source, Wikipedia)), None)
    if wiki is None:
        return options
    is_chosen = options.segmenter or options.hanlp_tok or options.tokens == "char"
    return replace(
        options,
        segmenter=options.segmenter if is_chosen else wiki.usual_segmenter(),
        # Only Chinese is simplified: Japanese keeps its kanji.
        script=options.script or (None if wiki.language.has_hanzi else "keep"),
    )


def segmenter_spec(options: CorpusOptions) -> SegmenterSpec:
    if options.segmenter == "spacy":
        raise PsynormError(
            "A corpus needs no tags, so --segmenter spacy is not offered. Use --segmenter "
            "whitespace, which finds the same words in a language that has spaces."
        )
    tokenizer = options.hanlp_tok or SegmenterSpec.hanlp_tok
    return ModelOptions(
        segmenter=options.segmenter,
        # The manifest must lead to a folder from wherever the model is used.
        hanlp_tok=Path(tokenizer).resolve() if Path(tokenizer).is_dir() else tokenizer,
        user_dict=options.user_dict,
        device=options.device,
    ).segmenter_spec()


def preparation(options: CorpusOptions, *, of_raw_text: bool) -> Preparation:
    """Describe the changes to make to raw text. Text that the user has cut is left as it is."""
    script = options.script or ("simplified" if of_raw_text else "keep")
    return Preparation(
        script=None if script == "keep" else script,  # type: ignore[arg-type]
        lower_case=of_raw_text and not options.keep_case,
        ascii_width=of_raw_text,
        split_sentences=True,
    )


def _size(source: Source) -> int | None:
    if isinstance(source, Wikipedia):
        return source.size
    return sum(path.stat().st_size for path in corpus_files(source))


def _documents(
    sources: Sequence[Source], options: CorpusOptions
) -> Iterator[tuple[CorpusDocument, int]]:
    """The documents of all sources, each with the number of bytes read so far."""
    # Every local file's format is checked here, before anything long begins.
    streams = [
        source.documents()
        if isinstance(source, Wikipedia)
        else read_documents(corpus_files(source), options.field, options.encoding)
        for source in sources
    ]
    return end_to_end(streams)


def with_origin(corpus: Manifest, files: list[str], wikis: list[dict[str, Any]]) -> Manifest:
    """Name a corpus after its sources. `wikis` has a `Wikipedia.record` for each that is one."""
    return replace(
        corpus,
        name=corpus_name(files),
        corpus={"files": files, **({"wikipedia": wikis} if wikis else {})},
        licence=wikipedia.LICENCE if len(wikis) == len(files) else Manifest.licence,
        citation=wikipedia.credit(wikis),
    )


def corpus_name(files: Sequence[str]) -> str:
    return files[0] if len(files) == 1 else f"{files[0]} and {len(files) - 1} more"
