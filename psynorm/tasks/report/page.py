"""Gather what the report says."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import pandas as pd
from matplotlib.figure import Figure

from psynorm.core.errors import PsynormError
from psynorm.core.problems import without_design_problems
from psynorm.core.tables import Tables
from psynorm.models.presets import SegmenterOptions
from psynorm.reporting.page import MAX_SENTENCES, Flags, Page, Picture
from psynorm.reporting.shading import scales, shaded_sentences
from psynorm.stats import wording
from psynorm.stats.comparison import Analysis
from psynorm.tasks.compare.run import design_check
from psynorm.tasks.shared.study import Study

_CAPTIONS = {
    "distributions": "Each dot is an item. Diamonds are means, with 95% confidence intervals.",
    "differences": "The two conditions that are least alike on each measure, with 95% confidence "
    "intervals. The green band is the equivalence bound.",
    "regions": "Mean surprisal by condition, with 95% confidence intervals over items.",
    "frequency": "The commonest content words.",
    "cloud": "The content words, larger as they are commoner.",
    "similarity": "How far the sentences share their words.",
}


def plain_page(study: Study, vocabulary: Mapping[str, Figure]) -> Page:
    """Build the parts of the page that need no conditions: sentences, flags and methods."""
    tables = study.require_scores()
    about = tables.about.set_index(["section", "name"])["value"].to_dict()
    rows = study.design.rows[~study.design.rows["repeat"]]
    # Each item's sentences go together, in the order of the conditions, and the fillers last.
    order = rows.assign(
        late=rows["role"] != "experimental",
        first=pd.factorize(rows["item"])[0],
        place=study.design.levels.index.get_indexer(rows["condition"]),
    ).sort_values(["late", "first", "place"], kind="stable")
    labels = order.head(MAX_SENTENCES)
    if study.design.levels.columns.empty:
        labels = labels.assign(condition="")
    shown = scales(tables)
    return Page(
        title=study.name,
        language=_language_code(tables),
        notes=[],
        sentences=shaded_sentences(tables, labels, shown),
        unshown=len(order) - len(labels),
        scales=shown,
        flagged=list(_scoring_flags(tables)),
        vocabulary=_pictures(vocabulary),
        methods=[about["summary", "methods"]],
        signature=about["summary", "signature"],
    )


def with_analysis(
    page: Page, study: Study, analysis: Analysis, plots: Mapping[str, Figure]
) -> Page:
    """Add the comparison of conditions to the page: its tables, plots and design checks."""
    flagged = [
        Flags.of(name, " ".join(found.iloc[0][["effect", "fix"]]), found)
        for name, found in design_check(study, analysis.claims).groupby("check", sort=False)
    ]
    return replace(
        page,
        notes=[wording.design_sentence(study.design), *study.notes],
        verdicts=wording.verdict_sentences(analysis),
        tables=wording.paper_tables(analysis, list(analysis.by_item)),
        plots=_pictures(plots),
        flagged=sorted(flagged + page.flagged, key=lambda group: not group.serious),
        methods=[*page.methods, wording.statistics_paragraph(analysis)],
    )


def vocabulary_figures(tables: Tables) -> dict[str, Figure]:
    """Draw `describe`'s plots. There are none without the semantics extra, or content words."""
    try:
        from psynorm.tasks.describe.run import describe

        return describe(tables).figures()
    except PsynormError:
        return {}


def _language_code(tables: Tables) -> str:
    recorded = {name: tables.settings.get(name) for name in ("preset", "segmenter", "language")}
    return SegmenterOptions.from_keywords(recorded).language_code


def _scoring_flags(tables: Tables) -> Iterator[Flags]:
    problems = without_design_problems(tables.problems).fillna({"problem": "", "effect": ""})
    effects = problems["effect"].mask(problems["severity"] == "note", "")
    found = problems.assign(problem=problems["problem"] + " " + effects)
    names = {
        "error": "values that are missing",
        "warning": "values that may mislead",
        "note": "notes from scoring",
    }
    for severity, name in names.items():
        if len(rows := found[found["severity"] == severity]):
            yield Flags.of(name, "", rows)


def _pictures(figures: Mapping[str, Figure]) -> list[Picture]:
    return [Picture.of(figure, _CAPTIONS[name.split("_")[0]]) for name, figure in figures.items()]
