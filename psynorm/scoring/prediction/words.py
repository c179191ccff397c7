"""Turn a model's next-token probabilities into next-word probabilities. There are three cases.

1. A word n-gram's tokens are words already.
2. In a language with spaces, a word is the tokens up to the next space.
3. In a language without spaces, a word is the tokens that spell an entry of a word list.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from psynorm.lexicon.word_list import common_words
from psynorm.scoring.prediction.readers import NeuralReader, NextTokenReader, NgramReader
from psynorm.scoring.prediction.search import Found, Query, search_words
from psynorm.scoring.prediction.spelling import LexiconSpeller, SpacedSpeller
from psynorm.scoring.toolkit import Toolkit
from psynorm.text.languages import Language
from psynorm.text.script import is_punctuation


class NextWords(NamedTuple):
    words: Sequence[str]
    probabilities: np.ndarray
    unfinished: np.ndarray = np.empty(0)  # the probabilities of words that the search only began


WordFinder = Callable[[NextTokenReader, Sequence[Query]], Iterable[NextWords]]

# Building a finder takes longer than a search, so each model keeps its latest one.
_FINDERS: WeakKeyDictionary[Any, tuple[object, WordFinder]] = WeakKeyDictionary()


def open_model(
    label: str, toolkit: Toolkit, lexicon: Collection[str] | None
) -> tuple[NextTokenReader, WordFinder]:
    """Prepare one of the toolkit's models to predict any word, or only those in `lexicon`."""
    model: Any = toolkit.models[label]
    is_neural, language = label in toolkit.causal, toolkit.language
    reader = NeuralReader(model, language.spaced) if is_neural else NgramReader(model)
    allowed = frozenset(map(language.fold, lexicon or ()))

    built_for = (allowed, language, toolkit.user_words)
    if model not in _FINDERS or _FINDERS[model][0] != built_for:
        spellings = reader.spellings()
        if is_neural and language.spaced:
            finder = _words_between_spaces(spellings, allowed, language)
        elif is_neural or model.by_character:
            user_words = map(language.fold_script, toolkit.user_words)
            entries = allowed or {*common_words(language), *user_words}
            finder = _words_in_lexicon(spellings, entries, language)
        else:
            finder = _tokens_as_words(spellings, allowed, language)
        _FINDERS[model] = built_for, finder
    return reader, _FINDERS[model][1]


def _is_candidate(word: str, allowed: Collection[str], language: Language) -> bool:
    return language.fold(word) in allowed if allowed else not is_punctuation(word)


def _tokens_as_words(
    spellings: Sequence[bytes], allowed: Collection[str], language: Language
) -> WordFinder:
    vocabulary = [each.decode() for each in spellings]
    ids = np.flatnonzero([_is_candidate(word, allowed, language) for word in vocabulary])
    words = [vocabulary[i] for i in ids.tolist()]
    return lambda _, queries: (NextWords(words, query.next_token[ids]) for query in queries)


def _words_between_spaces(
    spellings: Sequence[bytes], allowed: Collection[str], language: Language
) -> WordFinder:
    speller = SpacedSpeller(spellings)

    def merge_cases(searched: Found) -> NextWords:
        words, unfinished = searched
        # As in a cloze task, Paris and paris are one answer. It takes its likeliest spelling.
        likeliest: dict[str, str] = {}
        merged: dict[str, float] = {}
        for word in sorted(words, key=words.__getitem__, reverse=True):
            if _is_candidate(word, allowed, language):
                spelling = likeliest.setdefault(language.fold_case(word), word)
                merged[spelling] = merged.get(spelling, 0.0) + words[word]
        found = NextWords(list(merged), np.fromiter(merged.values(), float))
        # This search does not see the lexicon, so an unfinished word may well be outside it.
        return found if allowed else found._replace(unfinished=unfinished)

    return lambda reader, queries: map(merge_cases, search_words(reader, speller, queries))


def _words_in_lexicon(
    spellings: Sequence[bytes], lexicon: Collection[str], language: Language
) -> WordFinder:
    speller = LexiconSpeller(spellings, lexicon, language)

    return lambda reader, queries: (
        NextWords(list(words), np.fromiter(words.values(), float).clip(min=0), unfinished)
        for words, unfinished in search_words(reader, speller, queries)
    )
