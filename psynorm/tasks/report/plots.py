"""Hand each plot the numbers that it draws."""

import re
from collections.abc import Sequence

import pandas as pd
from matplotlib.figure import Figure

from psynorm.core.columns import Column
from psynorm.core.errors import PsynormError, require_choice
from psynorm.core.phrases import Phrase
from psynorm.design.structure import Design
from psynorm.reporting import design_plots, region_plots
from psynorm.reporting.figures import Drawing
from psynorm.reporting.shading import scales, shaded_sentences
from psynorm.stats.comparison import Analysis
from psynorm.stats.pairs import ALPHA
from psynorm.stats.profile import surprisal_profile
from psynorm.tasks.report.subject import Subject
from psynorm.tasks.shared.study import Study

_MOST_PANELS = 12
_MOST_SENTENCES = 36

_IDENTICAL = Phrase("identical", "完全相同")
_NO_SIZE = Phrase("no SD, so no effect size", "无标准差，无法计算效应量")
_SURPRISAL = Phrase("Surprisal ({})", "惊奇度（{}）")
_PSEUDO = Phrase("{} (pseudo-surprisal)", "{}（伪惊奇度）")
_SURPRISAL_DIFFERENCE = Phrase("Difference in surprisal ({})", "惊奇度差值（{}）")
# By whether the places are regions, and whether they are counted from the target.
_AXES = {
    (True, False): Phrase("Region", "区域"),
    (True, True): Phrase("Region, from the target", "区域（相对于目标词）"),
    (False, False): Phrase("Word", "词的位置"),
    (False, True): Phrase("Word, from the target", "词的位置（相对于目标词）"),
}


def distributions(subject: Subject, analysis: Analysis) -> Drawing:
    panels = [
        (subject.label(name), values, analysis.means[analysis.means["measure"] == name])
        for name, values in list(analysis.by_item.items())[:_MOST_PANELS]
    ]
    return design_plots.distributions(panels, analysis.design.levels)


def differences(subject: Subject, analysis: Analysis) -> Drawing:
    rows = []
    for name in analysis.by_item:
        pair = analysis.least_alike(name).to_dict()
        which = pair_name(analysis, pair["a"], pair["b"])
        if pair["result"] == "identical" or pd.isna(pair["d"]):
            which = (_NO_SIZE if pd.isna(pair["d"]) else _IDENTICAL).of(subject.language)
        rows.append(pair | {"label": subject.label(name), "pair": which})
    return design_plots.differences(pd.DataFrame(rows))


def pair_name(analysis: Analysis, *conditions: str) -> str:
    return " − ".join(analysis.design.typed_names.get(each, each) for each in conditions)


def regions(subject: Subject, design: Design, shown: Sequence[Column]) -> Drawing:
    language, tables = subject.language, subject.study.require_scores()
    found = surprisal_profile(tables, subject.study.stimuli, design, [each.name for each in shown])
    titles = {column.name: subject.model_name(column.model) for column in shown}
    for column in shown:
        if column.measure != "surprisal":
            titles[column.name] = _PSEUDO.of(language).format(titles[column.name])
    return region_plots.profile(
        found.means.assign(model=found.means["column"].map(titles)),
        found.places,
        design.levels,
        _AXES[found.of_regions, found.from_target].of(language),
        _SURPRISAL.of(language).format(subject.unit_name(shown[0].unit)),
    )


def region_differences(subject: Subject, design: Design, tests: pd.DataFrame) -> Drawing:
    """`tests` has rows of `Analysis.regions`."""
    language = subject.language
    places = (
        tests.drop_duplicates("region").set_index("region")[["example"]].assign(is_target=False)
    )
    tables, (first, *_) = subject.study.require_scores(), subject.study.measures.models.values()
    found = surprisal_profile(tables, subject.study.stimuli, design, columns=[first.name])
    if found.of_regions and not found.from_target:  # label them as the plot of the means does
        places.update(found.places)
    unit = subject.unit_name(subject.study.measures.unit)
    return region_plots.differences(
        tests.assign(
            place=tests["region"],
            model=tests["model"].map(subject.model_name),
            reliable=tests["p_holm"] < ALPHA,
        ),
        places,
        _AXES[True, False].of(language),
        _SURPRISAL_DIFFERENCE.of(language).format(unit),
    )


def file_name(kind: str, experiment: str) -> str:
    """Name a plot's file. Characters that some systems refuse in a name are written as numbers."""
    safe = re.sub(r"[^\w -]", lambda found: f"%{ord(found[0]):02X}", experiment[:60])
    return f"{kind}_{safe}" if experiment else kind


def words(study: Study, model: str, item: str | int | None) -> Figure:
    scale = next(each for each in scales(study.require_scores()) if each.model == model)
    rows = study.design.rows[~study.design.rows["repeat"]]
    first = (rows if study.design.experimental.empty else study.design.experimental)["item"].iloc[0]
    shown = rows[rows["item"] == (first if item is None else str(item))].head(_MOST_SENTENCES)
    sentences = shaded_sentences(study.require_scores(), shown, [scale])
    if not sentences:
        items = ", ".join(rows["item"].unique()[:10])
        raise PsynormError(f"No scored sentence has the item {item!r}. The items begin: {items}.")
    return design_plots.shaded_words(sentences, scale)


def surprisals_of(study: Study, model: str | None) -> list[Column]:
    """Return the surprisal column of the named model, or else those of all the models."""
    study.require_scores()
    by_model = study.measures.models
    if not by_model:
        raise PsynormError(f"{study.name} has no surprisal. Score it with --lm or --ngram.")
    if model:
        require_choice("model", model, by_model)
    return [by_model[model]] if model else list(by_model.values())
