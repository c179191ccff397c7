"""Gather every problem of a scored sheet into its problems table."""

import pandas as pd

from psynorm.core.problems import problem_frame
from psynorm.core.tables import Tables
from psynorm.design.checks import design_problems
from psynorm.sheets import StimulusTable
from psynorm.tasks.shared.number_problems import number_problems


def all_problems(table: StimulusTable, tables: Tables, scoring: pd.DataFrame) -> pd.DataFrame:
    """Join the problems from scoring to those of the sheet's cells and design, in row order.

    `tables` are the scores of `table`. A row of `scoring` names its stimulus by `sentence_index`,
    and is given that stimulus's cell here. Problems of the whole table have none, and come first.
    """
    cells = pd.DataFrame(table.cells, range(1, len(table.cells) + 1), ["row", "address"])
    scoring = scoring.assign(
        cell=scoring["sentence_index"].map(cells["address"]).astype("str").fillna(""),
        row=scoring["sentence_index"].map(cells["row"]).astype("Int64"),
    )
    others = [*table.problems, *number_problems(table), *design_problems(tables, table.cells)]
    problems = pd.concat([scoring, problem_frame(others)])
    return problems.sort_values("row", na_position="first", kind="stable", ignore_index=True)
