"""How each condition looks, so that it is the same in every plot.

The first factor sets the colour, and the second the line type and marker. Further factors, and
levels beyond the number of colours or line types, divide the conditions among panels.
"""

from typing import NamedTuple

import pandas as pd
from matplotlib.lines import Line2D

from psynorm.reporting.figures import COLOURS

_LINES = ("-", "--", ":", "-.")
_MARKERS = "os^D"  # so that conditions differ in a greyscale print, too
_MOST_COLOURS = 6  # in one panel


class Style(NamedTuple):
    colour: str
    line: str
    marker: str
    panel: tuple[str, int, int]  # its levels of the further factors, and which run of the first two


def styles_of(levels: pd.DataFrame) -> dict[str, Style]:
    """`levels` has a row for each condition, and a column for each factor."""
    places = levels.apply(lambda factor: pd.factorize(factor)[0])
    styles = {}
    for condition, (first, *others) in zip(levels.index, places.to_numpy().tolist(), strict=True):
        second = others[0] if others else 0
        title = ", ".join(f"{k}: {v}" for k, v in levels.loc[condition].iloc[2:].items() if v)
        styles[condition] = Style(
            COLOURS[first % _MOST_COLOURS],
            _LINES[second % len(_LINES)],
            _MARKERS[(second if others else first) % len(_MARKERS)],
            (title, first // _MOST_COLOURS, second // len(_LINES)),
        )
    return styles


def legend_entries(levels: pd.DataFrame, styles: dict[str, Style]) -> dict[str, Line2D]:
    """Make a legend's entry for each level of the first two factors, among these conditions."""
    entries = {}
    crossed = len(levels.columns) > 1
    for place, factor in enumerate(levels.columns[:2]):
        for condition, level in levels[factor].drop_duplicates().items():
            colour, line, marker, _ = styles[condition]
            if place == 1:
                colour = "0.25"
            elif crossed:
                line, marker = "-", ""
            label = f"{factor}: {level}" if crossed else level
            entries[label] = Line2D([], [], color=colour, ls=line, marker=marker, ms=4, lw=1.4)
    return entries
