"""The measures, one file for each measure or family of measures.

To add one, add a file here that defines a `WordMeasure`, a `ModelMeasure` or a `Measure` (see
`psynorm/scoring/measure.py`); `strokes.py` is a short example. Then run `python docs/generate.py`.
"""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from psynorm.core.columns import Column
from psynorm.scoring.measure import Measure
from psynorm.text.languages import Language


@cache
def all_measures() -> tuple[Measure, ...]:
    """Every measure that a file in this package defines, in the order of their columns."""
    modules = [import_module(f"{__name__}.{each.name}") for each in iter_modules(__path__)]
    found = [value for each in modules for value in vars(each).values()]
    measures = dict.fromkeys(value for value in found if isinstance(value, Measure))
    return tuple(sorted(measures, key=lambda measure: measure.rank))


def measures_for(language: Language) -> tuple[Measure, ...]:
    return tuple(measure for measure in all_measures() if measure.fits(language))


def measure_of(column: Column) -> Measure | None:
    """The measure behind a column. None if a later release of psynorm wrote the column."""
    return next((measure for measure in all_measures() if measure.describes(column)), None)
