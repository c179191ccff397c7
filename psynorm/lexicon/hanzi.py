"""What a Chinese character looks like. `data/hanzi.md` gives the table's sources and licences."""

import lzma
import math
from functools import cache
from pathlib import Path
from typing import NamedTuple


class Hanzi(NamedTuple):
    strokes: int | None = None
    radical: str | None = None  # the dictionary's radical, as it is written: 氵 in 清, 水 in 泉
    structure: str | None = None  # left-right, top-bottom, single and so on
    components: str | None = None  # its largest parts: 氵青 for 清, and 人 for the undivided 人


@cache
def hanzi(character: str) -> Hanzi:
    """Describe a character as it is typed. All fields are None for one that is not a hanzi."""
    if character not in _lines():
        return Hanzi()
    _, strokes, *others = _lines()[character].split("\t")
    return Hanzi(int(strokes), *(cell or None for cell in others))


def stroke_count(word: str) -> float:
    """Count the strokes of the word as typed. NaN unless every character is a known hanzi."""
    return sum(hanzi(character).strokes or math.nan for character in word) or math.nan


@cache
def _lines() -> dict[str, str]:
    table = lzma.decompress((Path(__file__).parent / "data" / "hanzi.tsv.xz").read_bytes())
    return {line[0]: line for line in table.decode().splitlines()}
