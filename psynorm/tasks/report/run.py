"""The HTML report on a scored sheet, and its plots one at a time."""

from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from psynorm.core.destination import check_files, write_files
from psynorm.core.errors import PsynormError, require_choice
from psynorm.core.files import PathLike, writable_folder
from psynorm.reporting import figures
from psynorm.stats.comparison import Analysis
from psynorm.tasks.compare.run import analyse, printed_measures
from psynorm.tasks.report import plots as draw
from psynorm.tasks.report.page import plain_page, vocabulary_figures, with_analysis
from psynorm.tasks.shared.result import files_behind
from psynorm.tasks.shared.study import Names, Source, Study, is_path, open_study

_OPTIONS_OF = {
    "distributions": ("measures", "equal"),
    "differences": ("measures", "equal", "bound"),
    "regions": ("model",),
    "words": ("model", "show"),
}
KINDS = tuple(_OPTIONS_OF)


def report(
    source: Source,
    output: PathLike | None = None,
    *,
    differ: Names = None,
    equal: Names = None,
    bound: float = 0.5,
    measures: Names = None,
    plots: PathLike | None = None,
    plot_format: str = "pdf",
    **design: Any,
) -> Path:
    """Write one self-contained page on a result or a normed file. The options are `compare`'s.

    output  by default, the input's name with .report.html, or report.html for a result
    plots   a folder in which to save each plot too, as `plot_format`: png, svg or pdf
    """
    path = _report_path(output, source)
    require_choice("--plot-format", plot_format, [suffix[1:] for suffix in figures.FORMATS])
    study = open_study(source, **design)
    compared = differ or equal or measures or design.get("by") or not study.fault
    analysis = _analysis(study, differ, equal, bound, measures) if compared else None
    vocabulary = vocabulary_figures(study.require_scores())
    page = plain_page(study, vocabulary)
    drawn: dict[str, Figure] = {}
    if analysis:
        drawn = {
            "distributions": draw.distributions(analysis),
            "differences": draw.differences(analysis),
        }
        drawn |= {f"regions_{scale.model}": draw.regions(study, scale) for scale in page.scales}
        page = with_analysis(page, study, analysis, drawn)
    else:
        page.notes.append(f"There is no matching table. {study.fault}")
    if plots:
        _save_plots(drawn | vocabulary, Path(plots), plot_format, path)
    write_files({path: lambda file: file.write_text(page.html(), "utf-8")}, files_behind(source))
    return path


def plot(
    source: Source,
    kind: str = "distributions",
    output: PathLike | None = None,
    *,
    measures: Names = None,
    equal: Names = None,
    bound: float = 0.5,
    model: str | None = None,
    show: str | int | None = None,
    **design: Any,
) -> Figure:
    """One of the report's plots, as a Matplotlib figure. `output` ends in .png, .svg or .pdf.

    distributions  each of `measures` by condition
    differences    the effect size of each of `measures`, against the equivalence bound
    regions        `model`'s surprisal along the sentence, by condition
    words          the sentences of the item `show`, shaded by `model`'s surprisal
    """
    require_choice("kind", kind, KINDS)
    given: dict[str, Any] = {"measures": measures, "equal": equal, "model": model, "show": show}
    given["bound"] = None if bound == 0.5 else bound
    for name, value in given.items():
        if value is not None and name not in _OPTIONS_OF[kind]:
            taken = ", ".join(_OPTIONS_OF[kind])
            raise PsynormError(f"The {kind} plot does not use {name}. It takes {taken}.")
    if output:
        figures.check_figure_path(Path(output))
    study = open_study(source, **design)
    if kind == "words":
        figure = draw.words(study, draw.scale_of(study, model), show)
    elif kind == "regions":
        figure = draw.regions(study, draw.scale_of(study, model))
    else:
        analysis = _analysis(study, None, equal, bound, measures)
        figure = (
            draw.distributions(analysis) if kind == "distributions" else draw.differences(analysis)
        )
    figures.require_fonts(figure)
    if output:
        figures.save_figure(figure, Path(output))
    return figure


def _analysis(study: Study, differ: Names, equal: Names, bound: float, measures: Names) -> Analysis:
    claims = study.require_conditions().claims(differ, equal)
    return analyse(study, claims, printed_measures(study, claims, measures), bound)


def _report_path(output: PathLike | None, source: Source) -> Path:
    if output is None and is_path(source):
        return Path(source).with_name(f"{Path(source).stem.removesuffix('.normed')}.report.html")
    path = Path(output or "report.html")
    if path.suffix.lower() not in (".html", ".htm"):
        raise PsynormError(f"The report is a web page, so -o cannot be {path}. End it in .html.")
    if not path.parent.is_dir():
        raise PsynormError(f"The folder {path.parent} does not exist. Make it, or change -o.")
    return path


def _save_plots(drawn: dict[str, Figure], folder: Path, suffix: str, report: Path) -> None:
    writable_folder(folder, "Change --plots.")
    files = {folder / f"{name}.{suffix}": figure for name, figure in drawn.items()}
    check_files([report, *files])
    for path, figure in files.items():
        figures.save_figure(figure, path)
