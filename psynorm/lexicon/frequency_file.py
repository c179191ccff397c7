"""Frequency from the user's own list: SUBTLEX as distributed, or any table of counts."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Literal

import numpy as np
import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.core.provenance import Card
from psynorm.lexicon.frequency import wordfreq_covers
from psynorm.lexicon.word_list import common_words
from psynorm.lexicon.word_table import (
    column_named,
    is_traditional,
    lists_characters,
    split_words,
)
from psynorm.text.headers import (
    COUNT_HEADERS,
    NOT_A_COUNT,
    PER_MILLION_HEADERS,
    ZIPF_HEADERS,
    header_key,
)
from psynorm.text.languages import Language
from psynorm.text.numbers import require_numbers
from psynorm.text.script import traditional

STATED_TOTAL = re.compile(
    r"(?:total (?:word|character) count|corpus size)\W*(\d{1,3}(?:[,. ]\d{3})+|\d+)",
    re.IGNORECASE | re.ASCII,
)
# A list with fewer entries leaves out too much of its corpus to stand for the whole of it.
_FEWEST_ENTRIES = {"word": 10_000, "char": 2_000}
_SUM_ROW = r"(?i)(?:(?:grand )?total|sum|合计|总计|合計|總計|합계)[:：]?"
_SUBTLEX_CH = (
    "Cai, Q., & Brysbaert, M. (2010). SUBTLEX-CH: Chinese word and character frequencies "
    "based on film subtitles. *PLoS ONE*, *5*(6), e10729. "
    "https://doi.org/10.1371/journal.pone.0010729"
)


class FrequencyList:
    """A list of frequencies. Entries that repeat, or differ only in letter case, are added up."""

    def __init__(
        self, frame: pd.DataFrame, title: str, name: str, revision: str, language: Language
    ) -> None:
        words, rest = split_words(frame, name)
        shares, source = _shares(words, rest, title, name, language)
        attested = shares[shares > 0].groupby(words.map(language.fold_case), sort=False).sum()
        if attested.empty:
            raise PsynormError(f"{name} has no frequency above 0. Give a list of counts.")
        self.shares: dict[str, float] = attested.to_dict()
        self._language = language
        self._is_traditional = language.has_hanzi and is_traditional(list(self.shares))
        self._share_simplified: Counter[str] = Counter()
        if self._is_traditional:
            for word, share in self.shares.items():
                self._share_simplified[language.fold_script(word)] += share
        self.unit = _unit(words)
        self.card = Card(
            name,
            revision,
            unit=self.unit,
            references=(_SUBTLEX_CH,) if column_named(rest, ("wcd", "chrcd")) else (),
            details=f"{len(self.shares):,} entries; {source}",
        )

    def zipf(self, words: Sequence[str]) -> np.ndarray:
        """Return log10 of each word's frequency per billion, or NaN if the list lacks it."""
        shares = {word: self._find(self._language.fold_case(word)) for word in set(words)}
        return np.log10([shares[word] or np.nan for word in words]) + 9

    def zipf_of_kept(self, character: str) -> float:
        """Look up a character just as it is written, such as the 乾 of 乾隆, which is not 干."""
        return float(np.log10(self.shares.get(character, np.nan))) + 9

    def spell(self, word: str) -> str:
        """Give a word the case and the script of this list's entries."""
        word = self._language.fold_case(word)
        if not self._is_traditional:
            return self._language.fold_script(word)
        return word if word in self.shares else traditional(word)

    def _find(self, word: str) -> float | None:
        if not self._is_traditional:
            # Try the simplified form first. SUBTLEX-CH has 573 stray 後, but counts the word as 后.
            return self.shares.get(self._language.fold_script(word)) or self.shares.get(word)
        if traditional(word) == word and word in self.shares:
            return self.shares[word]
        # Simplified 发 stands for both 發 and 髮.
        return self._share_simplified.get(word) or self.shares.get(word)


def _unit(words: pd.Series) -> Literal["word", "char"]:
    # A short list of words may happen to have only words of one character.
    return "char" if lists_characters(words, fewest=100) else "word"


def _shares(
    words: pd.Series, table: pd.DataFrame, title: str, file: str, language: Language
) -> tuple[pd.Series, str]:
    """Return each entry's share of the corpus, and a phrase that says where it came from."""
    named = [
        column_named(table, keys) for keys in (COUNT_HEADERS, PER_MILLION_HEADERS, ZIPF_HEADERS)
    ]
    count, per_million, zipf = named
    table = table[[name for name in named if name] or table.columns]
    counted = [name for name in table if name not in (per_million, zipf)]
    numbers = pd.DataFrame(require_numbers(table, file, counted), table.index)
    if not any(named):
        count = _only_count_column(numbers, file)
    if per_million not in numbers:
        per_million = None
    if count in numbers and _are_counts(counts := numbers[count]):
        # "Total" is also a word, but no word outnumbers all the others together.
        is_sum = words.str.fullmatch(_SUM_ROW) & (2 * counts >= counts.sum())
        sum_row, counts = counts[is_sum].max(), counts.mask(is_sum)
        rates = numbers[per_million] if per_million else None
        total, basis = _stated_size(counts, rates, title, sum_row, file) or _sum_of_list(
            words, counts, file, language
        )
        return counts / total, f"{count} in {total:,.0f} tokens ({basis})"
    if per_million:
        return numbers[per_million] / 1e6, f"from {per_million}"
    if zipf in numbers:
        return 10 ** (numbers[zipf] - 9), f"from {zipf}"
    raise PsynormError(
        f"The column {count or named[1] or zipf!r} of {file} does not hold raw counts. Give whole "
        "numbers under the header Count, or rates under the header 'Per million' or Zipf."
    )


def _only_count_column(numbers: pd.DataFrame, file: str) -> str:
    candidates = [name for name in numbers if not NOT_A_COUNT.search(header_key(name))]
    if len(candidates) != 1:
        raise PsynormError(
            f"Cannot tell which column of {file} holds the counts. Give it the header Count."
        )
    return candidates[0]


def _are_counts(numbers: pd.Series) -> bool:
    present = numbers.dropna()
    return bool(((present >= 0) & (present % 1 == 0)).all())


def _stated_size(
    counts: pd.Series, per_million: pd.Series | None, title: str, sum_row: float, file: str
) -> tuple[float, str] | None:
    """Return the size of the corpus and how the file shows it, or None if it does not.

    The file may show it in its title, in a column of rates per million, or in a row of totals.
    """
    listed = counts.sum()
    if stated := STATED_TOTAL.search(title):
        total = int(re.sub(r"\D", "", stated[1]))
        if (
            total < listed / 2
        ):  # not `< listed`, since some lists count a word under each of its tags
            raise PsynormError(
                f"{file} states a total of {total:,}, but its counts add up to {listed:,.0f}. "
                "Write the total in full, as in 33,546,516."
            )
        return total, "as the file states"
    if per_million is not None and (per_million * counts).max() > 0:
        top = (per_million * counts).idxmax()  # the largest rate is the least affected by rounding
        implied = counts[top] / per_million[top] * 1e6
        return implied if implied > listed * 1.0001 else listed, f"as {per_million.name} implies"
    # A total that only adds up the rows above it says nothing about the corpus.
    return (sum_row, "as its total row states") if sum_row > listed else None


def _sum_of_list(
    words: pd.Series, counts: pd.Series, file: str, language: Language
) -> tuple[float, str]:
    """Take the sum of the counts as the size of the corpus, unless the list is only a sample."""
    unit = _unit(words)
    if not counts.sum():
        raise PsynormError(f"{file} has no frequency above 0. Give a list of counts.")
    if len(words) < _FEWEST_ENTRIES[unit]:
        gap = f"it has only {len(words):,} entries"
    elif unit == "word" and _lacks_commonest_words(words, language):
        gap = f"it lacks most of the commonest words of the language ({language})"
    else:
        return counts.sum(), "the sum of the list"
    raise PsynormError(
        f"{file} does not say how large its corpus is, and {gap}, so its own sum would overstate "
        "every frequency. Put a line such as 'Corpus size: 33546516' at its top."
    )


def _lacks_commonest_words(words: pd.Series, language: Language) -> bool:
    if not wordfreq_covers(language):
        return False
    commonest = set(common_words(language)[:20])
    listed = {language.fold(word) for word in words.tolist()}
    return 2 * len(commonest & listed) < len(commonest)
