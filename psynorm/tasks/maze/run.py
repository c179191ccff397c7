"""Distractors for the maze task, in which a reader picks each next word from two."""

import os
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from psynorm import sheets
from psynorm.core.errors import PsynormError, require_choice
from psynorm.core.options import flag, takes
from psynorm.core.tables import KEY, with_labels
from psynorm.core.wording import counted
from psynorm.human.experiment.trial import NO_DISTRACTOR
from psynorm.lexicon.candidates import offensive_test
from psynorm.models.presets import ModelOptions
from psynorm.scoring.fit import require_language
from psynorm.scoring.options import PER_NAT, RunOptions, SurprisalOptions
from psynorm.scoring.pipeline import score_stimuli
from psynorm.scoring.toolkit import Toolkit
from psynorm.tasks.maze.options import MazeOptions
from psynorm.tasks.maze.revisions import keep_distractors, named_positions, read_ban
from psynorm.tasks.maze.search import DistractorFinder
from psynorm.tasks.maze.steps import Step, lay_out
from psynorm.tasks.maze.vocabulary import vocabulary
from psynorm.tasks.predict.run import read_lexicon
from psynorm.tasks.score.assemble import assemble
from psynorm.tasks.score.run import read_stimuli
from psynorm.tasks.shared.command_result import CommandResult
from psynorm.tasks.shared.config import recorded_options
from psynorm.tasks.shared.design_options import StudyOptions
from psynorm.tasks.shared.loading import load_toolkit
from psynorm.tasks.shared.maze_words import maze_words
from psynorm.tasks.shared.plan import ScoringPlan, plan_scoring
from psynorm.tasks.shared.result import Result, files_behind, open_result
from psynorm.tasks.shared.sources import with_text_listed
from psynorm.tasks.shared.study import Study, open_study
from psynorm.text.script import without_outer_punctuation

_DESIGN_OPTIONS = ("item", "item_rows", "by", "paired")


@dataclass(repr=False, eq=False)
class Maze(CommandResult):
    words: pd.DataFrame  # a row for every word; a sentence's first word has no distractor

    shown = ("words",)

    @property
    def sentences(self) -> pd.DataFrame:
        """A row for each sentence, with its words and its distractors separated by spaces."""
        grouped = self.words.fillna({"distractor": NO_DISTRACTOR}).groupby(KEY)
        columns = {"words": ("word", " ".join), "distractors": ("distractor", " ".join)}
        return grouped.agg(row=("row", "first"), **columns).reset_index()


@takes(MazeOptions)
def maze(options: MazeOptions) -> Maze:
    """Choose a distractor for each word after the first, for the maze task.

    A distractor matches the real word in length and frequency, but is very unlikely where it
    stands. The conditions of an item share their distractors. Give the result to `lists`.

    Example:
        >>> found = psynorm.maze("他/买了/一把/雨伞。", preset="starter", ngram="none", marks="/")
        >>> found.words["distractor"].dropna().str.len().tolist()
        [2, 2, 3]
    """
    source = _opened(with_text_listed(options.source), options)
    plan = _plan(source, options)
    labels = [*plan.models.sources("lm"), *plan.models.sources("ngram")]
    if not labels:
        raise PsynormError("maze needs a model. Give one with --lm.")
    require_choice("--model", label := options.model or labels[0], labels)
    lexicon, (ban, ban_files) = read_lexicon(options.lexicon), read_ban(options.ban)
    earlier = None if options.keep is None else maze_words(options.keep, "--keep")
    named = (source, options.lexicon, options.keep)
    inputs = [*(path for each in named for path in files_behind(each)), *ban_files, *plan.inputs]
    if options.output:
        sheets.check_output(options.output, inputs)

    study, toolkit = _study_and_toolkit(source, plan, options)
    sentences, positions = lay_out(study)
    if not positions:
        raise PsynormError(f"{study.name} has no sentence of two words or more. Run psynorm check.")
    sheet_rows = study.sheet_rows.tolist()
    to_redo = named_positions(options.redo, positions, sheet_rows)
    banned = set(map(toolkit.language.fold, ban))
    candidates = vocabulary(toolkit, lexicon)
    finder = DistractorFinder(toolkit, label, candidates, banned, options, not plan.run.no_bos)

    steps = [step for sentence in sentences for step in sentence]
    for step, bits in zip(steps, finder.bits([(step, step.word) for step in steps]), strict=True):
        step.surprisal = bits
    if earlier is not None:
        keep_distractors(earlier, sentences, sheet_rows)
    unfilled = finder.keep(positions)
    finder.fill(unfilled)
    for position in to_redo:
        finder.fill([position])

    words = _table(steps, study, toolkit, finder, plan.run.unit)
    notes = [*study.notes, *_notes(words, study, toolkit, label, options)]
    if earlier is not None:
        kept = len(set(positions) - {*unfilled, *to_redo})
        notes.append(f"Kept the distractors of {kept:,} of {counted(len(positions), 'position')}.")
    return Maze(notes, words).deliver(options.output, inputs)


def _opened(source: Any, options: MazeOptions) -> Any:
    """Turn a normed file into a Result. Any other source is returned as it is."""
    sheet = options.sheet if isinstance(options.sheet, str) else None
    if isinstance(source, str | os.PathLike) and (file := sheets.find_normed(Path(source), sheet)):
        source = open_result(file, sheet)
    fixed = options.given_of(sheets.Layout).keys() - {"sheet", *_DESIGN_OPTIONS}
    if isinstance(source, Result) and fixed and not options.config:
        raise PsynormError(
            f"{flag(min(fixed))} is for a sheet that has not been scored. Leave it out, or score "
            "the sheet again with it."
        )
    return source


def _plan(source: Any, options: MazeOptions) -> ScoringPlan:
    """Scored stimuli keep their models and their unit, unless the call gives others."""
    if options.scorer:
        return options.scorer.plan(options)
    if not isinstance(source, Result):
        return plan_scoring(options)
    recorded = recorded_options(source.settings, SurprisalOptions)
    if "preset" not in options.given:
        recorded |= recorded_options(source.settings, ModelOptions, options.given)
    return plan_scoring(MazeOptions.from_keywords({"source": source, **recorded}), options)


def _study_and_toolkit(
    source: Any, plan: ScoringPlan, options: MazeOptions
) -> tuple[Study, Toolkit]:
    """Find the words and the design. The sheet is read first, so that a slip costs no wait."""
    tables = [] if isinstance(source, Result) else read_stimuli(source, plan)
    if len(tables) > 1:
        raise PsynormError("maze takes one sheet. Name it with --sheet.")
    toolkit = options.scorer.toolkit if options.scorer else load_toolkit(plan.models)
    if not tables:
        design = {name: options.given[name] for name in _DESIGN_OPTIONS if name in options.given}
        study = open_study(StudyOptions(source, **design))
        require_language(study.stimuli, toolkit.language, study.name)
        study.notes[:0] = source.notes
        return study, toolkit
    (table,) = tables
    no_models = replace(toolkit, causal={}, ngrams={}, masked={}, classifiers={}, embeddings=None)
    plan = plan._replace(run=RunOptions())
    scores = score_stimuli(table.stimuli, no_models, plan.run)
    study = open_study(StudyOptions(assemble(table, scores, no_models, plan)))
    study.name = table.name
    study.notes[:0] = table.notes
    return study, toolkit


def _table(
    steps: list[Step], study: Study, toolkit: Toolkit, finder: DistractorFinder, unit: str
) -> pd.DataFrame:
    per_bit = PER_NAT[unit] / PER_NAT["bits"]
    rows = np.array([step.row for step in steps])
    columns: dict[str, Any] = {
        KEY: study.require_scores().scores[KEY].to_numpy()[rows],
        "word_index": [step.number for step in steps],
        "word": pd.array([step.shown for step in steps], "str"),
        f"surprisal_{unit}": [step.surprisal * per_bit for step in steps],
        "distractor": pd.array([step.distractor for step in steps], "str"),
        f"distractor_surprisal_{unit}": [step.distractor_surprisal * per_bit for step in steps],
        "met": pd.array([finder.is_met(s) if s.distractor else None for s in steps], "boolean"),
    }
    if frequencies := toolkit.word_frequencies.get("zipf"):
        columns["zipf"] = frequencies.zipf([step.word for step in steps])
        distractors = [without_outer_punctuation(step.distractor or "") for step in steps]
        columns["distractor_zipf"] = frequencies.zipf(distractors)
    labels = study.table[[*study.design.columns.item, *study.design.columns.by]]
    return with_labels(pd.DataFrame(columns), rows, study.sheet_rows.to_numpy(), labels)


def _notes(
    words: pd.DataFrame, study: Study, toolkit: Toolkit, label: str, options: MazeOptions
) -> list[str]:
    met = words["met"].dropna()
    notes = [
        f"{met.sum():,} of {counted(len(met), 'distractor')} ({met.mean():.0%}) reach "
        f"{options.min_surprisal:g} bits, and {options.min_difference:g} more than the real word, "
        f"under {label} ({toolkit.models[label].card.name}). The seed is {options.seed}."
    ]
    if not met.all():
        notes.append(
            "Where met is false, the distractor falls short of that, and is the best that was "
            "found. Read those first, and replace any that could continue its sentence."
        )
    if skipped := len(study.table) - words[KEY].nunique():
        notes.append(f"Left out, having no text: {counted(skipped, 'row')}.")
    if not offensive_test(toolkit.language):
        notes.append(
            f"psynorm has no list of offensive words for the language {toolkit.language}. "
            "Read the distractors, and give any such words to --ban. To avoid names and "
            "abbreviations too, give a --lexicon."
        )
    return notes
