"""Parse a formula over conditions, such as (a - b) > (c - d).

A condition's name may itself hold a hyphen, a space or a bracket, so no tokeniser could cut the
text up beforehand. Instead, the caller gives a pattern for the names, which is tried first wherever
a value may stand. `--differ` and the predictions of SyntaxGym suites share this grammar:

    formula    = comparison, joined by & or |
    comparison = sum, then <, > or =, then sum
    sum        = values, joined by + or -
    value      = a name, a number, 2*value, -value, or a bracket: (sum), (sum)/2, (formula)
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from psynorm.core.errors import PsynormError

NUMBER = r"(?:[0-9]{1,9}(?:\.[0-9]*)?|\.[0-9]+)"
# What may follow a whole name or number. Chinese keyboards type the full-width forms.
END_OF_VALUE = r"(?=\s*(?:[-+<>=&|)\]−–－＋＜＞）]|\Z))"
_TO_ASCII = str.maketrans("−–－＋＜＞（）＊×", "---+<>()**")
_CLOSERS = {"(": ")", "[": "]"}
_DEEPEST = 20  # brackets and signs within one another
_LONGEST = 5_000


class FormulaError(PsynormError):
    """A formula that cannot be read. `unknown` is the name at fault, if one is."""

    def __init__(self, message: str, unknown: str = "") -> None:
        super().__init__(message)
        self.unknown = unknown


class Sum(NamedTuple):
    """A weighted sum of names: "2*a - b + 1" has the terms (2, "a") and (-1, "b")."""

    terms: tuple[tuple[float, str], ...]
    constant: float = 0.0
    text: str = ""  # as a paper would print it, with spaces and a true minus sign

    def times(self, factor: float, layout: str) -> "Sum":
        """Multiply the sum. In `layout`, {} stands for its present text."""
        terms = tuple((weight * factor, name) for weight, name in self.terms)
        return Sum(terms, self.constant * factor, layout.format(self.text))

    def plus(self, other: "Sum") -> "Sum":
        return Sum(self.terms + other.terms, self.constant + other.constant, self.text + other.text)


class Relation(NamedTuple):
    left: Sum
    sign: str  # <, > or =
    right: Sum


class Joined(NamedTuple):
    left: "Formula"
    joiner: str  # & or |
    right: "Formula"


Formula = Relation | Joined


def parse_formula(text: str, name: re.Pattern[str]) -> Formula:
    if len(text) > _LONGEST:
        raise FormulaError(f"it has over {_LONGEST:,} characters")
    parser = _Parser(text, name)
    formula = parser.formula()
    if parser.rest:
        raise FormulaError(f"{parser.rest!r} was not expected")
    return _as_formula(formula)


def relations_in(formula: Formula) -> Iterator[Relation]:
    """Yield the comparisons of a formula, from left to right."""
    if isinstance(formula, Relation):
        yield formula
    else:
        yield from relations_in(formula.left)
        yield from relations_in(formula.right)


class _Parser:
    """Each method reads one line of the grammar, and moves past it."""

    def __init__(self, text: str, name: re.Pattern[str]) -> None:
        self._text, self._name = text, name
        self._plain = text.translate(_TO_ASCII)  # of the same length, for finding the signs
        self._at = self._depth = 0

    @property
    def rest(self) -> str:
        return self._text[self._at :].strip()

    def formula(self) -> Formula | Sum:
        """As in SyntaxGym, & and | bind equally, from left to right."""
        found = self._comparison()
        while joiner := self._take("[&|]"):
            found = Joined(_as_formula(found), joiner, _as_formula(self._comparison()))
        return found

    def _comparison(self) -> Formula | Sum:
        left = self._sum()
        if sign := self._take("[<>=]"):
            return Relation(_as_sum(left), sign, _as_sum(self._sum()))
        return left

    def _sum(self) -> Formula | Sum:
        found = self._value()
        while sign := self._take("[-+]"):
            factor, layout = (-1, " − {}") if sign == "-" else (1, " + {}")
            found = _as_sum(found).plus(_as_sum(self._value()).times(factor, layout))
        return found

    def _value(self) -> Formula | Sum:
        self._take("")
        if name := self._name.match(self._text, self._at):
            self._at = name.end()
            return Sum(((1.0, name[0]),), 0.0, name[0])
        if number := self._take(NUMBER + END_OF_VALUE):
            return Sum((), float(number), number)
        self._depth += 1
        if self._depth > _DEEPEST:
            raise FormulaError(f"it has over {_DEEPEST} brackets or signs within one another")
        found: Formula | Sum
        if factor := self._take(rf"{NUMBER}\s*\*"):
            found = _as_sum(self._value()).times(float(factor[:-1]), factor[:-1].strip() + " × {}")
        elif self._take("-"):
            found = _as_sum(self._value()).times(-1, "−{}")
        else:
            found = self._bracket()
        self._depth -= 1
        return found

    def _bracket(self) -> Formula | Sum:
        if not (opener := self._take(r"[(\[]")):
            unknown = re.split(r"[<>=+)\]]| - ", self._plain[self._at :])[0].strip()
            raise FormulaError("a condition is missing", unknown)
        found = self.formula()
        if not self._take(re.escape(_CLOSERS[opener])):
            raise FormulaError(f"a {opener} is not closed")
        # Only a bracket may be divided, since a/2 could be a mistyped condition.
        if scale := self._take(rf"[*/]\s*{NUMBER}"):
            if not (number := float(scale[1:])):
                raise FormulaError(f"a bracket cannot be followed by {scale}")
            if scale[0] == "*":
                return _as_sum(found).times(number, "({}) × " + scale[1:].strip())
            return _as_sum(found).times(1 / number, "({}) / " + scale[1:].strip())
        return found.times(1, "({})") if isinstance(found, Sum) else found

    def _take(self, pattern: str) -> str:
        """Skip any spaces, and move past `pattern` if it comes next. Return what it matched."""
        found = re.compile(rf"\s*({pattern})").match(self._plain, self._at)
        self._at = found.end() if found else self._at
        return found[1] if found else ""


def _as_sum(found: Formula | Sum) -> Sum:
    if not isinstance(found, Sum):
        raise FormulaError("a comparison stands where a sum should")
    return found


def _as_formula(found: Formula | Sum) -> Formula:
    if isinstance(found, Sum):
        raise FormulaError("it needs a > or a <")
    return found
