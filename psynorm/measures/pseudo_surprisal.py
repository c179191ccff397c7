"""How unexpected a word is to a masked model, which sees the text on both sides of it."""

from collections.abc import Iterator

from psynorm.core.columns import PLACES
from psynorm.measures.surprisal import mean_surprisal, summed_surprisal
from psynorm.scoring.about import cite_all
from psynorm.scoring.measure import INFORMATION, Measure, ModelMeasure
from psynorm.scoring.options import RunOptions
from psynorm.scoring.toolkit import Toolkit

_CITATION = "Kauf and Ivanova 2023"


def _methods(toolkit: Toolkit, options: RunOptions) -> Iterator[str]:
    yield (
        f"Pseudo-surprisal was computed with {cite_all(toolkit.masked.values())}, masking each "
        f"token and the rest of its word ({_CITATION})."
    )


PSEUDO_SURPRISAL = ModelMeasure(
    name="pseudo_surprisal",
    meaning="A masked model's -log P(it | the text on both sides), "
    "with the rest of the word masked",
    label="{of} pseudo-surprisal",
    unit=INFORMATION,
    citation=_CITATION,
    methods=_methods,
    masked=True,
    fills=("sentences", "words", "regions", *PLACES),
    rank=54,
    compute=summed_surprisal,
)
MEAN_PSEUDO_SURPRISAL = ModelMeasure(
    name="mean_pseudo_surprisal",
    meaning="Mean pseudo-surprisal of its words",
    label="Mean word pseudo-surprisal",
    unit=INFORMATION,
    masked=True,
    fills=("sentences",),
    rank=54,
    compute=mean_surprisal,
)
TOKEN_PSEUDO_SURPRISAL = Measure(
    name="pseudo_surprisal",
    meaning="A masked model's value for the token",
    unit=INFORMATION,
    fills=("tokens",),
    rank=57,
)
