"""Find the words that are like a given word in sound, in shape or in meaning."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.lexicon.readings import Reading, is_settled, read_word, spell
from psynorm.lexicon.relations import shared_strokes
from psynorm.lexicon.syllables import toneless
from psynorm.lexicon.typed_pinyin import read_pinyin
from psynorm.measures.similarity import pair_similarity
from psynorm.scoring.toolkit import Toolkit
from psynorm.tasks.suggest.options import SuggestOptions
from psynorm.text.languages import fold
from psynorm.text.script import HAN, simplified, traditional
from psynorm.text.typography import tidy

# 清 and 晴 share 67% of their strokes, 问 and 间 43%, and 河 and 海 only 30%.
_LEAST_SHARED_STROKES = 0.4
_LETTERS_FOR_A_SECOND_EDIT = 7


class Relatives:
    """The words of a lexicon that pass --homophone-of and --looks-like, ranked by --related-to."""

    def __init__(self, options: SuggestOptions, lexicon: Sequence[str], toolkit: Toolkit) -> None:
        named = (options.homophone_of, options.looks_like, options.related_to)
        sound, shape, self._meaning = (tidy(str(word or "")).text for word in named)
        self._toolkit = toolkit
        self.columns: dict[str, pd.Series] = {}  # what to show beside each suggestion, by word
        self.description = " and ".join(
            f"{verb} like {word}" for verb, word in [("sound", sound), ("look", shape)] if word
        )
        if any(named):
            own = {fold(word) for word in (sound, shape, self._meaning)}
            lexicon = [word for word in lexicon if fold(word) not in own]
        if sound:
            lexicon = homophones(sound, lexicon, toolkit)
        if shape:
            self.columns["likeness"] = look_alikes(shape, lexicon, toolkit)
            lexicon = self.columns["likeness"].index.tolist()
        self.words = lexicon

    def most_related(self, distance: pd.Series, count: int) -> pd.Series:
        """Keep the `count` words of `distance` that are nearest in meaning, with --related-to."""
        if not self._meaning:
            return distance
        cosines = relatedness(self._meaning, distance.index.tolist(), self._toolkit)
        self.columns["relatedness"] = cosines.combine_first(
            self.columns.get("relatedness", cosines)
        )
        return distance[distance.index.isin(cosines.dropna().nlargest(count).index)]

    def shown(self, words: Sequence[str]) -> dict[str, list[float]]:
        """Each column's values for these words, in whichever script or case they are written."""
        by_fold = {
            name: dict(zip(map(fold, its.index), its, strict=True))
            for name, its in self.columns.items()
        }
        return {
            name: [values.get(fold(word), np.nan) for word in words]
            for name, values in by_fold.items()
        }


def homophones(word: str, lexicon: Sequence[str], toolkit: Toolkit) -> list[str]:
    """Find the words that surely sound like `word`, which may be given in hanzi or in pinyin.

    Pinyin with no tones at all, such as `quan li`, stands for any tones.
    """
    if not toolkit.language.has_hanzi:
        raise PsynormError(
            f"--homophone-of needs Chinese: psynorm has no pronunciations for {toolkit.language}."
        )
    any_tone = False
    if HAN.search(word):
        reading = _reading(word, toolkit)
        if not (is_settled(reading) and all(reading)):
            raise PsynormError(
                f"--homophone-of {word}: it may be read {spell(reading, word)}. "
                "Give the pinyin that you mean, such as zhī or zhi1."
            )
        wanted = [syllable for (syllable,) in reading]
    else:
        wanted, has_tones = read_pinyin(word, "--homophone-of")
        any_tone = not has_tones

    def sounds_alike(other: str) -> bool:
        return all(
            candidates and {toneless(each) if any_tone else each for each in candidates} == {own}
            for own, candidates in zip(wanted, _reading(other, toolkit), strict=True)
        )

    return [each for each in lexicon if len(each) == len(wanted) and sounds_alike(each)]


def look_alikes(word: str, lexicon: Sequence[str], toolkit: Toolkit) -> pd.Series:
    """Find the words that look like `word`. Return how alike each is, from 0 to 1."""
    if HAN.search(word):
        # Shapes are compared as readers will see them, in the script of `word`.
        as_seen = traditional if simplified(word) != word else str
        words = [each for each in lexicon if len(each) == len(word)]
        likeness = pd.Series([shared_strokes(word, as_seen(each)) for each in words], words, float)
        return likeness[likeness >= _LEAST_SHARED_STROKES]
    from rapidfuzz import process
    from rapidfuzz.distance import OSA

    most = 1 + (len(word) >= _LETTERS_FOR_A_SECOND_EDIT)
    fold = toolkit.language.fold_case
    near = process.extract(
        word, lexicon, scorer=OSA.distance, processor=fold, score_cutoff=most, limit=None
    )
    return pd.Series(
        {each: 1 - edits / max(len(word), len(each)) for each, edits, _ in near}, dtype=float
    )


def relatedness(word: str, others: Sequence[str], toolkit: Toolkit) -> pd.Series:
    """Return each word's cosine with `word`: by --embeddings, or else by the first neural model."""
    if toolkit.embeddings is not None:
        toolkit = replace(toolkit, causal={}, masked={})
    elif toolkit.neural:
        first = dict([next(iter(toolkit.neural.items()))])
        toolkit = replace(toolkit, causal=first, masked={})
    else:
        raise PsynormError("--related-to needs word vectors. Add --embeddings FILE or --lm MODEL.")
    (cosines,) = pair_similarity([word] * (len(others) + 1), [word, *others], toolkit).values()
    if np.isnan(cosines[0]):
        raise PsynormError(f"--related-to {word}: there is no vector for it. Try another word.")
    return pd.Series(cosines[1:], list(others), float)


def _reading(word: str, toolkit: Toolkit) -> Reading:
    reading = read_word(word)
    return toolkit.readings.settle([word], [reading])[0] if toolkit.readings else reading
