"""Measure the words of the --also columns, such as previews and primes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import pandas as pd

from psynorm.core.columns import PLACES, TARGET, Column
from psynorm.core.errors import PsynormError
from psynorm.core.problems import Problem, ScoringKind
from psynorm.design.measures import SURPRISALS
from psynorm.lexicon.readings import parse_reading
from psynorm.measures import measure_of
from psynorm.measures.relations import ReadWord, relation_columns
from psynorm.scoring.measure import Columns, WordMeasure
from psynorm.scoring.options import RunOptions
from psynorm.scoring.pipeline import score_stimuli
from psynorm.scoring.problems import stimulus_problems
from psynorm.scoring.scores import KEY, Scores
from psynorm.scoring.stimulus import Stimulus, with_word
from psynorm.scoring.toolkit import Toolkit
from psynorm.sheets.grid import as_text
from psynorm.text.script import HAN, without_outer_punctuation
from psynorm.text.typography import tidy

# Besides the measures of a word or its characters, these say something about the word itself.
_IN_CONTEXT = ("pinyin", "surprisal", "pseudo_surprisal", "similarity")


def also_columns(
    cells: pd.DataFrame,
    stimuli: Sequence[Stimulus],
    scores: Scores,
    toolkit: Toolkit,
    run: RunOptions,
) -> tuple[Columns, pd.DataFrame]:
    """Measure each column of `cells`, which matches `stimuli` and their `scores` row for row.

    A word is scored in its target's place. So the column `preview` gives `preview_zipf`, its
    surprisal in that sentence, and `preview_same_syllable`, its relation to the target.
    The second result has a row for `scores`' problems table for each word that a model lacks.
    """
    if cells.columns.empty:
        return {}, stimulus_problems([])
    run = replace(run, vectors=None, predictions=0, spillover=0)
    placed = _with_targets_placed(stimuli, scores.tables["sentences"])
    has_target = pd.Series([each.target is not None for each in placed])
    of_targets = scores
    if not has_target.any():  # a list of primes and target words, with no sentences
        toolkit = replace(toolkit, causal={}, ngrams={}, masked={}, embeddings=None)
        of_targets = score_stimuli([_alone(each.text) for each in placed], toolkit, run)
    toolkit = replace(toolkit, classifiers={})
    columns: Columns = {}
    problems: list[Problem] = []
    for name, typed in cells.items():
        words = [without_outer_punctuation(tidy(as_text(cell)).text) for cell in typed]
        in_place = [
            with_word(stimulus, word) if word and stimulus.target else _alone(word)
            for stimulus, word in zip(placed, words, strict=True)
        ]
        scored = score_stimuli(in_place, toolkit, run)
        found = {
            # With no target to stand in for, a word has no context for a model to read.
            scored.columns[ours]: (
                values.where(has_target) if scored.columns[ours].model else values
            ).array
            for ours, values in scored.tables["sentences"].items()
            if _is_of_the_word(scored.columns[ours])
        }
        problems += _unscored_words(scored, words, str(name))
        found |= relation_columns(_read_targets(scored), _read_targets(of_targets), toolkit)
        columns |= {column.at(str(name)): values for column, values in found.items()}
        if name in PLACES or any(column.name in scores.columns for column in columns):
            raise PsynormError(
                f"--also {name}: its columns would be named as psynorm's own are. "
                "Give it another header, such as preview or prime."
            )
    return columns, stimulus_problems(problems)


def _unscored_words(scored: Scores, words: list[str], header: str) -> Iterator[Problem]:
    """Report each word whose surprisal is empty because a model lacks one of its characters."""
    sentences, found = scored.tables["sentences"], scored.tables["problems"]
    found = found[found["kind"] == ScoringKind.UNKNOWN_CHARACTER]
    for name in sentences:
        column = scored.columns[name]
        if column.place != TARGET or column.measure not in SURPRISALS:
            continue
        lacks = sentences[KEY].isin(found[KEY][found["model"] == column.model])
        for at in sentences[KEY][lacks & sentences[name].isna() & sentences["target_text"].notna()]:
            yield Problem(
                ScoringKind.UNKNOWN_CHARACTER,
                "error",
                f"{column.model} lacks a character of {words[at]}, the word under {header}.",
                f"{column.at(header).name} is empty.",
                "If the spelling is right, rely on another model, or choose another word.",
                model=column.model,
                stimulus=at,
            )


def _with_targets_placed(stimuli: Sequence[Stimulus], sentences: pd.DataFrame) -> list[Stimulus]:
    """A target that a column names has its place only once the sentence has been segmented."""
    edges = sentences.reindex(columns=["target_start", "target_end"]).to_numpy(object)
    return [
        each._replace(target=None if pd.isna(start) else (int(start), int(end)), candidates=())
        for each, (start, end) in zip(stimuli, edges, strict=True)
    ]


def _alone(word: str) -> Stimulus:
    span = (0, len(word))
    return Stimulus(word, target=span, words=(span,)) if word else Stimulus("")


def _is_of_the_word(column: Column) -> bool:
    is_lexical = bool(column.character) or isinstance(measure_of(column), WordMeasure)
    return column.place == TARGET and (is_lexical or column.measure in _IN_CONTEXT)


def _read_targets(scores: Scores) -> list[ReadWord]:
    """Each target, with its reading if it is all hanzi."""
    table = scores.tables["sentences"].reindex(columns=["target_text", "target_pinyin"])
    targets = []
    for text, pinyin in table.astype("str").fillna("").to_numpy():
        word = without_outer_punctuation(text).replace(" ", "" if HAN.search(text) else " ")
        targets.append(ReadWord(word, parse_reading(pinyin) if all(map(HAN.match, word)) else ()))
    return targets
