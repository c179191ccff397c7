"""The design check. It runs with every `score`, so it must not import SciPy, which is slow."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.core.problems import Cell, DesignKind, Problem, problem_frame
from psynorm.core.tables import Tables
from psynorm.design import value_checks
from psynorm.design.build import design_of
from psynorm.design.claims import Claims
from psynorm.design.findings import by_design, finding
from psynorm.design.label_checks import lost_conditions, pairing_findings
from psynorm.design.measures import Measures
from psynorm.design.structure import Design, DesignColumns
from psynorm.design.text_checks import text_findings

PROBLEMS_OF_A_KIND = 10


def check_design(
    design: Design, measures: Measures, claims: Claims, scored: Tables | None
) -> list[Problem]:
    """Run every check. The checks on text need the `scored` tables, and are skipped without."""
    found = [*cell_findings(design), *lost_conditions(design)]
    if design.experimental["numbered"].any():
        found += pairing_findings(
            design, scored.scores["row"] if scored else design.rows.index.to_series()
        )
    found += value_checks.against_findings(claims.differ, design, measures)
    if not claims.differ:
        found += value_checks.exception_findings(design, measures)
    if scored:
        found += text_findings(scored, design)
    screened = [*list(measures.surprisal.values())[:1], *measures.lexical, *claims.measures]
    for name in dict.fromkeys(screened):
        found += value_checks.outlier_findings(name, design, measures)
    found += value_checks.agreement_findings(value_checks.model_agreement(design, measures, []))
    return found


def design_problems(tables: Tables, cells: Sequence[Cell]) -> list[Problem]:
    """Check a scored sheet's design, and keep the first few problems of each kind.

    `cells` has the cell to cite for each row of `tables.sentences`.
    """
    columns = DesignColumns.of(tables.settings)
    if not (columns.item_rows or (columns.item and columns.by)):
        return []
    try:
        design = design_of(tables)
    except PsynormError as error:
        effect = "The design was not checked."
        return [Problem(DesignKind.UNUSABLE, "note", str(error), effect, "Change --by.")]
    if not design.pairs:
        return []
    measures = Measures(tables.sentences, tables.user_columns, tables)
    found = check_design(design, measures, Claims(), tables)
    return [with_cell(each, cells, tables.sentences.index) for each in _first_of_each_kind(found)]


def with_cell(problem: Problem, cells: Sequence[Cell], index: pd.Index) -> Problem:
    """Cite a design problem by its cell. `index` labels the stimuli, as `cells` locates them."""
    if problem.stimulus is None:
        return problem
    return problem._replace(cell=cells[index.get_loc(problem.stimulus)], stimulus=None)


def _first_of_each_kind(problems: list[Problem]) -> Iterator[Problem]:
    """Keep ten of each kind and severity, and add a line that counts the rest."""
    groups: dict[tuple[str, str], list[Problem]] = defaultdict(list)
    for problem in problems:
        group = groups[problem.kind, problem.severity]
        group.append(problem)
        if len(group) <= PROBLEMS_OF_A_KIND:
            yield problem
    for group in groups.values():
        if (more := len(group) - PROBLEMS_OF_A_KIND) > 0:
            yield group[0]._replace(
                problem=f"{more:,} more of the kind “{group[0].kind}”.",
                fix="psynorm compare lists them all.",
                stimulus=None,
            )


def findings_table(found: list[Problem], design: Design, sheet_rows: pd.Series) -> pd.DataFrame:
    """Make the `checks` table of `compare`, which names each problem's item and sheet row."""
    stimuli = [problem.stimulus for problem in found]
    table = problem_frame(problem._replace(stimulus=None) for problem in found).assign(
        item=design.rows["item"].reindex(stimuli).array,
        row=sheet_rows.reindex(stimuli).astype("Int64").array,
    )
    table = table.rename(columns={"kind": "check"})
    return table[["check", "severity", "item", "row", "problem", "effect", "fix"]]


def cell_findings(design: Design) -> Iterator[Problem]:
    """Find items that lack a condition, or that have two stimuli in one."""
    for family in design.families:
        counts = design.counts_in(family)
        # A condition that few items have is likelier a typing slip than a gap in all the others.
        rare = counts.gt(0).mean() < 0.25
        rows = design.experimental[design.experimental["condition"].isin(family)]
        slips = rows[rows["condition"].isin(counts.columns[rare])]
        # An item is cited at its row with such a condition, or else at its first.
        firsts = pd.concat([slips, rows])["item"].drop_duplicates()
        first_row = dict(zip(firsts.tolist(), firsts.index.tolist(), strict=True))
        for condition in counts.columns[rare]:
            items = slips["item"][slips["condition"] == condition].drop_duplicates()
            problem = f"The condition {condition} is in only {len(items)} of {len(counts)} items"
            problem += f", such as item {items.iloc[0]}."
            yield finding(DesignKind.MISSING_CELL, problem, items.index[0])
        for kind, cells, trouble in (
            (DesignKind.MISSING_CELL, counts.loc[:, ~rare] == 0, "has no row for"),
            (DesignKind.CROWDED_CELL, counts > 1, "has more than one stimulus in"),
        ):
            faulty = cells[cells.any(axis=1)]
            names = faulty.columns.to_numpy(object)
            items, which = faulty.index.tolist(), faulty.to_numpy()
            if kind == DesignKind.CROWDED_CELL and 2 * len(items) > len(counts):
                # Most likely --by names one factor of two.
                problem = f"Item {items[0]} {trouble} {', '.join(names[which[0]])}"
                yield by_design(kind, f"{problem}, like {len(items) - 1} other items.")
                continue
            for item, own in zip(items, which, strict=True):
                problem = f"Item {item} {trouble} {', '.join(names[own])}."
                yield finding(kind, problem, first_row[item])
