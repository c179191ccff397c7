"""Turn a corpus into numbers."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from itertools import pairwise

import numpy as np
import pyarrow as pa

from psynorm.core.errors import PsynormError
from psynorm.training.corpus import RESERVED, SEPARATORS
from psynorm.training.kneser_ney.arrays import ascii_strings, distinct, strings, take
from psynorm.training.kneser_ney.workspace import Stored, Workspace

# One number stands between sentences: it is </s> as an n-gram's last word, and <s> as its first.
BOUNDARY, START, UNKNOWN = range(3)
FIRST_WORD = 3
_MERGE_BYTES_PER_WORD = 150  # as measured; mostly the hash table
_SPACE = ord(" ")
_OTHER_SEPARATORS = [each.encode() for each in SEPARATORS if each not in " \n"]


@dataclass
class NumberedCorpus:
    words: pa.Array  # each number's spelling, with one space after it
    counts: np.ndarray  # of each number; the boundary's is the number of sentences
    chunks: list[Stored]  # whole sentences, each followed by a boundary


def number_corpus(blocks: Iterable[bytes], by_character: bool, space: Workspace) -> NumberedCorpus:
    """Number the tokens in order of first appearance. Each block is whole lines of UTF-8."""
    corpus = NumberedCorpus(ascii_strings([f"{w} " for w in RESERVED]), np.zeros(0, np.int64), [])
    waiting: list[tuple[pa.Array, Stored]] = []
    for words, numbers in space.map(partial(_number_block, by_character=by_character), blocks):
        if len(numbers):
            waiting.append((words, space.store(numbers)))
        # A merge costs time in proportion to the vocabulary, so wait for a backlog of that size.
        if sum(len(words) for words, _ in waiting) > len(corpus.words):
            _merge(corpus, waiting, space)
    _merge(corpus, waiting, space)
    if not corpus.chunks:
        raise PsynormError("The corpus holds no text. Give a file with some sentences in it.")
    return corpus


def _number_block(block: bytes, by_character: bool) -> tuple[pa.Array, np.ndarray]:
    """Return a block's distinct words, and its tokens as numbers into them, counted from 1."""
    for separator in _OTHER_SEPARATORS:
        block = block.replace(separator, b" ")
    # A line end becomes a token like any other. It is put first, so that its number is BOUNDARY.
    data = np.frombuffer(b"\n " + block.replace(b"\n", b" \n "), np.uint8)
    if by_character:
        data = np.insert(data, np.flatnonzero((data > _SPACE) & (data >> 6 != 0b10)), _SPACE)
    ends = np.flatnonzero(data == _SPACE)
    ends += 1
    pieces = strings(data, ends)
    is_token = np.diff(ends, prepend=0) > 1
    if not is_token.all():
        pieces = take(pieces, np.flatnonzero(is_token))
    words, numbers = distinct(pieces)
    is_boundary = numbers == BOUNDARY
    ends_blank_line = is_boundary[1:] & is_boundary[:-1]
    return words[1:], numbers[1:][~ends_blank_line] if ends_blank_line.any() else numbers[1:]


def _merge(
    corpus: NumberedCorpus, waiting: list[tuple[pa.Array, Stored]], space: Workspace
) -> None:
    """Move the waiting blocks into the corpus, renumbering their words to match it."""
    start = len(corpus.words)
    corpus.words, places = distinct(pa.concat_arrays([corpus.words, *(w for w, _ in waiting)]))
    if (lowest := places[start:].min(initial=FIRST_WORD)) < FIRST_WORD:
        raise PsynormError(
            f"The corpus holds the token {RESERVED[lowest]}, which the model keeps for its own "
            "use. Remove it, or spell it another way."
        )
    corpus.counts = np.pad(corpus.counts, (0, len(corpus.words) - len(corpus.counts)))
    edges = np.cumsum([start, *(len(words) for words, _ in waiting)])
    blocks = ((places[a:b], waiting.pop(0)[1]) for a, b in pairwise(edges))
    for own_places, counts, chunk in space.map(lambda block: _renumber(*block), blocks):
        corpus.counts[own_places] += counts
        corpus.chunks.append(space.store(chunk))
    pa.default_memory_pool().release_unused()
    space.plan(_MERGE_BYTES_PER_WORD * len(corpus.words) + 3 * corpus.words.nbytes, is_final=False)


def _renumber(places: np.ndarray, stored: Stored) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the corpus's numbers for a block's words, their counts, and the renumbered block."""
    places, numbers = np.insert(places, 0, BOUNDARY), stored[:].astype(np.intp)
    return places, np.bincount(numbers), places.take(numbers)
