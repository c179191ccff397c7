"""How many of a sheet's words and targets each word list knows."""

from collections.abc import Collection, Iterator

import pandas as pd

from psynorm.core.problems import Problem, ScoringKind
from psynorm.scoring.scores import KEY
from psynorm.scoring.toolkit import Toolkit, WordTable
from psynorm.text.script import without_outer_punctuation

# The share of words, or of targets, without a frequency that earns a note, and a warning.
_NOTED, _WARNED = 0.05, 0.2
_EXAMPLES = 3


def coverage_problems(
    tables: dict[str, pd.DataFrame], toolkit: Toolkit, with_nonwords: Collection[int] = ()
) -> Iterator[Problem]:
    """Report the coverage of each --norms file, and of `zipf` if it lacks many words.

    The stimuli `with_nonwords` have a nonword as their target, so those targets are not counted.
    """
    words, sentences = tables["words"], tables["sentences"]
    is_nonword = words[KEY].isin(with_nonwords) & words["target_offset"].eq(0).fillna(False)
    words = words.loc[~words["is_punct"] & ~is_nonword, ["word", "zipf"]]
    zipf = {"words": words.set_index("word")["zipf"]}
    if "target_text" in sentences:
        targets = sentences.loc[~sentences[KEY].isin(with_nonwords), ["target_text", "target_zipf"]]
        zipf["targets"] = targets.dropna(subset="target_text").set_index("target_text")[
            "target_zipf"
        ]
    zipf = {kind: values for kind, values in zipf.items() if len(values)}
    if not zipf:
        return
    if "zipf" in toolkit.word_frequencies:
        # Numbers such as 99 have no frequency by design, so they are no gap.
        spelled = {kind: each[~each.index.str.contains("[0-9]")] for kind, each in zipf.items()}
        yield from _frequency_problems(
            {k: each.notna() for k, each in spelled.items() if len(each)}
        )
    else:
        yield Problem(
            ScoringKind.FREQUENCY_COVERAGE,
            "warning",
            f"psynorm has no frequency list for the language {toolkit.language}.",
            "zipf is empty, and so are the measures that need a lexicon, such as old20.",
            "Check the code (German is de, for example), or give a list with --frequency.",
        )
    for norms in toolkit.norms:
        texts = {kind: each.index for kind, each in zipf.items()}
        if norms.card.unit == "char" and len(tables.get("characters", ())):
            texts = {"characters": pd.Index(tables["characters"]["char"])}
        yield _norms_problem(norms, {kind: _is_in(norms, each) for kind, each in texts.items()})


def _frequency_problems(known: dict[str, pd.Series]) -> Iterator[Problem]:
    lacking = max(((~each).mean() for each in known.values()), default=0)
    if lacking >= _NOTED:
        yield Problem(
            ScoringKind.FREQUENCY_COVERAGE,
            "warning" if lacking >= _WARNED else "note",
            f"zipf has a value for {_counts(known)}",
            "The others are empty, so conditions are compared on the commoner words alone.",
            "Check their spelling and --language, or give a fuller list with --frequency.",
        )


def _norms_problem(norms: WordTable, known: dict[str, pd.Series]) -> Problem:
    is_useless = not any(each.any() for each in known.values())
    is_patchy = "targets" in known and (~known["targets"]).mean() >= _WARNED
    return Problem(
        ScoringKind.NORMS_COVERAGE,
        "warning" if is_useless or is_patchy else "note",
        f"{norms.card.name} has norms for {_counts(known)}",
        "Words that it lacks are empty in its columns.",
        "To join it to each character of a word, use --add characters."
        if norms.card.unit == "char" and "characters" not in known
        else "If it should have them, check its language and its column of words.",
    )


def _is_in(norms: WordTable, texts: pd.Index) -> pd.Series:
    codes, distinct = pd.factorize(texts)
    values = norms.look_up([without_outer_punctuation(text) for text in distinct.tolist()])
    return pd.Series(values.notna().any(axis="columns").to_numpy()[codes], texts)


def _counts(known: dict[str, pd.Series]) -> str:
    """Describe the coverage, as in: 90 of 100 words and 7 of 8 targets. It lacks 雨靴, 蓑衣."""
    counts = " and ".join(f"{each.sum():,} of {len(each):,} {kind}" for kind, each in known.items())
    flags = pd.concat(reversed(known.values()))  # missing targets are named first
    lacking = flags.index[~flags].unique()
    examples = ", ".join(lacking[:_EXAMPLES]) + " and others" * (len(lacking) > _EXAMPLES)
    return f"{counts}. It lacks {examples}." if examples else f"{counts}."
