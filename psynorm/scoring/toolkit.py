"""Everything that a run has loaded."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol

from psynorm.core.provenance import Card
from psynorm.lexicon.character_frequency import CharactersOfWords
from psynorm.lexicon.frequency import Frequencies
from psynorm.lexicon.frequency_file import FrequencyList
from psynorm.lexicon.lexicon import Lexicon
from psynorm.lexicon.reading_table import ReadingTable
from psynorm.models.protocol import LanguageModel
from psynorm.models.standardise import Standardiser, standardiser
from psynorm.text.languages import Language
from psynorm.text.parsing import Parser
from psynorm.text.segmenters import Segmenter

if TYPE_CHECKING:
    import pandas as pd

    from psynorm.scoring.measure import Measure


class WordTable(Protocol):
    @property
    def card(self) -> Card: ...

    def look_up(self, words: Sequence[str]) -> "pd.DataFrame": ...

    def conflicts(self, words: Sequence[str]) -> dict[str, list[int]]: ...


@dataclass
class Toolkit:
    """The models, word lists and measures of a run. Each dict of models is keyed by label."""

    language: Language
    segmenter: Segmenter
    segmenter_name: str
    load_parser: Callable[[], Parser]  # called only for --add syntax, and cached
    dtype: str = "float32"
    user_words: tuple[str, ...] = ()
    causal: dict[str, Any] = field(default_factory=dict)
    ngrams: dict[str, Any] = field(default_factory=dict)
    masked: dict[str, Any] = field(default_factory=dict)
    classifiers: dict[str, Any] = field(default_factory=dict)
    word_frequencies: dict[str, Frequencies] = field(default_factory=dict)  # by column name
    character_frequencies: CharactersOfWords | FrequencyList | None = None
    lexicon: Lexicon | None = None
    norms: list[WordTable] = field(default_factory=list)
    readings: ReadingTable | None = None
    embeddings: Any = None
    measures: "tuple[Measure, ...]" = ()  # those that fit the language, in column order

    @property
    def models(self) -> dict[str, LanguageModel]:
        return self.causal | self.ngrams | self.masked

    @property
    def neural(self) -> dict[str, Any]:
        return self.causal | self.masked

    @property
    def cards(self) -> dict[str, Card]:
        parts: dict[str, Any] = {"segmenter": self.segmenter, **self.models}
        parts |= self.word_frequencies
        parts |= {"char_zipf": self.character_frequencies, "lexicon": self.lexicon}
        parts |= {"embeddings": self.embeddings}
        parts |= {f"norms {n}": table for n, table in enumerate(self.norms, 1)} | self.classifiers
        parts["readings"] = self.readings
        return {label: part.card for label, part in parts.items() if part is not None}

    def measures_with(self, added: Collection[str]) -> "list[Measure]":
        """The default measures, and those of the groups that --add names."""
        return [each for each in self.measures if not each.added_by or each.added_by in added]

    def standardiser(self, label: str) -> Standardiser:
        return standardiser(self.neural[label], self.language)
