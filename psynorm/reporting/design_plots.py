"""Plots of a design: its measures by condition, and its surprisal along the sentence."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import LinearSegmentedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import MaxNLocator

from psynorm.reporting.figures import COLOURS, new_figure, paper_style
from psynorm.reporting.shading import Scale, Sentence

_WIDTH = 7.0  # inches: the text width of most journals
_MOST_DOTS = 300
_MARKERS = "os^Dv"  # so that conditions differ in a greyscale print, too
_LINE_WIDTH = 64  # of a shaded sentence, in Latin letters


@paper_style
def distributions(by_item: Mapping[str, pd.DataFrame], means: Mapping[str, pd.DataFrame]) -> Figure:
    """Draw a panel per measure: a dot per item, and each condition's mean and 95% interval."""
    conditions = next(iter(by_item.values())).columns
    columns = {1: 1, 2: 2, 4: 2, 7: 4, 8: 4}.get(len(by_item), 3)
    rows = math.ceil(len(by_item) / columns)
    figure = new_figure(min(_WIDTH, 1.2 + 2.9 * columns), rows * (0.75 + 0.3 * len(conditions)))
    panels = figure.subplots(
        rows, columns, sharey=True, squeeze=False, gridspec_kw={"hspace": 0.08}
    ).ravel()
    for axes, (label, values) in zip(panels, by_item.items(), strict=False):
        _dots(axes, values, means[label])
        axes.set_xlabel(textwrap.fill(label, 90 // columns))
    for axes in panels[len(by_item) :]:
        axes.remove()
    panels[0].set_yticks(range(len(conditions)), conditions)
    panels[0].set_ylim(len(conditions) - 0.5, -0.5)
    return figure


def _dots(axes: Axes, by_item: pd.DataFrame, means: pd.DataFrame) -> None:
    rng = np.random.default_rng(0)
    for y, ((_, column), colour) in enumerate(zip(by_item.items(), cycle(COLOURS))):
        values = np.sort(column.dropna())
        if len(values) > _MOST_DOTS:
            values = np.quantile(values, np.linspace(0, 1, _MOST_DOTS))
        jitter = rng.uniform(-0.25, 0.25, len(values))
        alpha = 0.55 if len(values) < 60 else 0.25
        axes.plot(values, y + jitter, "o", color=colour, alpha=alpha, ms=3.6, mew=0)
    margin = means["ci_high"] - means["mean"]
    axes.errorbar(means["mean"], range(len(means)), xerr=margin, fmt="Dk", ms=3.4, lw=1.1, zorder=3)
    whole = bool((by_item.fillna(0) % 1 == 0).all(axis=None))
    axes.xaxis.set_major_locator(MaxNLocator(4, integer=whole, min_n_ticks=1, steps=[1, 2, 5, 10]))
    axes.tick_params(axis="y", length=0)


@paper_style
def profile(table: pd.DataFrame, axis: str, label: str) -> Figure:
    """Draw a line per condition through its mean at each word or region, with 95% intervals."""
    places = list(table["place"].unique())
    conditions = table.groupby("condition", observed=True)
    figure = new_figure(_WIDTH, max(3, 0.19 * len(conditions)))
    axes = figure.subplots()
    step = min(0.07, 0.4 / len(conditions))  # side by side, so that no interval hides another
    lines: list[Any] = []
    for i, (_, rows) in enumerate(conditions):
        x = rows["place"].astype(str).map(places.index) + step * (i - (len(conditions) - 1) / 2)
        margin = rows["ci_high"] - rows["mean"]
        marker = _MARKERS[i % len(_MARKERS)]
        lines.append(
            axes.errorbar(x, rows["mean"], margin, marker=marker, ms=4, lw=1.2, elinewidth=0.8)
        )
    for x, place in enumerate(places):
        if place == "target" or place.endswith("(target)"):
            axes.axvspan(x - 0.4, x + 0.4, color="0.94", zorder=0)
    axes.set_xticks(range(len(places)), places)
    if len(places) * max(len(place.split("\n")[0]) for place in places) > 70:
        axes.set_xticks(range(len(places)), places, rotation=35, ha="right")
    axes.set(xlabel=axis, ylabel=textwrap.fill(label, 40), xlim=(-0.5, len(places) - 0.5))
    figure.legend(lines, list(conditions.groups), loc="outside right upper")
    return figure


@paper_style
def differences(pairs: pd.DataFrame) -> Figure:
    """Draw Cohen's d and its 95% interval for each pair, over its band of equivalence."""
    figure = new_figure(_WIDTH, 0.7 + 0.3 * len(pairs))
    axes = figure.subplots()
    y = np.arange(len(pairs))
    bound = pairs["bound"] / np.sqrt((pairs["sd_a"] ** 2 + pairs["sd_b"] ** 2) / 2)
    bound = bound.replace(np.inf, np.nan).ffill().bfill()  # a measure that never varies has no SD
    axes.barh(y, 2 * bound, 1, -bound, color="#e3f1ec")
    axes.axvline(0, color="0.5", lw=0.7)
    margin = pairs["d_high"] - pairs["d"]
    axes.errorbar(pairs["d"], y, xerr=margin, fmt="o", color=COLOURS[0], ms=4.5, lw=1.3)
    axes.set_yticks(y, pairs["label"])
    axes.set(ylim=(len(pairs) - 0.5, -0.5), xlabel="Cohen's d")
    axes.use_sticky_edges = False
    names = axes.secondary_yaxis("right")
    which = (pairs["a"] + " − " + pairs["b"]).mask(pairs["result"] == "identical", "identical")
    names.set_yticks(y, which, color="0.35")
    for each in (axes, names):
        each.tick_params(axis="y", length=0)
        each.spines[["left", "right"]].set_visible(False)
    return figure


@paper_style
def shaded_words(sentences: Sequence[Sentence], scale: Scale) -> Figure:
    """Draw sentences with each word shaded by the first model's surprisal, printed below it."""
    boxes, starts, y = [], [], 0.0
    for sentence in sentences:
        starts.append(y + 0.35)
        x = 0
        for word in sentence.words:
            width = max(sum(1 + (ord(character) > 0x10FF) for character in word.text), 3) + 1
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
