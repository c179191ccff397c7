"""Measures of single Chinese characters, and the `characters` table that lists them."""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import regex

from psynorm.core.columns import CHARACTERS, TARGET, Column
from psynorm.core.ragged import expand
from psynorm.lexicon.readings import Candidates, read_word
from psynorm.scoring.batch import Batch, Spans, Words
from psynorm.scoring.measure import Columns, Measure
from psynorm.scoring.readings import word_readings
from psynorm.scoring.toolkit import Toolkit
from psynorm.text.languages import Language
from psynorm.text.script import HAN, simplified

FIRST_CHARACTERS = 2  # how many characters of each word get columns: c1 and c2
MOST_CHARACTERS = 8  # the same for a target, with --add characters
_ONLY_HANZI = regex.compile(r"\p{Han}+")


class Counted(NamedTuple):
    """A hanzi that is to be counted in a word list, which may be in the other script."""

    hanzi: str
    # Alone, 乾 is the traditional form of 干. But 乾隆 keeps it, so there it must not count as 干.
    is_kept: bool


@dataclass(frozen=True, kw_only=True, eq=False)
class CharacterMeasure(Measure):
    """A measure of one hanzi. A word gets it for each character in turn: `c1_zipf`, `c2_zipf`.

    `compute(characters, toolkit)` takes a list of distinct hanzi, and returns a value for each.
    """

    compute: Callable[..., Any]
    fills: tuple[str, ...] = (CHARACTERS, TARGET)
    fits: Callable[[Language], bool] = lambda language: language.has_hanzi
    added_by: str = CHARACTERS
    by_reading: bool = False  # `compute` takes (hanzi, its candidate syllables) pairs instead
    is_counted: bool = False  # `compute` takes `Counted` characters instead

    @property
    def pattern(self) -> Column:
        return super().pattern._replace(character="cN")

    def describes(self, column: Column) -> bool:
        return column.measure == self.name and not column.model

    def prepare(self, batch: Batch) -> None:
        if "words" in self.fills:
            batch.once(self._of_words)

    def columns(self, spans: Spans) -> Columns:
        batch = spans.batch
        if spans.level == CHARACTERS:
            return self._of_batch(batch)
        if spans.runs is None:
            return batch.once(self._of_words)
        count = _characters_of_a_target(batch.options.add)
        if not self.by_reading:
            return self.look_up(spans.as_words, batch.toolkit, count)
        # The same word may be read differently in two sentences, so each span is taken by itself.
        listed, texts = batch.once(Characters), spans.as_words
        first, stop = np.searchsorted(listed.word, [spans.runs.first, spans.runs.stop])
        words = [texts.distinct[code] if code >= 0 else "" for code in texts.codes]
        readings = [listed.readings[a:b] for a, b in zip(first, stop, strict=True)]
        return self._in_turn(list(map(_with_readings, words, readings)), batch.toolkit, count)

    def look_up(self, words: Words, toolkit: Toolkit, count: int) -> Columns:
        """Give words, out of context, a column for each of their first `count` characters."""
        split = _read_alone if self.by_reading else as_counted if self.is_counted else _hanzi
        found = self._in_turn(list(map(split, words.distinct)), toolkit, count)
        return {column: _take(values, words.codes) for column, values in found.items()}

    def _of_words(self, batch: Batch) -> Columns:
        return self.look_up(batch.words, batch.toolkit, FIRST_CHARACTERS)

    def _of_batch(self, batch: Batch) -> Columns:
        listed = batch.once(Characters)
        keys: Iterable[Any] = listed.text
        if self.by_reading:
            keys = zip(listed.text, listed.readings, strict=True)
        elif self.is_counted:
            keys = filter(None, chain.from_iterable(map(as_counted, batch.units.text.tolist())))
        return self._of_each(list(keys), batch.toolkit)

    def _in_turn(self, words: Sequence[Sequence[Any]], toolkit: Toolkit, count: int) -> Columns:
        keys = [word[n] if n < len(word) else None for n in range(count) for word in words]
        return {
            column._replace(character=f"c{n + 1}"): values[n * len(words) : (n + 1) * len(words)]
            for column, values in self._of_each(keys, toolkit).items()
            for n in range(count)
        }

    def _of_each(self, keys: list[Any], toolkit: Toolkit) -> Columns:
        """Compute each distinct key once. A key that is None gets no value."""
        codes, distinct = pd.factorize(np.fromiter(keys, object, len(keys)))
        found = self._named(self.compute(distinct.tolist(), toolkit))
        return {column: _take(values, codes) for column, values in found.items()}


class Characters:
    """The hanzi of a batch's words, as parallel arrays. Get them with `batch.once(Characters)`."""

    def __init__(self, batch: Batch) -> None:
        units = batch.units
        lengths = units.end - units.start
        text = np.array(list("".join(units.text.tolist())), object)
        is_hanzi = pd.Series(text).isin(HAN.findall("".join(set(text)))).to_numpy()
        self.text: list[str] = text[is_hanzi].tolist()
        self.word = np.repeat(np.arange(len(lengths)), lengths)[is_hanzi]  # its word, in the batch
        self.offset = expand(np.zeros_like(lengths), lengths)[is_hanzi]  # in that word, from 0
        readings = batch.once(word_readings)
        places = zip(self.word.tolist(), self.offset.tolist(), strict=True)
        self.readings: list[Candidates] = [readings[word][at] for word, at in places]


def look_up_characters(words: Words, toolkit: Toolkit, added: Collection[str]) -> Columns:
    """Compute every default `CharacterMeasure`, and those of the groups in `added`."""
    columns: Columns = {}
    for measure in toolkit.measures_with(added):
        if isinstance(measure, CharacterMeasure):
            columns |= measure.look_up(words, toolkit, _characters_of_a_target(added))
    return columns


def without_spare_characters(sentences: pd.DataFrame, columns: dict[str, Column]) -> pd.DataFrame:
    """Drop the target's columns for characters that no target of the table is long enough for."""
    longest = int(sentences.filter(["target_n_chars"]).max().fillna(0).sum())
    spare = [f"c{n + 1}" for n in range(max(longest, FIRST_CHARACTERS), MOST_CHARACTERS)]
    return sentences[[name for name in sentences if columns[name].character not in spare]]


def _characters_of_a_target(added: Collection[str]) -> int:
    return MOST_CHARACTERS if CHARACTERS in added else FIRST_CHARACTERS


def _hanzi(word: str) -> Sequence[str | None]:
    """List a word's characters, with None for those that are not hanzi: T恤 gives [None, 恤]."""
    if _ONLY_HANZI.fullmatch(word):
        return word
    return [each if HAN.match(each) else None for each in word.replace(" ", "")]


@lru_cache(maxsize=100_000)
def as_counted(word: str) -> tuple[Counted | None, ...]:
    """List a word's characters as `_hanzi` does, and mark each one that only this word keeps."""
    pairs = zip(_hanzi(word), simplified(word.replace(" ", "")), strict=True)
    return tuple(
        Counted(each, each == in_word != simplified(each)) if each else None
        for each, in_word in pairs
    )


def _with_readings(word: str, of_hanzi: Sequence[Candidates]) -> list[Any]:
    readings = iter(of_hanzi)
    return [each and (each, next(readings)) for each in _hanzi(word)]


def _read_alone(word: str) -> list[Any]:
    pairs = zip(word, read_word(word), strict=True)
    return _with_readings(word, [reading for each, reading in pairs if HAN.match(each)])


def _take(values: Any, codes: np.ndarray) -> Any:
    return pd.api.extensions.take(values, codes, allow_fill=True)
