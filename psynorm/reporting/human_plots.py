"""A plot of people's norms against each model's surprisal."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd
from matplotlib.figure import SubFigure

from psynorm.reporting.figures import COLOURS, PAGE_WIDTH, Drawing, wrapped

_MOST_ACROSS = 3


class Panel(NamedTuple):
    x_label: str
    y_label: str
    x: pd.Series
    y: pd.Series
    marked: pd.Series  # the labels of some points, by their index in `x` and `y`


def scatter_panels(panels: Sequence[Panel]) -> Drawing:
    across = 2 if len(panels) == 4 else min(len(panels), _MOST_ACROSS)
    down = math.ceil(len(panels) / across)

    def draw(figure: SubFigure) -> None:
        for place, (x_label, y_label, x, y, marked) in enumerate(panels, 1):
            axes = figure.add_subplot(down, across, place)
            axes.scatter(x, y, s=10, color=COLOURS[0], alpha=0.5, lw=0)
            axes.scatter(x[marked.index], y[marked.index], s=14, color=COLOURS[1], lw=0)
            for at, label in marked.items():
                axes.annotate(label, (x[at], y[at]), (3, 2), textcoords="offset points", size=7)
            axes.set(xlabel=wrapped(x_label, 32), ylabel=wrapped(y_label, 30))

    return Drawing(min(PAGE_WIDTH, 3.2 * across), 2.4 * down, draw)
