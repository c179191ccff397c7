"""What each --classifier makes of a sentence."""

import pandas as pd

from psynorm.core.columns import Column
from psynorm.scoring.batch import Spans
from psynorm.scoring.measure import Columns, Measure


def _probabilities(spans: Spans) -> Columns:
    texts = pd.Series([each.text for each in spans.batch.units.stimuli])
    typed = texts.index[texts != ""]
    columns = {}
    for label, classifier in spans.batch.toolkit.classifiers.items():
        table = classifier.probabilities(texts[typed].tolist()).set_axis(typed).reindex(texts.index)
        for name, values in table.items():
            columns[Column("p", label, detail=str(name))] = values.to_numpy(float)
    return columns


CLASS_PROBABILITY = Measure(
    name="p",
    detail="CLASS",
    meaning="A classifier's probability of each class",
    unit="probability",
    per_model=True,
    fills=("sentences",),
    rank=80,
    compute=_probabilities,
)
