"""Recognise psynorm's columns by name. Only for tables that have no record of their `Column`s."""

import re
from collections.abc import Collection, Iterable

from psynorm.core.columns import NORM, PLACES, Column
from psynorm.measures import all_measures
from psynorm.scoring.options import PER_NAT


def recognise(names: Iterable[str], models: Collection[str]) -> dict[str, Column]:
    """The `Column` of each of psynorm's names, given the labels of the run's models.

    A name that no measure makes came from a --norms file.
    """
    labels = "|".join(map(re.escape, models)) or "$^"
    return {name: _column_named(name, labels) or _norm_named(name) for name in names}


def looks_like_ours(name: str) -> bool:
    """Whether some measure makes this name, with any label for the model."""
    return _column_named(name, ".+") is not None


def _column_named(name: str, labels: str) -> Column | None:
    for place in ("", *PLACES):
        for measure in all_measures():
            if measure.name == NORM or measure.name not in name:
                continue
            blank = measure.pattern
            pattern = Column(
                re.escape(measure.name),
                blank.model and f"(?P<model>{labels})",
                place,
                blank.unit and f"(?P<unit>{'|'.join(PER_NAT)})",
                blank.detail and "(?P<detail>.+)",
                blank.character and r"(?P<character>c\d)",
            )
            if found := re.fullmatch(pattern.name, name):
                return Column(measure.name, place=place, **found.groupdict())
    return None


def _norm_named(name: str) -> Column:
    bare = name.removeprefix("target_")
    return Column(NORM, place="target" if bare != name else "", detail=bare)
