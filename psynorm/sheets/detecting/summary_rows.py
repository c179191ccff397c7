"""Rows under the last sentence that sum the table up, such as one that holds a column's mean."""

from collections.abc import Collection

import regex

from psynorm.sheets.detecting.kinds import is_number, is_sentence, mostly

_SUMMARY_WORD = regex.compile(
    r"(?i)(?:grand |overall )?(?:mean|average|median|total|sum|count|sd|stdev|se|min|max|n|m"
    r"|平均[值数數分]?|均值|[合总總][计計]|[标標][准準]差)[:：]?"
)


def summary_rows(cells: dict[str, list[str]], text_columns: Collection[str]) -> list[int]:
    """The indices of the last rows that have no sentence, and no label like those above them.

    A last row that does have an item or a condition is a stimulus whose sentence is missing.
    """
    sentences = [name for name in text_columns or cells if mostly(is_sentence, cells[name])]
    texts = text_columns or sentences
    if not texts or len(cells) < 2:
        return []

    def has_text(name: str, at: int) -> bool:
        cell = cells[name][at].strip()
        is_summary = name in sentences and (is_number(cell) or _SUMMARY_WORD.fullmatch(cell))
        return bool(cell) and not is_summary

    first = next(iter(cells))
    count = len(cells[first])
    end = next((at + 1 for at in reversed(range(count)) if any(has_text(n, at) for n in texts)), 0)
    if end in (0, count):
        return []
    labels = {
        name: {_form(cell) for cell in set(column[:end]) if name == first or not is_number(cell)}
        for name, column in cells.items()
        if name not in texts
    }
    return [
        at
        for at in range(end, count)
        if not any(_form(cells[name][at]) in forms - {""} for name, forms in labels.items())
    ]


def _form(label: str) -> str:
    """The same for item 7 and item 12."""
    return regex.sub(r"\d+", "0", label.strip())
