"""Stimuli -> words -> values on tokens -> values on words and runs of words -> tables."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from psynorm.core.progress import progress_bar
from psynorm.models.protocol import Request
from psynorm.scoring import tabulate
from psynorm.scoring.lexical import lexical_columns
from psynorm.scoring.meaning import Similarity, exported_vectors, wanted_layers
from psynorm.scoring.measures import Measures
from psynorm.scoring.options import RunOptions
from psynorm.scoring.problems import lacked_words, problem_table
from psynorm.scoring.scores import Scores, gather
from psynorm.scoring.stimulus import Stimulus
from psynorm.scoring.toolkit import Toolkit
from psynorm.scoring.units import Units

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


def score_batch(stimuli: Sequence[Stimulus], toolkit: Toolkit, options: RunOptions) -> Scores:
    units = Units(stimuli, toolkit.segmenter)
    passages = units.passages()
    lexical = cache(lambda: lexical_columns(units.text, units.pos, toolkit))
    measures = []
    for label, model in toolkit.models.items():
        layers = wanted_layers(label, toolkit, options)
        request = Request(not options.no_bos, toolkit.language.spaced, layers, meanwhile=lexical)
        tokens = model.score(passages, request)
        measures.append(Measures(label, tokens, units, options.unit, label in toolkit.masked))
    similarity = Similarity(units, measures, toolkit, options)
    words = tabulate.word_table(units, lexical(), measures, similarity)
    sentences = tabulate.sentence_table(units, measures, similarity, words, toolkit, options)
    tables = {
        "sentences": sentences,
        "words": words,
        "regions": tabulate.region_table(units, measures),
        "tokens": tabulate.token_table(measures, options.unit),
        "problems": problem_table(units, measures, sentences, toolkit),
        "lacked_words": lacked_words(units, measures),
    }
    return Scores(tables, exported_vectors(units, measures, toolkit, options))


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
