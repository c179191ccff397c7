"""The names by which a user may call a condition, or a level of a factor."""

import re
from collections import defaultdict

from psynorm.core.errors import PsynormError
from psynorm.design.contrasts import levels_of
from psynorm.design.formula import END_OF_VALUE, NUMBER
from psynorm.design.structure import JOINER, Design


class ConditionNames:
    """A name is a condition, its levels as in a/b, one level, or FACTOR=LEVEL."""

    def __init__(self, design: Design, option: str) -> None:
        self._design, self._option = design, option
        # For each spelling, the sets of conditions that it may mean, each with its printed name.
        self._meanings: dict[str, dict[tuple[str, ...], str]] = defaultdict(dict)
        for condition, *levels in design.levels.itertuples(name=None):
            for name in (condition, design.as_typed(condition), JOINER.join(levels).strip(JOINER)):
                self._meanings[name][(condition,)] = condition
        for factor in design.levels:
            for level, conditions in levels_of(design, factor).items():
                for name in (level, f"{factor}={level}"):
                    self._meanings[name][tuple(conditions)] = name
        self._meanings.pop("", None)

    @property
    def pattern(self) -> re.Pattern[str]:
        """Match the longest name, so that no-comma is one condition and not a subtraction."""
        names = sorted(self._meanings, key=len, reverse=True)
        return re.compile(f"(?:{'|'.join(map(re.escape, names))}){END_OF_VALUE}", re.IGNORECASE)

    @property
    def has_numbers(self) -> bool:
        return any(re.fullmatch(NUMBER, name) for name in self._meanings)

    def meanings(self, name: str) -> dict[tuple[str, ...], str]:
        """Return all that a name may mean. An exact match wins over one in another case."""
        if name in self._meanings:
            return self._meanings[name]
        alike = (each for known, each in self._meanings.items() if known.lower() == name.lower())
        return {conditions: shown for each in alike for conditions, shown in each.items()}

    def find(self, name: str) -> tuple[str, tuple[str, ...]]:
        """Return the name as it is printed, and the conditions that it stands for."""
        found = self.meanings(name)
        if len(found) > 1:
            raise PsynormError(
                f"{self._option}: {name!r} is a level of more than one factor. "
                f"Write FACTOR={name}, with one of {', '.join(self._design.levels)}."
            )
        if not found:
            raise self.unknown(name)
        ((conditions, shown),) = found.items()
        return shown, conditions

    def unknown(self, name: str) -> PsynormError:
        levels = " or one level of a factor" if len(self._design.levels.columns) > 1 else ""
        return PsynormError(
            f"{self._option}: there is no condition {name!r}. "
            f"Use one of {', '.join(self._design.conditions)}{levels}."
        )
