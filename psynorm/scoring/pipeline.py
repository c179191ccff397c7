"""Stimuli -> words -> values on tokens -> values on words and runs of words -> tables."""

from collections.abc import Sequence
from functools import partial
from itertools import chain, pairwise

import numpy as np

from psynorm.core.columns import CHARACTERS, by_name
from psynorm.core.garbage import without_collecting_garbage
from psynorm.core.progress import progress_bar
from psynorm.models.protocol import Request
from psynorm.scoring import tabulate
from psynorm.scoring.batch import Batch, ModelValues
from psynorm.scoring.measure import look_up_words
from psynorm.scoring.options import RunOptions
from psynorm.scoring.problems import lacked_words, problem_table
from psynorm.scoring.scores import Scores, gather
from psynorm.scoring.stimulus import Stimulus
from psynorm.scoring.toolkit import Toolkit
from psynorm.scoring.units import Units
from psynorm.scoring.vectors import exported_vectors, wanted_layers

_BATCH_CHARACTERS = 200_000  # bounds the working memory; the tables are all that is kept


def score_stimuli(stimuli: Sequence[Stimulus], toolkit: Toolkit, options: RunOptions) -> Scores:
    """Score each distinct stimulus once."""
    batches, places = plan_batches(stimuli)
    parts = []
    with progress_bar("Scoring", sum(map(len, batches)), "sentences") as bar:
        for batch in batches:
            parts.append(score_batch(batch, toolkit, options))
            bar.update(len(batch))
    return gather(parts, places)


@without_collecting_garbage()
def score_batch(stimuli: Sequence[Stimulus], toolkit: Toolkit, options: RunOptions) -> Scores:
    """Segment the stimuli, run each model, and compute each of `toolkit.measures`."""
    units = Units(stimuli, toolkit.segmenter)
    batch = Batch(units, toolkit, options)
    passages = units.passages()
    prepare = partial(_work_without_models, batch)  # a model on a GPU calls this while it waits
    for label, model in toolkit.models.items():
        layers = wanted_layers(label, batch)
        request = Request(not options.no_bos, toolkit.language.spaced, layers, meanwhile=prepare)
        batch.models.append(ModelValues(label, model.score(passages, request), units))
    prepare()
    columns = {
        "sentences": tabulate.sentence_columns(batch),
        "words": tabulate.word_columns(batch),
        "regions": tabulate.region_columns(batch),
        "tokens": tabulate.token_columns(batch),
    }
    if CHARACTERS in options.add:
        columns[CHARACTERS] = tabulate.character_columns(batch)
    tables = {name: tabulate.as_frame(each) for name, each in columns.items()}
    tables["problems"] = problem_table(batch, tables["sentences"])
    tables["lacked_words"] = lacked_words(units, batch.models)
    return Scores(tables, exported_vectors(batch), by_name(chain(*columns.values())))


def _work_without_models(batch: Batch) -> None:
    """Do what needs the words alone. The batch keeps the results, so a second call is free."""
    if batch.word_values:
        return
    batch.word_values = look_up_words(batch.words, batch.toolkit, batch.options.add)
    _ = batch.units.tags, batch.units.is_punct
    for measure in batch.toolkit.measures_with(batch.options.add):
        measure.prepare(batch)


def plan_batches(
    stimuli: Sequence[Stimulus], characters: int = _BATCH_CHARACTERS
) -> tuple[list[list[Stimulus]], np.ndarray]:
    """Batches of the distinct stimuli, and each stimulus's place in them, end to end."""
    distinct = list(dict.fromkeys(stimuli))
    sizes = [len(each.context) + len(each.text) for each in distinct]
    batches = [distinct]
    if sum(sizes) > characters:
        # Texts that begin alike must meet in a batch, to share their prefix.
        distinct.sort(key=lambda each: each.context + each.text)
        ends = np.cumsum([len(each.context) + len(each.text) for each in distinct])
        edges = [0, *np.flatnonzero(np.diff(ends // characters)) + 1, len(distinct)]
        batches = [distinct[start:stop] for start, stop in pairwise(edges)]
    place = {stimulus: i for i, stimulus in enumerate(distinct)}
    return batches, np.array([place[each] for each in stimuli], np.int64)
