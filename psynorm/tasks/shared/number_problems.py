"""The doubtful numbers in the user's own columns, for `check` and for `score`'s problems."""

from collections.abc import Iterator
from typing import cast

from psynorm.core.problems import Cell, Problem, ReadingKind
from psynorm.design.measures import Measures
from psynorm.sheets import StimulusTable

_CELLS_A_COLUMN = 10


def number_problems(table: StimulusTable) -> Iterator[Problem]:
    layout, letters = table.layout, table.origin.table.letters
    not_measures = [*layout.label_columns, layout.text, layout.context, layout.target]
    measures = Measures(table.frame.set_axis(table.rows), list(filter(None, not_measures)))
    for column, doubts in measures.doubts.items():
        distinct = list(dict.fromkeys(doubts))  # a wide sheet's row gives several stimuli
        effect = f"compare, match and lists leave out the column {column}."
        if len(distinct) > _CELLS_A_COLUMN:
            effect += f" {len(distinct):,} of its cells are in doubt."
        for row, problem, fix in distinct[:_CELLS_A_COLUMN]:
            cell = Cell(cast(int, row), f"{letters.get(column, 'row ')}{row}")
            sentence = problem[0].upper() + problem[1:]
            yield Problem(ReadingKind.DOUBTFUL_NUMBER, "warning", sentence, effect, fix, cell)
