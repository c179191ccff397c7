"""Word norms, such as valence or concreteness: any table with one word a row."""

from collections import defaultdict
from collections.abc import Sequence

import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.core.provenance import Card
from psynorm.lexicon.word_table import (
    is_traditional,
    lists_characters,
    read_values,
    split_words,
)
from psynorm.text.headers import SERIAL_HEADERS, header_key
from psynorm.text.languages import Language


class NormsTable:
    """A table of norms. Where a word's entries disagree on a norm, that norm is left empty."""

    def __init__(self, frame: pd.DataFrame, name: str, revision: str, language: Language) -> None:
        words, rest = split_words(frame, name)
        norms = [column for column in rest if header_key(column) not in SERIAL_HEADERS]
        self._values = read_values(rest[norms], name).dropna(axis="columns", how="all")
        if self._values.empty:
            raise PsynormError(f"{name} has words but no norms. Add a column of values.")
        self._words, self._language = words.tolist(), language
        self._is_traditional = is_traditional(self._words)
        self._entries: dict[str, list[int]] = defaultdict(list)
        for position, word in enumerate(self._words):
            self._entries[language.fold_script(language.fold_case(word))].append(position)
        unit = "char" if language.has_hanzi and lists_characters(words) else "word"
        self.card = Card(name, revision, unit=unit, details=f"{len(words):,} entries")

    def look_up(self, words: Sequence[str]) -> pd.DataFrame:
        """Return a table with a row for each word and a column for each norm."""
        entries = self._match(words)
        agreed = entries.first().where(entries.nunique() <= 1)
        return agreed.reindex(list(words)).reset_index(drop=True)

    def conflicts(self, words: Sequence[str]) -> dict[str, list[int]]:
        """Map each word whose entries disagree to the rows of those entries in the file."""
        disagree = self._match(words).nunique().gt(1).any(axis="columns")
        return {
            word: self._values.index[self._positions(word)].tolist()
            for word in disagree.index[disagree]
        }

    def _match(self, words: Sequence[str]) -> pd.api.typing.DataFrameGroupBy:
        """Return the matching entries, grouped by the word that they match."""
        found = [(word, at) for word in dict.fromkeys(words) for at in self._positions(word)]
        entries = self._values.iloc[[at for _, at in found]]
        return entries.groupby(pd.Index([word for word, _ in found], dtype="str"))

    def _positions(self, word: str) -> list[int]:
        """Find the entries spelt like `word`; or else in another case; or else another script."""
        fold_case = self._language.fold_case
        lower = fold_case(word)
        key = self._language.fold_script(lower)
        related = {at: self._words[at] for at in self._entries.get(key, ())}
        if same := [at for at, entry in related.items() if entry == word]:
            return same
        if same := [at for at, entry in related.items() if fold_case(entry) == lower]:
            return same
        if lower == key:  # a simplified word takes all its traditional forms: 发 is 發 and 髮
            return list(related)
        # Within one script, 髮 'hair' is not 發 'send', nor 後 'after' 后 'queen'.
        if self._is_traditional:
            return []
        return [at for at, entry in related.items() if fold_case(entry) == key]
