"""The columns that describe a word, or a target, out of context."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from psynorm.core.ragged import mean_ranges, starts_of
from psynorm.lexicon.characters import pinyin, stroke_count
from psynorm.scoring.columns import COLUMNS
from psynorm.scoring.toolkit import Toolkit
from psynorm.text.script import without_outer_punctuation

_OUR_NAMES = {column.name.removeprefix("target_") for column in COLUMNS}


def lexical_columns(texts: Any, pos: Sequence[str | None], toolkit: Toolkit) -> dict[str, Any]:
    """One entry a text, which may be missing. Each distinct text is looked up once."""
    codes, distinct = pd.factorize(texts)
    # A word of the user's own may carry its punctuation, as in `kitchen.`
    words = [without_outer_punctuation(word) for word in distinct.tolist()]
    found: dict[str, Any] = {"n_chars": pd.array([len(w.replace(" ", "")) for w in words], "Int64")}
    if toolkit.language.has_hanzi:
        found["strokes"] = pd.array(np.array([stroke_count(word) for word in words]), "Int64")
        found["pinyin"] = pd.array([pinyin(word) for word in words], "str")
    found["zipf"] = np.full(len(words), np.nan)
    found |= {name: source.zipf(words) for name, source in toolkit.word_frequencies.items()}
    if toolkit.character_frequencies:
        lengths = np.array([len(word) for word in words], np.int64)
        each = toolkit.character_frequencies.zipf(list("".join(words)))
        found["char_zipf"] = mean_ranges(each, starts_of(lengths), np.cumsum(lengths))
    for table in toolkit.norms:
        for name, values in table.look_up(words).items():
            while name in found or name in _OUR_NAMES:
                name = f"norm_{name}"
            found[str(name)] = values.array
    columns = {
        name: pd.api.extensions.take(values, codes, allow_fill=True)
        for name, values in found.items()
    }
    if "pinyin" in columns:
        # Only these two depend on their part of speech.
        particles = [i for i, word in enumerate(words) if word.endswith(("得", "地"))]
        if rows := np.flatnonzero(np.isin(codes, particles)).tolist():
            columns["pinyin"][rows] = [pinyin(words[codes[i]], pos[i]) for i in rows]
    return columns
