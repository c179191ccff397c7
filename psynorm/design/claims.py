"""What the researcher says of the design: where conditions differ, and where they match."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

from psynorm.core.errors import PsynormError
from psynorm.core.tables import Tables
from psynorm.design.condition_names import ConditionNames
from psynorm.design.contrasts import Manipulation, Side, Term
from psynorm.design.formula import FormulaError, Relation, Sum, parse_formula
from psynorm.design.measures import SURPRISALS, Measures
from psynorm.design.predictions import Prediction, read_predictions
from psynorm.design.regions import ALL, Regions
from psynorm.design.structure import Design

_FORM = (
    "Write it as MEASURE:A>B, in quotes, such as 'target_surprisal:low>high' or "
    "'target_surprisal:(a-b)>(c-d)'."
)
_BOUND = r"[:：]\s*(-?\d*\.?\d+)\s*"


class Equality(NamedTuple):
    """The claim that conditions match on a measure: all of them, or across one factor."""

    measure: str
    bound: float | None = None  # in the measure's own units, if one was given
    factor: str = ""

    def __str__(self) -> str:
        return f"{self.measure}: equal" + (f" across {self.factor}" if self.factor else "")

    def groups(self, design: Design) -> list[list[str]]:
        """Return the sets of one experiment's conditions that must match among themselves.

        Across a factor, a set has the conditions that are alike in every other factor.
        """
        if not self.factor:
            return [design.conditions]
        if self.factor not in design.levels:
            return []
        groups: dict[tuple[str, ...], list[str]] = {}
        for condition, *others in design.levels.drop(columns=self.factor).itertuples(name=None):
            groups.setdefault(tuple(others), []).append(condition)
        return [group for group in groups.values() if len(group) > 1]

    def pairs(self, design: Design) -> list[tuple[str, str]]:
        return [pair for group in self.groups(design) for pair in combinations(group, 2)]

    def rules_out(self, claim: Manipulation, design: Design) -> bool:
        """Tell whether the other claim's contrast must be 0 wherever this one holds exactly."""
        left = {name: w for (measure, name), w in claim.weights.items() if measure == self.measure}
        if len(left) < len(claim.weights):
            return False
        groups = self.groups(design.experiments[claim.experiment])
        totals = [sum(left.pop(name, 0) for name in group) for group in groups]
        return all(abs(weight) < 1e-9 for weight in (*totals, *left.values()))


@dataclass(frozen=True)
class Claims:
    differ: Sequence[Manipulation] = ()
    equal: Sequence[Equality] = ()
    predictions: Sequence[Prediction] = ()
    regions: Regions | None = None  # None for a table that psynorm did not score
    region_names: Sequence[str] = ()  # those that --region asks to have tested
    # Contrasts to be followed through every region. They make no claim about any one of them.
    scans: Sequence[Manipulation] = ()
    notes: Sequence[str] = ()

    @cached_property
    def measures(self) -> list[str]:
        names = [each.measure for each in self.differ] + [each.measure for each in self.equal]
        return list(dict.fromkeys(names))

    def to_be_met(self) -> "Claims":
        """Return the claims for a command that chooses items or words, and so cannot just scan."""
        if self.scans:
            raise PsynormError(
                "--region all does not say where the difference lies. Name a region."
            )
        return self


def read_claims(
    differ: Sequence[str],
    equal: Sequence[str],
    design: Design,
    measures: Measures,
    scored: Tables | None = None,
    region: Sequence[str] = (),
) -> Claims:
    """Read --differ, --equal and --region, and any predictions that the sheet itself holds."""
    if region and not scored:
        raise PsynormError("--region needs a normed file. Run psynorm score on the sheet first.")
    regions = Regions(scored, design) if scored else None
    chosen = regions.chosen(region) if regions and region else []

    def find(name: str, option: str) -> list[str]:
        """With --region, a measure that regions have is claimed of each region, for each model."""
        if regions and chosen and (columns := measures.of_regions(name.strip())):
            return [
                measures.add_region(column, each, regions.values(column.name, each))
                for column in columns
                for each in chosen
            ]
        return [measures.find(name, option)]

    manipulations, scans = [], []
    for text in dict.fromkeys(differ):
        if not (parts := re.fullmatch(r"([^<>]+?)[:：](.+[<>＜＞].+)", text, re.DOTALL)):
            # An unquoted > sends the rest of the command to a file, and leaves us the first half.
            raise PsynormError(f"--differ cannot be {text!r}. {_FORM}")
        found = find(parts[1], "--differ")
        column = measures.column(found[0]) if measures.region(found[0]) else None
        if ALL in region and column and column.measure in SURPRISALS:
            scans += _in_each_experiment(text, parts[2], found[0], design)
            continue
        for measure in found:
            manipulations += _in_each_experiment(text, parts[2], measure, design)
    equalities = {}
    for text in equal:
        name, bound, factor = _equality(text, design, measures)
        for measure in find(name, "--equal"):
            equalities[measure, factor] = Equality(measure, bound, factor)
    predictions, notes = (
        read_predictions(scored, design, measures, regions) if scored and regions else ([], [])
    )
    notes += regions.notes if regions and chosen else []
    matches = list(equalities.values())
    return Claims(manipulations, matches, predictions, regions, chosen, scans, notes)


def _in_each_experiment(
    text: str, formula: str, measure: str, design: Design
) -> list[Manipulation]:
    """Apply one --differ to every experiment that has the conditions or levels that it names."""
    claims, errors = [], []
    for name, experiment in design.experiments.items():
        try:
            claims.append(_manipulation(text, formula, measure, experiment, name))
        except PsynormError as error:
            errors.append(error)
    if not claims:
        raise errors[0]
    return claims


def _manipulation(
    text: str, formula: str, measure: str, design: Design, experiment: str
) -> Manipulation:
    names = ConditionNames(design, "--differ")
    try:
        relation = parse_formula(formula, names.pattern)
    except FormulaError as error:
        if error.unknown:
            raise names.unknown(error.unknown) from None
        raise PsynormError(f"--differ cannot be {text!r}: {error}. {_FORM}") from None
    if not isinstance(relation, Relation) or relation.sign == "=":
        raise PsynormError(f"--differ cannot be {text!r}: give each > or < its own --differ.")
    sides = [_side(each, measure, names) for each in (relation.left, relation.right)]
    higher, lower = reversed(sides) if relation.sign == "<" else sides
    claim = Manipulation(design, measure, higher, lower, experiment)
    if claim.is_plain and set(higher.terms[0].conditions) & set(lower.terms[0].conditions):
        raise PsynormError(
            f"--differ {text}: {higher.name} and {lower.name} share a condition. "
            "Compare two conditions, or two levels of one factor."
        )
    if all(abs(weight) < 1e-9 for weight in claim.weights.values()):
        raise PsynormError(f"--differ {text}: the conditions cancel out, so nothing is compared.")
    sizes = [sum(term.weight for term in side.terms) for side in sides]
    if names.has_numbers and not math.isclose(*sizes, abs_tol=1e-9):
        # In x:1>5, the 5 is likelier a mistyped condition than a number.
        raise PsynormError(
            f"--differ {text}: a number here could be a condition or a value. Put as many "
            f"conditions on each side, from {', '.join(design.conditions)}, and write 0 as 0.0."
        )
    return claim


def _side(formula: Sum, measure: str, names: ConditionNames) -> Side:
    found = [(weight, *names.find(name)) for weight, name in formula.terms]
    terms = [Term(weight, measure, conditions) for weight, _, conditions in found]
    side = Side(formula.text, terms, formula.constant)
    return side._replace(name=found[0][1]) if side.is_plain else side


def _equality(text: str, design: Design, measures: Measures) -> tuple[str, float | None, str]:
    """Cut MEASURE@FACTOR:BOUND into its parts. The last two are optional, and in either order."""
    if text in measures:
        return text, None, ""
    bound = None
    if found := re.search(rf"(?<=.){_BOUND}(?=[@＠]|$)", text):
        text = text[: found.start()] + text[found.end() :]
        bound = _checked_bound(float(found[1]), f"--equal {text}")
    if text in measures or not (parts := re.fullmatch(r"(.+)[@＠](.*)", text)):
        return text, bound, ""
    name, wanted = parts[1], parts[2].strip()
    factors = [each for each in design.levels if each.lower() == wanted.lower()]
    if not factors:
        raise PsynormError(
            f"--equal {text}: there is no factor {wanted!r}. Use one of "
            f"{', '.join(design.levels)}, or name the factors' columns with --by."
        )
    factor = wanted if wanted in factors else factors[0]
    if not any(map(Equality(name, bound, factor).groups, design.experiments.values())):
        raise PsynormError(
            f"--equal {text}: no two conditions differ in {factor} alone. "
            f"To compare its levels, use --by {factor}."
        )
    return name, bound, factor


def _checked_bound(bound: float, option: str) -> float:
    if not 0 < bound < math.inf:
        raise PsynormError(f"{option}: the bound cannot be {bound!r}. Use a number above 0.")
    return bound
