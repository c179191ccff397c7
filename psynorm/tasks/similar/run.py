"""`psynorm.similar`: a word's neighbours, analogies, and the cosines between given words."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import pandas as pd

from psynorm import __version__
from psynorm.core.errors import PsynormError
from psynorm.core.options import takes
from psynorm.core.progress import progress_bar
from psynorm.lexicon.embeddings import (
    StaticVectors,
    cached_embeddings,
    load_embeddings,
)
from psynorm.lexicon.frequency import wordfreq_covers
from psynorm.lexicon.vector_files import Block
from psynorm.models import hub
from psynorm.models.causal import load_causal
from psynorm.models.presets import ModelOptions
from psynorm.models.standardise import lacks_language, vectors_alone
from psynorm.scoring.similarity import cosine, has_vector
from psynorm.tasks.shared.design_options import Names
from psynorm.tasks.shared.vector_source import VectorSource, given_source, preset_source
from psynorm.tasks.similar.options import SimilarOptions
from psynorm.text.languages import Language, fold, language_for, language_of_script
from psynorm.text.script import is_punctuation, main_script
from psynorm.text.typography import tidy

# A neural model has no word list, so this many of the language's commonest words are searched.
N_CANDIDATES = 20_000


@takes(SimilarOptions)
def similar(options: SimilarOptions) -> pd.DataFrame:
    """List the words nearest in meaning to `word` + `plus` - `minus`.

    With `to`, give the cosine with each of those words instead; one that has no vector gets NaN.
    The table's columns are `word` and `similarity`.

    Example:
        psynorm.similar("雨伞", to=["雨衣", "袜子"], preset="starter")
    """
    added, subtracted = [tidy(options.word).text, *_listed(options.plus)], _listed(options.minus)
    if not added[0]:
        raise PsynormError("There is no word. Give one, as in: psynorm similar 雨伞")
    models = options.only(ModelOptions)
    source = given_source(models) or preset_source(models)
    vectors: StaticVectors | _ModelVectors
    if source.option == "embeddings":
        vectors = load_embeddings(source.source)
    else:
        vectors = _ModelVectors(source, options.device, _language(options.word, models))
    signs = np.repeat(np.array([1, -1], np.float32), [len(added), len(subtracted)])
    query = signs @ _directions(vectors, added + subtracted)
    if np.linalg.norm(query) < 1e-4:
        raise PsynormError("The words cancel each other out. Take one out of --minus.")
    if others := _listed(options.to):
        return pd.DataFrame({"word": others, "similarity": cosine(vectors.look_up(others), query)})
    candidates = vectors if isinstance(vectors, StaticVectors) else vectors.common_words()
    return _nearest(candidates, query, added + subtracted, options.top)


class _ModelVectors:
    """A neural model, used as if it had one vector a word."""

    def __init__(self, source: VectorSource, device: str, language: Language) -> None:
        self._language = language
        self._model: Any
        if source.option == "lm":
            self._model = load_causal(source.source, device)
        else:
            hub.locate(source.source)
            from psynorm.models.masked import MaskedModel

            self._model = MaskedModel(source.source, device)
        self.card = self._model.card
        if lacks_language(self._model, language):
            raise PsynormError(
                f"{self.card.name} does not read the language {language}. "
                "Choose a model that does with --preset, --lm or --masked-lm."
            )

    def look_up(self, words: Sequence[str]) -> np.ndarray:
        return vectors_alone(self._model, words, self._language)

    def common_words(self) -> StaticVectors:
        identity = (self.card.revision, self._language.code, N_CANDIDATES, __version__)
        return cached_embeddings(identity, self._read_common_words(), self.card)

    def _read_common_words(self) -> Iterator[Block]:
        from wordfreq import top_n_list

        if not wordfreq_covers(self._language):
            raise PsynormError(
                f"There is no list of words to search for the language {self._language}. "
                "Name the candidates with --to, or use --embeddings."
            )
        words = [
            word
            for word in top_n_list(self._language.code, N_CANDIDATES)
            if word.isalpha() and ("Latin" in self._language.scripts or not word.isascii())
        ]
        with progress_bar("Reading common words, once", len(words), "words") as bar:
            for start in range(0, len(words), 2000):
                block = words[start : start + 2000]
                yield block, self.look_up(block)
                bar.update(len(block))


def _language(word: str, options: ModelOptions) -> Language:
    """Return the language that was named, or else the one that the word's script suggests."""
    chosen = language_for(options.language_code)
    by_script = language_of_script(main_script(word)) or chosen
    if options.language or by_script == chosen:
        return chosen
    if given_source(options) is None:
        raise PsynormError(
            f"{word} is not in the language of the {options.preset} preset. Choose a model that "
            "reads it with --preset, --lm or --masked-lm, or give its --language."
        )
    return by_script


def _listed(words: Names) -> list[str]:
    entries = [words] if isinstance(words, str) else words or ()
    parts = (tidy(part).text for entry in entries for part in re.split("[,，、]", entry))
    return list(filter(None, parts))


def _directions(vectors: StaticVectors | _ModelVectors, words: list[str]) -> np.ndarray:
    """Look up the words, and scale each vector to length 1."""
    found = vectors.look_up(words)
    if not (known := has_vector(found)).all():
        raise PsynormError(
            f"{vectors.card.name} has no vector for {words[known.argmin()]}. "
            "Check the spelling, or use other vectors."
        )
    return found / np.linalg.norm(found, axis=1, keepdims=True)


def _nearest(vectors: StaticVectors, query: np.ndarray, asked: list[str], top: int) -> pd.DataFrame:
    """Rank the words by cosine. Skip spelling variants of the query and of words already listed."""
    similarity = cosine(vectors.matrix, query)
    seen = set(map(fold, asked))
    rows: list[int] = []
    for row in np.argsort(-similarity, kind="stable"):
        if (key := fold(vectors.words[row])) not in seen and not is_punctuation(key):
            seen.add(key)
            rows.append(row)
        if len(rows) == top:
            break
    return pd.DataFrame({"word": [vectors.words[i] for i in rows], "similarity": similarity[rows]})
