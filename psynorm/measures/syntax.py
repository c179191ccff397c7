"""Lemmas, and each word's place in the dependency tree of its sentence."""

from collections.abc import Callable
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from psynorm.core.columns import TARGET
from psynorm.core.phrases import Phrase
from psynorm.core.ragged import take_or
from psynorm.scoring.batch import Batch, Spans
from psynorm.scoring.measure import Measure

_NO_WORD = -1
_METHODS = Phrase(
    "Dependency length is the distance in words from a word to its head, not counting punctuation, "
    "as parsed by {sources}.",
    "依存距离指一个词与其中心词相距的词数（不计标点），依存关系由{sources}分析得到。",
)


class _Tree(NamedTuple):
    """Arrays with a value for each word of a batch."""

    head: np.ndarray  # the head's index in the batch, or _NO_WORD for a root
    relation: Any
    length: np.ndarray


def _parse(batch: Batch) -> _Tree:
    units = batch.units
    arcs = list(chain.from_iterable(units.analysed_by(batch.toolkit.load_parser().parse)))
    head = np.array([arc.head if arc and arc.head is not None else _NO_WORD for arc in arcs], int)
    has_head = head != _NO_WORD
    head[has_head] += units.sentences.first[units.sentence][has_head]
    position = np.cumsum(~units.is_punct)
    measurable = has_head & ~units.is_punct & ~units.is_punct[head]
    length = np.where(measurable, np.abs(position - position[head]), np.nan)
    # spaCy writes ROOT, and HanLP writes root.
    relations = [arc and arc.relation.replace("ROOT", "root") for arc in arcs]
    return _Tree(head, pd.array(relations, "str"), length)


def _highest_words_of_targets(batch: Batch) -> np.ndarray:
    """Find each target's word that is nearest the root: in 一把雨伞 it is 雨伞."""
    head, is_punct, targets = batch.once(_parse).head, batch.units.is_punct, batch.units.targets

    def depth(word: int) -> int:
        above = set()
        while (word := head[word]) != _NO_WORD and word not in above:  # HanLP may give a cycle
            above.add(word)
        return len(above)

    return np.array(
        [
            min((w for w in range(first, stop) if not is_punct[w]), key=depth, default=_NO_WORD)
            for first, stop in zip(targets.first, targets.stop, strict=True)
        ],
        int,
    )


def _from_tree(of_words: Callable[[_Tree, Batch], Any]) -> Callable[[Spans], Any]:
    """Make a measure of words and targets from a function that gives each word's value."""

    def compute(spans: Spans) -> Any:
        values = of_words(spans.batch.once(_parse), spans.batch)
        if spans.runs is None:
            return values
        return values.take(spans.batch.once(_highest_words_of_targets), allow_fill=True)

    return compute


def _head_index(tree: _Tree, batch: Batch) -> Any:
    units = batch.units
    number = np.arange(len(tree.head)) - units.sentences.first[units.sentence] + 1
    index = take_or(number, tree.head, tree.head != _NO_WORD, 0)
    return pd.arrays.IntegerArray(index, np.asarray(tree.relation.isna()))


def _word_lemmas(batch: Batch) -> Any:
    units, toolkit = batch.units, batch.toolkit
    found = units.analysed_by(toolkit.segmenter.lemmas)
    if found is None and "syntax" not in batch.options.add:
        return None
    if toolkit.language.has_hanzi:
        return units.text  # Chinese words do not inflect
    found = found or units.analysed_by(toolkit.load_parser().lemmas)
    return pd.array(list(chain.from_iterable(found or ())), "str")


def _lemmas(spans: Spans) -> Any:
    lemmas = spans.batch.once(_word_lemmas)
    if lemmas is None or spans.runs is None:
        return lemmas
    return spans.batch.units.without_outer_punctuation(spans.runs).joined(lemmas)


LEMMA = Measure(
    name="lemma",
    meaning="Its dictionary form, with the spacy, kiwi or mecab segmenter, or with --add syntax",
    fills=("words", TARGET),
    rank=5,
    compute=_lemmas,
)
RELATION = Measure(
    name="dep_relation",
    meaning="How it depends on its head, in the parser's labels, such as nsubj or root",
    fills=("words", TARGET),
    added_by="syntax",
    compute=_from_tree(lambda tree, _: tree.relation),
)
HEAD = Measure(
    name="dep_head",
    meaning="The word that it depends on; empty for a root",
    fills=("words", TARGET),
    added_by="syntax",
    compute=_from_tree(lambda tree, batch: batch.units.text.take(tree.head, allow_fill=True)),
)
HEAD_INDEX = Measure(
    name="dep_head_index",
    meaning="The word_index of its head; 0 for a root",
    fills=("words",),
    added_by="syntax",
    compute=_from_tree(_head_index),
)
LENGTH = Measure(
    name="dep_length",
    meaning="How far it is from its head, not counting punctuation: 1 if adjacent, empty if a root",
    label="{of} dependency length (words)",
    label_zh="{of}依存距离（词）",
    methods=_METHODS,
    card="parser",
    unit="words",
    fills=("words", TARGET),
    added_by="syntax",
    compute=_from_tree(lambda tree, _: pd.array(tree.length, "Int64")),
)
MEAN_LENGTH = Measure(
    name="mean_dep_length",
    meaning="Mean dep_length of its words",
    label="Mean dependency length (words)",
    label_zh="平均依存距离（词）",
    methods=_METHODS,
    card="parser",
    unit="words",
    fills=("sentences", "regions"),
    added_by="syntax",
    compute=lambda spans: spans.mean_over_words(spans.batch.once(_parse).length)[0],
)
