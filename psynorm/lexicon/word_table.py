"""What norms and frequency files share: a column of words, and columns of typed numbers."""

from collections.abc import Collection, Sequence

import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.text.headers import CHARACTER_HEADERS, WORD_HEADERS, header_key
from psynorm.text.numbers import require_numbers
from psynorm.text.script import HAN, traditional_lead
from psynorm.text.typography import tidy


def column_named(frame: pd.DataFrame, keys: Collection[str]) -> str | None:
    """Find the column whose `header_key` is among `keys`. An earlier key wins."""
    columns = {header_key(name): name for name in reversed(frame.columns)}
    return next((columns[key] for key in keys if key in columns), None)


def split_words(frame: pd.DataFrame, file: str) -> tuple[pd.Series, pd.DataFrame]:
    """Return the table's words, tidied as stimuli are, and a table of its other columns."""
    column = column_named(frame, WORD_HEADERS) or _only_text_column(frame, file)
    words = _as_text(frame[column]).map(lambda word: tidy(word).text)
    if not words.ne("").any():
        raise PsynormError(f"{file} has no words under {column!r}. Give one word a row.")
    return words[words != ""], frame[words != ""].drop(columns=column)


def _only_text_column(frame: pd.DataFrame, file: str) -> str:
    candidates = []
    for name in frame.select_dtypes(exclude="number"):
        cells = _as_text(frame[name])
        cells = cells[cells != ""]
        # A column of tags or categories repeats itself; a column of words hardly does.
        if cells.str.contains(r"[^\d\s.,eE+%-]").mean() > 0.5 and cells.nunique() > len(cells) / 2:
            candidates.append(name)
    if len(candidates) != 1:
        raise PsynormError(
            f"Cannot tell which column of {file} holds the words "
            f"({', '.join(map(str, candidates or frame.columns))}). Give it the header Word."
        )
    return candidates[0]


def _as_text(cells: pd.Series) -> pd.Series:
    return cells.astype("str").fillna("").str.strip()


def lists_characters(words: pd.Series, fewest: int = 1) -> bool:
    """True for a column that is headed Character or 字, or has only single Chinese characters."""
    if header_key(words.name) in CHARACTER_HEADERS:
        return True
    only_characters = words.str.len().eq(1).all() and HAN.search("".join(words))
    return bool(only_characters) and len(words) >= fewest


def read_values(frame: pd.DataFrame, file: str) -> pd.DataFrame:
    """Read columns of numbers as floats, and the others as text. An empty cell becomes NaN."""
    numbers = require_numbers(frame, file)
    texts = {name: _as_text(frame[name]) for name in frame if name not in numbers}
    columns = numbers | {name: cells.where(cells != "") for name, cells in texts.items()}
    return pd.DataFrame(columns, index=frame.index, columns=frame.columns)


def is_traditional(words: Sequence[str]) -> bool:
    """True for a list that is mainly in traditional characters."""
    return traditional_lead("\n".join(words[:: len(words) // 5000 + 1])) > 0
