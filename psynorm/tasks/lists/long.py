"""The long table: a row for each region of each trial, to merge with reading times."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from psynorm.core.ragged import expand, starts_of
from psynorm.tasks.shared.regression import factors_and_codes, side_by_side, trial_measures
from psynorm.tasks.shared.shown_regions import ShownRegions
from psynorm.tasks.shared.study import Study
from psynorm.text.spans import Span


def long_table(
    study: Study,
    trials: pd.DataFrame,
    codes: pd.DataFrame,
    shown: ShownRegions,
    spans: Mapping[int, list[Span]],
) -> pd.DataFrame:
    """`trials` is as `make_lists` gives it, and `spans` has the regions of each of its rows."""
    texts = pd.DataFrame(
        [
            (number, text)
            for row, each in spans.items()
            for number, text in enumerate(shown.as_typed(row, each)[0], 1)
        ],
        columns=["region_index", "region_text"],
    )
    regions = side_by_side(texts, shown.predictors(list(spans.items())))
    counts = np.array([len(each) for each in spans.values()])
    place = pd.Index(spans).get_indexer(trials.index)
    first, sizes = starts_of(counts)[place], counts[place]
    trials = trials.take(np.repeat(np.arange(len(trials)), sizes))
    labels = trial_labels(study).loc[trials.index]
    return side_by_side(
        trials,
        labels,
        regions.take(expand(first, first + sizes)),
        factors_and_codes(study.design, codes).reindex(labels["condition"]),
        trial_measures(study).loc[trials.index],
    )


def trial_labels(study: Study) -> pd.DataFrame:
    """Each row's role, item and condition. A filler or a practice trial has no condition."""
    rows = study.design.rows
    conditions = rows["condition"].where(rows["role"] == "experimental", "")
    return rows[["role", "item"]].assign(condition=conditions)
