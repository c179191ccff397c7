"""The three ways from a model's tokens to words: it has words, it has spaces, or it has neither."""

from collections.abc import Callable, Collection, Sequence
from typing import Any, NamedTuple, Protocol
from weakref import WeakKeyDictionary

import numpy as np

from psynorm.lexicon.word_list import common_words
from psynorm.scoring.prediction.readers import NeuralReader, NgramReader, Reader
from psynorm.scoring.prediction.search import Query, search_words
from psynorm.scoring.prediction.spelling import LexiconSpeller, SpacedSpeller
from psynorm.scoring.toolkit import Toolkit
from psynorm.text.script import is_punctuation, simplified


class Found(NamedTuple):
    words: Sequence[str]
    probabilities: np.ndarray
    unfinished: np.ndarray = np.empty(0)  # of the beginnings that were not followed to their end


class WordFinder(Protocol):
    def find(self, reader: Reader, query: Query) -> Found: ...


# Preparing a vocabulary takes longer than a search, so it is kept while the model lives.
_PREPARED: WeakKeyDictionary[Any, tuple[object, WordFinder]] = WeakKeyDictionary()


def open_model(
    label: str, toolkit: Toolkit, lexicon: Collection[str] | None
) -> tuple[Reader, WordFinder]:
    model: Any = toolkit.models[label]
    neural, language = label in toolkit.causal, toolkit.language
    reader = NeuralReader(model, language.spaced) if neural else NgramReader(model)

    allowed = frozenset(language.fold(word) for word in lexicon or ())

    def counts(word: str) -> bool:
        return language.fold(word) in allowed if allowed else not is_punctuation(word)

    def prepare() -> WordFinder:
        if neural and language.spaced:
            return _BetweenSpaces(reader.spellings(), counts, bool(allowed))
        if neural or model.by_character:
            return _InLexicon(reader.spellings(), allowed or _usual_words(toolkit))
        return _OwnWords(reader.spellings(), counts)

    if model not in _PREPARED or _PREPARED[model][0] != allowed:
        _PREPARED[model] = allowed, prepare()
    return reader, _PREPARED[model][1]


def _usual_words(toolkit: Toolkit) -> set[str]:
    return {*common_words(toolkit.language), *map(simplified, toolkit.user_words)}


class _OwnWords:
    def __init__(self, spellings: Sequence[bytes], counts: Callable[[str], bool]) -> None:
        words = [each.decode() for each in spellings]
        self._ids = np.flatnonzero(list(map(counts, words)))
        self._words = [words[i] for i in self._ids.tolist()]

    def find(self, reader: Reader, query: Query) -> Found:
        return Found(self._words, query.first[self._ids])


class _InLexicon:
    def __init__(self, spellings: Sequence[bytes], lexicon: Collection[str]) -> None:
        self._speller = LexiconSpeller(spellings, lexicon)

    def find(self, reader: Reader, query: Query) -> Found:
        words, unfinished = search_words(reader, self._speller, query)
        return Found(list(words), np.fromiter(words.values(), float).clip(min=0), unfinished)


class _BetweenSpaces:
    def __init__(
        self, spellings: Sequence[bytes], counts: Callable[[str], bool], restricted: bool
    ) -> None:
        self._speller, self._counts, self._restricted = SpacedSpeller(spellings), counts, restricted

    def find(self, reader: Reader, query: Query) -> Found:
        """As in a cloze task, Paris and paris are one answer. It takes its likeliest spelling."""
        words, unfinished = search_words(reader, self._speller, query)
        spellings: dict[str, str] = {}
        merged: dict[str, float] = {}
        for word in sorted(filter(self._counts, words), key=words.__getitem__, reverse=True):
            spelling = spellings.setdefault(word.casefold(), word)
            merged[spelling] = merged.get(spelling, 0.0) + words[word]
        found = Found(list(merged), np.fromiter(merged.values(), float))
        # This search does not see the lexicon, so an unfinished word may well be outside it.
        return found if self._restricted else found._replace(unfinished=unfinished)
