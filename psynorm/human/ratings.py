"""Norms from ratings."""

from collections.abc import Sequence

import pandas as pd

from psynorm.human.cloze.review import review_table
from psynorm.human.norming import Asked, Norms
from psynorm.human.reliability import split_half


def rating_norms(answers: pd.DataFrame, texts: Sequence[str], stimuli: Sequence[Asked]) -> Norms:
    """`answers` has the columns `person`, `item` (a place in `texts`) and `value`."""
    by_person = answers.groupby("person")["value"]
    spread = by_person.transform("std")
    z = (answers["value"] - by_person.transform("mean")) / spread.where(spread > 0)
    by_item = answers.assign(z=z).groupby("item")
    items = by_item.agg(
        n=("value", "size"),
        rating_mean=("value", "mean"),
        rating_sd=("value", "std"),
        rating_z=("z", "mean"),
    )
    text = pd.Series(texts, dtype="str")
    items.insert(0, "text", text)
    counts = by_item["value"].value_counts().sort_index().rename("n").reset_index()
    counts = counts.rename(columns={"value": "answer"})
    counts["share"] = counts["n"] / counts["item"].map(items["n"])
    counts.insert(0, "text", counts.pop("item").map(text))
    of_stimuli = items.drop_duplicates("text").set_index("text")
    of_stimuli = of_stimuli.reindex([each.text for each in stimuli]).reset_index(drop=True)
    return Norms(
        items.reset_index(drop=True),
        counts,
        review_table([]),
        of_stimuli.rename(columns={"n": "rating_n"}).astype(float),
        split_half(answers["person"], answers["item"], answers["value"]),
    )
