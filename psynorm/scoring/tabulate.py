"""Lay a batch out as tables: the columns that say where each row is, and then its measures."""

from typing import Any

import numpy as np
import pandas as pd

from psynorm.core.columns import CHARACTERS, NEIGHBOURS, TARGET, Column
from psynorm.core.ragged import expand, take_or
from psynorm.scoring.batch import Batch, ModelValues, Spans
from psynorm.scoring.characters import Characters
from psynorm.scoring.measure import Columns, measure_spans
from psynorm.scoring.options import PER_NAT
from psynorm.scoring.scores import KEY
from psynorm.scoring.spillover import spillover_columns
from psynorm.scoring.units import Units


def as_frame(columns: Columns) -> pd.DataFrame:
    return pd.DataFrame({column.name: values for column, values in columns.items()}, copy=False)


def word_columns(batch: Batch) -> Columns:
    units = batch.units
    count = len(units.start)
    region = np.full(count, -1)
    region[expand(units.regions.first, units.regions.stop)] = np.repeat(
        np.arange(len(units.region_sentence)), units.regions.stop - units.regions.first
    )
    position = {
        KEY: units.sentence,
        "word_index": _word_numbers(units),
        "word": units.text,
        "start": units.start - units.text_start[units.sentence],
        "end": units.end - units.text_start[units.sentence],
        "pos": units.tags,
        "region": _region_names(units).take(region, allow_fill=True),
        "target_offset": _target_offsets(units),
        "is_punct": units.is_punct,
    }
    columns = _with_measures(position, Spans(batch, "words"))
    reach = batch.options.spillover
    return columns | spillover_columns(columns, units.sentence, ~units.is_punct, reach)


def character_columns(batch: Batch) -> Columns:
    """A row for each hanzi of each word."""
    units, listed = batch.units, batch.once(Characters)
    word = listed.word
    position = {
        KEY: units.sentence[word],
        "word_index": _word_numbers(units)[word],
        "word": units.text[word],
        "char_index": listed.offset + 1,
        "char": pd.array(listed.text, "str"),
        "start": units.start[word] + listed.offset - units.text_start[units.sentence[word]],
        "target_offset": _target_offsets(units)[word],
    }
    return _with_measures(position, Spans(batch, CHARACTERS))


def region_columns(batch: Batch) -> Columns:
    units = batch.units
    position = {
        KEY: units.region_sentence,
        "region": _region_names(units),
        "text": units.text_of(units.regions),
        "typed_text": pd.array([text for s in units.stimuli for text in s.typed_regions], "str"),
    }
    columns = _with_measures(position, Spans(batch, "regions", units.regions))
    has_words, reach = units.regions.total(~units.is_punct) > 0, batch.options.spillover
    return columns | spillover_columns(columns, units.region_sentence, has_words, reach)


def sentence_columns(batch: Batch) -> Columns:
    """The sentence's own columns and, if there are targets, those of each place."""
    units = batch.units
    texts = {
        KEY: np.arange(len(units.stimuli)),
        "scored_text": pd.array([each.text or None for each in units.stimuli], "str"),
        "typed_text": pd.array([each.typed or each.text or None for each in units.stimuli], "str"),
        "words": units.sentences.joined(units.text),
        "pos": units.sentences.joined(units.tags),
    }
    columns = _with_measures(texts, Spans(batch, "sentences", units.sentences))
    if not any(each.target or each.candidates for each in units.stimuli):
        return columns
    by_place = {TARGET: _target_columns(batch)}
    for place, distance in NEIGHBOURS.items():
        runs = units.neighbour(distance)
        by_place[place] = _with_measures({"text": units.text_of(runs)}, Spans(batch, place, runs))
    for place, found in by_place.items():
        columns |= {column.at(place): values for column, values in found.items()}
    return columns


def token_columns(batch: Batch) -> Columns:
    """Every model's tokens, sentence by sentence."""
    unit = batch.options.unit
    surprisal, entropy, pseudo = (
        Column(measure, unit=unit) for measure in ("surprisal", "entropy", "pseudo_surprisal")
    )
    types = {KEY: int, "token": "str", "start": int, "end": int}
    types |= {surprisal.name: float, entropy.name: float}
    heading = pd.DataFrame({name: pd.Series(dtype=kind) for name, kind in types.items()})
    tables = []
    for model in batch.models:
        nats = {surprisal: model.by_token.surprisal, entropy: model.by_token.entropy}
        if model.label in batch.toolkit.masked:
            nats = {pseudo: model.by_token.surprisal}
        scaled = {column.name: values * PER_NAT[unit] for column, values in nats.items()}
        tables.append(pd.DataFrame(_token_positions(model, batch.units) | scaled, copy=False))
    table = pd.concat([heading, *tables], ignore_index=True)
    codes = np.repeat(np.arange(len(tables)), [len(each) for each in tables])
    labels = pd.Index([each.label for each in batch.models], dtype="str")
    table.insert(1, "model", pd.Categorical.from_codes(codes, labels))
    if len(tables) > 1:
        table = table.sort_values(KEY, kind="stable", ignore_index=True)
    with_unit = {column.name: column for column in (surprisal, entropy, pseudo)}
    return {with_unit.get(name, Column(name)): table[name] for name in table.columns}


def _with_measures(leading: dict[str, Any], spans: Spans) -> Columns:
    return {Column(name): values for name, values in leading.items()} | measure_spans(spans)


def _target_columns(batch: Batch) -> Columns:
    units, targets = batch.units, batch.units.targets

    def offset(edges: np.ndarray, word: np.ndarray) -> Any:
        in_batch = take_or(edges, word, targets.exists, 0)
        return pd.arrays.IntegerArray(in_batch - units.text_start, ~targets.exists)

    position = {
        "text": units.text_of(targets),
        "start": offset(units.start, targets.first),
        "end": offset(units.end, targets.stop - 1),
        "pos": units.without_outer_punctuation(targets).joined(units.tags),
    }
    return _with_measures(position, Spans(batch, TARGET, targets))


def _token_positions(model: ModelValues, units: Units) -> dict[str, Any]:
    tokens, chosen = model.tokens, model.token_index
    passage = tokens.passage[chosen]
    text_start = units.text_start[passage]
    start, end = (
        np.maximum(offsets[chosen] + units.passage_start[passage], text_start)
        for offsets in (tokens.start, tokens.end)
    )
    text = pd.Series(units.slices(start, end))
    return {
        KEY: passage,
        "token": text.mask(tokens.start[chosen] == tokens.end[chosen], tokens.end_token),
        "start": start - text_start,
        "end": end - text_start,
    }


def _word_numbers(units: Units) -> np.ndarray:
    return np.arange(len(units.start)) - units.sentences.first[units.sentence] + 1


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
