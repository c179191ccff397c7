"""Test a contrast of surprisal in each region of the sentence, for each model."""

from collections.abc import Iterator
from itertools import product
from math import prod

import pandas as pd

from psynorm.design.claims import Claims
from psynorm.design.contrasts import ByItem, Manipulation, Side, Term, levels_of
from psynorm.design.measures import Measures
from psynorm.design.structure import Design
from psynorm.stats.anova import Factorial, subsets
from psynorm.stats.outcomes import contrast_outcome
from psynorm.stats.pairs import holm

_TESTED = ["n", "mean_a", "mean_b", "difference", "ci_low", "ci_high", "t", "df", "p"]
REGION_COLUMNS = [
    "contrast", "model", "measure", "region", "example", *_TESTED, "p_holm", "share_agreeing",
    "result",
]  # fmt: skip


def region_table(
    design: Design, measures: Measures, claims: Claims, by_item: ByItem, bound: float
) -> pd.DataFrame:
    """Give a row to each contrast, model and region. `p_holm` corrects over the regions."""
    regions, names = claims.regions, claims.region_names
    if not (regions and names):
        return pd.DataFrame(columns=REGION_COLUMNS)
    examples = {name: text for name in names if (text := regions.example(name, design))}
    in_region = {
        (model, name): measures.add_region(column, name, regions.values(column.name, name))
        for model, column in measures.models.items()
        for name in examples
    }
    rows = []
    for contrast, (higher, lower) in (_claimed(claims) or dict(_usual_contrasts(design))).items():
        for (model, region), measure in in_region.items():
            claim = Manipulation(design, measure, higher.of(measure), lower.of(measure))
            outcome = contrast_outcome(claim, by_item, measures, bound)
            row = {"contrast": contrast, "model": model, "measure": measure, "region": region}
            found = {"example": examples[region], "share_agreeing": outcome.share_agreeing}
            rows.append({**row, **found, **outcome.test._asdict()})
    table = pd.DataFrame(rows, columns=REGION_COLUMNS)
    return table.assign(p_holm=table.groupby(["contrast", "model"])["p"].transform(holm))


def _claimed(claims: Claims) -> dict[str, tuple[Side, Side]]:
    """Return the contrasts of --differ, whichever measure they were claimed of."""
    found = {}
    for claim in (*claims.differ, *claims.scans):
        names = [
            side.name if side.is_plain or side.is_bracketed else f"({side.name})"
            for side in (claim.higher, claim.lower)
        ]
        found[" − ".join(names)] = claim.higher, claim.lower
    return found


def _usual_contrasts(design: Design) -> Iterator[tuple[str, tuple[Side, Side]]]:
    """Yield the signed effects of the factors; or else each condition against the first."""
    factorial = Factorial.of(design)
    if not factorial:
        yield from _against_the_first({design.as_typed(c): [c] for c in design.conditions})
        return
    two_level = [factor for factor, levels in factorial.levels.items() if len(levels) == 2]
    for factor in factorial.levels:
        if factor not in two_level:
            yield from _against_the_first(levels_of(design, factor))
    for tested in filter(None, subsets(two_level)):
        terms: dict[int, list[Term]] = {1: [], -1: []}
        for signs in product((-1, 1), repeat=len(tested)):
            levels = [factorial.levels[f][sign > 0] for f, sign in zip(tested, signs, strict=True)]
            conditions = design.levels.index[(design.levels[list(tested)] == levels).all(axis=1)]
            terms[prod(signs)].append(Term(1, "", list(conditions)))
        yield factorial.contrast_name(tested), (Side("", terms[1]), Side("", terms[-1]))


def _against_the_first(groups: dict[str, list[str]]) -> Iterator[tuple[str, tuple[Side, Side]]]:
    first, *others = (Side.mean_of(name, "", conditions) for name, conditions in groups.items())
    for other in others:
        yield f"{other.name} − {first.name}", (other, first)
