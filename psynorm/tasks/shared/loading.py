"""Load what the model options name. Whatever can fail quickly is tried first."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from psynorm.core.errors import PsynormError
from psynorm.core.files import BUNDLED
from psynorm.core.options import flag
from psynorm.core.stored import Stored
from psynorm.lexicon.character_frequency import CharactersOfWords
from psynorm.lexicon.frequency import CorpusCounts, WordfreqList, wordfreq_covers
from psynorm.lexicon.lexicon import lexicon_of
from psynorm.measures import measures_for
from psynorm.models import hub
from psynorm.models.manifest import read_manifest
from psynorm.models.presets import LOADED, PRESETS, ModelOptions, as_list
from psynorm.scoring.toolkit import Toolkit
from psynorm.tasks.shared import neural
from psynorm.text.languages import language_for
from psynorm.text.segmenters.spacy import load_spacy


def fetch_models(options: ModelOptions) -> None:
    """Get every file onto this machine. This imports no torch, so a refusal comes at once."""
    for label, source in options.sources("ngram").items():
        if not Path(source).exists():
            raise PsynormError(
                f"--ngram {label}={source}: there is no such file or folder. "
                "Give an ARPA file, a KenLM binary, or a folder from train-ngram."
            )
    for option in ("lm", "masked_lm", "classifier"):
        for label, source in options.sources(option).items():
            if source != LOADED:
                hub.locate(source, options.trust_remote_code)
            elif label not in options.loaded:
                raise PsynormError(
                    f"The model {label} was loaded in Python, so psynorm cannot load it itself. "
                    f"Give its name or folder with {flag(option)}. In Python, a causal model may "
                    f"also be given as lm={{{label!r}: (model, tokenizer)}}."
                )
    if (spec := options.segmenter_spec()).name == "hanlp":
        from psynorm.text import hanlp_hub

        hanlp_hub.fetch(spec.hanlp_tok)
        hanlp_hub.fetch(spec.hanlp_pos)


def load_toolkit(options: ModelOptions) -> Toolkit:
    """Load the word lists and n-grams. A neural model waits until the score store lacks a text."""
    from psynorm.tasks.shared import word_tables

    language = language_for(options.language_code)
    if options.lm is None and not options.has_presets_language:
        raise PsynormError(
            f"The language is {language}, but the models of the preset {options.preset} are for "
            f"{PRESETS[options.preset].language.name}. Use another --preset, give a model of your "
            "language with --lm MODEL, or give --lm none for the measures that need no model."
        )
    frequencies = [
        word_tables.load_frequency(path, language) for path in as_list(options.frequency)
    ]
    by_unit = {each.unit: each for each in frequencies}
    if len(by_unit) < len(frequencies):
        raise PsynormError("--frequency takes one word list and one character list at most.")
    norms = [word_tables.load_norms(path, language) for path in as_list(options.norms)]
    readings = word_tables.load_readings(options.readings, language) if options.readings else None
    fetch_models(options)

    spec = options.segmenter_spec()
    if spec.name == "spacy":
        load_spacy(spec.spacy_model, language)  # which refuses a pipeline of another language
    segmenter = neural.open_segmenter(spec, options)
    parser = partial(neural.open_parser, options)
    toolkit = Toolkit(language, segmenter, spec.name, parser, options.dtype, spec.user_words)
    toolkit.measures = measures_for(language)
    toolkit.norms, toolkit.character_frequencies = list(norms), by_unit.get("char")
    toolkit.readings = readings
    _load_ngrams_and_vectors(toolkit, options)
    # Unpacking the counts needs no Python, so it can run on another core beside the imports.
    with ThreadPoolExecutor(1) as background:
        reading_counts = background.submit(_corpus_counts, toolkit)
        _open_neural_models(toolkit, options)
        if "word" in by_unit or wordfreq_covers(language):
            words = by_unit.get("word") or WordfreqList(language)
            toolkit.word_frequencies["zipf"], toolkit.lexicon = words, lexicon_of(words, language)
            if language.has_hanzi and "char" not in by_unit:
                toolkit.character_frequencies = CharactersOfWords(words)
    if counts := reading_counts.result():
        toolkit.word_frequencies["wiki_zipf"] = counts
    return toolkit


def load_whole_toolkit(options: ModelOptions) -> Toolkit:
    """Load the neural models now as well, for a session in which no later call should wait."""
    toolkit = load_toolkit(options)
    for part in (toolkit.segmenter, *toolkit.neural.values(), *toolkit.classifiers.values()):
        if isinstance(part, Stored):
            part.load()
    return toolkit


def _load_ngrams_and_vectors(toolkit: Toolkit, options: ModelOptions) -> None:
    if options.embeddings:
        from psynorm.lexicon.embeddings import load_embeddings

        toolkit.embeddings = load_embeddings(options.embeddings)
    for label, source in options.sources("ngram").items():
        from psynorm.models.ngram import load_ngram

        own_segmenter = partial(neural.open_segmenter, options=options)
        toolkit.ngrams[label] = load_ngram(Path(source), lambda: toolkit.segmenter, own_segmenter)


def _open_neural_models(toolkit: Toolkit, options: ModelOptions) -> None:
    for label, source in options.sources("lm").items():
        toolkit.causal[label] = neural.open_causal(label, source, options)
    for label, source in options.sources("masked_lm").items():
        toolkit.masked[label] = neural.open_masked(source, options)
    for label, source in options.sources("classifier").items():
        toolkit.classifiers[label] = neural.open_classifier(source, options)


def _corpus_counts(toolkit: Toolkit) -> CorpusCounts | None:
    """Return the corpus counts behind `wiki_zipf`.

    Use the first word n-gram that has counts; Chinese falls back on the bundled ones.
    """
    files = [model.counts_file for model in toolkit.ngrams.values() if model.counts_file]
    if name := toolkit.language.bundled_counts:
        files.append(BUNDLED / name / "counts.tsv.xz")
    if files and (manifest := read_manifest(files[0].parent)):
        return CorpusCounts(files[0], manifest.name, manifest.licence, manifest.preparation)
    return None
