"""The columns and arrays that come from word vectors, static or contextual."""

from collections.abc import Sequence

import numpy as np

from psynorm.core.ragged import mean_ranges, ranges_of
from psynorm.models.protocol import Flag
from psynorm.models.standardise import vectors_alone
from psynorm.scoring import similarity
from psynorm.scoring.aggregate import Pieces
from psynorm.scoring.measures import Measures
from psynorm.scoring.options import RunOptions
from psynorm.scoring.scores import Vectors
from psynorm.scoring.stimulus import Stimulus
from psynorm.scoring.toolkit import Toolkit
from psynorm.scoring.units import Units

STATIC = "embeddings"  # the label of --embeddings


def wanted_layers(label: str, toolkit: Toolkit, options: RunOptions) -> list[int]:
    """The layers to export, and then the one for similarity."""
    if label not in toolkit.neural:
        return []
    layers = options.layers(label, toolkit.neural[label].n_layers)
    return [*layers, toolkit.standardiser(label).layer] if options.similarity else layers


def exported_vectors(
    units: Units, measures: Sequence[Measures], toolkit: Toolkit, options: RunOptions
) -> dict[str, Vectors]:
    exported = {}
    for model in measures:
        if model.tokens.vectors is None or not options.vectors:
            continue
        if options.vectors == "words":
            owners, states = units.sentence, model.pieces.vectors_by_word()
        else:
            owners = model.tokens.passage[model.token_index]
            states = model.tokens.vectors[model.token_index]
        states = states[:, :-1] if options.similarity else states
        exported[model.label] = Vectors(owners, states if options.layer == "all" else states[:, 0])
    if toolkit.embeddings is not None:
        count = len(units.stimuli)
        by_word = toolkit.embeddings.look_up(units.text.tolist())
        means = similarity.sentence_vectors(by_word, units.sentence, ~units.is_punct, count)
        exported[f"{STATIC}_sentences"] = Vectors(np.arange(count), means)
    return exported


class Similarity:
    """Each word's and each target's similarity to the content words before it."""

    def __init__(
        self, units: Units, measures: Sequence[Measures], toolkit: Toolkit, options: RunOptions
    ) -> None:
        self.of_words: dict[str, np.ndarray] = {}
        self.of_targets: dict[str, np.ndarray] = {}
        self.flags: dict[str, np.ndarray] = {}
        if toolkit.embeddings is None and not options.similarity:
            return
        self._units = units
        self._whole, self._scored = whole, _ = units.with_context()
        words = whole.text.tolist()
        self._content = similarity.content_words(
            words, whole.pos, toolkit.language, toolkit.segmenter.function_tags
        )
        if toolkit.embeddings is not None:
            self._add(STATIC, toolkit.embeddings.look_up(words))
        for model in measures:
            if options.similarity and model.label in toolkit.neural:
                states = Pieces(model.tokens, whole).vectors_by_word()[:, -1]
                self._add(model.label, toolkit.standardiser(model.label)(states))

    def _add(self, label: str, vectors: np.ndarray) -> None:
        whole, units, name = self._whole, self._units, f"{label}_similarity"
        vectors[whole.is_punct] = np.nan
        before = vectors, whole.sentence, self._content
        self.of_words[name] = similarity.context_similarity(*before)[self._scored]
        omits = similarity.context_omits_word(*before)[self._scored]
        self.flags[label] = np.where(omits & ~units.is_punct, Flag.MEAN_OMITS_EMPTY, 0)

        # A target of several words is their mean, set against the words before the first of them.
        targets = units.without_outer_punctuation(units.targets)
        place = np.flatnonzero(self._scored)
        first, last = place[targets.first[targets.exists]], place[targets.stop[targets.exists] - 1]
        vectors[first] = mean_ranges(vectors, first, last + 1)
        self.of_targets[name] = np.full(len(units.stimuli), np.nan)
        self.of_targets[name][targets.exists] = similarity.context_similarity(*before)[first]


def pair_similarity(
    first: Sequence[str], second: Sequence[str], toolkit: Toolkit
) -> dict[str, np.ndarray]:
    """The cosine of two words or phrases, each read alone."""
    place = {text: i for i, text in enumerate(dict.fromkeys([*first, *second]))}
    texts = list(place)
    vectors = {
        label: vectors_alone(model, texts, toolkit.language)
        for label, model in toolkit.neural.items()
    }
    if toolkit.embeddings is not None:
        vectors[STATIC] = _static_vectors(texts, toolkit)
    left, right = ([place[text] for text in side] for side in (first, second))
    return {
        f"{label}_pair_similarity": similarity.cosine(each[left], each[right])
        for label, each in vectors.items()
    }


def _static_vectors(texts: Sequence[str], toolkit: Toolkit) -> np.ndarray:
    """A text with no vector of its own is the mean of its words, if they all have one."""
    units = Units([Stimulus(text) for text in texts], toolkit.segmenter)
    words = ~units.is_punct
    by_word = toolkit.embeddings.look_up(units.text[words].tolist())
    means = mean_ranges(by_word, *ranges_of(units.sentence[words], np.arange(len(texts))))
    whole = toolkit.embeddings.look_up(texts)
    return np.where(np.isnan(whole), means, whole)
