"""The arrays that `--vectors` and `--embeddings` save beside the tables."""

import numpy as np

from psynorm.core.ragged import mean_ranges
from psynorm.scoring.batch import Batch, ModelValues
from psynorm.scoring.scores import Vectors
from psynorm.scoring.similarity import sentence_vectors

STATIC = "embeddings"  # the label of --embeddings


def wanted_layers(label: str, batch: Batch) -> list[int]:
    """The layers to ask a model for: those to export, and last the one for --similarity."""
    toolkit, options = batch.toolkit, batch.options
    if label not in toolkit.neural:
        return []
    layers = options.layers(label, toolkit.neural[label].n_layers)
    return [*layers, toolkit.standardiser(label).layer] if options.similarity else layers


def exported_vectors(batch: Batch) -> dict[str, Vectors]:
    units, options = batch.units, batch.options
    exported = {}
    for model in batch.models:
        if model.tokens.vectors is not None and options.vectors:
            owners, states = _hidden_states(model, batch)
            states = states[:, :-1] if options.similarity else states
            states = states if options.layer == "all" else states[:, 0]
            exported[model.label] = Vectors(owners, states)
    if batch.toolkit.embeddings is not None:
        count = len(units.stimuli)
        by_word = batch.toolkit.embeddings.look_up(units.text.tolist())
        means = sentence_vectors(by_word, units.sentence, ~units.is_punct, count)
        exported[f"{STATIC}_sentences"] = Vectors(np.arange(count), means)
    return exported


def _hidden_states(model: ModelValues, batch: Batch) -> Vectors:
    """Rows × layers × width, with a row for each token, word, target or sentence."""
    units, wanted = batch.units, batch.options.vectors
    if wanted == "tokens":
        assert model.tokens.vectors is not None
        chosen = model.token_index
        return Vectors(model.tokens.passage[chosen], model.tokens.vectors[chosen])
    by_word = model.pieces.vectors_by_word()
    if wanted == "words":
        return Vectors(units.sentence, by_word)
    # A target or a sentence is the mean of its words, without the punctuation.
    runs = units.targets if wanted == "target" else units.sentences
    words = np.flatnonzero(~units.is_punct)
    first, stop = np.searchsorted(words, runs.first), np.searchsorted(words, runs.stop)
    return Vectors(np.arange(len(units.stimuli)), mean_ranges(by_word[words], first, stop))
