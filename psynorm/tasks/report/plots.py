"""Hand each plot the numbers that it draws."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure

from psynorm.core.errors import PsynormError, require_choice
from psynorm.reporting import design_plots
from psynorm.reporting.shading import Scale, scales, shaded_sentences
from psynorm.stats.comparison import Analysis
from psynorm.stats.profile import surprisal_profile
from psynorm.tasks.shared.study import Study

_MOST_PANELS = 12
_MOST_SENTENCES = 36


def distributions(analysis: Analysis) -> Figure:
    panels = {
        label: (each.by_item[name], each.means[each.means["measure"] == name])
        for label, each, name in list(_labelled(analysis))[:_MOST_PANELS]
    }
    return design_plots.distributions(
        {label: values for label, (values, _) in panels.items()},
        {label: means for label, (_, means) in panels.items()},
    )


def differences(analysis: Analysis) -> Figure:
    pairs = [
        each.least_alike(name).to_dict() | {"label": label}
        for label, each, name in _labelled(analysis)
    ]
    return design_plots.differences(pd.DataFrame(pairs))


def _labelled(analysis: Analysis) -> Iterator[tuple[str, Analysis, str]]:
    """For each measure in each experiment, yield a label, the analysis and the measure's name."""
    for name in analysis.by_item:
        for experiment, each in analysis.experiments.items():
            label = analysis.measures.label(name)
            yield f"{experiment}: {label}" if experiment else label, each, name


def regions(study: Study, scale: Scale) -> Figure:
    axis, table = surprisal_profile(study.require_scores(), study.design, scale.column)
    return design_plots.profile(table, axis, scale.label)


def words(study: Study, scale: Scale, item: str | int | None) -> Figure:
    rows = study.design.rows[~study.design.rows["repeat"]]
    first = (rows if study.design.experimental.empty else study.design.experimental)["item"].iloc[0]
    shown = rows[rows["item"] == (first if item is None else str(item))].head(_MOST_SENTENCES)
    sentences = shaded_sentences(study.require_scores(), shown, [scale])
    if not sentences:
        items = ", ".join(rows["item"].unique()[:10])
        raise PsynormError(f"No scored sentence has the item {item!r}. The items begin: {items}.")
    return design_plots.shaded_words(sentences, scale)


def scale_of(study: Study, model: str | None) -> Scale:
    """Return the surprisal scale of the named model, or else of the first model."""
    by_model = {scale.model: scale for scale in scales(study.require_scores())}
    if not by_model:
        raise PsynormError(f"{study.name} has no surprisal. Score it with --lm or --ngram.")
    model = model or next(iter(by_model))
    require_choice("model", model, by_model)
    return by_model[model]
