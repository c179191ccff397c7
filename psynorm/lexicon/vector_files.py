"""Read word vectors as they are published: word2vec, fastText and GloVe, text or binary."""

import codecs
import re
import struct
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from typing import IO

import numpy as np

from psynorm.core.errors import PsynormError, first_line, require_extra
from psynorm.core.progress import progress_bar
from psynorm.core.streams import open_bytes

Block = tuple[list[str], np.ndarray]  # some words, and a row of numbers for each

BLOCK_WORDS = 10_000
_FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")
_ARCHIVE = re.compile(rb"PK\x03\x04|.{257}ustar", re.DOTALL)
_HEADER = re.compile(rb"\s*(\d+)[ \t]+(\d+)[ \t\r]*\n")
_ENDS_IN_NUMBER = re.compile(rb"\s-?\d\.\d+$")  # one number too many, not a phrase
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1a]")  # about one byte in 16 of binary numbers
_FORMATS = "Give word2vec, fastText or GloVe vectors, or a folder made by train-vectors."


def read_vector_file(path: Path) -> Iterator[Block]:
    """Yield the file's words and vectors in order, a block at a time."""
    with open_bytes(path) as file:
        opening = file.read(1 << 14)
        file.seek(0)
        if _ARCHIVE.match(opening):
            raise PsynormError(f"{path} is an archive, not word vectors. Unpack it first.")
        if opening.startswith(_FASTTEXT_MAGIC):
            yield from _read_binary(path, fasttext=True)
        elif len(_CONTROL.findall(opening)) <= len(opening) // 100:
            yield from _read_text(path, file)
        elif _HEADER.match(opening):
            yield from _read_binary(path, fasttext=False)
        else:
            raise PsynormError(f"{path} is neither UTF-8 text nor binary vectors. {_FORMATS}")


def _read_binary(path: Path, fasttext: bool) -> Iterator[Block]:
    require_extra("gensim", "semantics")
    from gensim.models import KeyedVectors
    from gensim.models.fasttext import load_facebook_vectors

    # Pass an absolute path, because gensim would take a name such as s3:x for a web address.
    name = str(path.absolute())
    try:
        if fasttext:
            vectors = load_facebook_vectors(name)
        else:
            vectors = KeyedVectors.load_word2vec_format(name, binary=True, unicode_errors="replace")
    except (ValueError, AssertionError, NotImplementedError, MemoryError, struct.error) as error:
        raise PsynormError(
            f"Cannot read {path} as binary word vectors ({first_line(error)}). "
            "Download it again, or use its text version (.vec or .txt)."
        ) from error
    words = [word or "" for word in vectors.index_to_key]  # a repeated word leaves a None
    for start in range(0, len(words), BLOCK_WORDS):
        yield words[start : start + BLOCK_WORDS], vectors.vectors[start : start + BLOCK_WORDS]


def _read_text(path: Path, file: IO[bytes]) -> Iterator[Block]:
    first = file.readline().removeprefix(codecs.BOM_UTF8)
    header = _HEADER.fullmatch(first)
    promised, width = map(int, header.groups()) if header else (0, len(first.split()) - 1)
    if width < 2:
        raise PsynormError(f"{path} does not start with a word and its numbers. {_FORMATS}")
    numbered = enumerate(file, 2) if header else enumerate(chain([first], file), 1)
    lines = ((number, line) for number, line in numbered if not line.isspace())
    count = 0
    with progress_bar(f"Reading {path.name}", promised or None, "words") as bar:
        while block := list(islice(lines, BLOCK_WORDS)):
            yield _parse(path, block, width)
            count += len(block)
            bar.update(len(block))
    if count < promised:
        raise PsynormError(
            f"{path} holds {count:,} words, but its first line says {promised:,}. "
            "Download it again or, if you shortened it, delete its first line."
        )


def _parse(path: Path, lines: list[tuple[int, bytes]], width: int) -> Block:
    words, matrix = [], np.empty((len(lines), width), np.float32)
    for row, (number, line) in enumerate(lines):
        # Split from the right, because a word may hold spaces, or be one.
        fields = line.rsplit(None, width)
        word = b"" if len(fields) == width and line[:1].isspace() else fields.pop(0)
        try:
            if len(fields) != width or _ENDS_IN_NUMBER.search(word):
                raise ValueError
            matrix[row] = list(map(float, fields))
        except ValueError:
            raise PsynormError(
                f"Line {number} of {path} is not a word and {width} numbers. {_FORMATS}"
            ) from None
        words.append(word.decode(errors="replace"))
    # word2vec cuts a few long words in mid-character. Many broken words mean another encoding.
    if sum("\ufffd" in word for word in words) > 1 + len(words) // 20:
        raise PsynormError(f"The words of {path} are not in UTF-8. Save the file as UTF-8.")
    return words, matrix
