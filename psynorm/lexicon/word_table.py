"""What norms and frequency files share: a column of words, and columns of typed numbers."""

import re
from collections.abc import Collection, Sequence

import pandas as pd

from psynorm.errors import PsynormError
from psynorm.text.script import simplified, traditional
from psynorm.text.typography import tidy

CHARACTER_HEADERS = ("character", "characters", "char", "hanzi", "汉字", "字", "字符", "单字")
_WORD_HEADERS = (
    *(
        "word",
        "words",
        "spelling",
        "wordform",
        "词",
        "词语",
        "单词",
        "词汇",
        "词条",
        "단어",
        "単語",
    ),
    *CHARACTER_HEADERS,
    *("wort", "mot", "ortho", "woord", "palabra", "lemma", "term", "token"),
)
_MISSING = re.compile(r"n\.?/?a\.?|nan|null|none|#[\w/]+[!?]?|[\W_]*", re.IGNORECASE)
_GROUPED = r"[1-9]\d{{0,2}}(?:{}\d{{3}})+"
_WITH_POINT = rf"[+-]?(?:(?:{_GROUPED.format(',')}|\d+)(?:\.\d*)?|\.\d+)(?:[eE][+-]?\d+)?"
_WITH_COMMA = rf"[+-]?(?:{_GROUPED.format('[.]')}|\d+)(?:,\d+)?(?:[eE][+-]?\d+)?"


def header_key(header: object) -> str:
    """A header without its case, spaces, punctuation or script: W/million gives wmillion."""
    return re.sub(r"[\W_]", "", simplified(str(header)).lower())


def column_named(frame: pd.DataFrame, keys: Collection[str]) -> str | None:
    """The column with the earliest of `keys` as its header."""
    columns = {header_key(name): name for name in reversed(frame.columns)}
    return next((columns[key] for key in keys if key in columns), None)


def split_words(frame: pd.DataFrame, file: str) -> tuple[pd.Series, pd.DataFrame]:
    """The table's words, tidied as a stimulus is, and its other columns."""
    column = column_named(frame, _WORD_HEADERS) or _only_text_column(frame, file)
    words = _as_text(frame[column]).map(spelling)
    if not words.ne("").any():
        raise PsynormError(f"{file} has no words under {column!r}. Give one word a row.")
    return words[words != ""], frame[words != ""].drop(columns=column)


def spelling(word: str) -> str:
    return tidy(word.replace("’", "'")).text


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


def read_values(frame: pd.DataFrame, file: str, *, counts: bool = False) -> pd.DataFrame:
    """Columns of numbers as floats, and the others as text. Missing is NaN in both.

    1,234 could be read either way. The rest of its column decides, then the rest of the table;
    failing both, it is refused, unless the table holds `counts`.
    """
    numbers = frame.select_dtypes("number").astype(float)
    texts = {name: _as_text(frame[name]) for name in frame if name not in numbers}
    point = {name: _digits(cells).str.fullmatch(_WITH_POINT) for name, cells in texts.items()}
    comma = {name: _digits(cells).str.fullmatch(_WITH_COMMA) for name, cells in texts.items()}
    votes = {name: comma[name].sum() - point[name].sum() for name in texts}
    table_vote = sum(votes.values()) - (numbers % 1 > 0).sum().sum() or -counts
    columns = dict(numbers.items())
    for name, cells in texts.items():
        vote = votes[name] or table_vote
        columns[name] = _read_column(cells, (comma if vote > 0 else point)[name], vote > 0, file)
        unclear = cells[cells.str.contains(r"\d,\d")]
        if not vote and columns[name].dtype == float and len(unclear):
            raise PsynormError(
                f"{file}, row {unclear.index[0]}: the comma in {unclear.iloc[0]} could mark "
                "decimals or thousands. Write the numbers without commas, or save them as xlsx."
            )
    return pd.DataFrame(columns, index=frame.index, columns=frame.columns)


def _digits(cells: pd.Series) -> pd.Series:
    return cells.str.normalize("NFKC").str.replace("−", "-").str.replace("[ '%]", "", regex=True)


def _read_column(cells: pd.Series, fits: pd.Series, decimal_comma: bool, file: str) -> pd.Series:
    others = cells[~fits]
    strays = others[[not _MISSING.fullmatch(cell) for cell in others]]
    if len(strays) > max(1, fits.sum() / 20) or len(strays) >= fits.sum():
        return cells.where(cells != "")
    if len(strays):
        raise PsynormError(
            f"{file}, row {strays.index[0]}: {strays.iloc[0]!r} is not a number, unlike the rest "
            f"of the column {cells.name!r}. Correct that cell or leave it empty."
        )
    digits = _digits(cells.where(fits)).str.replace("." if decimal_comma else ",", "")
    return digits.str.replace(",", ".").astype(float)


def is_traditional(words: Sequence[str]) -> bool:
    """True for a list that is mainly in traditional characters."""
    sample = "\n".join(words[:: len(words) // 5000 + 1])

    def changes(converted: str) -> int:
        return sum(old != new for old, new in zip(sample, converted, strict=True))

    # Some characters, such as 后 and 台, count as simplified although both scripts use them.
    return changes(simplified(sample)) > changes(traditional(sample))
