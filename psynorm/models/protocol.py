"""What every language model is given, and what it returns.

A model scores its own tokens, and knows nothing of regions or marks. It gets the text and its
"cuts": the offsets where words end, so that it can divide a token that spans two words. Values
are in nats, and a missing value is NaN.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from enum import IntFlag, auto
from itertools import chain
from typing import Any, NamedTuple, Protocol

import numpy as np

from psynorm.core.provenance import Card
from psynorm.text.spans import Span


class Flag(IntFlag):
    UNKNOWN = auto()  # holds a letter, hanzi or digit that the model lacks
    UNKNOWN_PUNCT = auto()  # punctuation scored as the unknown token
    AFTER_UNKNOWN = auto()
    SPLIT_WORD = auto()  # a word that an n-gram lacks, scored as pieces that it has
    UNSEEN_CHARACTER = auto()  # an n-gram lacks this common character: scored as a count of zero
    END_EXPECTED = auto()  # the model gave over half of its probability to the text ending here
    INSIDE_TOKEN = auto()  # starts inside one of the model's tokens
    BYTES = auto()  # a character that the model spells in several byte tokens
    WINDOWED = auto()  # scored without the start of a long text
    NO_START = auto()  # first in the text, with no start token before it
    MEAN_OMITS_EMPTY = auto()
    FROM_PARTS = auto()  # a frequency that is estimated from the parts of the word
    SEVERAL_READINGS = auto()  # of the pinyin: nothing settles how one of its characters is read


END_EXPECTED_ABOVE = 0.5  # the end token's probability, for Flag.END_EXPECTED
_PASSAGE_STRIDE = 1 << 32  # passage * stride + offset puts all of a batch's characters in order


class Passage(NamedTuple):
    text: str  # the context, then the text to score
    cuts: Sequence[int] = ()  # ascending: the end of the context and of each word
    words: Sequence[Span] | None = None  # the user's own words, where given; none for the context
    context_length: int = 0  # a model may leave the tokens of the context without values


def cuts_inside_tokens(
    passages: Sequence[Passage], passage: np.ndarray, start: np.ndarray, end: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Find the cuts that fall strictly inside a token. Return that token and the offset, for each.

    The tokens are given as in `TokenScores`. If one token spells 吃了, it holds the cut in 吃|了.
    """
    offset = np.fromiter(chain.from_iterable(each.cuts for each in passages), np.int64)
    owner = np.repeat(np.arange(len(passages)), [len(each.cuts) for each in passages])
    cut = owner * _PASSAGE_STRIDE + offset
    cut = cut[np.diff(cut, prepend=-1) > 0]  # the cuts ascend, so any repeats are neighbours
    token = np.searchsorted(passage * _PASSAGE_STRIDE + end, cut, side="right")
    inside = np.append(passage * _PASSAGE_STRIDE + start, np.iinfo(np.int64).max)[token] < cut
    return token[inside], cut[inside] % _PASSAGE_STRIDE


def _no_indices() -> np.ndarray:
    return np.empty(0, np.int64)


@dataclass
class Splits:
    """How to divide the tokens that span two words. One entry for each cut inside a token."""

    token: np.ndarray = field(default_factory=_no_indices)  # index into the TokenScores
    offset: np.ndarray = field(default_factory=_no_indices)
    # -log of the total probability of the tokens that begin with the text up to the cut.
    surprisal: np.ndarray = field(default_factory=lambda: np.empty(0))


@dataclass
class TokenScores:
    """A model's results as parallel arrays, one entry a token, by passage and then by offset.

    Tokens do not overlap, and cover the context too. A passage's end token, if the model has
    one, comes last, with the only empty span: start == end == len(text).

    A model sets the flags of its own tokens. The aggregator empties the values that they spoil,
    and adds AFTER_UNKNOWN and INSIDE_TOKEN.
    """

    passage: np.ndarray
    start: np.ndarray
    end: np.ndarray
    surprisal: np.ndarray
    entropy: np.ndarray  # of the next-token distribution just before the token
    entropy_after: np.ndarray
    flags: np.ndarray
    end_token: str = ""  # its spelling, such as </s>
    splits: Splits = field(default_factory=Splits)
    # For tokenizers that attach a space to the next word, as GPT-2's does: the log probability that
    # a new word starts, just before the token and just after it.
    boundary: np.ndarray | None = None
    boundary_after: np.ndarray | None = None
    vectors: np.ndarray | None = None  # tokens x requested layers x width

    def with_end_tokens(
        self,
        spelling: str,
        passage: np.ndarray,
        offset: np.ndarray,
        surprisal: np.ndarray,
        entropy: np.ndarray,
    ) -> "TokenScores":
        """Return a copy of these scores with an end token added after each given passage."""
        at = np.searchsorted(self.passage, passage, side="right")
        given: dict[str, Any] = {"passage": passage, "start": offset, "end": offset, "flags": 0}
        given |= {"surprisal": surprisal, "entropy": entropy}
        arrays: dict[str, Any] = {
            name: np.insert(values, at, given.get(name, np.nan), axis=0)
            for name, values in vars(self).items()
            if isinstance(values, np.ndarray)
        }
        token = self.splits.token + np.searchsorted(at, self.splits.token, side="right")
        return TokenScores(**arrays, end_token=spelling, splits=replace(self.splits, token=token))


@dataclass(frozen=True)
class Request:
    """The options of one run that a model must know."""

    bos: bool = True
    spaced: bool = False  # the language puts spaces between words
    layers: Sequence[int] = ()  # hidden states to return; only neural models have them
    vectors_only: bool = False  # a masked model may then skip its costly scores
    meanwhile: Callable[[], object] = lambda: None  # work to do while a GPU is busy


class LanguageModel(Protocol):
    card: Card

    def score(self, passages: Sequence[Passage], request: Request) -> TokenScores: ...
