"""Read ARPA text, as any toolkit writes it, a block at a time."""

import re
from collections.abc import Iterator
from pathlib import Path

import polars as pl

from psynorm.core.errors import first_line
from psynorm.core.progress import progress_bar
from psynorm.core.streams import open_text
from psynorm.models.ngram.vocabulary import LOG10_ZERO

MAX_ORDER = 6  # as KenLM is built
_BLOCK = 1 << 24
_DATA = re.compile(r"^[ \t]*\\data\\[ \t]*$", re.MULTILINE)
_COUNT = re.compile(r"ngram +(\d+) *= *(\d+)")
_HEADING = re.compile(rb"\n\\(?:(\d+)-grams:|end\\)(?=\n)")
_ROUNDING = 1e-3  # IRSTLM writes some probabilities of 1 as slightly more than 1


class ArpaError(Exception):
    """A fault in the file. The message is a clause ("it lists no words"); `fix` is the advice."""

    def __init__(self, cause: str, fix: str = "Copy it again, or train it again.") -> None:
        super().__init__(cause)
        self.fix = fix


def read_ngrams(path: Path) -> Iterator[tuple[int, pl.DataFrame]]:
    """Yield (order, table of n-grams) in blocks, from the unigrams up.

    A table of bigrams has the columns `log10`, `word0`, `word1` and `backoff`.
    """
    sections = _sections(_blocks(path))
    _, header = next(sections)
    expected = _counts(header.decode())
    found = dict.fromkeys(expected, 0)
    with progress_bar(f"Indexing {path.name}, once", sum(expected.values()), "n-grams") as bar:
        for order, lines in sections:
            if order not in expected:
                raise ArpaError(f"its header does not announce its {order}-grams")
            if len(ngrams := _parse(order, lines)):
                found[order] += len(ngrams)
                yield order, ngrams
                bar.update(len(ngrams))
    for order, count in expected.items():
        if found[order] != count:
            raise ArpaError(f"it announces {count:,} {order}-grams but holds {found[order]:,}")


def _counts(header: str) -> dict[int, int]:
    counts = {int(order): int(count) for order, count in _COUNT.findall(header)}
    if not counts.get(1):
        raise ArpaError("its header announces no 1-grams")
    if max(counts) > MAX_ORDER:
        raise ArpaError(
            f"its order is {max(counts)}, and KenLM stops at {MAX_ORDER}",
            f"Train it with an order of {MAX_ORDER} or less.",
        )
    return counts


def _blocks(path: Path) -> Iterator[bytes]:
    """Yield the lines after \\data\\ in UTF-8 blocks, each of which starts with a newline."""
    with open_text(path) as file:
        block = file.read(_BLOCK)
        if not (start := _DATA.search(block)):
            raise ArpaError(
                "it is neither ARPA text, which has a \\data\\ line, nor a KenLM binary",
                "Give --ngram a folder that train-ngram wrote, or a model in ARPA format.",
            )
        block = block[start.end() :]
        while block:
            yield _single_spaced(f"\n{block}{file.readline()}\n".encode())
            block = file.read(_BLOCK)


def _single_spaced(lines: bytes) -> bytes:
    lines = lines.replace(b"\t", b" ")
    while b"  " in lines:
        lines = lines.replace(b"  ", b" ")
    return lines.replace(b"\n ", b"\n").replace(b" \n", b"\n")


def _sections(blocks: Iterator[bytes]) -> Iterator[tuple[int, bytes]]:
    """Split blocks at their headings. Yield (order, lines), where the header has order 0."""
    order = 0
    for block in blocks:
        start = 0
        for heading in _HEADING.finditer(block):
            yield order, block[start : heading.start()]
            if heading[1] is None:
                return
            if int(heading[1]) != order + 1:
                raise ArpaError(f"its {int(heading[1])}-grams stand where {order + 1}-grams should")
            order, start = order + 1, heading.end()
        yield order, block[start:]
    raise ArpaError("it is cut short, with no \\end\\ line")


def _parse(order: int, lines: bytes) -> pl.DataFrame:
    words = [f"word{n}" for n in range(order)]
    schema = {"log10": pl.Float32, **dict.fromkeys(words, pl.String), "backoff": pl.Float32}
    try:
        ngrams = pl.read_csv(
            " ".join(schema).encode() + lines, separator=" ", quote_char=None, schema=schema
        ).drop_nulls("log10")
    except pl.exceptions.ComputeError as error:
        raise ArpaError(
            f"a line of its {order}-grams is not a number, {order} word(s) and a back-off: "
            f"{first_line(error)}"
        ) from error
    ngrams = ngrams.with_columns(pl.col("backoff").fill_null(0))
    sound = (pl.col("log10") <= _ROUNDING) & (pl.col("backoff") < -LOG10_ZERO)
    if len(unsound := ngrams.filter(~sound | pl.col(words[-1]).is_null())):
        raise ArpaError(f"the {order}-gram {spell(unsound)!r} lacks a word or a log probability")
    return ngrams.with_columns(
        pl.col("log10").clip(LOG10_ZERO, 0), pl.col("backoff").clip(LOG10_ZERO)
    )


def spell(ngrams: pl.DataFrame) -> str:
    """Return the words of the table's first n-gram, for an error message."""
    return " ".join(filter(None, ngrams.row(0)[1:-1]))[:80]
