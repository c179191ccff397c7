"""How well each model's surprisal agrees with people's cloze answers and ratings."""

from collections.abc import Iterator
from typing import NamedTuple

import pandas as pd

from psynorm.core.tables import Tables
from psynorm.design.measures import Measures
from psynorm.measures.human import CLOZE_SURPRISAL, RATING_MEAN

# Each of people's measures, and whether it should rise (1) or fall (-1) with surprisal.
_DIRECTIONS = {CLOZE_SURPRISAL.name: 1, RATING_MEAN.name: -1}
_FEWEST = 4  # stimuli
_LISTED = 10  # disagreements for each model and measure


class Pairing(NamedTuple):
    """One model's surprisal beside one of people's measures, for the stimuli that have both."""

    model: str
    model_measure: str
    human_measure: str
    direction: int
    values: pd.DataFrame  # the columns model_value and human_value

    @property
    def gaps(self) -> pd.Series:
        """How much more surprising each stimulus is to the model than to people, in SDs."""
        z = (self.values - self.values.mean()) / self.values.std()
        return z["model_value"] - self.direction * z["human_value"]

    def furthest(self, count: int) -> pd.Index:
        """The stimuli on which the model and the people disagree most."""
        return self.gaps.abs().nlargest(count).index


def pairings(measures: Measures) -> Iterator[Pairing]:
    for name, direction in _DIRECTIONS.items():
        if human := measures.human(name):
            for model, surprisal in measures.surprisal.items():
                values = {"model_value": measures[surprisal], "human_value": measures[human]}
                both = pd.DataFrame(values).dropna()
                if len(both) >= _FEWEST and both.nunique().min() > 1:
                    yield Pairing(model, surprisal, human, direction, both)


def human_agreement(found: list[Pairing]) -> pd.DataFrame:
    """Correlate each model with people. Ratings should fall as surprisal rises."""
    rows = [
        (
            *each[:3],
            len(each.values),
            *(each.values.corr(m).iat[0, 1] for m in ("pearson", "spearman")),
        )
        for each in found
    ]
    return pd.DataFrame(rows, columns=[*Pairing._fields[:3], "n", "pearson", "spearman"])


def disagreements(found: list[Pairing], scored: Tables) -> pd.DataFrame:
    """List the stimuli on which each model is furthest from people, the furthest first."""
    shown = scored.scores.filter(["row", "scored_text", "target_text", "modal"])
    tables = []
    for each in found:
        table = shown.loc[each.furthest(_LISTED)].join(each.values).assign(gap_sd=each.gaps)
        table.insert(0, "human_measure", each.human_measure)
        table.insert(0, "model", each.model)
        tables.append(table)
    return pd.concat(tables, ignore_index=True)
