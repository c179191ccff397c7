"""How a classifier's training went."""

import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter

from psynorm.reporting.figures import new_figure, paper_style


@paper_style
def training_curves(history: pd.DataFrame) -> Figure:
    """Plot loss and accuracy by epoch. A widening gap between the curves means overfitting."""
    figure = new_figure(7, 2.8)
    loss, accuracy = figure.subplots(1, 2)
    kept = history.loc[history["kept"], "epoch"].item()
    for axes, measure in ((loss, "loss"), (accuracy, "accuracy")):
        for part in ("training", "validation"):
            axes.plot(history["epoch"], history[f"{part}_{measure}"], marker=".", label=part)
        axes.axvline(kept, color="0.6", linestyle=":", label="epoch kept")
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, min_n_ticks=1))
        axes.set(xlabel="Epoch", ylabel=measure.capitalize())
    accuracy.yaxis.set_major_formatter(PercentFormatter(1))
    loss.legend()
    return figure
