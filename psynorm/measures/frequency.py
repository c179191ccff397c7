"""How common a word and its characters are, on the Zipf scale: 3 is once in a million words."""

from collections.abc import Iterator, Sequence

import numpy as np

from psynorm.core.columns import Column
from psynorm.core.ragged import mean_ranges, starts_of
from psynorm.models.protocol import Flag
from psynorm.scoring.about import cite_all
from psynorm.scoring.batch import Spans
from psynorm.scoring.measure import Measure, WordMeasure
from psynorm.scoring.options import RunOptions
from psynorm.scoring.toolkit import Toolkit

_CITATION = "van Heuven et al. 2014"


def _zipf(words: Sequence[str], toolkit: Toolkit) -> np.ndarray:
    """In a language with no frequency list, the column is present but empty."""
    source = toolkit.word_frequencies.get("zipf")
    return source.zipf(words) if source else np.full(len(words), np.nan)


def _wiki_zipf(words: Sequence[str], toolkit: Toolkit) -> np.ndarray | None:
    source = toolkit.word_frequencies.get("wiki_zipf")
    return source.zipf(words) if source else None


def _char_zipf(words: Sequence[str], toolkit: Toolkit) -> np.ndarray | None:
    if not toolkit.character_frequencies:
        return None
    lengths = np.array([len(word) for word in words], np.int64)
    each = toolkit.character_frequencies.zipf(list("".join(words)))
    return mean_ranges(each, starts_of(lengths), np.cumsum(lengths))


def _mean_zipf(spans: Spans) -> np.ndarray:
    mean, omits_word = spans.mean_over_words(spans.batch.word_values[Column("zipf")])
    spans.flag("zipf", np.where(omits_word, Flag.MEAN_OMITS_EMPTY, 0))
    return mean


def _methods(toolkit: Toolkit, options: RunOptions) -> Iterator[str]:
    if lists := toolkit.word_frequencies.values():
        yield f"Word frequencies are Zipf values ({_CITATION}) from {cite_all(lists)}."


ZIPF = WordMeasure(
    name="zipf",
    meaning="log10 of its frequency per billion words; empty if unattested",
    label="{of} frequency (Zipf)",
    unit="Zipf",
    source="wordfreq, or the --frequency list",
    citation=_CITATION,
    methods=_methods,
    rank=30,
    compute=_zipf,
)
WIKI_ZIPF = WordMeasure(
    name="wiki_zipf",
    meaning="The same, from the raw counts of the word n-gram's corpus",
    unit="Zipf",
    rank=31,
    compute=_wiki_zipf,
)
CHAR_ZIPF = WordMeasure(
    name="char_zipf",
    meaning="Mean Zipf frequency of its characters (--frequency)",
    unit="Zipf",
    rank=32,
    compute=_char_zipf,
)
MEAN_ZIPF = Measure(
    name="mean_zipf",
    meaning="Mean zipf of its words",
    label="Mean word frequency (Zipf)",
    unit="Zipf",
    fills=("sentences",),
    rank=33,
    compute=_mean_zipf,
)
