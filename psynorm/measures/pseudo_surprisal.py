"""How unexpected a word is to a masked model, which sees the text on both sides of it."""

from psynorm.core.columns import PLACES
from psynorm.core.phrases import Phrase
from psynorm.measures.surprisal import mean_surprisal, summed_surprisal
from psynorm.scoring.measure import INFORMATION, Measure, ModelMeasure

_REFERENCES = (
    "Kauf, C., & Ivanova, A. A. (2023). A better way to do masked language model scoring. In "
    "*Proceedings of the 61st Annual Meeting of the Association for Computational Linguistics "
    "(Volume 2: Short Papers)* (pp. 925–935). https://doi.org/10.18653/v1/2023.acl-short.80",
)
_METHODS = Phrase(
    "Pseudo-surprisal was computed with {sources}, masking each token and the rest of its word "
    "({cited}).",
    "伪惊奇度由{sources}估计，计算时逐一掩蔽各词元及同一词中位于其后的词元（{cited}）。",
)

PSEUDO_SURPRISAL = ModelMeasure(
    name="pseudo_surprisal",
    meaning="A masked model's -log P(it | the text on both sides), "
    "with the rest of the word masked",
    label="{of} pseudo-surprisal",
    label_zh="{of}伪惊奇度",
    unit=INFORMATION,
    references=_REFERENCES,
    methods=_METHODS,
    masked=True,
    fills=("sentences", "words", "regions", *PLACES),
    rank=54,
    compute=summed_surprisal,
)
MEAN_PSEUDO_SURPRISAL = ModelMeasure(
    name="mean_pseudo_surprisal",
    meaning="Mean pseudo-surprisal of its words",
    label="Mean word pseudo-surprisal",
    label_zh="平均词伪惊奇度",
    references=_REFERENCES,
    methods=_METHODS,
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
