"""A set of sentences at a glance: its commonest words, and which sentences are alike."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from psynorm.core.errors import require_extra
from psynorm.reporting.figures import COLOURS, new_figure, paper_style, shortened
from psynorm.reporting.fonts import font_file

_BARS = 25
_CLOUD_WORDS = 120
_NAMED_SENTENCES = 40


@paper_style
def frequency_chart(counts: pd.Series) -> Figure:
    """Draw a bar for each of the commonest words. `counts` is indexed by word."""
    top = counts.nlargest(_BARS)
    figure = new_figure(5, 0.9 + 0.19 * len(top))
    axes = figure.subplots()
    axes.bar_label(axes.barh(range(len(top)), top, color=COLOURS[0]), fmt="{:,.0f}", padding=2)
    axes.set_yticks(range(len(top)), [_shorten(word) for word in top.index])
    axes.set(ylim=(len(top) - 0.4, -0.6), xlabel="Count", title="Commonest words")
    axes.xaxis.set_major_locator(MaxNLocator(5, integer=True))
    axes.margins(x=0.1)
    return figure


@paper_style
def word_cloud(counts: pd.Series, seed: int = 0) -> Figure:
    """Draw the commonest words, sized by frequency. `counts` is indexed by word."""
    require_extra("wordcloud", "semantics")
    from wordcloud import WordCloud

    top = {_shorten(word): count for word, count in counts.nlargest(_CLOUD_WORDS).items()}
    cloud = WordCloud(
        font_file("".join(top)),
        width=480,
        height=300,
        scale=4,  # laid out small, which is quick, and drawn large
        max_font_size=84,
        prefer_horizontal=1,
        background_color="white",
        color_func=lambda *_, random_state, **__: random_state.choice(COLOURS[:4]),
        random_state=seed,
    ).generate_from_frequencies(top)
    figure = new_figure(6.4, 4)
    axes = figure.subplots()
    axes.imshow(cloud.to_array())
    axes.set_axis_off()
    return figure


@paper_style
def similarity_heat_map(
    cosines: np.ndarray, rows: Sequence[int], texts: Sequence[str], title: str
) -> Figure:
    """Draw the cosine between every two sentences. Large sets are labelled by row number alone."""
    named = len(rows) <= _NAMED_SENTENCES
    figure = new_figure(8 if named else 6.4, 5.6)
    axes = figure.subplots()
    image = axes.imshow(cosines, vmin=0, vmax=1, cmap="Blues", interpolation="nearest")
    figure.colorbar(image, label="Cosine similarity", shrink=0.6)
    ticks = range(0, len(rows), 1 if named else len(rows) // 20)
    labels = [f"{_shorten(texts[at])}  {rows[at]}" if named else str(rows[at]) for at in ticks]
    axes.set_xticks(ticks, [str(rows[at]) for at in ticks], rotation=90, fontsize=7)
    axes.set_yticks(ticks, labels, fontsize=7)
    axes.set(xlabel="Row", title=title)
    return figure


def _shorten(text: object) -> str:
    return shortened(str(text), 40)
