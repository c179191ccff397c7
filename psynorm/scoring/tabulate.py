"""Lay the measures of a batch out as tables."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from psynorm.core.ragged import expand, take_or
from psynorm.models.protocol import Flag
from psynorm.scoring.lexical import lexical_columns
from psynorm.scoring.meaning import Similarity
from psynorm.scoring.measures import Measures, flag_texts, mean_over_words
from psynorm.scoring.options import RunOptions
from psynorm.scoring.prediction.tables import prediction_columns
from psynorm.scoring.scores import KEY
from psynorm.scoring.toolkit import Toolkit
from psynorm.scoring.units import NEIGHBOURS, Runs, Units

Columns = dict[str, Any]


def word_table(
    units: Units, lexical: Columns, measures: Sequence[Measures], similarity: Similarity
) -> pd.DataFrame:
    count = len(units.start)
    region = np.full(count, -1)
    region[expand(units.regions.first, units.regions.stop)] = np.repeat(
        np.arange(len(units.region_sentence)), units.regions.stop - units.regions.first
    )
    columns: Columns = {
        KEY: units.sentence,
        "word_index": np.arange(count) - units.sentences.first[units.sentence] + 1,
        "word": units.text,
        "start": units.start - units.text_start[units.sentence],
        "end": units.end - units.text_start[units.sentence],
        "pos": pd.array(units.pos, "str"),
        "region": _region_names(units).take(region, allow_fill=True),
        "target_offset": _target_offsets(units),
        "is_punct": units.is_punct,
        **lexical,
    }
    for model in measures:
        columns |= model.of_words()
    flags = {each.label: each.words.flags for each in measures}
    flags |= {label: each | flags.get(label, 0) for label, each in similarity.flags.items()}
    columns |= similarity.of_words | {"flags": flag_texts(flags, count)}
    return pd.DataFrame(columns, copy=False)


def region_table(units: Units, measures: Sequence[Measures]) -> pd.DataFrame:
    columns: Columns = {
        KEY: units.region_sentence,
        "region": _region_names(units),
        "text": units.text_of(units.regions),
        "typed_text": pd.array([text for s in units.stimuli for text in s.typed_regions], "str"),
        "n_words": _whole_numbers(units.regions.total(~units.is_punct)),
    }
    for model in measures:
        columns |= model.of_regions()
    return pd.DataFrame(columns, copy=False)


def sentence_table(
    units: Units,
    measures: Sequence[Measures],
    similarity: Similarity,
    words: pd.DataFrame,
    toolkit: Toolkit,
    options: RunOptions,
) -> pd.DataFrame:
    sentences = units.sentences
    zipf = mean_over_words(words["zipf"].to_numpy(), units)
    columns: Columns = {
        KEY: np.arange(len(units.stimuli)),
        "scored_text": pd.array([each.text or None for each in units.stimuli], "str"),
        "typed_text": pd.array([each.typed or each.text or None for each in units.stimuli], "str"),
        "words": _joined(words["word"], sentences),
        "pos": _joined(words["pos"], sentences),
        "n_words": _whole_numbers(sentences.total(~units.is_punct)),
        "n_chars": _whole_numbers(sentences.total(words["n_chars"].to_numpy() * ~units.is_punct)),
        "mean_zipf": zipf.mean,
    }
    flags = {"zipf": np.where(zipf.omits, Flag.MEAN_OMITS_EMPTY, 0)}
    for model in measures:
        of_sentences, flags[model.label] = model.of_sentences()
        columns |= of_sentences
    columns["flags"] = flag_texts(flags, len(units.stimuli))
    columns |= _class_probabilities(units, toolkit)
    if any(each.target or each.candidates for each in units.stimuli):
        columns |= _target_columns(units, measures, similarity, words, toolkit, options)
    return pd.DataFrame(columns, copy=False)


def token_table(measures: Sequence[Measures], unit: str) -> pd.DataFrame:
    tables = [each.token_table() for each in measures]
    types = {KEY: int, "token": "str", "start": int, "end": int}
    types |= {f"surprisal_{unit}": float, f"entropy_{unit}": float}
    heading = pd.DataFrame({name: pd.Series(dtype=kind) for name, kind in types.items()})
    table = pd.concat([heading, *tables], ignore_index=True)
    model = np.repeat(np.arange(len(tables)), [len(each) for each in tables])
    labels = pd.Index([each.label for each in measures], dtype="str")
    table.insert(1, "model", pd.Categorical.from_codes(model, labels))
    if len(tables) > 1:
        table = table.sort_values(KEY, kind="stable", ignore_index=True)
    return table


def _class_probabilities(units: Units, toolkit: Toolkit) -> Columns:
    texts = pd.Series([each.text for each in units.stimuli])
    typed = texts.index[texts != ""]
    columns: Columns = {}
    for label, classifier in toolkit.classifiers.items():
        table = classifier.probabilities(texts[typed].tolist()).set_axis(typed).reindex(texts.index)
        columns |= {f"{label}_p_{name}": each.to_numpy(float) for name, each in table.items()}
    return columns


def _target_columns(
    units: Units,
    measures: Sequence[Measures],
    similarity: Similarity,
    words: pd.DataFrame,
    toolkit: Toolkit,
    options: RunOptions,
) -> Columns:
    targets, found = units.targets, units.targets.exists
    # A final region such as 马车。 has the length and frequency of 马车.
    bare = units.without_outer_punctuation(targets)
    pos = _joined(words["pos"], bare)
    columns: Columns = {
        "text": units.text_of(targets),
        "start": _whole_numbers(
            take_or(words["start"].to_numpy(float), targets.first, found, np.nan)
        ),
        "end": _whole_numbers(
            take_or(words["end"].to_numpy(float), targets.stop - 1, found, np.nan)
        ),
        "pos": pos,
        "n_words": _whole_numbers(targets.total(~units.is_punct)),
        **lexical_columns(units.text_of(bare), pos.to_numpy(object, na_value=None), toolkit),
    }
    for model in measures:
        columns |= model.of_words(targets)
    columns |= similarity.of_targets
    if options.predictions:
        columns |= _predictions(units, columns["start"], toolkit, options)
    columns = {f"target_{name}": values for name, values in columns.items()}
    for place, distance in NEIGHBOURS.items():
        runs = units.neighbour(distance)
        columns[f"{place}_text"] = units.text_of(runs)
        for model in measures:
            columns |= {f"{place}_{name}": each for name, each in model.of_neighbours(runs).items()}
    return columns


def _predictions(units: Units, starts: Any, toolkit: Toolkit, options: RunOptions) -> Columns:
    prefixes = [
        None if start is pd.NA else each.context + each.text[:start]
        for each, start in zip(units.stimuli, starts, strict=True)
    ]
    table = prediction_columns(prefixes, toolkit, options)
    return {str(name): values.array for name, values in table.items()}


def _target_offsets(units: Units) -> Any:
    """0 in the target; otherwise the words away from it, with punctuation left empty."""
    word = np.arange(len(units.start))
    first, stop = units.targets.first[units.sentence], units.targets.stop[units.sentence]
    before = np.append(0, np.cumsum(~units.is_punct))
    offset = np.where(word < first, before[word] - before[first], before[word + 1] - before[stop])
    inside = (first <= word) & (word < stop)
    return pd.arrays.IntegerArray(offset * ~inside, (first == stop) | (units.is_punct & ~inside))


def _region_names(units: Units) -> Any:
    return pd.array([region.name for each in units.stimuli for region in each.regions], "str")


def _whole_numbers(values: np.ndarray) -> Any:
    return pd.arrays.IntegerArray(np.nan_to_num(values).astype(np.int64), np.isnan(values))


def _joined(texts: pd.Series, runs: Runs) -> Any:
    """Each run's texts with spaces between them. Empty if any of them is."""
    chosen = pa.chunked_array(pa.array(texts.take(expand(runs.first, runs.stop)))).combine_chunks()
    offsets = np.append(0, np.cumsum(runs.stop - runs.first))
    lists = pa.LargeListArray.from_arrays(offsets, chosen, mask=pa.array(~runs.exists))
    return pd.array(pc.binary_join(lists, pa.scalar(" ", chosen.type)), "str")
