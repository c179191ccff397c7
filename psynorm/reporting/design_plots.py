"""Plots of a design: its measures by condition, their effect sizes, and one item's words."""

import math
import textwrap
from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure, SubFigure
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from psynorm.reporting.condition_styles import Style, styles_of
from psynorm.reporting.figures import (
    COLOURS,
    PAGE_WIDTH,
    Drawing,
    new_figure,
    paper_style,
    wrapped,
)
from psynorm.reporting.shading import Sentence, ShadingScale
from psynorm.text.script import display_width

_MOST_DOTS = 300
_LINE_WIDTH = 64  # of a shaded sentence, in Latin letters


def distributions(
    panels: Sequence[tuple[str, pd.DataFrame, pd.DataFrame]], levels: pd.DataFrame
) -> Drawing:
    """Draw a panel per measure: a dot per item, and each condition's mean and 95% interval.

    Each of `panels` is a label, the values by item and condition, and the conditions' means.
    """
    names = [", ".join(filter(None, row)) for row in levels.to_numpy().tolist()]
    styles = list(styles_of(levels).values())
    columns = {1: 1, 2: 2, 4: 2}.get(len(panels), 3)
    rows = math.ceil(len(panels) / columns)
    width = min(PAGE_WIDTH, 1.2 + 2.9 * columns)
    room = int((width * 15 - max(map(display_width, names))) / columns)  # for a label, in letters

    def draw(figure: SubFigure) -> None:
        cells = figure.subplots(rows, columns, sharey=True, squeeze=False).ravel()
        for axes, (label, values, means) in zip(cells, panels, strict=False):
            _dots(axes, values, means, styles)
            axes.set_xlabel(wrapped(label, max(room, 12)), size=8.5)
        for axes in cells[len(panels) :]:
            axes.remove()
        cells[0].set_yticks(range(len(names)), names)
        cells[0].set_ylim(len(names) - 0.5, -0.5)

    return Drawing(width, rows * (0.8 + max(0.17 * len(names), min(0.28 * len(names), 1.2))), draw)


def _dots(axes: Axes, by_item: pd.DataFrame, means: pd.DataFrame, styles: list[Style]) -> None:
    rng = np.random.default_rng(0)
    for y, ((_, column), style) in enumerate(zip(by_item.items(), styles, strict=True)):
        values = np.sort(column.dropna())
        if len(values) > _MOST_DOTS:
            values = np.quantile(values, np.linspace(0, 1, _MOST_DOTS))
        jitter = rng.uniform(-0.25, 0.25, len(values))
        alpha = 0.55 if len(values) < 60 else 0.25
        axes.plot(values, y + jitter, style.marker, color=style.colour, alpha=alpha, ms=3.4, mew=0)
    margin = means["ci_high"] - means["mean"]
    axes.errorbar(means["mean"], range(len(means)), xerr=margin, fmt="Dk", ms=3.4, lw=1.1, zorder=3)
    whole = bool((by_item.fillna(0) % 1 == 0).all(axis=None))
    axes.xaxis.set_major_locator(MaxNLocator(4, integer=whole, min_n_ticks=1, steps=[1, 2, 5, 10]))
    axes.tick_params(axis="y", length=0)


def differences(pairs: pd.DataFrame) -> Drawing:
    """Draw Cohen's d and its 95% interval for each pair, over its band of equivalence.

    `pairs` has the columns of a test, with the measure's `label` and the `pair`'s name.
    """
    bound = pairs["bound"] / np.sqrt((pairs["sd_a"] ** 2 + pairs["sd_b"] ** 2) / 2)
    bound = bound.replace(np.inf, np.nan).ffill().bfill()  # a measure that never varies has no SD

    def draw(figure: SubFigure) -> None:
        axes = figure.subplots()
        y = np.arange(len(pairs))
        axes.barh(y, 2 * bound, 1, -bound, color="#e3f1ec")
        axes.axvline(0, color="0.5", lw=0.7)
        margin = pairs["d_high"] - pairs["d"]
        axes.errorbar(pairs["d"], y, xerr=margin, fmt="o", color=COLOURS[0], ms=4.5, lw=1.3)
        axes.set_yticks(y, [wrapped(label, 36) for label in pairs["label"]], size=8.5)
        axes.set(ylim=(len(pairs) - 0.5, -0.5), xlabel="Cohen's d")
        axes.use_sticky_edges = False
        names = axes.secondary_yaxis("right")
        names.set_yticks(y, [wrapped(pair, 30) for pair in pairs["pair"]], color="0.35", size=8)
        for each in (axes, names):
            each.tick_params(axis="y", length=0)
            each.spines[["left", "right"]].set_visible(False)

    return Drawing(PAGE_WIDTH, 0.7 + 0.38 * len(pairs), draw)


@paper_style
def shaded_words(sentences: Sequence[Sentence], scale: ShadingScale) -> Figure:
    """Draw sentences with each word shaded by the first model's surprisal, printed below it."""
    boxes, starts, y = [], [], 0.0
    for sentence in sentences:
        starts.append(y + 0.35)
        x = 0
        for word in sentence.words:
            width = max(display_width(word.text), 3) + 1
            if x and x + width > _LINE_WIDTH:
                x, y = 0, y + 1.1
            boxes.append((word, x, y, width))
            x += width
        y += 1.3
    longest = max(x + width for _, x, _, width in boxes)
    figure = new_figure(2.6 + 0.075 * longest, max(0.3 + 0.36 * y, 1.8))
    axes = figure.subplots()
    for word, x, top, width in boxes:
        value = word.values[0]
        fill = "white" if math.isnan(value) else scale.colour(value)
        edge = "black" if word.is_target else "0.85"
        axes.add_patch(Rectangle((x, top), width - 0.25, 0.66, fc=fill, ec=edge, lw=0.7))
        axes.text(x + width / 2 - 0.12, top + 0.35, word.text, ha="center", va="center")
        number = "–" if math.isnan(value) else f"{value:.1f}"
        axes.text(
            x + width / 2 - 0.12, top + 0.74, number, ha="center", va="top", size=6.5, c="0.35"
        )
    axes.set(xlim=(-0.2, longest), ylim=(y, -0.2), xticks=[], frame_on=False)
    axes.set_yticks(starts, [sentence.condition for sentence in sentences])
    axes.tick_params(length=0)
    colours = LinearSegmentedColormap.from_list("surprisal", ["white", scale.colour(scale.darkest)])
    key = ScalarMappable(Normalize(0, scale.darkest), colours)
    figure.colorbar(key, ax=axes, label=textwrap.fill(scale.label, 24), extend="max", aspect=14)
    return figure
