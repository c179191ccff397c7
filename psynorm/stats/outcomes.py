"""Test each claim, and keep the outcome as data from which tables and sentences are made."""

import operator
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple

import numpy as np
import pandas as pd

from psynorm.design.claims import Equality
from psynorm.design.contrasts import ByItem, Manipulation, Sample
from psynorm.design.formula import Formula, Relation
from psynorm.design.measures import Measures
from psynorm.design.predictions import Prediction
from psynorm.stats.pairs import (
    Summary,
    Test,
    as_test,
    compare_two,
    t_test,
    welch_df,
    with_results,
)

_UNLIKENESS = ["identical", "equivalent", "inconclusive", "too few items", "different"]


class PairTest(NamedTuple):
    a: str
    b: str
    test: Test


@dataclass(frozen=True)
class ClaimOutcome:
    """Whether one claim holds, with the test that decides it.

    difference  a > b, for two conditions or levels
    contrast    a > b, where either is a sum of conditions
    equality    a and b are the least alike of `pairs`, all of which must match
    prediction  a SyntaxGym formula; `parts` has its comparisons, and a, b and test are the first's
    """

    kind: Literal["difference", "contrast", "equality", "prediction"]
    claim: str
    experiment: str
    measure: str
    holds: bool
    a: str
    b: str
    test: Test
    items_against: int | None = None
    share_agreeing: float = np.nan  # of the items; for a prediction, SyntaxGym's accuracy
    factor: str = ""  # that across which an equality is claimed
    bound: float | None = None  # an equality's bound, if it was given in the measure's units
    pairs: tuple[PairTest, ...] = ()
    parts: tuple["ClaimOutcome", ...] = ()
    joining: str = ""  # how a prediction joins its parts, for str.format: "{0} {&} ({1} {|} {2})"


def contrast_outcome(
    claim: Manipulation, by_item: ByItem, measures: Measures, bound: float
) -> ClaimOutcome:
    precision = claim.precision(measures)
    samples = claim.samples(by_item)
    if claim.is_plain and (claim.is_within_items or claim.is_between_items):
        sides = samples[0].higher, samples[-1].lower
        test = compare_two(*sides, paired=claim.is_within_items, bound=bound, precision=precision)
    else:
        test = _sum_test(claim, samples, by_item, precision)
    margins = claim.margins(by_item).dropna()
    against = int((margins <= precision).sum())
    return ClaimOutcome(
        "difference" if claim.is_plain else "contrast",
        str(claim),
        claim.experiment,
        claim.measure,
        test.shows_a_greater,
        claim.higher.name,
        claim.lower.name,
        test,
        against,
        1 - against / len(margins) if len(margins) else np.nan,
    )


@np.errstate(all="ignore")  # 0/0 arises only in tests whose results are then replaced
def _sum_test(
    claim: Manipulation, samples: list[Sample], by_item: ByItem, precision: float
) -> Test:
    """Test a sum of conditions against 0, from each item's own value of that sum.

    With one sample this is a one-sample t test. With several, their means are added, and so are
    the variances of those means, with Welch's degrees of freedom.
    """
    each = Summary(*map(np.array, zip(*(Summary.of(s.margins) for s in samples), strict=True)))
    estimate, variances = each.mean.sum() + claim.constant, each.variance / each.n
    is_paired = len(samples) == 1
    df = each.n[0] - 1.0 if is_paired else welch_df(variances, each.n)
    # As for two conditions, d divides by the root mean square of the conditions' SDs.
    cells = [by_item[measure][condition].var() for measure, condition in claim.weights]
    sd = np.sqrt(np.mean(cells))
    found: dict[str, Any] = t_test(estimate, np.sqrt(variances.sum()), df) | {
        "mean_a": sum(Summary.of(s.higher).mean for s in samples) + claim.higher.constant,
        "mean_b": sum(Summary.of(s.lower).mean for s in samples) + claim.lower.constant,
        "d": estimate / sd if sd > precision else np.nan,
        "dz": estimate / np.sqrt(each.variance[0]) if is_paired else np.nan,
        "test": np.array("paired" if is_paired else "Welch", object),
        "p_equivalence": np.nan,
        "bound": np.nan,
    }
    found = with_results(found, (each.high - each.low).max(), each.n.min(), precision)
    return as_test(found | dict.fromkeys(("n", "n_a", "n_b"), each.n.sum()))


def equality_outcome(claim: Equality, experiment: str, pairs: pd.DataFrame) -> ClaimOutcome:
    """`pairs` has the tests of the pairs that must match. The claim holds if they all do."""
    tests = {
        row: PairTest(a, b, Test(*fields))
        for row, a, b, *fields in pairs[["a", "b", *Test._fields]].itertuples(name=None)
    }
    worst = tests[least_alike_first(pairs).index[0]]
    return ClaimOutcome(
        "equality",
        str(claim),
        experiment,
        claim.measure,
        worst.test.shows_a_match,
        *worst,
        factor=claim.factor,
        bound=claim.bound,
        pairs=tuple(tests.values()),
    )


def least_alike_first(pairs: pd.DataFrame) -> pd.DataFrame:
    """Sort tests by how far they are from showing a match."""
    keys = [pairs["d"].abs(), pairs["p_equivalence"]]
    keys = [-key.round(9).fillna(-1) for key in keys]
    return pairs.iloc[np.lexsort([*keys, -pd.Index(_UNLIKENESS).get_indexer(pairs["result"])])]


def prediction_outcome(
    prediction: Prediction, by_item: ByItem, measures: Measures, bound: float
) -> ClaimOutcome:
    """A prediction holds if its comparisons do, each tested over the items like a --differ.

    Its share of items that agree is the accuracy that SyntaxGym reports.
    """
    parts, agrees = {}, {}
    for relation, claim in prediction.contrasts.items():
        part = contrast_outcome(claim, by_item, measures, bound)
        margins, precision = claim.margins(by_item).dropna(), claim.precision(measures)
        margins = margins[~margins.index.duplicated()]
        agrees[relation] = margins > precision
        if relation.sign == "=":
            agrees[relation] = margins.abs() <= precision
            part = replace(part, kind="equality", claim=part.claim.replace(" > ", " = ", 1))
            part = _with_agreement(replace(part, holds=part.test.shows_a_match), agrees[relation])
        parts[relation] = part
    # Only the items that have every value are counted.
    table = pd.concat(list(agrees.values()), axis="columns", join="inner", ignore_index=True)
    in_item = _evaluate(prediction.formula, {each: table[at] for at, each in enumerate(agrees)})
    whole = replace(
        next(iter(parts.values())),
        kind="prediction",
        claim=str(prediction),
        holds=_evaluate(prediction.formula, {each: part.holds for each, part in parts.items()}),
        parts=tuple(parts.values()),
        joining=_joining(prediction.formula, list(parts)),
    )
    return _with_agreement(whole, in_item)


def _joining(formula: Formula, relations: list[Relation], outer_joiner: str = "") -> str:
    if isinstance(formula, Relation):
        return f"{{{relations.index(formula)}}}"
    left, right = (
        _joining(side, relations, formula.joiner) for side in (formula.left, formula.right)
    )
    joined = f"{left} {{{formula.joiner}}} {right}"
    return joined if outer_joiner in ("", formula.joiner) else f"({joined})"


def _with_agreement(outcome: ClaimOutcome, agrees: pd.Series) -> ClaimOutcome:
    return replace(outcome, items_against=int((~agrees).sum()), share_agreeing=agrees.mean())


def _evaluate(formula: Formula, truth: Mapping[Relation, Any]) -> Any:
    """Apply a formula's & and | to the truth of each comparison: a bool, or one for each item."""
    if isinstance(formula, Relation):
        return truth[formula]
    join: Callable[[Any, Any], Any] = operator.and_ if formula.joiner == "&" else operator.or_
    return join(_evaluate(formula.left, truth), _evaluate(formula.right, truth))


def outcome_table(outcomes: list[ClaimOutcome]) -> pd.DataFrame:
    """Give each claim a row, and also each comparison of a prediction that has several."""
    labels = ["claim", "holds", "measure", "a", "b", "items_against"]
    rows = []
    for outcome in outcomes:
        parts = outcome.parts if len(outcome.parts) > 1 else ()
        for each in (outcome, *parts):
            row = {name: getattr(each, name) for name in (*labels, "share_agreeing", "kind")}
            is_compound = each is outcome and parts
            rows.append(row | ({"a": None, "b": None} if is_compound else each.test._asdict()))
            rows[-1]["part_of"] = None if each is outcome else outcome.claim
    columns = [*labels, *Test._fields, "share_agreeing", "kind", "part_of"]
    return pd.DataFrame(rows, columns=columns).astype({"items_against": "Int64"})
