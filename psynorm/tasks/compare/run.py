"""Do the conditions differ on the manipulation, and match on all else?"""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.core.files import PathLike
from psynorm.design.checks import check_design, findings_table
from psynorm.design.claims import Claims, require_bound
from psynorm.design.value_checks import evident_manipulations, model_agreement
from psynorm.stats import wording
from psynorm.stats.comparison import Analysis
from psynorm.tasks.shared.result import files_behind
from psynorm.tasks.shared.study import (
    Names,
    Source,
    Study,
    TableSet,
    checked_output,
    listed,
    open_study,
)


@dataclass(repr=False, eq=False)
class Comparison(TableSet):
    pairs: pd.DataFrame  # a row for each measure and pair of conditions
    matching: pd.DataFrame  # the main measures, as a paper prints them
    means: pd.DataFrame
    effects: pd.DataFrame  # main effects and interactions
    verdicts: pd.DataFrame  # a row for each of `differ` and `equal`
    checks: pd.DataFrame  # the design check
    agreement: pd.DataFrame  # between models

    shown = ("matching", "checks")


def compare(
    source: Source,
    *,
    differ: Names = None,
    equal: Names = None,
    bound: float = 0.5,
    measures: Names = None,
    output: PathLike | None = None,
    **design: Any,
) -> Comparison:
    """Compare the conditions of a result, a normed file or any table, and check the design.

    differ    claims such as "target_surprisal:low>high"
    equal     measures that must match, within `bound` standard deviations
    measures  those to compare; by default, every column of numbers
    design    item, item_rows, by, paired, fillers and sheet
    """
    path = checked_output(output, source)
    study = open_study(source, **design).require_conditions()
    claims = study.claims(differ, equal)
    printed = printed_measures(study, claims, measures)
    names = printed if measures else list(dict.fromkeys([*printed, *study.measures.names]))
    analysis = analyse(study, claims, names, bound)

    notes = [wording.design_sentence(study.design), *study.notes]
    notes += wording.missing_sentences(analysis, printed)
    notes += [f"Not compared: {slip}" for slip in study.measures.slips]
    notes += [
        f"{'Met' if holds else 'NOT MET'}: {text}"
        for holds, text in wording.verdict_sentences(analysis)
    ]
    manipulations = claims.differ or evident_manipulations(study.design, study.measures)
    comparison = Comparison(
        notes,
        analysis.pairs,
        wording.matching_table(analysis, printed),
        analysis.means,
        analysis.effects,
        analysis.verdicts,
        design_check(study, claims),
        model_agreement(study.design, study.measures, manipulations),
    )
    return comparison.deliver(path, files_behind(source))


def printed_measures(study: Study, claims: Claims, measures: Names) -> list[str]:
    """Those that were named, or else the usual ones, and any that a claim is about."""
    named = [study.measures.find(name, "--measures") for name in listed(measures)]
    names = list(dict.fromkeys([*(named or study.measures.headline), *claims.measures]))
    if not names:
        slip = next(iter(study.measures.slips), None)
        raise PsynormError(
            slip
            or f"{study.name} has no column of numbers to compare. Run psynorm score on it first."
        )
    return names


def analyse(study: Study, claims: Claims, names: list[str], bound: float) -> Analysis:
    return Analysis(study.design, study.measures, names, claims, require_bound(bound, "--bound"))


def design_check(study: Study, claims: Claims) -> pd.DataFrame:
    found = check_design(study.design, study.measures, claims, study.scored)
    return findings_table(found, study.design, study.sheet_rows)
