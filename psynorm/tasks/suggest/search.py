"""Find replacement targets: match them out of context first, and then score them in it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import regex

from psynorm.core.columns import TARGET, Column
from psynorm.core.tables import KEY
from psynorm.design.measures import name_in_region
from psynorm.lexicon.candidates import Candidates
from psynorm.scoring.batch import Words
from psynorm.scoring.characters import look_up_characters
from psynorm.scoring.continuations import surprisal_after
from psynorm.scoring.measure import look_up_words
from psynorm.scoring.options import PER_NAT, RunOptions
from psynorm.scoring.pipeline import score_stimuli
from psynorm.scoring.stimulus import Stimulus, bare_target, with_word
from psynorm.scoring.tabulate import as_frame
from psynorm.scoring.toolkit import Toolkit
from psynorm.tasks.suggest.edit import article_before, suits
from psynorm.tasks.suggest.wishes import Matching, Wanted
from psynorm.text.languages import fold
from psynorm.text.script import traditional

MOST_SCREENED = 1500  # the closest matches that are scored after the text before the target
_MOST_TAGGED = 6000
_FINALISTS = 40  # the best of those, which are scored in the whole sentence
# The ranking weighs surprisal against the lexical match. Each of these numbers of bits costs as
# much as lying at the edge of every lexical tolerance.
_REST_BITS = 3.0  # added to the rest of the sentence
_AIM_BITS = 6.0  # away from the best value within the wanted range
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Slot:
    """One target of an item, in every row that shares it."""

    word: str
    stimuli: dict[int, Stimulus]  # by the index of the table
    wanted: dict[int, Wanted]
    like: str  # the word to match
    like_pos: str | None  # its tag in its sentence, if it has one


class ReplacementFinder:
    """Finds and scores replacement words, with the one model whose surprisal counts."""

    def __init__(self, toolkit: Toolkit, label: str, run: RunOptions) -> None:
        def only(models: dict) -> dict:
            return {name: model for name, model in models.items() if name == label}

        self._toolkit = replace(
            toolkit,
            causal=only(toolkit.causal),
            ngrams=only(toolkit.ngrams),
            masked={},
            classifiers={},
            embeddings=None,
        )
        self._run = RunOptions(unit=run.unit, no_bos=run.no_bos, add=run.add)
        self._label, self._surprisal = label, Column("surprisal", label, unit=run.unit)
        self._per_bit = PER_NAT[run.unit] / PER_NAT["bits"]

    def matches(
        self, slot: Slot, lexicon: Sequence[str], matching: Matching, taken: set[str]
    ) -> tuple[pd.Series, dict[str, float], set[str]]:
        """Find the words of the lexicon that match `slot.like` out of context.

        Return each word's distance from it (0 to 1, nearest first), and the tolerances and tags
        that were applied. A measure for which `slot.like` has no value is not applied.
        """
        like = self._describe([slot.like]).iloc[0]
        held = {name: size for name, size in matching.tolerances.items() if pd.notna(like[name])}
        words = self._spelt_like(slot, self._near_in_length_and_frequency(lexicon, like, held))
        values = self._describe([word for word in words if fold(word) not in taken])[list(held)]
        gaps = (values.astype(float) - like[list(held)].astype(float)).abs()
        shares = gaps / (pd.Series(held, dtype=float) + _ROUNDING)
        shares = shares[(shares <= 1).all(axis=1)]
        distance = ((shares**2).mean(axis=1) ** 0.5).fillna(0).sort_values(kind="stable")
        # A word that the segmenter cuts in two has the tag of its last part: its head.
        own = [matching.tag] if matching.tag else [slot.like_pos, *self._tags([slot.like])]
        tags = {regex.split("[ +]", tag)[-1] for tag in own if tag and matching.pos}
        if tags:
            distance = distance.head(_MOST_TAGGED)
            distance = distance.loc[[tag in tags for tag in self._tags(distance.index.tolist())]]
        return distance, held, tags

    def best(self, slot: Slot, distance: pd.Series, top: int) -> list[str]:
        """Screen the matches cheaply, and then rank the finalists in the whole sentence."""
        distance = distance.head(MOST_SCREENED)
        if distance.empty:
            return []
        screened = self._screen(slot, distance.index.tolist())
        finalists = (
            self._cost(slot, screened, distance).dropna().nsmallest(max(2 * top, _FINALISTS)).index
        )
        scores = self.score(slot, [slot.word, *finalists])
        surprisal, rest = (scores[name].unstack("row") for name in ("surprisal", "rest"))
        # A word of the wrong kind can be likely where it stands, and derail what follows it.
        derails = (rest - rest.loc[slot.word].fillna(rest.min())).clip(lower=0).mean(axis=1)
        cost = self._cost(slot, surprisal, distance) + derails.fillna(0) / (
            _REST_BITS * self._per_bit
        )
        return cost.loc[finalists].dropna().nsmallest(top).index.tolist()

    def score(self, slot: Slot, words: Sequence[str]) -> pd.DataFrame:
        """Score each row with each word as its target. The result is indexed by word and row.

        `surprisal` is the word's own, and `rest` is that of the other words of the sentence. Each
        region has columns too, so that claims about it can be tested.
        """
        stimuli = [with_word(each, word) for word in words for each in slot.stimuli.values()]
        tables = score_stimuli(stimuli, self._toolkit, self._run).tables
        regions = tables["regions"].drop_duplicates([KEY, "region"]).set_index([KEY, "region"])
        regions = regions.select_dtypes("number").unstack()
        regions.columns = [name_in_region(*each) for each in regions.columns]
        table = tables["sentences"].join(regions, on=KEY)
        surprisal = table[self._surprisal.at(TARGET).name]
        table = table.assign(surprisal=surprisal, rest=table[self._surprisal.name] - surprisal)
        return table.set_axis(
            pd.MultiIndex.from_product([words, slot.stimuli], names=["word", "row"])
        )

    def _screen(self, slot: Slot, words: list[str]) -> pd.DataFrame:
        """Return the surprisal of each word (rows) in each sentence (columns).

        This is quick: the words share the text before the target, so the model reads it once.
        """
        befores = [s.context + s.text[: bare_target(s)[0]] for s in slot.stimuli.values()]
        pairs = [(before, word) for word in words for before in befores]
        nats = surprisal_after(pairs, self._toolkit, self._label, not self._run.no_bos)
        values = nats.reshape(len(words), -1) * PER_NAT[self._run.unit]
        return pd.DataFrame(values, words, list(slot.stimuli))

    def _cost(self, slot: Slot, surprisal: pd.DataFrame, distance: pd.Series) -> pd.Series:
        """Return each word's cost, lowest best. Missing a wanted surprisal outweighs the rest."""
        wanted = pd.DataFrame.from_dict(slot.wanted, "index").loc[surprisal.columns]
        miss = np.maximum(wanted["low"] - surprisal, surprisal - wanted["high"]).clip(lower=0)
        first = wanted["named"] if wanted["named"].any() else ~wanted["named"]
        # Within a range, the middle is best; above a limit, the least absurd word is.
        aim = ((wanted["low"] + wanted["high"]) / 2).replace(np.inf, np.nan).fillna(wanted["low"])
        bits = (
            miss * np.where(first, 100, 1) + (surprisal - aim).abs() / _AIM_BITS
        ) / self._per_bit
        return (bits + 100 * (first & (miss > 0))).mean(axis=1, skipna=False) + distance

    def _near_in_length_and_frequency(
        self, lexicon: Sequence[str], like: pd.Series, held: dict[str, float]
    ) -> list[str]:
        """Length and frequency are quick to check, and rule out most of the lexicon."""
        frequencies = self._toolkit.word_frequencies["zipf"] if "zipf" in held else None
        length, slack = float(like["n_chars"]), held.get("n_chars", np.inf)
        as_long = [word for word in lexicon if abs(len(word) - length) <= slack]
        return Candidates(as_long, frequencies, self._toolkit.language).within(
            length,
            slack,
            like["zipf"] if frequencies else np.nan,
            held.get("zipf", np.inf),
        )

    def _spelt_like(self, slot: Slot, words: list[str]) -> list[str]:
        """Give the words the target's script and case. Drop any that misfit a preceding a or an."""
        first = next(iter(slot.stimuli.values()))
        whole = first.context + first.text
        if self._toolkit.language.is_traditional(whole):
            words = [traditional(word) for word in words]
        if slot.word[0].isupper():
            words = [word[0].upper() + word[1:] for word in words]
        if self._toolkit.language.has_a_and_an and (article := article_before(first)):
            words = [word for word in words if suits(article, word)]
        return list(dict.fromkeys(words))

    def _describe(self, words: list[str]) -> pd.DataFrame:
        texts = pd.array(words, "str")
        asked = Words(texts), self._toolkit, self._run.add
        return as_frame(look_up_words(*asked) | look_up_characters(*asked)).set_axis(texts)

    def _tags(self, words: list[str]) -> list[str | None]:
        # Tag each word alone. In the sentence, a tagger gives almost any word the tag that fits.
        tags = self._toolkit.segmenter.tag(words, [[(0, len(word))] for word in words])
        return [tag for (tag,) in tags]
