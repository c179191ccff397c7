"""Frequency from the user's own list: SUBTLEX as distributed, or any table of counts."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Literal

import numpy as np
import pandas as pd

from psynorm.errors import PsynormError
from psynorm.lexicon.word_table import (
    CHARACTER_HEADERS,
    column_named,
    header_key,
    is_traditional,
    spelling,
    split_words,
)
from psynorm.provenance import Card
from psynorm.text.numbers import require_numbers
from psynorm.text.script import HAN, simplified, traditional

# Headers as `header_key` spells them.
_COUNT = (
    *("wcount", "chrcount", "freqcount", "wffreqcount", "count", "counts", "rawfrequency"),
    *("occurrences", "频次", "频数", "出现次数", "次数"),
    *("frequency", "freq", "词频", "字频", "频率", "빈도", "頻度"),
)
_PER_MILLION = (
    *("wmillion", "chrmillion", "subtlwf", "subtlexwf", "freqpermillion"),
    *("frequencypermillion", "permillion", "fpm", "fpmw"),
)
_ZIPF = ("zipf", "zipfvalue", "logfreqzipf")
_NOT_A_COUNT = re.compile(r"rank|log|lg|^no$|id$|index|序|排名")
_STATED_TOTAL = re.compile(
    r"total (?:word|character) count\W*(\d[\d,. ]*)", re.IGNORECASE | re.ASCII
)
_SUM_ROW = r"(?i)(?:(?:grand )?total|sum|合计|总计|合計|總計|합계)[:：]?"
_SUBTLEX_CH = (
    "Cai, Q., & Brysbaert, M. (2010). SUBTLEX-CH: Chinese word and character frequencies "
    "based on film subtitles. PLoS ONE, 5(6), e10729."
)


class FrequencyList:
    """Entries that repeat, or differ only in letter case, are added up."""

    def __init__(self, frame: pd.DataFrame, title: str, name: str, revision: str) -> None:
        words, rest = split_words(frame, name)
        shares, source = _shares(words, rest, title, name)
        attested = shares[shares > 0].groupby(words.str.lower(), sort=False).sum()
        if attested.empty:
            raise PsynormError(f"{name} has no frequency above 0. Give a list of counts.")
        self._share: dict[str, float] = attested.to_dict()
        self._is_traditional = is_traditional(list(self._share))
        self._share_simplified: Counter[str] = Counter()
        if self._is_traditional:
            for word, share in self._share.items():
                self._share_simplified[simplified(word)] += share
        self.unit = _unit(words)
        self.card = Card(
            name,
            revision,
            unit=self.unit,
            citation=_SUBTLEX_CH if column_named(rest, ("wcd", "chrcd")) else "",
            details=f"{len(self._share):,} entries; {source}",
        )

    def zipf(self, words: Sequence[str]) -> np.ndarray:
        """log10 of each word's frequency per billion, or NaN if the list lacks it."""
        shares = {word: self._find(spelling(word).lower()) for word in set(words)}
        return np.log10([shares[word] or np.nan for word in words]) + 9

    def _find(self, word: str) -> float | None:
        # Convert first: SUBTLEX-CH holds 573 stray 後, which are no measure of that word.
        if not self._is_traditional:
            return self._share.get(simplified(word)) or self._share.get(word)
        if traditional(word) == word and word in self._share:
            return self._share[word]
        # Simplified 发 stands for both 發 and 髮.
        return self._share_simplified.get(word) or self._share.get(word)


def _unit(words: pd.Series) -> Literal["word", "char"]:
    if header_key(words.name) in CHARACTER_HEADERS:
        return "char"
    only_characters = words.str.len().eq(1).all() and HAN.search("".join(words))
    return "char" if only_characters and len(words) >= 100 else "word"


def _shares(words: pd.Series, table: pd.DataFrame, title: str, file: str) -> tuple[pd.Series, str]:
    """Each entry's share of the corpus, and how it was found."""
    named = [column_named(table, keys) for keys in (_COUNT, _PER_MILLION, _ZIPF)]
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
        counts = counts.mask(is_sum)
        total, basis = _total(counts, numbers[per_million] if per_million else None, title, file)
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
    candidates = [name for name in numbers if not _NOT_A_COUNT.search(header_key(name))]
    if len(candidates) != 1:
        raise PsynormError(
            f"Cannot tell which column of {file} holds the counts. Give it the header Count."
        )
    return candidates[0]


def _are_counts(numbers: pd.Series) -> bool:
    present = numbers.dropna()
    return bool(((present >= 0) & (present % 1 == 0)).all())


def _total(
    counts: pd.Series, per_million: pd.Series | None, title: str, file: str
) -> tuple[float, str]:
    """The size of the corpus. A list that leaves out rare words adds up to less."""
    listed = counts.sum()
    if stated := _STATED_TOTAL.search(title):
        total = int(re.sub(r"\D", "", stated[1]))
        if total < counts.max():
            raise PsynormError(f"{file} states a total below its own counts. Correct that line.")
        return total, "as the file states"
    if per_million is not None and per_million.max() > 0:
        top = per_million.idxmax()  # rounding costs the largest rate least
        implied = counts[top] / per_million[top] * 1e6
        if implied > listed * 1.0001:
            return implied, f"as {per_million.name} implies"
    return listed, "the sum of the list"
