"""What a replacement does to the balance of the whole set, and to the user's claims about it."""

from collections.abc import Iterator

import pandas as pd

from psynorm.core.errors import PsynormError
from psynorm.design.claims import Claims
from psynorm.design.contrasts import ItemValues
from psynorm.design.measures import Measures
from psynorm.design.value_checks import going_against
from psynorm.stats.comparison import Analysis
from psynorm.tasks.shared.study import Study

_SHOWN = ["mean_a", "mean_b", "difference", "d", "p", "p_equivalence", "result"]


class Balance:
    """Repeats the tests of `compare` with each of some words in place.

    The `scores` that its methods take are indexed by word and row, with a column for each measure.
    """

    def __init__(self, study: Study, claims: Claims, bound: float) -> None:
        self._design, self._measures = study.design, study.measures
        self.claims, self._bound = Claims(claims.differ, claims.equal), bound

    def pairs(self, names: list[str], scores: pd.DataFrame) -> pd.DataFrame:
        """Test the measures `names` in each pair of conditions that a word changes."""
        touched = self._design.rows.loc[scores.index.unique("row"), "condition"]
        columns = ["word", "measure", "a", "b", *_SHOWN]
        if not (names and self._design.pairs):
            return pd.DataFrame(columns=columns)
        names = list(dict.fromkeys([*names, *self.claims.measures]))
        table = pd.concat(
            Analysis(self._design, measures, names, self.claims, self._bound).pairs.assign(
                word=word
            )
            for word, measures in self._with_each_word(names, scores)
        )
        changed = table["a"].isin(touched) | table["b"].isin(touched)
        return table.loc[changed, columns].reset_index(drop=True)

    def should_match(self, pairs: pd.DataFrame) -> pd.Series:
        """Mark the rows of `pairs` that should match: all, unless --equal names a factor."""
        across: dict[str, set[tuple[str, str]]] = {}
        for claim in self.claims.equal:
            for experiment in self._design.experiments.values():
                across.setdefault(claim.measure, set()).update(claim.pairs(experiment))
        rows = pairs[["measure", "a", "b"]].itertuples(index=False)
        marks = [name not in across or (a, b) in across[name] for name, a, b in rows]
        return pd.Series(marks, pairs.index, bool)

    def verdicts(self, scores: pd.DataFrame) -> pd.DataFrame:
        """Test each claim. `item_agrees` says whether the changed item itself bears it out."""
        names, design = self.claims.measures, self._design
        item = design.rows.loc[scores.index.get_level_values("row")[0], "item"]
        tables = []
        for word, measures in self._with_each_word(names, scores):
            by_item = ItemValues(design, measures)
            agrees = {
                str(claim): item
                not in design.counts.index[going_against(claim, by_item, measures).index]
                for claim in self.claims.differ
            }
            table = Analysis(design, measures, names, self.claims, self._bound).verdicts
            tables.append(table.assign(word=word, item_agrees=table["claim"].map(agrees)))
        table = pd.concat(tables, ignore_index=True).astype({"item_agrees": "boolean"})
        return table.filter(["word", "experiment", "claim", "holds", "item_agrees", *_SHOWN])

    def best_first(self, scores: pd.DataFrame) -> list[str]:
        """Order the words by how many claims they fail, and otherwise leave them as they are."""
        table = self.verdicts(scores)
        failed = (~table["holds"]).astype(int) + (~table["item_agrees"].fillna(True)).astype(int)
        failures = failed.groupby(table["word"], sort=False).sum()
        return failures.sort_values(kind="stable").index.tolist()

    def _with_each_word(
        self, names: list[str], scores: pd.DataFrame
    ) -> Iterator[tuple[str, Measures]]:
        for name in names:
            if name not in scores or not self._measures.column(name):
                raise PsynormError(
                    f"suggest cannot work out {name} for a new word. Make claims about the "
                    "target's own measures, or the surprisal of the model that --model names."
                )
        for word, its in scores[names].groupby("word", sort=False):
            yield word, self._measures.with_rows(its.droplevel("word"))
