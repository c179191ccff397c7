"""Read the files behind --norms, --frequency and --readings."""

from pathlib import Path

import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.core.files import PathLike, content_hash
from psynorm.lexicon.frequency_file import STATED_TOTAL, FrequencyList
from psynorm.lexicon.norms import NormsTable
from psynorm.lexicon.reading_table import ReadingTable
from psynorm.sheets import read_frame
from psynorm.text.languages import CHINESE, Language
from psynorm.text.numbers import read_number


def load_norms(path: PathLike, language: Language = CHINESE) -> NormsTable:
    """Read any table that has a column of words: valence, concreteness, age of acquisition."""
    file = Path(path)
    return NormsTable(read_frame(file), file.name, _revision(file), language)


def load_readings(path: PathLike, language: Language = CHINESE) -> ReadingTable:
    """Read a table of words and their pinyin."""
    if not language.has_hanzi:
        raise PsynormError(
            f"--readings gives pinyin, but the language is {language}. Leave it out."
        )
    file = Path(path)
    return ReadingTable(read_frame(file), file.name, _revision(file))


def load_frequency(path: PathLike, language: Language = CHINESE) -> FrequencyList:
    """Read a SUBTLEX file as distributed, or any table of words and counts."""
    file = Path(path)
    frame = read_frame(file)
    title = "\n".join(frame.attrs["title"])
    if STATED_TOTAL.search(f"{frame.columns[0]}\n{frame.iloc[0, 0]}"):
        frame, title = _under_first_line(file)
    return FrequencyList(frame, title, file.name, _revision(file), language)


def _under_first_line(file: Path) -> tuple[pd.DataFrame, str]:
    """Read the first line as a title, and the rest as the table.

    In a CSV file, the commas of "Corpus size: 33,546,516" make that line look like a row.
    """
    cells = read_frame(file, header="none")
    title = ",".join(cells.iloc[0].dropna().map(str))
    rows = cells.iloc[1:].dropna(axis="columns", how="all")
    if len(rows) and all(read_number(str(cell)) is None for cell in rows.iloc[0]):
        rows = read_frame(file, header=int(rows.index[0]))
    return rows, title


def _revision(file: Path) -> str:
    return f"sha256:{content_hash([file])[:16]}"
