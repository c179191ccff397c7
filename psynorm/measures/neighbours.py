"""How many words are spelt nearly like a word (--add neighbours)."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from psynorm.core.phrases import Phrase
from psynorm.lexicon.lexicon import Lexicon
from psynorm.lexicon.neighbours import count_neighbours, old20
from psynorm.scoring.measure import WordMeasure
from psynorm.scoring.toolkit import Toolkit


def _in_lexicon(
    measure: Callable[[Sequence[str], Lexicon], np.ndarray], words: Sequence[str], toolkit: Toolkit
) -> np.ndarray:
    """Punctuation, numbers and phrases with spaces have no neighbourhood."""
    values = np.full(len(words), np.nan)
    spelt = [at for at, word in enumerate(words) if any(map(str.isalpha, word)) and " " not in word]
    if (lexicon := toolkit.lexicon) and spelt:
        values[spelt] = measure([lexicon.spell(words[at]) for at in spelt], lexicon)
    return values


def _n_neighbours(words: Sequence[str], toolkit: Toolkit) -> Any:
    return pd.array(_in_lexicon(count_neighbours, words, toolkit), "Int64")


def _old20(words: Sequence[str], toolkit: Toolkit) -> np.ndarray:
    return _in_lexicon(partial(old20, of_hanzi="Han" in toolkit.language.scripts), words, toolkit)


N_NEIGHBOURS = WordMeasure(
    name="n_neighbours",
    meaning="The lexicon's words that differ from it by the substitution of one character",
    label="{of} orthographic neighbours",
    label_zh="{of}正字法邻近词数",
    unit="words",
    references=(
        "Coltheart, M., Davelaar, E., Jonasson, J. T., & Besner, D. (1977). Access to the internal "
        "lexicon. In S. Dornic (Ed.), *Attention and performance VI* (pp. 535–555). Erlbaum.",
    ),
    methods=Phrase(
        "A word's orthographic neighbours ({cited}) are the words of {sources} that differ from it "
        "by the substitution of one character.",
        "正字法邻近词（{cited}）指{sources}中与该词仅有一个字符不同的等长词。",
    ),
    card="lexicon",
    added_by="neighbours",
    rank=37,
    compute=_n_neighbours,
)
OLD20 = WordMeasure(
    name="old20",
    meaning="Mean Levenshtein distance to the 20 nearest other words of the lexicon",
    label="{of} OLD20",
    label_zh="{of}OLD20",
    unit="edits",
    references=(
        "Yarkoni, T., Balota, D., & Yap, M. (2008). Moving beyond Coltheart's N: A new measure of "
        "orthographic similarity. *Psychonomic Bulletin & Review*, *15*(5), 971–979. "
        "https://doi.org/10.3758/PBR.15.5.971",
    ),
    methods=Phrase(
        "OLD20 ({cited}) is a word's mean Levenshtein distance to the 20 nearest other words of "
        "{sources}.",
        "OLD20（{cited}）为该词与{sources}中最相近的20个词的平均编辑距离。",
    ),
    card="lexicon",
    added_by="neighbours",
    rank=37,
    compute=_old20,
)
