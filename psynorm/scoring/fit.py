"""Whether the language, the segmenter and the models suit the text.

Those of another language give plausible nonsense, so a plain mismatch is refused.
"""

import unicodedata
from collections.abc import Sequence

import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.core.problems import Problem, ScoringKind
from psynorm.lexicon.identify import likelier_language
from psynorm.scoring.stimulus import Stimulus
from psynorm.scoring.toolkit import Toolkit
from psynorm.text.languages import ENGLISH, Language, language_of_segmenter
from psynorm.text.script import HAN, has_no_spaces, main_script

_OPTIONS_FOR_SCRIPT = {
    "Han": "--preset chinese or --preset starter",
    "Latin": "--preset english, or --language CODE",
    "Hangul": "--language ko --segmenter kiwi",
    "kana": "--language ja --segmenter mecab",
    "other": "--language CODE",
}
_MARK_THE_WORDS = "type a space between words and add --spaces words"
_SAMPLE_ROWS = 1000
_SAMPLE_CHARACTERS = 200  # of each row
_LONGEST_KANJI_WORD = 6


def sample_texts(stimuli: Sequence[Stimulus]) -> list[str]:
    """Take enough of the stimuli, evenly spread, to tell their script and their language."""
    return [each.text[:_SAMPLE_CHARACTERS] for each in stimuli[:: 1 + len(stimuli) // _SAMPLE_ROWS]]


def require_language(stimuli: Sequence[Stimulus], language: Language, name: str) -> None:
    """Refuse stimuli that are mostly in another language. `name` is their file's, for messages."""
    texts = sample_texts(stimuli)
    joined = " ".join(texts)
    script = main_script(joined)
    if script is None:
        return
    fix = _OPTIONS_FOR_SCRIPT[script]
    if script not in language.scripts or _is_chinese_set_as_japanese(texts, script, language):
        found = f"is mostly in {_named_script(joined)} script"
    elif has_no_spaces(joined) == language.spaced:
        found = f"is in a script {'without' if language.spaced else 'with'} spaces between words"
    elif other := likelier_language(texts, language):
        found = f"looks like the language {other}"
        fix = "--preset english" if other == ENGLISH else f"--language {other}"
    else:
        return
    raise PsynormError(
        f"{name}: the text {found}, but the language is set to {language}. Use {fix}."
    )


def _is_chinese_set_as_japanese(texts: Sequence[str], script: str, language: Language) -> bool:
    """A list of Japanese words may be all kanji, but Japanese sentences hold kana."""
    if script != "Han" or "kana" not in language.scripts:
        return False
    return all(main_script(HAN.sub("", text)) != "kana" for text in texts) and any(
        len(HAN.findall(text)) > _LONGEST_KANJI_WORD for text in texts
    )


def require_segmenter(stimuli: Sequence[Stimulus], segmenter: str, name: str) -> None:
    """Refuse a segmenter that would take letters, or whole clauses, for words."""
    text = " ".join(sample_texts([each for each in stimuli if each.words is None]))
    script = main_script(text)
    if script is None:
        return
    if made_for := language_of_segmenter(segmenter):
        fits = script in made_for.scripts
    else:
        fits = segmenter == "spacy" or not has_no_spaces(text)
    if not fits:
        fix = f"Use {_OPTIONS_FOR_SCRIPT[script]}"
        if has_no_spaces(text):
            fix += f", {'and' if script == 'other' else 'or'} {_MARK_THE_WORDS}"
        elif made_for and script != "Hangul":
            fix += " with --segmenter whitespace"
        raise PsynormError(
            f"{name}: the text is mostly in {_named_script(text)} script, in which the "
            f"{segmenter} segmenter cannot find the words. {fix}."
        )


def _named_script(text: str) -> str | None:
    """Where `main_script` says only "other", take Thai or Cyrillic from the letters' own names."""
    if (script := main_script(text)) != "other":
        return script
    letters = [each for each in set(text) if each.isalpha() and main_script(each) == "other"]
    return unicodedata.name(max(letters, key=text.count), "other").split()[0].title()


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
            found[label] = _misfit(label)
    return found


def _misfit(label: str) -> Problem:
    return Problem(
        ScoringKind.MISFIT,
        "warning",
        f"The model {label} does not fit this text: it lacks most of the words, or spells them "
        "out in pieces.",
        f"{label}'s values say little about the text.",
        "Choose a model of the text's language with --lm or --ngram, or give them none.",
        model=label,
    )
