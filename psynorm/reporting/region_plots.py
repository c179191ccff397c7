"""Surprisal along the sentence: each condition's mean, and the difference between conditions."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import SubFigure

from psynorm.reporting.condition_styles import legend_entries, styles_of
from psynorm.reporting.figures import COLOURS, PAGE_WIDTH, Drawing, shortened, wrapped
from psynorm.text.script import display_width

_LETTERS_AN_INCH = 15  # in a tick's label
_LONGEST_EXAMPLE = 24


def profile(
    means: pd.DataFrame, places: pd.DataFrame, levels: pd.DataFrame, axis: str, label: str
) -> Drawing:
    """Draw a line for each condition through its mean at each place, with the models side by side.

    `means` has the columns model, place, condition, mean, ci_low and ci_high. `places` is indexed
    by place, and has an `example` and `is_target`.
    """
    styles = styles_of(levels)
    groups: dict[Any, list[str]] = {}
    for condition, style in styles.items():
        groups.setdefault(style.panel, []).append(condition)
    # Where the colours or line types start again, each panel needs a legend of its own.
    one_legend = not any(any(panel[1:]) for panel in groups)
    models = list(means["model"].unique())
    panels = [(title, own, model) for (title, *_), own in groups.items() for model in models]
    grid = _Grid(len(panels), len(models), places)

    def draw(figure: SubFigure) -> None:
        for axes, (title, conditions, model) in zip(
            grid.axes(figure, axis, label), panels, strict=True
        ):
            step = min(0.07, 0.4 / len(conditions))  # side by side, so no interval hides another
            for i, condition in enumerate(conditions):
                rows = means[(means["model"] == model) & (means["condition"] == condition)]
                x = places.index.get_indexer(rows["place"]) + step * (i - (len(conditions) - 1) / 2)
                colour, line, marker, _ = styles[condition]
                margin = rows["ci_high"] - rows["mean"]
                look: dict[str, Any] = {"color": colour, "ls": line, "marker": marker, "ms": 3.4}
                axes.errorbar(x, rows["mean"], margin, lw=1.1, elinewidth=0.7, **look)
            grid.title(axes, model, title)
            if not one_legend and model == models[-1]:
                entries = legend_entries(levels.loc[conditions], styles)
                axes.legend(list(entries.values()), list(entries), fontsize=7, ncols=2)
        if one_legend:
            entries = legend_entries(levels, styles)
            across = int(grid.width * 13 / (max(map(display_width, entries)) + 7))
            columns = math.ceil(len(entries) / math.ceil(len(entries) / max(across, 1)))
            figure.legend(
                list(entries.values()), list(entries), loc="outside lower center", ncols=columns
            )

    return Drawing(grid.width, grid.height + 0.4, draw)


def differences(tests: pd.DataFrame, places: pd.DataFrame, axis: str, label: str) -> Drawing:
    """Draw each contrast's estimate and interval in each region. Filled points are reliable.

    `tests` has the columns contrast, model, place, difference, ci_low, ci_high and reliable.
    """
    panels = list(tests.groupby(["contrast", "model"], sort=False))
    grid = _Grid(len(panels), tests["model"].nunique(), places)
    several = tests["contrast"].nunique() > 1

    def draw(figure: SubFigure) -> None:
        for axes, ((contrast, model), rows) in zip(
            grid.axes(figure, axis, label), panels, strict=True
        ):
            x, y = places.index.get_indexer(rows["place"]), rows["difference"]
            axes.axhline(0, color="0.5", lw=0.7)
            axes.errorbar(x, y, rows["ci_high"] - y, fmt="none", ecolor=COLOURS[0], lw=1.2)
            fill = np.where(rows["reliable"], COLOURS[0], "white")
            axes.scatter(x, y, s=22, c=fill, edgecolors=COLOURS[0], zorder=3)
            grid.title(axes, model, contrast if several else "")

    return Drawing(grid.width, grid.height + 0.3 * several * grid.rows, draw)


class _Grid:
    """Panels that share their axes, with the places of the sentence along the bottom."""

    def __init__(self, panels: int, models: int, places: pd.DataFrame) -> None:
        self._panels, self._places = panels, places
        self.columns = min(panels, 3 if models % 3 == 0 else 2)
        if len(places) > 10:  # so many labels need the whole width
            self.columns = 1
        self.rows = math.ceil(panels / self.columns)
        self.width = PAGE_WIDTH if self.columns > 1 or len(places) > 6 else 5.2
        self.height = 1.3 + 1.65 * self.rows
        self._letters = int((self.width - 0.7) / self.columns * _LETTERS_AN_INCH)

    def axes(self, figure: SubFigure, axis: str, label: str) -> Sequence[Axes]:
        cells = figure.subplots(self.rows, self.columns, sharey=True, squeeze=False).ravel()
        for spare in cells[self._panels :]:
            spare.remove()
        labels, look = self._tick_labels()
        for at, axes in enumerate(cells[: self._panels]):
            for x in np.flatnonzero(self._places["is_target"]):
                axes.axvspan(x - 0.4, x + 0.4, color="0.93", zorder=0)
            lowest = at + self.columns >= self._panels
            axes.set_xticks(range(len(labels)), labels if lowest else [""] * len(labels), **look)
            axes.set(xlim=(-0.5, len(labels) - 0.5), xlabel=axis * lowest)
            axes.set_ylabel(wrapped(label, 26) * (at % self.columns == 0))
        return list(cells[: self._panels])

    def title(self, axes: Axes, *lines: str) -> None:
        axes.set_title("\n".join(wrapped(line, self._letters) for line in lines if line), size=8.5)

    def _tick_labels(self) -> tuple[list[str], dict[str, Any]]:
        """Put each example under its place's name if there is room, and else slant the two."""
        pairs = [
            (str(place), shortened(example, _LONGEST_EXAMPLE))
            for place, example in self._places["example"].items()
        ]
        room = self._letters // len(pairs)
        if all(display_width(word) <= room for pair in pairs for word in " ".join(pair).split()):
            return ["\n".join(wrapped(part, room) for part in pair) for pair in pairs], {"size": 8}
        slanted = {"size": 8, "rotation": 45, "ha": "right", "rotation_mode": "anchor"}
        return [f"{example} ({place})" if example else place for place, example in pairs], slanted
