"""The whole estimation, from lines of text to an ARPA file."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import BinaryIO, TypeVar

import numpy as np

from psynorm.core.progress import progress_bar
from psynorm.training.kneser_ney.arpa import Formatter, Lines, batches, spread_backoffs
from psynorm.training.kneser_ney.counting import Level, count_levels, counts_of_counts, send_windows
from psynorm.training.kneser_ney.parts import Parts, collect
from psynorm.training.kneser_ney.smoothing import (
    FALLBACK_DISCOUNTS,
    Discounts,
    Smoothed,
    estimate_discounts,
    smooth_levels,
    unigram_probabilities,
)
from psynorm.training.kneser_ney.vocabulary import BOUNDARY, FIRST_WORD, START, NumberedCorpus
from psynorm.training.kneser_ney.workspace import Workspace

Outcome = TypeVar("Outcome")

# Peak memory in bytes, measured on the worst case: a corpus in which no n-gram repeats.
_PER_WORD, _PER_TOKEN_AND_ORDER = 50, 20


@dataclass(frozen=True)
class EstimateSummary:
    ngrams: list[int]  # how many of each length were written
    discounts: list[Discounts]
    fallback_orders: list[int]  # the lengths whose discounts could not be estimated


def estimate(
    corpus: NumberedCorpus, prune: Sequence[int], space: Workspace, file: BinaryIO
) -> EstimateSummary:
    """Write a model of order `len(prune)` to `file`. This empties `corpus.chunks`."""
    parts = Parts(corpus.counts)
    per_token = _PER_TOKEN_AND_ORDER * len(prune)
    vocabulary = _PER_WORD * len(corpus.words) + 2 * corpus.words.nbytes
    space.plan(vocabulary + per_token * int(parts.sizes.max()), per_token * parts.usual_limit)
    counted = _count(corpus, prune, parts, space)

    kept_words = corpus.counts > prune[0]
    kept_words[:FIRST_WORD] = True
    ngrams = [int(kept_words.sum()), *counted.kept.tolist()]
    estimated = [estimate_discounts(counts) for counts in counted.counts_of_counts]
    discounts = [found or FALLBACK_DISCOUNTS for found in estimated]

    unigrams = unigram_probabilities(counted.unigrams, kept_words, discounts[0])
    results = space.map(
        lambda part: smooth_levels(counted.levels[part], unigrams, discounts, part, parts, space),
        range(len(parts)),
        parts.is_large,
    )
    smoothed = list(_watched(results, "Smoothing", parts))

    sections = [
        batches(kept_words, unigrams, _unigram_backoffs(smoothed, parts), []),
        *(_section(length, counted.levels, smoothed) for length in range(2, len(prune) + 1)),
    ]
    _write(sections, ngrams, Formatter(corpus.words), space, file)
    return EstimateSummary(
        ngrams, discounts, [n for n, found in enumerate(estimated, 1) if not found]
    )


@dataclass
class _Counted:
    levels: list[list[Level]]  # of each part
    unigrams: np.ndarray  # how many different words each word follows
    counts_of_counts: np.ndarray  # a row for each length, from 1
    kept: np.ndarray  # for each length, from 2


def _count(
    corpus: NumberedCorpus, prune: Sequence[int], parts: Parts, space: Workspace
) -> _Counted:
    order = len(prune)
    chunks = (corpus.chunks.pop() for _ in range(len(corpus.chunks)))
    mail = list(space.map(lambda chunk: send_windows(chunk, order, parts, space), chunks))
    counted = _Counted(
        [], np.zeros(len(corpus.words), int), np.zeros((order, 4), int), np.zeros(order - 1, int)
    )
    results = space.map(
        lambda part: count_levels(collect(mail, part), prune, space),
        range(len(parts)),
        parts.is_large,
    )
    for levels in _watched(results, "Counting", parts):
        counted.levels.append(levels)
        np.add.at(counted.unigrams, levels[0].suffix[:], 1)
        counted.counts_of_counts[1:] += [counts_of_counts(level.adjusted[:]) for level in levels]
        counted.kept += [np.count_nonzero(level.kept[:]) for level in levels]
    counted.counts_of_counts[0] = counts_of_counts(counted.unigrams)
    return counted


def _unigram_backoffs(smoothed: list[list[Smoothed]], parts: Parts) -> np.ndarray:
    backoffs = np.ones(parts.edges[-1], np.float32)
    for start, levels in zip(parts.edges, smoothed, strict=False):
        weights = levels[0].backoffs.rows[:]
        backoffs[start : start + len(weights)] = weights
    backoffs[START], backoffs[BOUNDARY] = backoffs[BOUNDARY], 1
    return backoffs


def _section(
    length: int, counted: list[list[Level]], smoothed: list[list[Smoothed]]
) -> Iterator[Lines]:
    """The lines of all n-grams of one length, part by part."""
    mail = [levels[length - 1].backoffs for levels in smoothed if length <= len(levels)]
    for part, all_levels in enumerate(counted):
        levels = all_levels[: length - 1]
        backoffs = spread_backoffs(collect(mail, part), levels[-1]) if mail else None
        probability = smoothed[part][length - 2].probability[:]
        yield from batches(levels[-1].kept[:], probability, backoffs, levels)


def _write(
    sections: list[Iterator[Lines]],
    ngrams: list[int],
    formatter: Formatter,
    space: Workspace,
    file: BinaryIO,
) -> None:
    file.write(b"\\data\\\n")
    file.writelines(b"ngram %d=%d\n" % entry for entry in enumerate(ngrams, 1))
    with progress_bar("Writing", sum(ngrams), "n-grams") as bar:
        for length, section in enumerate(sections, 1):
            file.write(b"\n\\%d-grams:\n" % length)
            for text, size in space.map(lambda lines: (formatter(lines), len(lines.rows)), section):
                file.write(text.data)
                bar.update(size)
    file.write(b"\n\\end\\\n")


def _watched(results: Iterable[Outcome], stage: str, parts: Parts) -> Iterator[Outcome]:
    with progress_bar(stage, int(parts.sizes.sum()), "tokens") as bar:
        for result, size in zip(results, parts.sizes.tolist(), strict=True):
            yield result
            bar.update(size)
