"""Gather every problem of a scored sheet into its problems table."""

import pandas as pd

from psynorm.core.problems import DesignKind, Problem, ScoringKind, problem_frame
from psynorm.core.tables import Tables
from psynorm.design.checks import PROBLEMS_OF_A_KIND, design_problems
from psynorm.sheets import StimulusTable
from psynorm.tasks.shared.number_problems import number_problems

_FLAGGED_ELSEWHERE: dict[str, str] = {
    ScoringKind.UNSEEN_WORD: "look for unseen_character in the flags of the words table",
    ScoringKind.SEVERAL_READINGS: "look for / in target_pinyin",
    ScoringKind.CROSSING_WORD: "look at target_crossing_zipf",
    ScoringKind.WINDOWED: "look for windowed in flags",
}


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
    problems = problems.sort_values("row", na_position="first", kind="stable", ignore_index=True)
    return _without_repeats(problems)


def _without_repeats(problems: pd.DataFrame) -> pd.DataFrame:
    """Give a problem that recurs word for word once, at its first cell, and count the others.

    That holds for a note that recurs at all, and for a warning that recurs more than ten times.
    Every error stays, since each one explains an empty value.
    """
    if len(problems) <= PROBLEMS_OF_A_KIND and problems["problem"].is_unique:
        return problems  # nothing to shorten, and grouping costs a small sheet much of its time
    alike = problems.groupby(["kind", "severity", "problem"], sort=False)
    count = alike["kind"].transform("size")
    most = problems["severity"].map({"note": 1, "warning": PROBLEMS_OF_A_KIND}).astype(float)
    recurs = (count > most) & ~problems["kind"].isin(list(DesignKind))
    is_first = alike.cumcount() == 0
    counts = [f" This occurs {each:,} times." for each in count[recurs & is_first]]
    problems.loc[recurs & is_first, "problem"] += pd.array(counts, "str")
    return _first_notes(problems[is_first | ~recurs])


def _first_notes(problems: pd.DataFrame) -> pd.DataFrame:
    """Keep ten notes of each kind that the other tables also show, and count the rest."""
    notes = problems[problems["kind"].isin(_FLAGGED_ELSEWHERE) & problems["row"].notna()]
    kinds = notes.groupby("kind", sort=False)
    lines = [
        Problem(
            str(kind),
            "note",
            f"{more:,} more of the kind “{kind}”.",
            each["effect"].iloc[0],
            f"To find them, {_FLAGGED_ELSEWHERE[str(kind)]}.",
        )
        for kind, each in kinds
        if (more := len(each) - PROBLEMS_OF_A_KIND) > 0
    ]
    kept = problems.drop(notes.index[kinds.cumcount() >= PROBLEMS_OF_A_KIND])
    return pd.concat([problem_frame(lines), kept], ignore_index=True)
