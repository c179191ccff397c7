"""The design check. It runs with every `score`, so it imports neither SciPy nor statsmodels."""

from collections import Counter
from collections.abc import Sequence

import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.core.tables import Tables
from psynorm.design import findings as kinds
from psynorm.design import value_checks
from psynorm.design.build import design_of
from psynorm.design.claims import Claims
from psynorm.design.findings import Finding, Findings
from psynorm.design.label_checks import lost_conditions, pairing_findings
from psynorm.design.measures import Measures
from psynorm.design.structure import Design, DesignColumns
from psynorm.design.text_checks import text_findings
from psynorm.scoring.stimulus import Problem

_PROBLEMS_OF_A_KIND = 10


def check_design(
    design: Design, measures: Measures, claims: Claims, scored: Tables | None
) -> list[Finding]:
    """Every finding. Without a scored sheet, the checks on the text are left out."""
    found = [*cell_findings(design), *lost_conditions(design)]
    if design.experimental["numbered"].any():
        found += pairing_findings(
            design, scored.scores["row"] if scored else design.rows.index.to_series()
        )
    for claim in claims.differ:
        found += value_checks.against_findings(claim, design, measures)
    if not claims.differ:
        found += value_checks.exception_findings(design, measures)
    if scored:
        found += text_findings(scored, design)
    screened = [*list(measures.surprisal.values())[:1], *measures.lexical, *claims.measures]
    for name in dict.fromkeys(screened):
        found += value_checks.outlier_findings(name, design, measures)
    found += value_checks.agreement_findings(value_checks.model_agreement(design, measures, []))
    return found


def design_problems(tables: Tables, cells: Sequence[str] | None = None) -> list[Problem]:
    """The first few findings of each kind. `cells` names the cell of each row of `sentences`."""
    columns = DesignColumns.of(tables.settings)
    if not (columns.item_rows or (columns.item and columns.by)):
        return []
    try:
        design = design_of(tables)
    except PsynormError as error:
        return [Problem("", "note", str(error), "The design was not checked.", "Change --by.")]
    if not design.pairs:
        return []
    measures = Measures(tables.sentences, tables.user_columns, tables)
    seen: Counter[kinds.Check] = Counter()
    problems = []
    for check, row, problem in check_design(design, measures, Claims([], {}), tables):
        seen[check] += 1
        if seen[check] <= _PROBLEMS_OF_A_KIND:
            cell = (
                "" if cells is None or row is None else cells[tables.sentences.index.get_loc(row)]
            )
            problems.append(Problem(cell, check.severity, problem, check.effect, check.fix))
    for check, count in seen.items():
        if count > _PROBLEMS_OF_A_KIND:
            problem = f"{count - _PROBLEMS_OF_A_KIND:,} more of the kind “{check.name}”."
            fix = "psynorm compare lists them all."
            problems.append(Problem("", check.severity, problem, check.effect, fix))
    return problems


def without_design_problems(problems: pd.DataFrame) -> pd.DataFrame:
    """A problems table less what `design_problems` put there, which another design makes stale."""
    effects = [check.effect for check in vars(kinds).values() if isinstance(check, kinds.Check)]
    return problems[~problems["effect"].isin(effects)]


def problem_rows(problems: pd.DataFrame) -> pd.Series:
    """Each problem's row in the sheet, or NaN for a problem of the whole table."""
    return pd.to_numeric(problems["cell"].astype("str").str.extract(r"(\d+)$")[0])


def findings_table(found: list[Finding], design: Design, sheet_rows: pd.Series) -> pd.DataFrame:
    labels = [finding.row for finding in found]
    return pd.DataFrame(
        {
            "check": [finding.check.name for finding in found],
            "severity": [finding.check.severity for finding in found],
            "item": design.rows["item"].reindex(labels).array,
            "row": sheet_rows.reindex(labels).astype("Int64").array,
            "problem": [finding.problem for finding in found],
            "effect": [finding.check.effect for finding in found],
            "fix": [finding.check.fix for finding in found],
        }
    )


def cell_findings(design: Design) -> Findings:
    """Items that lack a condition, or have two stimuli in one."""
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
            yield Finding(kinds.MISSING_CELL, items.index[0], problem)
        for check, cells, trouble in (
            (kinds.MISSING_CELL, counts.loc[:, ~rare] == 0, "has no row for"),
            (kinds.CROWDED_CELL, counts > 1, "has more than one stimulus in"),
        ):
            faulty = cells[cells.any(axis=1)]
            names = faulty.columns.to_numpy(object)
            items, which = faulty.index.tolist(), faulty.to_numpy()
            if check == kinds.CROWDED_CELL and 2 * len(items) > len(counts):
                # Most likely --by names one factor of two.
                problem = f"Item {items[0]} {trouble} {', '.join(names[which[0]])}"
                yield kinds.by_design(check, f"{problem}, like {len(items) - 1} other items.")
                continue
            for item, own in zip(items, which, strict=True):
                problem = f"Item {item} {trouble} {', '.join(names[own])}."
                yield Finding(check, first_row[item], problem)
