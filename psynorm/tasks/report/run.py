"""The HTML report on a scored sheet, and its plots one at a time."""

from pathlib import Path

from matplotlib.figure import Figure

from psynorm.core.destination import check_files, write_files
from psynorm.core.errors import PsynormError
from psynorm.core.files import PathLike, writable_folder
from psynorm.core.options import takes
from psynorm.reporting import figures
from psynorm.stats.comparison import Analysis
from psynorm.tasks.compare.run import analyse, printed_measures, study_of
from psynorm.tasks.report import plots as draw
from psynorm.tasks.report.options import PlotOptions, ReportOptions
from psynorm.tasks.report.page import plain_page, vocabulary_figures, with_analysis
from psynorm.tasks.shared.result import files_behind
from psynorm.tasks.shared.study import Names, Source, Study, is_path


@takes(ReportOptions)
def report(options: ReportOptions) -> Path:
    """Write one self-contained web page about scored stimuli, and return its path.

    The page holds the matching table, plots, shaded sentences, flagged rows and a methods
    paragraph. For a result that is not a file, the default name is report.html.

    Example:
        psynorm.report("items.normed.xlsx", "report.html", plots="figures")
    """
    path = _report_path(options.output, options.source)
    study = study_of(options)
    asked_to_compare = options.differ or options.equal or options.measures or options.by
    analysis = (
        _analysis(study, options, options.differ) if asked_to_compare or not study.fault else None
    )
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
    if options.plots:
        _save_plots(drawn | vocabulary, Path(options.plots), options.plot_format, path)
    write_files(
        {path: lambda file: file.write_text(page.html(), "utf-8")}, files_behind(options.source)
    )
    return path


@takes(PlotOptions)
def plot(options: PlotOptions) -> Figure:
    """Draw one of the report's plots, and return it as a Matplotlib figure.

    `kind` is one of these:

        distributions  each of `measures`, by condition
        differences    the effect size of each of `measures`, against the equivalence bound
        regions        `model`'s surprisal along the sentence, by condition
        words          the sentences of the item `show`, shaded by `model`'s surprisal

    Example:
        psynorm.plot("items.normed.xlsx", "distributions", "figure1.pdf", measures="target_zipf")
    """
    if options.output:
        figures.check_figure_path(Path(options.output))
    study = study_of(options)
    if options.kind == "words":
        figure = draw.words(study, draw.scale_of(study, options.model), options.show)
    elif options.kind == "regions":
        figure = draw.regions(study, draw.scale_of(study, options.model))
    elif options.kind == "distributions":
        figure = draw.distributions(_analysis(study, options))
    else:
        figure = draw.differences(_analysis(study, options))
    figures.require_fonts(figure)
    if options.output:
        figures.save_figure(figure, Path(options.output))
    return figure


def _analysis(study: Study, options: ReportOptions | PlotOptions, differ: Names = None) -> Analysis:
    claims = study.require_conditions().claims(differ, options.equal)
    return analyse(study, claims, printed_measures(study, claims, options.measures), options.bound)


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
