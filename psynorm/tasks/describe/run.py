"""What is in a stimulus set or a corpus: its words, its similar sentences and its themes."""

from dataclasses import asdict, fields
from importlib.metadata import version
from typing import Any

import numpy as np
import pandas as pd

from psynorm import __version__, sheets
from psynorm.core.errors import require_extra
from psynorm.core.options import takes
from psynorm.core.problems import problem_frame
from psynorm.core.tables import beside
from psynorm.tasks.describe import counts
from psynorm.tasks.describe.options import CountingOptions, DescribeOptions
from psynorm.tasks.describe.result import Description, check_destination
from psynorm.tasks.describe.sentences import Sentences, read_input
from psynorm.tasks.describe.space import SentenceSpace
from psynorm.tasks.describe.terms import Terms
from psynorm.tasks.describe.themes import Themes, find_clusters, find_topics
from psynorm.tasks.describe.words import SEGMENTER_OPTIONS, Cutter
from psynorm.tasks.shared.result import files_behind

FORMAT_VERSION = 1


@takes(DescribeOptions)
def describe(options: DescribeOptions) -> Description:
    """Count words and n-grams, and find similar sentences, clusters and topics.

    Example:
        texts = ["The sky is blue.", "A blue sky today.", "The fox chased the dog."]
        found = psynorm.describe(texts, preset="english", clusters=2)
        print(found.word_counts, found.neighbours)
    """
    require_extra("sklearn", "semantics")
    layout, counting = options.only(sheets.Layout), options.only(CountingOptions)
    # Only the segmenter options that were given override those of a normed file.
    segmenting = {name: options.given[name] for name in SEGMENTER_OPTIONS if name in options.given}
    read = (options.source, options.stopwords, options.user_dict)
    inputs = [path for each in read for path in files_behind(each)]
    if options.output is not None:
        check_destination(options.output, options.plots, inputs)
    sentences = read_input(options.source, layout, options.corpus)
    cutter = Cutter(sentences, options.tokens, segmenting)
    is_stop, stop_list = cutter.stop_words(options.stopwords)
    texts = [options.query] if isinstance(options.query, str) else options.query
    queries = {text: list(map(cutter.to_lower, cutter.query_terms(text))) for text in texts}

    design = sentences.design()
    distinct = design[~design["repeat"]]
    terms = Terms.encode(cutter.sentence_terms(distinct.index.to_numpy()), is_stop, cutter.to_lower)
    space = SentenceSpace(_labels(sentences, distinct), terms, counting)
    clusters = topics = None
    if options.clusters:
        clusters = find_clusters(space.tfidf, space.vocabulary, options.clusters, options.seed)
    if options.topics:
        topics = find_topics(space.counts, space.vocabulary, options.topics, options.seed)

    levels = distinct.get("condition", pd.Series(index=distinct.index, dtype="str"))
    conditions = pd.Categorical(levels, levels.dropna().unique())
    min_count = options.least_ngram_count(len(distinct))
    neighbours, stimulus = space.neighbours(), design["stimulus"].to_numpy()
    found = _findings(space, neighbours, clusters, topics).iloc[stimulus]
    method = {"terms": cutter.method, "stop words": stop_list, "min_count": min_count}
    description = Description(
        [*sentences.notes, f"Terms: {cutter.method}. Stop words: {stop_list}."],
        sentences=_with_findings(sentences, found.reset_index(drop=True)),
        summary=counts.summary(terms, conditions),
        word_counts=counts.word_counts(terms, conditions, terms.is_content),
        ngram_counts=counts.ngram_counts(terms, conditions, options.ngrams, min_count),
        stop_words=counts.word_counts(terms, conditions, terms.is_word & ~terms.is_content),
        neighbours=neighbours,
        near_duplicates=space.near_duplicates(),
        matches=space.matches(queries) if queries else None,
        clusters=clusters and clusters.words,
        topics=topics and topics.words,
        weights=space.weights(),
        problems=problem_frame(sentences.problems).drop(columns="sentence_index"),
        about=_about(sentences, asdict(counting) | segmenting | method),
        _space=space,
        _stimulus=stimulus,
        inputs=inputs,
    )
    matched = set() if description.matches is None else set(description.matches["query"])
    description.notes += _cautions(sentences, space, [q for q in queries if q not in matched])
    if options.output is not None:
        description.written = description.save(options.output, options.plots)
    return description


def _labels(sentences: Sentences, distinct: pd.DataFrame) -> pd.DataFrame:
    places = distinct.index
    labels = {
        "sentence_index": places + 1,
        "row": np.take(sentences.rows, places),
        **distinct.filter(["item"]).reset_index(drop=True),
        "text": [sentences.stimuli[at].text for at in places],
    }
    return pd.DataFrame(labels)


def _findings(
    space: SentenceSpace, neighbours: pd.DataFrame, clusters: Themes | None, topics: Themes | None
) -> pd.DataFrame:
    """Give each distinct stimulus its nearest neighbour, its cluster and its topic."""
    wanted = ["nearest_row", "nearest_similarity", "nearest_distance", "nearest_text"]
    first = neighbours[neighbours["rank"] == 1].set_index("sentence_index").filter(wanted)
    found = first.astype({"nearest_row": "Int64"}).reindex(space.labels["sentence_index"])
    for name, themes in [("cluster", clusters), ("topic", topics)]:
        found[name] = themes.label if themes else pd.array([pd.NA] * len(found), "Int64")
    if topics and topics.shares is not None:
        shares = pd.DataFrame(topics.shares, found.index)
        found = found.join(shares.rename(columns=lambda at: f"topic_{at + 1}_share"))
    return found


def _with_findings(sentences: Sentences, found: pd.DataFrame) -> pd.DataFrame:
    if not sentences.scored:  # a scored table already has these two columns
        found = found.assign(row=sentences.rows, sentence_index=found.index + 1)
    return beside(sentences.frame, found)


def _about(sentences: Sentences, settings: dict[str, Any]) -> pd.DataFrame:
    layout = {option.name for option in fields(sheets.Layout)}
    settings |= {name: value for name, value in sentences.settings.items() if name in layout}
    rows = [
        ("versions", "psynorm", __version__),
        ("versions", "description format", FORMAT_VERSION),
        ("versions", "scikit-learn", version("scikit-learn")),
        ("input", "name", sentences.name),
        *(("settings", name, value) for name, value in settings.items() if value is not None),
    ]
    return pd.DataFrame(rows, columns=["section", "name", "value"]).astype("str")


def _cautions(sentences: Sentences, space: SentenceSpace, unmatched: list[str]) -> list[str]:
    notes = []
    if any(each.context for each in sentences.stimuli):
        notes.append("The contexts are neither counted nor compared.")
    if repeats := len(sentences.rows) - len(space.labels):
        notes.append(f"Rows that repeat an item, condition and text count once: {repeats:,}.")
    if len(empty := space.labels["row"][np.diff(space.counts.indptr) == 0]):
        rows = ", ".join(map(str, empty[:5])) + ", ..." * (len(empty) > 5)
        notes.append(f"Rows with no content word, and so no neighbour or theme: {rows}")
    return notes + [f"No sentence shares a content word with {text!r}." for text in unmatched]
