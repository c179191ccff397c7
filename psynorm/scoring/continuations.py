"""The surprisal of words that are tried in a place, with nothing after them."""

from collections.abc import Sequence

import numpy as np

from psynorm.models.protocol import Request
from psynorm.scoring.aggregate import Pieces
from psynorm.scoring.pipeline import plan_batches
from psynorm.scoring.stimulus import Stimulus
from psynorm.scoring.toolkit import Toolkit
from psynorm.scoring.units import Units
from psynorm.text.spans import runs


def surprisal_after(
    pairs: Sequence[tuple[str, str]], toolkit: Toolkit, label: str, bos: bool
) -> np.ndarray:
    """Return the surprisal in nats of each (text before, word), as `score` would give it.

    This is quick for many words in one place, because the model reads the text before them once.
    """
    stimuli = [
        Stimulus(word, before, words=tuple(runs(word, 0, len(word)))) for before, word in pairs
    ]
    if not stimuli:
        return np.empty(0)
    batches, places = plan_batches(stimuli)
    values = []
    for batch in batches:
        units = Units(batch, toolkit.segmenter)
        request = Request(bos, toolkit.language.spaced)
        tokens = toolkit.models[label].score(units.passages(), request)
        values.append(Pieces(tokens, units).by_word().over(units.sentences).surprisal)
    return np.concatenate(values)[places]
