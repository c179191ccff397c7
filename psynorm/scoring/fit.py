"""Whether the models suit the text. A model of another language gives plausible nonsense."""

from collections.abc import Sequence

import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.core.problems import Problem, ScoringKind
from psynorm.scoring.stimulus import Stimulus
from psynorm.scoring.toolkit import Toolkit
from psynorm.text.languages import Language
from psynorm.text.script import main_script

_OWN_MODELS = "--lm MODEL (or none) --ngram none"
_OPTIONS_FOR = {
    "Han": "--preset chinese, or --preset starter",
    "Latin": f"--preset english, or --language CODE --segmenter whitespace {_OWN_MODELS}",
    "Hangul": f"--language ko --segmenter kiwi {_OWN_MODELS}",
    "kana": f"--language ja --segmenter whitespace {_OWN_MODELS}",
    "other": f"--language CODE --segmenter whitespace {_OWN_MODELS}",
}
_SAMPLE = 1000


def require_script(stimuli: Sequence[Stimulus], language: Language, name: str) -> None:
    sample = stimuli[:: 1 + len(stimuli) // _SAMPLE]
    script = main_script(" ".join(each.text[:200] for each in sample))
    if script and script not in language.scripts:
        raise PsynormError(
            f"{name}: the text is mostly in {script} script, but the language is set to "
            f"{language}. Use {_OPTIONS_FOR[script]}."
        )


def misfit_problems(tables: dict[str, pd.DataFrame], toolkit: Toolkit) -> dict[str, Problem]:
    """Find the models that lack most of the words, or must spell them out. Labels are the keys."""
    words = tables["words"]
    word_count = (~words["is_punct"]).sum()
    tokens = tables["tokens"]["model"].value_counts()
    found = {}
    for label in toolkit.models:
        lacked = tables["lacked_words"][label].sum()
        pieces = tokens[label] - len(tables["sentences"])
        spelled_out = (
            toolkit.language.spaced and label in toolkit.neural and pieces > 2.5 * len(words)
        )
        if spelled_out or (lacked > 0.5 * word_count and lacked > 1):
            found[label] = misfit(label, "it lacks most of the words, or spells them out in pieces")
    return found


def misfit(label: str, evidence: str) -> Problem:
    return Problem(
        ScoringKind.MISFIT,
        "warning",
        f"The model {label} does not fit this text: {evidence}.",
        f"{label}'s values say little about the text.",
        "Choose a model of the text's language with --lm or --ngram, or give them none.",
        model=label,
    )
