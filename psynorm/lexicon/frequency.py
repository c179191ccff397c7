"""Word frequency on the Zipf scale (log10 per billion). A word not in the list gets NaN."""

from collections.abc import Sequence
from functools import lru_cache
from importlib.metadata import version
from pathlib import Path
from typing import Protocol

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import regex
from pyarrow import csv

from psynorm.core.errors import PsynormError, first_line
from psynorm.core.files import content_hash
from psynorm.core.provenance import Card
from psynorm.core.streams import open_bytes
from psynorm.lexicon.word_parts import entries_for
from psynorm.text.languages import Language
from psynorm.text.preparation import Preparation

_NUMBER = regex.compile(r"\d[\d.,]+")

_WORDFREQ = (
    "Speer, R. (2022). *rspeer/wordfreq: v3.0* [Computer software]. Zenodo. "
    "https://doi.org/10.5281/zenodo.7199437"
)


class Frequencies(Protocol):
    @property
    def card(self) -> Card: ...

    def zipf(self, words: Sequence[str]) -> np.ndarray: ...


class WordfreqList:
    """The frequencies in wordfreq's list. We avoid its `zipf_frequency`, which rates non-words."""

    def __init__(self, language: Language) -> None:
        self.shares = word_shares(language)
        self._language = language
        self.spell = lru_cache(maxsize=200_000)(language.fold)  # many measures ask for each word
        self.card = Card(
            f"wordfreq ({language})",
            version("wordfreq"),
            "CC BY-SA 4.0",
            details="includes SUBTLEX data by Brysbaert and colleagues",
            references=(_WORDFREQ,),
        )

    def zipf(self, words: Sequence[str]) -> np.ndarray:
        return np.log10(np.array(list(map(self._share, words)), float)) + 9

    def is_from_parts(self, words: Sequence[str]) -> np.ndarray:
        """True for each word that is not listed itself, and has its value from its parts."""
        return np.array([len(self._entries(word)) > 1 for word in words], bool)

    def _share(self, word: str) -> float | None:
        """Parts combine as in wordfreq: 1/f = 1/f1 + 1/f2, which is a little below the rarest."""
        shares = [self.shares[entry] for entry in self._entries(word)]
        if len(shares) > 1:
            return 1 / sum(1 / share for share in shares)
        return shares[0] if shares else None

    def _entries(self, word: str) -> list[str]:
        if _NUMBER.search(word):  # wordfreq pools all numbers of one length, as 00
            return []
        folded = self.spell(word)
        return (
            [folded] if folded in self.shares else entries_for(folded, self.shares, self._language)
        )


def word_shares(language: Language) -> dict[str, float]:
    """Map each of wordfreq's words to its share of all tokens, commonest first."""
    import wordfreq

    return wordfreq.get_frequency_dict(language.wordfreq_code)


def wordfreq_covers(language: Language) -> bool:
    import wordfreq

    return language.wordfreq_code in wordfreq.available_languages()


class CorpusCounts:
    """Frequencies from the raw counts of an n-gram model's corpus.

    The model's own unigrams will not do: Kneser-Ney smoothing counts contexts, not occurrences.
    """

    def __init__(self, path: Path, name: str, licence: str, preparation: Preparation) -> None:
        try:
            with open_bytes(path) as file:
                table = csv.read_csv(
                    pa.BufferReader(file.read()),
                    csv.ReadOptions(column_names=["word", "count"]),
                    csv.ParseOptions(delimiter="\t", quote_char=False),
                    csv.ConvertOptions(
                        column_types={"word": pa.string(), "count": pa.int64()}, null_values=[]
                    ),
                )
        except ValueError as error:
            raise PsynormError(
                f"{path} is damaged ({first_line(error)}). Copy the folder again."
            ) from error
        self._words, self._counts = table["word"], table["count"].to_numpy()
        self._total = int(self._counts.sum())
        self._preparation = preparation
        self.card = Card(
            f"raw counts of {name}",
            f"sha256 {content_hash([path])[:12]}",
            licence,
            details=f"{self._total:,} tokens",
        )

    def zipf(self, words: Sequence[str]) -> np.ndarray:
        spelled = pa.array(map(self._preparation.normalise, words), pa.string())
        # One pass picks out the few rows that are wanted, which is quicker than indexing them all.
        wanted = pc.is_in(self._words, spelled)
        counts = np.append(self._counts[wanted.to_numpy()], np.nan)  # -1 finds the NaN
        rows = pc.index_in(spelled, self._words.filter(wanted)).fill_null(-1)
        return np.log10(counts[rows.to_numpy()] / self._total) + 9
