"""Read back the distractors that `psynorm maze` chose."""

import os
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from psynorm import sheets
from psynorm.core.errors import PsynormError
from psynorm.core.tables import KEY
from psynorm.design.structure import as_text
from psynorm.sheets.normed.record import unguarded
from psynorm.sheets.reading.books import open_book
from psynorm.text.typography import tidy

MAZE_COLUMNS = ["row", "word", "distractor"]
Pairs = list[tuple[str, str]]  # each word of a sentence, with its distractor


def maze_words(source: Any, option: str) -> pd.DataFrame:
    """Return the `words` table of `psynorm maze`, from its result or its file."""
    if not isinstance(source, str | os.PathLike):
        name, tables = option, iter([getattr(source, "words", source)])
    else:
        path = Path(source).expanduser()
        name, tables = path.name, _tables_in(path)
    for table in tables:
        if isinstance(table, pd.DataFrame) and set(MAZE_COLUMNS) <= set(table):
            return table
    raise PsynormError(
        f"{name} has no table with the columns {', '.join(MAZE_COLUMNS)}. Give {option} the "
        "output of psynorm maze."
    )


def sentence_finder(words: pd.DataFrame) -> Callable[[str, int], Pairs]:
    """Return a function that finds a sentence in the table, given its text and its sheet row.

    It goes by the text, so that no edit to the sheet can give a sentence another's distractors.
    """
    words = words.sort_values("word_index", kind="stable") if "word_index" in words else words
    sentences: dict[tuple[str, str], Pairs] = defaultdict(list)
    names = [KEY if KEY in words else "row", *MAZE_COLUMNS]
    cells = (map(unguarded, as_text(words[name]).tolist()) for name in names)
    for index, sheet_row, word, distractor in zip(*cells, strict=True):
        sentences[index, sheet_row].append((word, distractor))
    by_text: dict[str, dict[str, Pairs]] = defaultdict(dict)
    for (_, sheet_row), pairs in sentences.items():
        by_text[_letters(" ".join(word for word, _ in pairs))][sheet_row] = pairs

    def find(text: str, sheet_row: int) -> Pairs:
        versions = by_text[_letters(text)]
        # One sentence may follow several contexts, so its own row has the first claim.
        return versions.get(str(sheet_row)) or next(iter(versions.values()), [])

    return find


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, tidy(text).text))


def _tables_in(path: Path) -> Iterator[pd.DataFrame]:
    sheet = "words" if "words" in open_book(path).sheets else None
    yield sheets.read_frame(path, sheet=sheet)
    if (beside := path.with_suffix(f".words{path.suffix}")).is_file():
        yield sheets.read_frame(beside)
