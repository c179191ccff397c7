"""Gather what the web page says, around its Materials section."""

from collections.abc import Iterator, Mapping

import pandas as pd
from matplotlib.figure import Figure

from psynorm.core.errors import PsynormError
from psynorm.core.problems import without_design_problems
from psynorm.core.tables import Tables
from psynorm.models.presets import SegmenterOptions
from psynorm.reporting.document import Document
from psynorm.reporting.page import MAX_SENTENCES, Flags, Page, Picture
from psynorm.reporting.shading import scales, shaded_sentences
from psynorm.stats import wording
from psynorm.stats.comparison import Analysis
from psynorm.tasks.compare.run import design_check
from psynorm.tasks.report.subject import Subject
from psynorm.tasks.shared.study import Study

_CAPTIONS = {
    "frequency": "The commonest content words.",
    "cloud": "The content words, larger as they are commoner.",
    "similarity": "How far the sentences share their words.",
}


def web_page(subject: Subject, materials: Document, vocabulary: Mapping[str, Figure]) -> Page:
    study, analysis = subject.study, subject.analysis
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
    flagged = [*(_design_flags(study, analysis) if analysis else ()), *_scoring_flags(tables)]
    notes = [f"There is no matching table. {study.fault}"]
    if analysis:
        notes = [wording.design_sentence(study.design), *study.notes, *analysis.claims.notes]
        notes += wording.missing_sentences(analysis, list(analysis.by_item))
    return Page(
        title=study.name,
        language=_language_code(tables),
        notes=notes,
        sentences=shaded_sentences(tables, labels, shown),
        unshown=len(order) - len(labels),
        scales=shown,
        flagged=sorted(flagged, key=lambda group: not group.serious),
        vocabulary=[Picture.of(figure, _CAPTIONS[name]) for name, figure in vocabulary.items()],
        materials=materials,
        signature=about["summary", "signature"],
    )


def _design_flags(study: Study, analysis: Analysis) -> Iterator[Flags]:
    for name, found in design_check(study, analysis.claims).groupby("check", sort=False):
        yield Flags.of(name, " ".join(found.iloc[0][["effect", "fix"]]), found)


def vocabulary_figures(tables: Tables) -> dict[str, Figure]:
    """Draw `describe`'s plots of the first sentences, if it can: it needs the semantics extra."""
    try:
        from psynorm.tasks.describe.run import describe

        shown = tables.with_frames(sentences=tables.sentences.head(MAX_SENTENCES))
        return describe(shown).figures()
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
