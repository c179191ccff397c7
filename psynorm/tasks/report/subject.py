"""The study that a Materials section describes, and the names that a paper gives its parts."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from psynorm.core.columns import TARGET
from psynorm.core.phrases import Phrase
from psynorm.core.provenance import Card
from psynorm.measures import measure_of
from psynorm.reporting.document import Document
from psynorm.scoring.about import recorded_cards
from psynorm.scoring.methods import UNITS, without_aside
from psynorm.stats.comparison import Analysis
from psynorm.tasks.shared.study import Study

# What a measure describes, by its column's place.
_PLACES = {
    "": Phrase("Sentence", "句子"),
    TARGET: Phrase("Target", "目标词"),
    "pre1": Phrase("Pre-target", "目标词前一区"),
    "spill1": Phrase("First spillover", "目标词后第一区"),
    "spill2": Phrase("Second spillover", "目标词后第二区"),
}
_REGION = Phrase("Region {}", "区域{}的")
_WITH_MODEL = Phrase("{label}, {model} ({unit})", "{label}（{model}，{unit}）")
_WITH_NOTE = Phrase("{label} ({note})", "{label}（{note}）")


@dataclass(frozen=True)
class Subject:
    study: Study
    analysis: Analysis | None  # None if the study has no conditions to compare
    language: str = "en"  # to write in

    def experiments(self, document: Document, heading: Phrase) -> Iterator[tuple[str, Analysis]]:
        """Write a heading, then yield each experiment's name and analysis under a subheading."""
        if self.analysis:
            document.heading(document.say(heading))
            for name, analysis in self.analysis.experiments.items():
                if name:
                    document.heading(name, level=3)
                yield name, analysis

    @cached_property
    def cards(self) -> dict[str, Card]:
        return recorded_cards(self.study.scored.about) if self.study.scored else {}

    def model_name(self, label: str) -> str:
        """A model's real name, such as openai-community/gpt2 for the label `lm`."""
        names = {own: without_aside(card.name)[0] for own, card in self.cards.items()}
        name = names.get(label, label)
        return f"{name} [{label}]" if Counter(names.values())[name] > 1 else name

    def unit_name(self, unit: str) -> str:
        return UNITS[unit].of(self.language)

    def label(self, name: str, place: Phrase | None = None) -> str:
        """A measure's name in a paper. The user's own columns keep the names that they have.

        `place` says what the measure describes, where that is not what its column does.
        """
        column = self.study.measures.column(name)
        measure = column and measure_of(column)
        if not (column and measure and measure.name) or column.detail:
            return name
        region = self.study.measures.region(name)
        place = place or _PLACES.get(column.place, Phrase(column.place, column.place))
        of = (_REGION if region else place).of(self.language).format(region)
        label = measure.title(of, self.language, column.character)
        model = column.model and self.model_name(column.model)
        unit = column.unit and self.unit_name(column.unit)
        phrase = _WITH_MODEL if model and unit else _WITH_NOTE
        words = {"label": label, "model": model, "unit": unit, "note": model or unit}
        return phrase.of(self.language).format(**words) if model or unit else label
