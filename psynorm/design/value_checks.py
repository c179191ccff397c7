"""Checks on the numbers: items that go the wrong way, outliers, and models that disagree."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
import pandas as pd

from psynorm.core.problems import DesignKind, Problem
from psynorm.design.claims import Manipulation, Side, in_whole, sides_of
from psynorm.design.findings import finding
from psynorm.design.measures import Measures
from psynorm.design.structure import Design

_FEWEST = 8  # below this many values, nothing is called an outlier or a correlation
_OUTLYING = 3.5  # robust standard deviations from the median
_MAD_TO_SD = 1.4826


def evident_manipulations(design: Design, measures: Measures) -> list[Manipulation]:
    """Guess the manipulations: pairs of levels that the first model's surprisal separates."""
    claims = []
    for measure in list(measures.surprisal.values())[:1]:
        by_item = design.by_item(measures[measure])
        for a, b in _pairs_of_levels(design):
            margins = Manipulation(measure, a, b).margins(by_item)
            signs = np.sign(margins[margins.abs() > measures.precision(measure)])
            # A sign test, and a majority large enough that the rest are exceptions.
            if abs(signs.sum()) > max(1.96 * len(signs) ** 0.5, 0.6 * len(margins)):
                claims.append(Manipulation(measure, *((a, b) if signs.sum() > 0 else (b, a))))
    return claims


def _pairs_of_levels(design: Design) -> Iterator[tuple[Side, Side]]:
    for name, experiment in design.experiments.items():
        for factor in experiment.levels:
            sides = [in_whole(design, name, side) for side in sides_of(experiment, factor)]
            yield from combinations(sides, 2)


def going_against(claim: Manipulation, by_item: pd.DataFrame, precision: float) -> pd.DataFrame:
    """The items that do not bear a claim out, with their values on its `higher` and `lower` side.

    An item with only one side goes against it if it lies beyond the other side's mean.
    """
    sides = pd.DataFrame(
        {"higher": claim.higher.values(by_item), "lower": claim.lower.values(by_item)}
    )
    compared = sides if claim.higher.shares_items(claim.lower) else sides.fillna(sides.mean())
    wrong = compared["higher"] - compared["lower"] <= precision
    return sides[wrong & sides.notna().any(axis=1)]


def against_findings(claim: Manipulation, design: Design, measures: Measures) -> Iterator[Problem]:
    by_item = design.by_item(measures[claim.measure])
    wrong = going_against(claim, by_item, measures.precision(claim.measure))
    stimuli = design.experimental
    involved = stimuli[stimuli["condition"].isin(claim.higher.conditions + claim.lower.conditions)]
    firsts = involved["item"].drop_duplicates()
    rows = pd.Series(firsts.index, firsts)[wrong.index].tolist()
    high, low = claim.higher.name, claim.lower.name
    for row, (item, higher, lower) in zip(rows, wrong.itertuples(), strict=True):
        if np.isnan(lower):
            found = f"{higher:.2f} in {high}, which is not above the mean of {low}"
        elif np.isnan(higher):
            found = f"{lower:.2f} in {low}, which is not below the mean of {high}"
        else:
            found = f"{higher:.2f} in {high}, which is not above its {lower:.2f} in {low}"
        yield finding(DesignKind.AGAINST, f"Item {item}: {claim.measure} is {found}.", row)


def exception_findings(design: Design, measures: Measures) -> Iterator[Problem]:
    """Find items that go against a guessed manipulation. It is a guess, so these are notes."""
    for claim in evident_manipulations(design, measures):
        for found in against_findings(claim, design, measures):
            yield found._replace(severity="note", problem=f"{found.problem} In most items it is.")


def outlier_findings(name: str, design: Design, measures: Measures) -> Iterator[Problem]:
    stimuli = design.experimental
    values = measures[name][stimuli.index]
    in_condition = values.groupby(stimuli["condition"])
    median = in_condition.transform("median")
    distance = (values - median).abs()
    spread = _MAD_TO_SD * distance.groupby(stimuli["condition"]).transform("median")
    # The MAD of a dozen values is often far too small, so the value must also be 2 SD out.
    far = distance > np.maximum(_OUTLYING * spread, 2 * in_condition.transform("std"))
    far &= (spread > measures.precision(name)) & (in_condition.transform("count") >= _FEWEST)
    found = stimuli.assign(value=values, median=median)[far].drop_duplicates("item")
    for row, item, condition, value, usual in found[
        ["item", "condition", "value", "median"]
    ].itertuples():
        problem = f"Item {item}: {name} is {value:.4g} in {condition}, whose median is {usual:.4g}."
        yield finding(DesignKind.OUTLIER, problem, row, "note")


def model_agreement(design: Design, measures: Measures, claims: list[Manipulation]) -> pd.DataFrame:
    """Measure how well each two models agree.

    `spearman` correlates their surprisal over the stimuli. `same_direction` is the share of items
    for which both find a manipulation going the same way.
    """
    by_item = {model: design.by_item(measures[name]) for model, name in measures.surprisal.items()}
    rows = []
    for a, b in combinations(by_item, 2):
        both = pd.DataFrame({m: by_item[m].to_numpy().ravel() for m in (a, b)}).dropna()
        if len(both) < _FEWEST or both.nunique().min() < 2:
            continue
        products = [(c.margins(by_item[a]) * c.margins(by_item[b])).dropna() for c in claims]
        same_way = np.concatenate([[], *products]) > 0
        share = same_way.mean() if len(same_way) else np.nan
        rows.append((a, b, len(both), both.rank().corr().iat[0, 1], share))
    return pd.DataFrame(rows, columns=["model_a", "model_b", "n", "spearman", "same_direction"])


def agreement_findings(agreement: pd.DataFrame) -> Iterator[Problem]:
    pairs = [
        f"{row.model_a} and {row.model_b} {row.spearman:.2f}" for row in agreement.itertuples()
    ]
    if pairs:
        problem = f"Rank correlations between the models' surprisal: {'; '.join(pairs)}."
        yield finding(DesignKind.AGREEMENT, problem, severity="note")
