"""Write the model as ARPA text, and the raw counts beside it."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import BinaryIO, NamedTuple

import numpy as np
import pyarrow as pa

from psynorm.training.kneser_ney.arrays import Spellings, ascii_strings, take
from psynorm.training.kneser_ney.counting import Level
from psynorm.training.kneser_ney.vocabulary import BOUNDARY, FIRST_WORD, START, NumberedCorpus

_BATCH = 1 << 15
_TAB, _NEWLINE = b"\t\n"
_TABLE = 10_000


class Lines(NamedTuple):
    """Some n-grams of one length, and what is needed to spell them."""

    rows: np.ndarray
    probability: np.ndarray
    backoff: np.ndarray | None  # None at the top order
    trie: Sequence[tuple[np.ndarray, np.ndarray]]  # `first` and `suffix`, down to the bigrams


def batches(
    kept: np.ndarray, probability: np.ndarray, backoff: np.ndarray | None, levels: Sequence[Level]
) -> Iterator[Lines]:
    trie = [(level.first[:], level.suffix[:]) for level in reversed(levels)]
    for start in range(0, len(kept), _BATCH):
        if len(rows := np.flatnonzero(kept[start : start + _BATCH])):
            yield Lines(rows + start, probability, backoff, trie)


def spread_backoffs(backoffs: np.ndarray, level: Level) -> np.ndarray:
    """Give every n-gram a back-off weight. Those that end in </s> come first, and get 1."""
    return np.pad(backoffs, (len(level.first) - len(backoffs), 0), constant_values=1)


class Formatter:
    """Build ARPA lines from ready-made strings, which is far faster than printing numbers.

    A logarithm is joined from two strings, such as `-3.14` and `1593` plus a tab. Every word is
    stored with a space after it; the last word's space is overwritten with a tab or a newline.
    """

    def __init__(self, words: pa.Array) -> None:
        heads = [f"-{n // 100}.{n % 100:02}" for n in range(_TABLE // 2)]
        tails = [f"{n:04}{end}" for end in "\t\n" for n in range(_TABLE)]
        self._pieces = Spellings(pa.concat_arrays([words, ascii_strings(heads + tails)]))
        self._heads = len(words)
        self._tails_with_tab = self._heads + len(heads)
        self._tails_with_newline = self._tails_with_tab + _TABLE

    def __call__(self, lines: Lines) -> np.ndarray:
        columns = self._logarithm(lines.probability.take(lines.rows), self._tails_with_tab)
        rows = lines.rows
        for first, suffix in lines.trie:
            words = first.take(rows)
            words[words == BOUNDARY] = START
            columns.append(words)
            rows = suffix.take(rows)
        columns.append(rows)
        last_word = len(columns) - 1
        if lines.backoff is not None:
            columns += self._logarithm(lines.backoff.take(lines.rows), self._tails_with_newline)
        text, ends = self._pieces.join(np.stack(columns, axis=1, dtype=np.intp))
        text[ends[:, last_word] - 1] = _NEWLINE if lines.backoff is None else _TAB
        return text

    def _logarithm(self, values: np.ndarray, tails: int) -> list[np.ndarray]:
        millionths = np.log10(np.minimum(values, 1)) * np.float32(-1e6) + np.float32(0.5)
        millionths = millionths.astype(np.uint32)
        head = millionths // _TABLE
        return [head + self._heads, millionths - head * _TABLE + tails]


def write_counts(corpus: NumberedCorpus, file: BinaryIO) -> None:
    """Write each word and its raw count, the commonest first."""
    ranked = FIRST_WORD + np.argsort(-corpus.counts[FIRST_WORD:], kind="stable")
    counts = corpus.counts.take(ranked)
    edges = np.flatnonzero(np.diff(counts, prepend=0, append=0)).tolist()
    for start, stop in pairwise(edges):
        words = take(corpus.words, ranked[start:stop])
        size = np.frombuffer(words.buffers()[1], np.int64)[len(words)]
        file.write(words.buffers()[2][:size].to_pybytes().replace(b" ", b"\t%d\n" % counts[start]))
