"""Descriptions of the columns that `psynorm responses` adds from people's answers."""

from psynorm.scoring.measure import Measure


def _described(name: str, meaning: str, unit: str = "", label: str = "", zh: str = "") -> Measure:
    return Measure(
        name=name,
        meaning=meaning,
        fills=("sentences",),
        unit=unit,
        label=label,
        label_zh=zh,
        rank=95,
    )


CLOZE = _described(
    "cloze",
    "The share of people who gave the target",
    "probability",
    "Cloze probability",
    "完形概率",
)
CLOZE_LENIENT = _described(
    "cloze_lenient", "Cloze, with the doubtful answers that await review", "probability"
)
CLOZE_LOW = _described("cloze_low", "The low end of Wilson's 95% interval for cloze")
CLOZE_HIGH = _described("cloze_high", "The high end of Wilson's 95% interval for cloze")
CLOZE_SURPRISAL = _described(
    "cloze_surprisal_bits",
    "Smoothed cloze surprisal: -log2((k + 0.5) / (n + 1)), if k of n people gave the target",
    label="Cloze surprisal (bits)",
    zh="完形惊奇度（比特）",
)
CLOZE_N = _described("cloze_n", "How many people completed the frame")
MODAL = _described("modal", "People's commonest answer to the frame")
CONSTRAINT = _described(
    "constraint",
    "The share of people who gave the commonest answer",
    "probability",
    "Constraint",
    "语境限制度",
)
ANSWER_ENTROPY = _described("entropy_bits", "The entropy of people's answers to the frame")
RATING_N = _described("rating_n", "How many people rated it")
RATING_MEAN = _described("rating_mean", "People's mean rating", label="Rating", zh="评分")
RATING_SD = _described("rating_sd", "The standard deviation of people's ratings")
RATING_Z = _described("rating_z", "The mean rating, after each person's ratings are z-scored")

HUMAN_MEASURES = {each.name: each for each in list(globals().values()) if isinstance(each, Measure)}
