"""Dependency parsing: which word each word depends on, and how. `--add syntax` reports it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple, Protocol

from psynorm.core.errors import PsynormError
from psynorm.core.provenance import Card
from psynorm.text.languages import Language
from psynorm.text.segmenters import ParserSpec
from psynorm.text.segmenters.analyser import Token, tokens_of_words
from psynorm.text.segmenters.spacy import load_spacy
from psynorm.text.spans import Span, slices


class Arc(NamedTuple):
    """A word's place in its sentence's tree."""

    head: int | None  # the index of the word that it depends on; None for a root
    relation: str


class Parser(Protocol):
    card: Card

    def parse(
        self, texts: Sequence[str], words: Sequence[Sequence[Span]]
    ) -> list[list[Arc | None]]: ...

    def lemmas(
        self, texts: Sequence[str], words: Sequence[Sequence[Span]]
    ) -> list[list[str | None]] | None: ...


@cache
def load_parser(spec: ParserSpec, device: str) -> Parser:
    if spec.library == "hanlp":
        return HanLPParser(spec.model, device)
    return SpacyParser(spec.model, spec.language)


class HanLPParser:
    """HanLP's biaffine parser, which takes the words as they are."""

    def __init__(self, name: str, device: str) -> None:
        from psynorm.text.segmenters.hanlp import HanLPModel  # slow to import

        self._model = HanLPModel(name, "parser", device)
        self.card = self._model.card(f"HanLP {name}")

    def parse(
        self, texts: Sequence[str], words: Sequence[Sequence[Span]]
    ) -> list[list[Arc | None]]:
        trees = self._model.run(list(map(slices, texts, words)), conll=False)
        # HanLP numbers the words from 1, and gives a root the head 0.
        return [[Arc(head - 1 if head else None, label) for head, label in tree] for tree in trees]

    def lemmas(self, texts: Sequence[str], words: Sequence[Sequence[Span]]) -> None:
        return None


class SpacyParser:
    """spaCy's parser. It parses its own tokens, and their tree is then mapped onto the words."""

    def __init__(self, name: str, language: Language) -> None:
        self._spacy = load_spacy(name, language)
        if not self._spacy.can_parse:
            raise PsynormError(
                f"The spaCy pipeline {name} has no parser, which --add syntax needs. "
                "Give another with --spacy-model."
            )
        self.card = replace(self._spacy.card, unit="")

    def lemmas(
        self, texts: Sequence[str], words: Sequence[Sequence[Span]]
    ) -> list[list[str | None]]:
        return self._spacy.lemmas(texts, words)

    def parse(
        self, texts: Sequence[str], words: Sequence[Sequence[Span]]
    ) -> list[list[Arc | None]]:
        return list(map(arcs_of_words, texts, words, self._spacy.tokens(texts)))


def arcs_of_words(text: str, words: Sequence[Span], tokens: Sequence[Token]) -> list[Arc | None]:
    """Give each word the arc of its highest token: well-known has that of known."""
    of_words = tokens_of_words(text, words, tokens)
    # A token that a mark divides between two words is a head only in the first of them.
    word_of = {token: word for word in reversed(range(len(words))) for token in of_words[word]}

    def ancestors(token: int) -> list[int]:
        """List the tokens above this one, nearest first."""
        found = []
        while (head := tokens[token].head) is not None:
            found.append(token := head)
        return found

    def arc(own: list[int]) -> Arc:
        highest = min(own, key=lambda token: len(ancestors(token)))
        heads = (word_of[token] for token in ancestors(highest) if token in word_of)
        return Arc(next(heads, None), tokens[highest].relation)

    return [arc(own) if own else None for own in of_words]
