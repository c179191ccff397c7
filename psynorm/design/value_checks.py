"""Checks on the numbers: items that go the wrong way, outliers, and models that disagree."""

from collections.abc import Iterator, Sequence
from itertools import combinations

import numpy as np
import pandas as pd

from psynorm.core.problems import DesignKind, Problem
from psynorm.core.wording import some_of
from psynorm.design.contrasts import ByItem, ItemValues, Manipulation, differences_of_levels
from psynorm.design.findings import FEW, finding
from psynorm.design.measures import Measures
from psynorm.design.structure import Design

_FEWEST = 8  # below this many values, nothing is called an outlier or a correlation
_OUTLYING = 3.5  # robust standard deviations from the median
_MAD_TO_SD = 1.4826
_LENGTHS = ("n_words", "n_chars")


def evident_manipulations(design: Design, measures: Measures) -> list[Manipulation]:
    """Guess the manipulations: pairs of levels that the first model's surprisal separates."""
    claims = []
    for measure in list(measures.surprisal.values())[:1]:
        precision = measures.precision(measure)
        for name, experiment in design.experiments.items():
            by_item = ItemValues(experiment, measures)
            for a, b in differences_of_levels(experiment, measure):
                claim = Manipulation(experiment, measure, a, b, name)
                margins = (
                    claim.samples(by_item)[0].margins if claim.is_within_items else np.zeros(0)
                )
                signs = np.sign(margins[np.abs(margins) > precision])
                # A sign test, and a majority large enough that the rest are exceptions.
                if abs(signs.sum()) > max(1.96 * len(signs) ** 0.5, 0.6 * len(margins)):
                    reverse = Manipulation(experiment, measure, b, a, name)
                    claims.append(claim if signs.sum() > 0 else reverse)
    return claims


def going_against(claim: Manipulation, by_item: ByItem, measures: Measures) -> pd.Series:
    """Return the margin of each item that does not bear a claim out, by its place in `by_item`."""
    margins = claim.margins(by_item)
    return margins[margins <= claim.precision(measures)].sort_index()


def against_findings(
    claims: Sequence[Manipulation], design: Design, measures: Measures
) -> Iterator[Problem]:
    by_item, stimuli = ItemValues(design, measures), design.experimental
    cells = zip(stimuli["item"].tolist(), stimuli["condition"].tolist(), strict=True)
    rows = dict(reversed(list(zip(cells, enumerate(stimuli.index.tolist()), strict=True))))
    items = design.counts.index.tolist()
    for claim in claims:
        wrong = going_against(claim, by_item, measures)
        if wrong.empty:
            continue
        high, low, conditions = claim.higher.name, claim.lower.name, claim.conditions
        samples = claim.samples(by_item)
        higher = dict(zip(samples[0].items.tolist(), samples[0].higher.tolist(), strict=True))
        lower = dict(zip(samples[-1].items.tolist(), samples[-1].lower.tolist(), strict=True))
        for at, margin in wrong.items():
            if claim.is_plain and claim.is_within_items:
                found = (
                    f"{higher[at]:.2f} in {high}, which is not above its {lower[at]:.2f} in {low}"
                )
            elif not (claim.is_plain and claim.is_between_items):
                found = f"{abs(margin):.2f} short of {high} > {low}"
            elif at in higher:
                found = f"{higher[at]:.2f} in {high}, which is not above the mean of {low}"
            else:
                found = f"{lower[at]:.2f} in {low}, which is not below the mean of {high}"
            _, row = min(rows[items[at], each] for each in conditions if (items[at], each) in rows)
            problem = f"Item {items[at]}: {claim.measure} is {found}."
            yield finding(DesignKind.AGAINST, problem, row)


def exception_findings(design: Design, measures: Measures) -> Iterator[Problem]:
    """Find items that go against a guessed manipulation. It is a guess, so these are notes."""
    firsts: dict[str, Problem] = {}
    for found in against_findings(evident_manipulations(design, measures), design, measures):
        note = found._replace(severity="note", problem=f"{found.problem} In most items it is.")
        firsts.setdefault(design.rows["item"].at[found.stimulus], note)
    if len(firsts) <= FEW:
        yield from firsts.values()
        return
    (_, first), *others = firsts.items()
    more = f" Other exceptions are items {some_of([item for item, _ in others])}."
    yield first._replace(problem=first.problem + more)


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
    if (column := measures.column(name)) and column.measure in _LENGTHS and not column.place:
        # A sentence that is as long in its other conditions weighs on them all alike.
        deviations = (values - median).groupby(stimuli["item"])
        uneven = deviations.transform("max") - deviations.transform("min") > distance / 2
        far &= uneven | (deviations.transform("count") == 1)
    found = stimuli.assign(value=values, median=median)[far].drop_duplicates("item")
    for row, item, condition, value, usual in found[
        ["item", "condition", "value", "median"]
    ].itertuples():
        problem = f"Item {item}: {name} is {value:.4g} in {condition}, whose median is {usual:.4g}."
        yield finding(DesignKind.OUTLIER, problem, row, "note")


def model_agreement(
    design: Design, measures: Measures, claims: Sequence[Manipulation]
) -> pd.DataFrame:
    """Measure how well each two models agree.

    `spearman` correlates their surprisal over the stimuli. `same_direction` is the share of items
    for which both find a manipulation going the same way.
    """
    by_item = {model: design.by_item(measures[name]) for model, name in measures.surprisal.items()}
    within = [claim for claim in claims if claim.is_within_items]
    margins = {
        model: [claim.margins({claim.measure: values}) for claim in within]
        for model, values in by_item.items()
    }
    rows = []
    for a, b in combinations(by_item, 2):
        both = pd.DataFrame({m: by_item[m].to_numpy().ravel() for m in (a, b)}).dropna()
        if len(both) < _FEWEST or both.nunique().min() < 2:
            continue
        products = [(x * y).dropna() for x, y in zip(margins[a], margins[b], strict=True)]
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
