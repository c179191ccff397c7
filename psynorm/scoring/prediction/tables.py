"""Predict the next word after each text, and turn the predictions into columns."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from psynorm.core.progress import progress_bar
from psynorm.models.protocol import END_EXPECTED_ABOVE, Flag
from psynorm.scoring.options import BEAM, PER_NAT
from psynorm.scoring.prediction.readers import NextTokenReader
from psynorm.scoring.prediction.search import Query, highest
from psynorm.scoring.prediction.words import NextWords, WordFinder, open_model
from psynorm.scoring.toolkit import Toolkit
from psynorm.text.script import traditional

Ranked = list[tuple[str, float]]
_TEXTS_AT_ONCE = 24


@dataclass(frozen=True)
class PredictionSettings:
    top: int  # how many words and tokens to list
    bos: bool = True  # whether the text follows a start token
    lexicon: Collection[str] | None = None
    beam: int = BEAM


@dataclass
class Expectation:
    """What one model expects after one text. An empty text with no start token gets nothing."""

    tokens: Ranked = field(default_factory=list)
    words: Ranked = field(default_factory=list)
    covered: float = math.nan  # the probability of all the words found, listed or not
    entropy: float = math.nan  # over words, in nats
    flags: Flag = Flag.NO_START

    @property
    def constraint(self) -> float:
        return self.words[0][1] if self.words else math.nan


def predict_after(
    texts: Sequence[str], toolkit: Toolkit, settings: PredictionSettings
) -> dict[str, list[Expectation]]:
    """Map each model's label to its prediction for each text. Equal texts are searched once."""
    distinct = list(dict.fromkeys(text.rstrip() for text in texts))
    labels = [*toolkit.causal, *toolkit.ngrams]
    predictions = {}
    with progress_bar("Predicting", len(distinct) * len(labels), "texts") as bar:
        for label in labels:
            reader, finder = open_model(label, toolkit, settings.lexicon)
            found: dict[str, Expectation] = {}
            for start in range(0, len(distinct), _TEXTS_AT_ONCE):
                some = distinct[start : start + _TEXTS_AT_ONCE]
                found |= _predict(reader, finder, some, settings)
                bar.update(len(some))
            for text, prediction in found.items():
                # The lexicon and the bundled models are simplified, whatever the text is.
                if toolkit.language.is_traditional(text):
                    prediction.words = [(traditional(word), p) for word, p in prediction.words]
            predictions[label] = [found[text.rstrip()] for text in texts]
    return predictions


def summarise(predictions: Sequence[Expectation], unit: str) -> pd.DataFrame:
    listed = ["; ".join(f"{word} {p:.3g}" for word, p in each.words) for each in predictions]
    entropy = np.array([each.entropy for each in predictions]) * PER_NAT[unit]
    return pd.DataFrame(
        {
            "predictions": pd.array([text or None for text in listed], "str"),
            "covered": np.array([each.covered for each in predictions]),
            "constraint": np.array([each.constraint for each in predictions]),
            f"word_entropy_{unit}": entropy,
        }
    )


def _predict(
    reader: NextTokenReader, finder: WordFinder, texts: Sequence[str], settings: PredictionSettings
) -> dict[str, Expectation]:
    read = {text: reader.read(text, settings.bos) for text in texts}
    histories = {text: history for text, (history, _) in read.items() if history}
    predictions = {text: Expectation() for text in texts}
    if histories:
        beam = max(settings.beam, 2 * settings.top)
        next_tokens = reader.after([*histories.values()])
        queries = [
            Query(text, history, next_token, beam)
            for (text, history), next_token in zip(histories.items(), next_tokens, strict=True)
        ]
        for query, found in zip(queries, finder(reader, queries), strict=True):
            _, flags = read[query.text]
            predictions[query.text] = _ranked(reader, query.next_token, found, flags, settings)
    return predictions


def _ranked(
    reader: NextTokenReader,
    next_token: np.ndarray,
    found: NextWords,
    flags: Flag,
    settings: PredictionSettings,
) -> Expectation:
    if reader.end_token is not None and next_token[reader.end_token] > END_EXPECTED_ABOVE:
        flags |= Flag.END_EXPECTED
    named = (
        (reader.name(token), float(next_token[token]))
        for token in highest(next_token, 4 * settings.top)
    )
    tokens = [(name, p) for name, p in named if name is not None][: settings.top]

    words, probabilities, unfinished = found
    ranked = [(words[i], float(probabilities[i])) for i in highest(probabilities, settings.top)]
    # Without the unfinished words, entropy would lose its tail and grow with the beam.
    outcomes = np.append(probabilities[probabilities > 0], unfinished)
    shares = outcomes / outcomes.sum()
    entropy = float((shares * np.log(1 / shares)).sum()) if ranked else math.nan
    return Expectation(tokens, ranked, float(probabilities.sum()), entropy, flags)
