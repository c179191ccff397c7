"""Wrap a neural model's tokenizer, so that every token is a span of the text as it was typed."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import regex

from psynorm.core.errors import PsynormError
from psynorm.core.ragged import expand, mean_ranges, reduce_ranges, starts_of
from psynorm.models import hub
from psynorm.models.manifest import read_manifest
from psynorm.models.protocol import Flag
from psynorm.text.preparation import Preparation
from psynorm.text.script import is_punctuation, lower_case

_BYTE_FALLBACK = regex.compile(r"<0x([0-9A-F]{2})>")
_STARTS_WORD = regex.compile(r"[\s\p{P}]")


@dataclass
class Encoded:
    """A batch's tokens as parallel arrays, without special tokens."""

    ids: np.ndarray
    passage: np.ndarray
    start: np.ndarray
    end: np.ndarray
    flags: np.ndarray
    lengths: np.ndarray  # the number of tokens in each passage

    @cached_property
    def groups(self) -> tuple[np.ndarray, np.ndarray]:
        """The (first, stop) ranges of the tokens that are reported as one.

        Most groups are a single token. The byte tokens that spell one hanzi form one group.
        """
        opens = np.ones(len(self.ids), bool)
        opens[1:] = (self.start[1:] >= self.end[:-1]) | (self.passage[1:] != self.passage[:-1])
        edges = np.append(np.flatnonzero(opens), len(opens))
        return edges[:-1], edges[1:]

    def group_flags(self, flags: np.ndarray) -> np.ndarray:
        first, stop = self.groups
        merged = np.where(stop - first > 1, Flag.BYTES, 0)
        return reduce_ranges(np.bitwise_or, flags, first, stop, 0) | merged

    def group_means(self, vectors: np.ndarray) -> np.ndarray:
        return mean_ranges(vectors, *self.groups)

    def group_spans(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Return the passage, start and end of each group."""
        first, stop = self.groups
        return self.passage[first], self.start[first], self.end[stop - 1]

    def foreign_groups(self) -> np.ndarray:
        """Return True for each group that the model lacks, or can spell only in bytes."""
        return self.group_flags(self.flags) & (Flag.UNKNOWN | Flag.BYTES) != 0


class Subwords:
    def __init__(self, tokenizer: Any, preparation: Preparation, n_embeddings: int) -> None:
        self.tokenizer, self.n_embeddings = tokenizer, n_embeddings
        self._preparation = preparation
        self._backend = backend = tokenizer.backend_tokenizer
        backend.no_truncation()
        backend.no_padding()
        backend.post_processor = None  # it would trim the leading space from offsets
        backend.encode_special_tokens = True  # a typed [SEP] is text
        self._byte_level = "ByteLevel" in repr(backend.decoder)
        self.marks_spaces = type(backend.model).__name__ != "WordPiece"
        self.unit = "byte-level BPE" if self._byte_level else type(backend.model).__name__
        # Some uncased vocabularies ship with a tokenizer that does not lower the case.
        self._uncased = backend.token_to_id("A") is None and backend.token_to_id("a") is not None

    @classmethod
    def load(cls, folder: Path, config: Any, trust_remote_code: bool) -> "Subwords":
        tokenizer = hub.load_tokenizer(folder, trust_remote_code)
        n_embeddings = config.get_text_config().vocab_size
        if tokenizer.vocab_size > n_embeddings:
            raise PsynormError(
                f"The tokenizer in {folder} has {tokenizer.vocab_size:,} tokens, but the model has "
                f"only {n_embeddings:,}. Put the tokenizer that it was trained with in its folder."
            )
        manifest = read_manifest(folder)
        return cls(tokenizer, manifest.preparation if manifest else Preparation(), n_embeddings)

    def normalise(self, text: str) -> str:
        text = self._preparation.normalise(text)
        return lower_case(text) if self._uncased else text

    def encode(self, texts: Sequence[str]) -> Encoded:
        encodings = self._backend.encode_batch(
            [self.normalise(text) for text in texts], add_special_tokens=False
        )
        lengths = np.fromiter(map(len, encodings), np.int64, len(encodings))
        ids = np.fromiter(chain.from_iterable(each.ids for each in encodings), np.int64)
        if (past := ids[ids >= self.n_embeddings]).size:
            raise PsynormError(
                f"The text holds {self._backend.id_to_token(past[0])!r}, a token that was added to "
                f"the tokenizer of {self.tokenizer.name_or_path} but not to its weights. "
                "Use the tokenizer that the model was trained with, or another model."
            )
        spans = chain.from_iterable(each.offsets for each in encodings)
        start, end = np.fromiter(chain.from_iterable(spans), np.int64).reshape(-1, 2).T
        passage = np.repeat(np.arange(len(texts)), lengths)
        end = np.maximum(end, start + 1)  # a space that the tokenizer adds has no character
        flags = np.zeros(len(ids), np.int64)
        for i in np.flatnonzero(ids == self.tokenizer.unk_token_id):
            typed = texts[passage[i]][start[i] : end[i]]
            flags[i] = Flag.UNKNOWN_PUNCT if is_punctuation(typed) else Flag.UNKNOWN
        return Encoded(ids, passage, start, end, flags, lengths)

    @cached_property
    def spellings(self) -> list[bytes]:
        """Each token's bytes, indexed by its id. A special token has empty bytes."""
        vocabulary = self._backend.get_vocab()
        spellings = [b""] * (max(vocabulary.values()) + 1)
        spell = _from_byte_level if self._byte_level else _from_sentencepiece
        special = {
            i for i, each in self._backend.get_added_tokens_decoder().items() if each.special
        }
        for token, i in vocabulary.items():
            if i not in special:
                spellings[i] = spell(token)
        return spellings[: self.n_embeddings]

    @cached_property
    def word_starters(self) -> np.ndarray:
        """The ids of the tokens that start with a space or punctuation."""
        texts = (spelling.decode(errors="replace") for spelling in self.spellings)
        return np.flatnonzero([_STARTS_WORD.match(text) is not None for text in texts])

    @cached_property
    def _alphabetical(self) -> tuple[list[bytes], np.ndarray]:
        order = sorted(range(len(self.spellings)), key=self.spellings.__getitem__)
        return [self.spellings[i] for i in order], np.array(order)

    def sharing_head(self, token: int, tail_characters: int) -> np.ndarray:
        """Return the ids of all tokens that begin like `token` without its last few characters.

        For the token 吃了 and a tail of 1, these are 吃, 吃了, 吃饭 and so on.
        """
        spelling = self.spellings[token]
        character_starts = [i for i, byte in enumerate(spelling) if byte & 0xC0 != 0x80]
        if not spelling or tail_characters > len(character_starts):
            return np.array([token])  # cannot be divided, so the first word gets it all
        head = spelling[: character_starts[-tail_characters]]
        spellings, ids = self._alphabetical
        return ids[bisect_left(spellings, head) : bisect_left(spellings, head + b"\xff\xff")]


def with_opening(
    encoded: Encoded, opening: Sequence[int]
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Put the `opening` ids, such as a start token, before each passage's tokens.

    Returns the new ids, the passages' new lengths, and the new index of each original token.
    """
    lengths = encoded.lengths + len(opening)
    first = starts_of(lengths) + len(opening)
    place = expand(first, first + encoded.lengths)
    ids = np.empty(lengths.sum(), np.int64)
    ids[place] = encoded.ids
    ids[first[:, None] + np.arange(-len(opening), 0)] = opening
    return ids, lengths, place


# Byte-level vocabularies print visible Latin-1 bytes as themselves, and the rest from U+0100 on.
_HIDDEN_BYTES = [*range(0x21), *range(0x7F, 0xA1), 0xAD]
_TO_LATIN_1 = {0x100 + i: byte for i, byte in enumerate(_HIDDEN_BYTES)}


def _from_byte_level(token: str) -> bytes:
    return token.translate(_TO_LATIN_1).encode("latin-1", "replace")


def _from_sentencepiece(token: str) -> bytes:
    if byte := _BYTE_FALLBACK.fullmatch(token):
        return bytes.fromhex(byte[1])
    return token.replace("▁", " ").encode()
