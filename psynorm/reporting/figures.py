"""The style that all plots share, and how to save one to a file, a web page or a notebook."""

import base64
import io
import textwrap
import warnings
from collections.abc import Callable, Mapping
from functools import wraps
from pathlib import Path
from typing import Any, NamedTuple, ParamSpec

import matplotlib
from matplotlib.figure import Figure, SubFigure
from matplotlib.rcsetup import cycler
from matplotlib.text import Text

from psynorm.core.destination import write_files
from psynorm.core.errors import PsynormError
from psynorm.reporting.fonts import families_for, require_glyphs
from psynorm.text.script import display_width

PAGE_WIDTH = 7.0  # inches: the text width of most journals
FORMATS = (".png", ".svg", ".pdf")
# Okabe and Ito's palette, which colour-blind readers can tell apart.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#444444", "#999933")

_STYLE: dict[Any, Any] = {
    "font.size": 9,
    "axes.titlesize": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.linewidth": 0.7,
    "axes.prop_cycle": cycler(color=COLOURS),
    "legend.frameon": False,
    "text.parse_math": False,  # a $ in a stimulus is a dollar sign
    "text.usetex": False,
    "pdf.fonttype": 42,  # TrueType: many publishers refuse the default, Type 3
    "svg.hashsalt": "psynorm",  # the same plot gives the same bytes
}
_Arguments = ParamSpec("_Arguments")


class _Plot(Figure):
    """A figure that shows itself in a notebook without pyplot, which would keep it alive."""

    def _repr_png_(self) -> bytes:
        return _render(self, "png", dpi=130)


def new_figure(width: float, height: float) -> Figure:
    """Make a blank figure, sized in inches. Call it inside a function marked `@paper_style`."""
    return _Plot(figsize=(width, height), layout="constrained")


def paper_style(draw: Callable[_Arguments, Figure]) -> Callable[_Arguments, Figure]:
    """Give a drawing function our style, and its figure the fonts that its text needs."""

    @wraps(draw)
    def styled(*arguments: _Arguments.args, **options: _Arguments.kwargs) -> Figure:
        with matplotlib.rc_context(_STYLE):
            figure = draw(*arguments, **options)
            families, _ = families_for(_text_of(figure))
            for text in figure.findobj(Text):
                text.set_fontfamily([*families, "sans-serif"])
        return figure

    return styled


class Drawing(NamedTuple):
    """A plot that is yet to be drawn, and the room that it needs, in inches."""

    width: float
    height: float
    draw: Callable[[SubFigure], None]


@paper_style
def figure_of(drawings: Mapping[str, Drawing]) -> Figure:
    """Draw each experiment's plot under its name, one above another. An empty name is left out."""
    heights = [drawing.height + 0.3 * bool(name) for name, drawing in drawings.items()]
    figure = new_figure(max(drawing.width for drawing in drawings.values()), sum(heights))
    parts = figure.subfigures(len(heights), squeeze=False, height_ratios=heights).ravel()
    for part, (name, drawing) in zip(parts, drawings.items(), strict=True):
        drawing.draw(part)
        if name:
            part.suptitle(name, x=0.01, ha="left", weight="bold")
    return figure


def wrapped(text: str, width: int) -> str:
    """Break a label into lines of about `width` Latin letters."""
    characters = width * len(text) // max(display_width(text), 1)
    return textwrap.fill(text, max(characters, 2), break_on_hyphens=False)


def shortened(text: str, width: int) -> str:
    if display_width(text) <= width:
        return text
    return text[: (width - 1) * len(text) // display_width(text)] + "…"


def check_figure_path(path: Path) -> None:
    if path.suffix.lower() not in FORMATS:
        raise PsynormError(f"Cannot save a plot as {path.name}. End it in {', '.join(FORMATS)}.")


def require_fonts(figure: Figure) -> None:
    require_glyphs(_text_of(figure))


def save_figure(figure: Figure, path: Path) -> None:
    check_figure_path(path)
    write_files({path: figure_writer(figure)})


def figure_writer(figure: Figure) -> Callable[[Path], object]:
    """Return a function that saves the figure as a PNG (300 dpi), SVG or PDF, by its suffix."""
    require_fonts(figure)
    return lambda path: path.write_bytes(_render(figure, path.suffix.lower()[1:], dpi=300))


def png(figure: Figure) -> bytes:
    require_fonts(figure)
    return _render(figure, "png", dpi=300)


def data_url(figure: Figure) -> str:
    """Encode the figure as an SVG for an <img>. Its text is drawn with the browser's fonts."""
    with matplotlib.rc_context({"svg.fonttype": "none"}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing from font")
        svg = _render(figure, "svg", dpi=150)
    return f"data:image/svg+xml;base64,{base64.b64encode(svg).decode()}"


def _text_of(figure: Figure) -> str:
    for axes in figure.axes:
        # Matplotlib creates tick labels only when they are asked for.
        axes.get_xticklabels()
        axes.get_yticklabels()
    return "".join(text.get_text() for text in figure.findobj(Text))


def _render(figure: Figure, kind: str, dpi: int) -> bytes:
    undated: dict[str, Any] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
    buffer = io.BytesIO()
    with matplotlib.rc_context(_STYLE):
        figure.savefig(buffer, format=kind, dpi=dpi, metadata=undated.get(kind))
    return buffer.getvalue()
