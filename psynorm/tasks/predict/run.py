"""The likeliest next tokens and whole next words, after a text or in each target's place."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import regex

from psynorm import sheets
from psynorm.core.errors import PsynormError
from psynorm.core.options import takes
from psynorm.core.tables import THEIR_SUFFIX, giving_way
from psynorm.core.wording import counted
from psynorm.models.presets import read_word_list
from psynorm.scoring.options import PER_NAT
from psynorm.scoring.prediction.tables import (
    Expectation,
    PredictionSettings,
    predict_after,
    summarise,
)
from psynorm.scoring.segmentation import segment
from psynorm.scoring.stimulus import Stimulus
from psynorm.scoring.toolkit import Toolkit
from psynorm.sheets.reading.marks import CLOZE_BLANK
from psynorm.tasks.predict.options import Lexicon, PredictOptions
from psynorm.tasks.score.run import read_stimuli
from psynorm.tasks.shared.command_result import CommandResult
from psynorm.tasks.shared.loading import load_toolkit
from psynorm.tasks.shared.plan import ScoringPlan, plan_scoring
from psynorm.tasks.shared.result import files_behind
from psynorm.tasks.shared.sources import with_text_listed

_EMPTY_TARGET = regex.compile(r"【\s*】|\[\[\s*\]\]")
_OUR_COLUMNS = ("row", "text", "target", "model", "rank", "word", "token", "constraint", "flags")


@dataclass(repr=False, eq=False)
class Predictions(CommandResult):
    words: pd.DataFrame  # a row for each text, model and word
    summary: pd.DataFrame  # a row for each text and model: covered, constraint, word entropy
    tokens: pd.DataFrame
    unit: str  # of the surprisal and the entropy

    shown = ("summary",)


@takes(PredictOptions)
def predict(options: PredictOptions) -> Predictions:
    """List the likeliest whole next words and next tokens, as a model's cloze task.

    It predicts in place of each row's target or blank (___). If no row has either, it predicts
    after the end of each text.

    Example:
        >>> found = psynorm.predict("他买了一把___", top=3, preset="starter", ngram="none")
        >>> found.words["rank"].tolist()
        [1, 2, 3]
    """
    scorer, output = options.scorer, options.output
    plan = scorer.plan(options) if scorer else plan_scoring(options)
    if not (plan.models.sources("lm") or plan.models.sources("ngram")):
        raise PsynormError("predict needs a model. Give one with --lm or --ngram.")
    search = PredictionSettings(
        options.top, not plan.run.no_bos, read_lexicon(options.lexicon), options.beam
    )
    source = with_text_listed(options.source)
    inputs = [*files_behind(source), *files_behind(options.lexicon), *plan.inputs]
    if output:
        sheets.check_output(output, inputs)
    keys, stimuli, notes = _read(source, plan)

    toolkit = scorer.toolkit if scorer else load_toolkit(plan.models)
    places = _places(stimuli, toolkit)
    if skipped := len(stimuli) - len(places):
        notes.append(f"Left out, having no text or no target: {counted(skipped, 'row')}.")
    found = predict_after(places["text"].tolist(), toolkit, search)
    predictions = _tabulate(keys.join(places, how="inner"), found, plan.run.unit, notes)
    return predictions.deliver(output, inputs)


def read_lexicon(lexicon: Lexicon) -> tuple[str, ...] | None:
    if lexicon is None:
        return None
    is_file = isinstance(lexicon, str | os.PathLike)
    words = read_word_list(Path(lexicon), "--lexicon") if is_file else tuple(lexicon)  # type: ignore[arg-type]
    if not words:
        raise PsynormError("--lexicon holds no words. Give one word a line.")
    return words


def _read(source: Any, plan: ScoringPlan) -> tuple[pd.DataFrame, list[Stimulus], list[str]]:
    """Return the columns that identify each row, the stimuli, and notes on how they were read."""
    if isinstance(source, list) and source == [""]:
        return pd.DataFrame({"row": [1]}), [Stimulus("__")], []
    if isinstance(source, list | tuple):
        source = [_EMPTY_TARGET.sub("__", s) if isinstance(s, str) else s for s in source]
    table, *others = read_stimuli(source, plan, blanks=True)
    if others:
        raise PsynormError("predict takes one sheet. Name it with --sheet.")
    labels = table.frame[table.layout.label_columns].reset_index(drop=True)
    keys = giving_way(labels, _OUR_COLUMNS, THEIR_SUFFIX)
    keys.insert(0, "row", table.rows)
    return keys, table.stimuli, table.notes


def _places(stimuli: Sequence[Stimulus], toolkit: Toolkit) -> pd.DataFrame:
    """For each stimulus, return the text to predict from, and the target that follows it."""
    targets = [each.target for each in stimuli]
    if named := any(each.candidates for each in stimuli):
        targets = segment(stimuli, toolkit.segmenter).targets
    blanks = [CLOZE_BLANK.search(each.text) for each in stimuli]
    at_end = not (named or any(targets) or any(blanks))
    places: dict[int, tuple[str, str | None]] = {}
    for i, ((text, context, *_), target, blank) in enumerate(
        zip(stimuli, targets, blanks, strict=True)
    ):
        if target:
            places[i] = (context + text[: target[0]]).rstrip(), text[slice(*target)]
        elif blank or (at_end and text):
            places[i] = (context + text[: blank.start() if blank else None]).rstrip(), None
    if not places:
        raise PsynormError("No row has a text and a target to predict. Run psynorm check on it.")
    return pd.DataFrame.from_dict(places, "index", "str", ["text", "target"])


def _tabulate(
    places: pd.DataFrame, found: dict[str, list[Expectation]], unit: str, notes: list[str]
) -> Predictions:
    if places["target"].isna().all():
        places = places.drop(columns="target")
    models = pd.DataFrame({"model": list(found)})
    heads = places.merge(models, how="cross")
    predictions = [each for of_text in zip(*found.values(), strict=True) for each in of_text]

    def ranked(name: str, lists: list[list[tuple[str, float]]]) -> pd.DataFrame:
        table = heads.loc[heads.index.repeat([len(each) for each in lists])]
        probability = np.array([p for each in lists for _, p in each], float)
        columns = {
            "rank": table.groupby(level=0).cumcount() + 1,
            name: pd.array([text for each in lists for text, _ in each], "str"),
            "probability": probability,
            f"surprisal_{unit}": -np.log(probability) * PER_NAT[unit],
        }
        return table.assign(**columns).reset_index(drop=True)

    summary = heads.join(summarise(predictions, unit))
    flags = ["; ".join(str(flag.name).lower() for flag in each.flags) for each in predictions]
    summary["flags"] = pd.array([text or None for text in flags], "str")
    words = ranked("word", [each.words for each in predictions])
    return Predictions(
        notes, words, summary, ranked("token", [p.tokens for p in predictions]), unit
    )
