"""The paragraph of a paper that says how the measures were computed, and the works that it cites.

It is written from what a normed file records, so `report` can write it again later, in either
language and for just the measures that it shows.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from psynorm.core.columns import Column
from psynorm.core.phrases import SEMICOLON, SENTENCE_GAP, Phrase, in_a_list
from psynorm.core.provenance import Card, cited
from psynorm.scoring.measure import Measure

UNITS = {
    "bits": Phrase("bits", "比特"),
    "nats": Phrase("nats", "奈特"),
    "log10": Phrase("log10", "哈特莱"),
}
_PSYNORM = (
    "The psynorm developers. (n.d.). *psynorm: Norming experimental sentences with language "
    "models* (Version {version}) [Computer software]."
)
_NORMED = Phrase(
    "The stimuli were normed with psynorm {version} ({cited}).",
    "材料的各项指标使用psynorm {version}（{cited}）计算。",
)
_SEGMENTED = Phrase("Words were segmented with {sources}.", "分词使用{sources}完成。")
_TAGGED = Phrase(
    "Words were segmented and tagged with {sources}.", "分词和词性标注使用{sources}完成。"
)
_SPACED = Phrase("Words were divided at spaces and punctuation.", "词的边界依据空格和标点确定。")
_CREDITED = Phrase(
    "The measure {name} ({meaning}) is from {credit}.", "{label}的数据来源为{credit}。"
)
_WITH_START = Phrase(
    "The first word was conditioned on the model's start token", "首词以模型的起始符为条件"
)
_NO_START = Phrase(
    "No start token was used, so first words have no value", "计算时未加起始符，故首词没有取值"
)
_WITH_NOTES = Phrase("{name} ({notes})", "{name}（{notes}）")
# What a card says of its size and training is in English, so the Chinese leaves it to `about`.
_DETAILS = Phrase("{}", "")


@dataclass
class Methods:
    """Writes the paragraph. Afterwards, `references` holds every work that it cited."""

    version: str  # of the psynorm that scored the stimuli
    cards: Mapping[str, Card]  # by label, as in `Toolkit.cards`
    settings: Mapping[str, Any]
    language: str = "en"
    references: list[str] = field(default_factory=list)

    def paragraph(self, measures: Mapping[Column, Measure]) -> str:
        software = self._cite([_PSYNORM.format(version=self.version)])
        sentences = [self._say(_NORMED, version=self.version, cited=software), self._segmenting()]
        # Related measures share their sentences, and the language models come first.
        related: dict[Phrase | Measure, dict[Column, Measure]] = {}
        for column, measure in sorted(measures.items(), key=lambda pair: not pair[1].per_model):
            related.setdefault(measure.methods or measure, {})[column] = measure
        sentences += map(self._describe, related.values())
        return SENTENCE_GAP.of(self.language).join(filter(None, sentences))

    def _segmenting(self) -> str:
        card = self.cards["segmenter"]
        if card.revision == self.version and not card.unit:  # psynorm's own, for spaced languages
            return self._say(_SPACED)
        return self._say(_TAGGED if card.unit else _SEGMENTED, sources=self._name(card))

    def _describe(self, related: Mapping[Column, Measure]) -> str:
        measure = next(iter(related.values()))
        citations = self._cite(measure.references)
        if not measure.methods:
            meaning = measure.meaning[0].lower() + measure.meaning[1:]
            words = {"name": measure.name, "label": measure.title("", self.language)}
            return measure.credit and self._say(
                _CREDITED, meaning=meaning, credit=measure.credit, **words
            )
        labels = (each.card or column.model or each.name for column, each in related.items())
        cards = [self.cards[label] for label in dict.fromkeys(labels) if label in self.cards]
        if "{sources}" in measure.methods.en and not cards:
            return ""  # as in a language with no frequency list, whose column is empty
        return self._say(
            measure.methods,
            sources=in_a_list(map(self._name, cards), self.language) if cards else "",
            cited=citations,
            unit=self._say(UNITS[self.settings.get("unit", "bits")]),
            start=self._say(_NO_START if self.settings.get("no_bos") else _WITH_START),
        )

    def _name(self, card: Card) -> str:
        """Name a model or word list, as in "GPT-2 (124M parameters; Radford et al., 2019)"."""
        name, aside = without_aside(card.name)
        details = _DETAILS.of(self.language).format("; ".join(filter(None, [aside, card.details])))
        notes = filter(None, [details, card.citation, self._cite(card.references)])
        joined = self._say(SEMICOLON).join(notes)
        return self._say(_WITH_NOTES, name=name, notes=joined) if joined else name

    def _cite(self, references: Sequence[str]) -> str:
        self.references += references
        return citations(references, self.language)

    def _say(self, phrase: Phrase, **values: str) -> str:
        return phrase.of(self.language).format(**values)


def citations(references: Iterable[str], language: str) -> str:
    """Cite some works for a pair of brackets: "Hale, 2001; Levy, 2008"."""
    return SEMICOLON.of(language).join(sorted(map(cited, references), key=str.casefold))


def without_aside(name: str) -> tuple[str, str]:
    """Split "GPT-2 (124M parameters)" into the name, and what is in the brackets."""
    short, bracket, aside = name.partition(" (")
    return (short, aside[:-1]) if bracket and aside.endswith(")") else (name, "")
