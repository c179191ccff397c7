"""What a cell looks like to a person who reads the sheet: a number, a sentence, a ditto mark."""

from collections.abc import Callable, Sequence

import regex

from psynorm.text.labels import FILLER, FILLER_GAP, PRACTICE
from psynorm.text.script import UNSPACED, is_unspaced

MOST_LEVELS = 12  # a column with more different values than this is not a factor

_NUMBER_OR_DATE = regex.compile(r"[\s\p{P}\p{S}]*\d[\d\s\p{P}\p{S}]*(?:[eE][+-]?\d+|[AP]M)?")
_SYLLABLE_OR_WORD = regex.compile(rf"[{UNSPACED}]|[^\W\d_{UNSPACED}]+(?:[_'’\d-]+[^\W\d_]+)*")
_SENTENCE_END = regex.compile(r"[.!?。！？…][\s\p{Pe}\p{Pf}\"'*/|]*$")
_DITTO = regex.compile(r"""(?i)[(（]?(?:同上|同前|〃+|ditto|same as above|["“”＂″]|'')[.。)）]*""")
_FILLER = regex.compile(f"(?i)(?!(?:{FILLER_GAP})$)(?:{FILLER}|{PRACTICE})")


def is_number(cell: str) -> bool:
    """True for a number, a date or a time."""
    return _NUMBER_OR_DATE.fullmatch(cell) is not None


def is_ditto(cell: str) -> bool:
    """True for a cell that means "the same as above", such as 同上 or a lone quotation mark."""
    return _DITTO.fullmatch(cell.strip()) is not None


def says_filler(cell: str) -> bool:
    """True for the label of a filler or a practice trial, which stand outside the design."""
    return len(cell) < 20 and _FILLER.fullmatch(cell.strip()) is not None


def ends_sentence(cell: str) -> bool:
    return _SENTENCE_END.search(cell[-20:]) is not None


def is_sentence(cell: str) -> bool:
    """Guess from length: two words and a full stop, or else three words or six characters."""
    length = len(_SYLLABLE_OR_WORD.findall(cell[:200]))
    if ends_sentence(cell):
        return length >= 2
    return length >= (6 if is_unspaced(cell) else 3)


def sample(cells: Sequence[str]) -> list[str]:
    """Take a few hundred filled cells from all down a column, skipping ditto marks."""
    filled = [cell for cell in cells if cell and not cell.isspace()]
    # An even step would meet only one of two conditions that alternate down the column.
    step = len(filled) // 200 | 1
    return [cell for cell in filled[::step] if not is_ditto(cell)]


def mostly(test: Callable[[str], object], cells: Sequence[str]) -> bool:
    """True if more than half of a column's filled cells pass the test, judging by a sample."""
    filled = sample(cells)
    return 2 * sum(bool(test(cell)) for cell in filled) > len(filled)
