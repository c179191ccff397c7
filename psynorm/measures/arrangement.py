"""The order of our columns beside the user's, and which of them a workbook folds away.

A table with targets has about a hundred. The few that most studies report come first.
"""

from collections.abc import Iterable

from psynorm.core.columns import PLACES, TARGET, Column
from psynorm.measures import measure_of

# What stays in view at each place; "" is the sentence. The text heads its place's folded columns.
_MAIN = {
    TARGET: ("text", "surprisal", "pseudo_surprisal", "zipf", "n_chars", "strokes"),
    "": ("scored_text", "mean_surprisal", "n_words", "flags"),
}
_ELSEWHERE = ("text",)
# These are there only if the user asked for them, so they stay in view too. "" is a norm.
_ASKED_FOR = ("", "p", "similarity", "pair_similarity", "predictions")


def is_main(column: Column) -> bool:
    """True for a column of `sentences` that is not folded away."""
    if column.character:
        return column.character in ("c1", "c2") and column.measure in ("", "zipf", "strokes")
    measure = measure_of(column)
    is_asked_for = column.measure in _ASKED_FOR or not measure or bool(measure.added_by)
    if column.place not in ("", *PLACES) or (is_asked_for and column.place in _MAIN):
        return True
    return column.measure in _MAIN.get(column.place, _ELSEWHERE)


def arranged(columns: Iterable[Column]) -> list[Column]:
    """Order the columns of `sentences` by place, with the main ones first in each place."""
    columns = list(columns)
    if not any(column.place for column in columns):
        return columns
    places = list(dict.fromkeys([TARGET, *(c.place for c in columns if c.place), ""]))

    def position(column: Column) -> tuple[int, bool, str, int]:
        main = _MAIN.get(column.place, _ELSEWHERE)
        is_listed = column.measure in main and is_main(column)
        rank = main.index(column.measure) if is_listed else len(main)
        return places.index(column.place), not is_main(column), column.character, rank

    return sorted(columns, key=position)
