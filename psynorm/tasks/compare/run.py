"""Do the conditions differ on the manipulation, and match on all else?"""

from dataclasses import dataclass

import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.core.options import takes
from psynorm.design.checks import check_design, findings_table
from psynorm.design.claims import Claims, read_claims
from psynorm.design.human_agreement import disagreements, human_agreement, pairings
from psynorm.design.value_checks import evident_manipulations, model_agreement
from psynorm.stats import wording
from psynorm.stats.comparison import Analysis
from psynorm.stats.outcomes import ClaimOutcome
from psynorm.tasks.compare.options import CompareOptions
from psynorm.tasks.shared.command_result import CommandResult
from psynorm.tasks.shared.result import files_behind
from psynorm.tasks.shared.study import (
    Names,
    Study,
    checked_output,
    listed,
    open_study,
)


@dataclass(repr=False, eq=False)
class Comparison(CommandResult):
    """The tables that `compare` returns."""

    pairs: pd.DataFrame  # a row for each measure and pair of conditions
    matching: pd.DataFrame  # the main measures, as a paper prints them
    means: pd.DataFrame
    effects: pd.DataFrame  # main effects and interactions
    verdicts: pd.DataFrame  # whether each claim in `differ` and `equal` is met
    checks: pd.DataFrame  # faults found in the design
    agreement: pd.DataFrame  # how well the models agree with one another
    regions: pd.DataFrame | None  # with `region`: each contrast in each region, for each model
    # After `psynorm responses`: each model's correlation with people, and its largest misses.
    human_agreement: pd.DataFrame | None
    disagreements: pd.DataFrame | None
    outcomes: list[ClaimOutcome]  # `verdicts` as objects, with every test behind each

    shown = ("matching", "checks")


@takes(CompareOptions)
def compare(options: CompareOptions) -> Comparison:
    """Test whether the conditions differ and match where they should, and check the design.

    Example:
        found = psynorm.compare("items.normed.xlsx", differ="target_surprisal:low>high")
        print(found.verdicts, found.matching)
    """
    path = checked_output(options.output, options.source)
    study = open_study(options).require_conditions()
    claims = claims_of(study, options.differ, options.equal, options.region)
    printed = printed_measures(study, claims, options.measures)
    unprinted = [] if options.measures else study.measures.names
    analysis = analyse(study, claims, list(dict.fromkeys([*printed, *unprinted])), options.bound)

    notes = [wording.design_sentence(study.design), *study.notes, *claims.notes]
    notes += wording.missing_sentences(analysis, printed)
    notes += [f"Not compared: {slip}" for slip in study.measures.slips]
    notes += [
        f"{'Met' if holds else 'NOT MET'}: {text}"
        for holds, text in wording.verdict_sentences(analysis)
    ]
    manipulations = claims.differ or evident_manipulations(study.design, study.measures)
    with_people = list(pairings(study.measures))
    comparison = Comparison(
        notes,
        analysis.pairs,
        wording.matching_table(analysis, printed),
        analysis.means,
        analysis.effects,
        analysis.verdicts,
        design_check(study, claims),
        model_agreement(study.design, study.measures, manipulations),
        analysis.regions if options.region else None,
        human_agreement(with_people) if with_people else None,
        disagreements(with_people, study.require_scores()) if with_people else None,
        analysis.outcomes,
    )
    return comparison.deliver(path, files_behind(options.source))


def claims_of(study: Study, differ: Names, equal: Names, region: Names = None) -> Claims:
    return read_claims(
        listed(differ), listed(equal), study.design, study.measures, study.scored, listed(region)
    )


def printed_measures(study: Study, claims: Claims, measures: Names) -> list[str]:
    """Return the measures for the matching table: those named (or the usual), and those claimed."""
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
    return Analysis(study.design, study.measures, names, claims, bound)


def design_check(study: Study, claims: Claims) -> pd.DataFrame:
    found = check_design(study.design, study.measures, claims, study.scored)
    return findings_table(found, study.design, study.sheet_rows)
