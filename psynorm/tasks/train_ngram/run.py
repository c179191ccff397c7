"""`psynorm.train_ngram`: a corpus in, a model folder for `score --ngram` out."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from psynorm.core.destination import refuse_input
from psynorm.core.errors import PsynormError
from psynorm.core.options import takes
from psynorm.models.manifest import Manifest, read_manifest
from psynorm.tasks.prepare_corpus.corpus import (
    Source,
    corpus_name,
    corpus_sources,
    make_output_folder,
    paths_among,
    preparation,
    segment,
    segmenter_spec,
    with_origin,
)
from psynorm.tasks.prepare_corpus.run import Trained
from psynorm.tasks.train_ngram.options import TrainNgramOptions
from psynorm.training.corpus import corpus_files, corpus_manifest, corpus_notes, read_lines
from psynorm.training.kneser_ney.smoothing import FALLBACK_DISCOUNTS
from psynorm.training.kneser_ney.workspace import Workspace
from psynorm.training.ngram import COUNTS, MODEL, memory_bytes, prune_thresholds, train
from psynorm.training.shards import remove_corpus
from psynorm.training.sources import detect_format

_WORK = "unfinished-corpus"
# Unpruned, a model of a larger Wikipedia would take more memory to load than a laptop has.
_MOST_UNPRUNED_TOKENS = 50_000_000


@takes(TrainNgramOptions)
def train_ngram(options: TrainNgramOptions) -> Trained:
    """Train a Kneser-Ney n-gram model on a corpus, and write it to a folder.

    Example:
        model = psynorm.train_ngram("news.txt", "news_bigram", order=2, segmenter="jieba")
        psynorm.score("他买了一把雨伞。", preset="starter", lm="none", ngram=model)
    """
    sources = corpus_sources(options)
    thresholds = prune_thresholds(options.prune, options.order)
    space = Workspace(Path(options.output).expanduser(), memory_bytes(options.memory))
    described = _describe_prepared(sources, options)
    folder = make_output_folder(options.output, "ngram", sources)
    _refuse_other_models(folder)
    for name in (MODEL, COUNTS):
        refuse_input(folder / name, paths_among(sources))

    resumed, is_raw, paths = 0, described is None, paths_among(sources)
    if described is None:
        described, resumed = segment(sources, folder / _WORK, options)
        described.write(folder / _WORK)
        paths = [folder / _WORK]
    notes = corpus_notes(paths, described, resumed, options.encoding)
    if options.prune is None and _is_large_wikipedia(described):
        thresholds = prune_thresholds([0, 1], options.order)
        notes.append(
            "N-grams that were seen only once were left out (--prune 0 1), so that the model fits "
            "in memory. To keep them, give --prune 0."
        )
    lines = read_lines(*paths, encoding=options.encoding)
    manifest = train(lines, described, thresholds, space, folder)
    if is_raw:  # a model folder gets passed around, and the text may not be the user's to share
        remove_corpus(folder / _WORK)
    if orders := manifest.training["fallback_orders"]:
        notes.append(
            f"The corpus is too small or too uniform to estimate the discounts of order "
            f"{', '.join(map(str, orders))}, so the fallback discounts {FALLBACK_DISCOUNTS} "
            "were used."
        )
    return Trained(folder, manifest, notes)


def _is_large_wikipedia(corpus: Manifest) -> bool:
    return "wikipedia" in corpus.corpus and corpus.corpus["tokens"] > _MOST_UNPRUNED_TOKENS


def _describe_prepared(sources: Sequence[Source], options: TrainNgramOptions) -> Manifest | None:
    """Describe a corpus that is already cut into words. Return None for raw text."""
    paths = paths_among(sources)
    files = [path.resolve().name for path in paths]
    manifests = [manifest for path in paths if (manifest := corpus_manifest(path))]
    if manifests:
        if len(manifests) < len(sources):
            raise PsynormError(
                "Only some of the corpora are prepare-corpus folders. Prepare the others too."
            )
        return _describe_folders(manifests, options)
    if not options.prepared:
        return None
    if len(paths) < len(sources):
        raise PsynormError("Wikipedia's text is not cut into words. Leave out --prepared.")
    for path in (path for source in paths for path in corpus_files(source)):
        if (kind := detect_format(path, options.encoding)) != "text":
            raise PsynormError(f"{path} is {kind}, not one sentence a line. Leave out --prepared.")
    is_named = options.segmenter and options.tokens != "char"
    return Manifest(
        kind="corpus",
        name=corpus_name(files),
        tokens=options.tokens or "word",
        preparation=preparation(options, of_raw_text=False),
        segmenter=segmenter_spec(options) if is_named else None,
        corpus={"files": files},
    )


def _describe_folders(manifests: Sequence[Manifest], options: TrainNgramOptions) -> Manifest:
    """Join the manifests of prepare-corpus folders. They and the options must all agree."""
    first = manifests[0]
    if len({(each.tokens, each.preparation, each.segmenter) for each in manifests}) > 1:
        raise PsynormError("The corpora were prepared in different ways. Prepare them alike.")
    tokens, spec = options.tokens or first.tokens, first.segmenter
    asked = segmenter_spec(options)
    conflicts = {
        "--tokens": tokens == "word" and first.tokens == "char",
        "--segmenter": spec and options.segmenter not in (None, spec.name),
        "--hanlp-tok": spec and options.hanlp_tok and asked.hanlp_tok != spec.hanlp_tok,
        "--user-dict": spec and options.user_dict and asked.user_words != spec.user_words,
        "--script": options.script not in (None, first.preparation.script or "keep"),
        "--keep-case": options.keep_case and first.preparation.lower_case,
    }
    if option := next((option for option, differs in conflicts.items() if differs), None):
        raise PsynormError(
            f"The corpus was prepared with another {option}. Leave the option out, "
            "or prepare the raw text again with it."
        )
    files = [name for each in manifests for name in each.corpus["files"]]
    wikis = [wiki for each in manifests for wiki in each.corpus.get("wikipedia", ())]
    joined = with_origin(first, files, wikis)
    return replace(
        joined,
        tokens=tokens,
        segmenter=spec if tokens == "word" else None,
        corpus={**joined.corpus, "tokens": sum(each.corpus["tokens"] for each in manifests)},
    )


def _refuse_other_models(folder: Path) -> None:
    """Refuse a folder that holds a model which this command did not write."""
    ours = (MODEL, COUNTS) if read_manifest(folder) else ()
    for path in (*folder.glob("model.*"), *folder.glob(f"{COUNTS}*")):
        if path.name not in ours:
            raise PsynormError(f"{folder} already holds {path.name}. Choose another -o.")
