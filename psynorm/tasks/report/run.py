"""The report on a scored sheet, and its plots one at a time."""

import warnings
from functools import partial
from pathlib import Path

from matplotlib.figure import Figure

from psynorm.core.destination import check_files, write_files
from psynorm.core.errors import PsynormError
from psynorm.core.files import PathLike, writable_folder
from psynorm.core.options import takes
from psynorm.reporting import figures
from psynorm.reporting.figures import Drawing
from psynorm.stats.comparison import Analysis
from psynorm.stats.wording import verdict_sentences
from psynorm.tasks.compare.run import analyse, claims_of, printed_measures
from psynorm.tasks.report import plots as draw
from psynorm.tasks.report.materials import write_materials
from psynorm.tasks.report.options import PlotOptions, ReportOptions
from psynorm.tasks.report.page import vocabulary_figures, web_page
from psynorm.tasks.report.subject import Subject
from psynorm.tasks.shared.result import files_behind
from psynorm.tasks.shared.study import Source, Study, is_path, open_study


@takes(ReportOptions)
def report(options: ReportOptions) -> Path:
    """Write the Materials section for scored stimuli, and return the path of the file.

    The section has the design, the matching table, a paragraph for each claim, the figures and the
    references. A .docx file holds just that. An .html file is one self-contained page, which also
    shows the shaded sentences and the flagged rows. For a result that is not a file, the default
    name is report.html.

    Example:
        psynorm.report("items.normed.xlsx", "report.html", plots="figures")
        psynorm.report("items.normed.xlsx", "materials.docx", differ="target_surprisal:low>high")
    """
    path = _report_path(options.output, options.source)
    inputs = files_behind(options.source)
    check_files([path], inputs)
    study = open_study(options)
    tables = study.require_scores()
    asked = options.differ or options.equal or options.region or options.measures or options.by
    in_word = path.suffix.lower() == ".docx"
    analysis = _analysis(study, options) if asked or in_word or not study.fault else None
    subject = Subject(study, analysis, options.write_in)
    materials = write_materials(subject)
    vocabulary = {} if in_word else vocabulary_figures(tables)
    if options.plots:
        drawn = {each.name: each.figure for each in materials.plots} | vocabulary
        _save_plots(drawn, Path(options.plots), options.plot_format, path)
    if in_word:
        from psynorm.reporting.word import write_word

        write_files({path: partial(write_word, materials)}, inputs)
    else:
        html = web_page(subject, materials, vocabulary).html()
        write_files({path: lambda file: file.write_text(html, "utf-8")}, inputs)
    for holds, verdict in verdict_sentences(analysis) if analysis else ():
        if not holds:
            warnings.warn(f"A claim is not met, and {path.name} says so: {verdict}", stacklevel=3)
    return path


@takes(PlotOptions)
def plot(options: PlotOptions) -> Figure:
    """Draw one of the report's plots, and return it as a Matplotlib figure.

    `kind` is one of these:

        distributions       each of `measures`, by condition
        differences         the effect size of each of `measures`, against the equivalence bound
        regions             surprisal along the sentence, by condition
        region_differences  each contrast of `differ` in each region, with its interval
        words               the sentences of the item `show`, shaded by `model`'s surprisal

    Example:
        psynorm.plot("items.normed.xlsx", "distributions", "figure1.pdf", measures="target_zipf")
    """
    if options.output:
        figures.check_figure_path(Path(options.output))
    study = open_study(options)
    if options.kind == "words":
        figure = draw.words(study, draw.surprisals_of(study, options.model)[0].model, options.show)
    else:
        figure = figures.figure_of(_drawings(study, options))
    figures.require_fonts(figure)
    if options.output:
        figures.save_figure(figure, Path(options.output))
    return figure


def _drawings(study: Study, options: PlotOptions) -> dict[str, Drawing]:
    """Make the plot of each experiment, by the experiment's name."""
    subject = Subject(study, None, options.write_in)
    if options.kind == "regions":
        shown = draw.surprisals_of(study, options.model)
        designs = study.design.experiments
        return {name: draw.regions(subject, design, shown) for name, design in designs.items()}
    if options.kind == "region_differences":
        models = [each.model for each in draw.surprisals_of(study, options.model)]
        analysis = _analysis(study, options, region="all")
        tests = {name: each.regions for name, each in analysis.experiments.items()}
        tests = {name: rows[rows["model"].isin(models)] for name, rows in tests.items()}
        if not any(map(len, tests.values())):
            raise PsynormError(
                "There is no difference to draw. Name one, as in differ='surprisal:low>high'."
            )
        return {
            name: draw.region_differences(subject, study.design.experiments[name], rows)
            for name, rows in tests.items()
            if len(rows)
        }
    drawing = draw.distributions if options.kind == "distributions" else draw.differences
    experiments = _analysis(study, options).experiments
    return {name: drawing(subject, each) for name, each in experiments.items()}


def _analysis(study: Study, options: ReportOptions | PlotOptions, region: str = "") -> Analysis:
    study.require_conditions()
    claims = claims_of(study, options.differ, options.equal, options.region or region or None)
    return analyse(study, claims, printed_measures(study, claims, options.measures), options.bound)


def _report_path(output: PathLike | None, source: Source) -> Path:
    if output is None and is_path(source):
        return Path(source).with_name(f"{Path(source).stem.removesuffix('.normed')}.report.html")
    path = Path(output or "report.html")
    if path.suffix.lower() not in (".html", ".htm", ".docx"):
        raise PsynormError(
            f"-o cannot be {path}. End it in .html for a web page, or in .docx for a Word file."
        )
    if not path.parent.is_dir():
        raise PsynormError(f"The folder {path.parent} does not exist. Make it, or change -o.")
    return path


def _save_plots(drawn: dict[str, Figure], folder: Path, suffix: str, report: Path) -> None:
    writable_folder(folder, "Change --plots.")
    files = {folder / f"{name}.{suffix}": figure for name, figure in drawn.items()}
    check_files([report, *files])
    for path, figure in files.items():
        figures.save_figure(figure, path)
