"""A Materials section as a list of blocks, which the Word file and the web page both show.

Text is `Markup`: all that came from the user is escaped, and <i> is the only tag.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from markupsafe import Markup, escape
from matplotlib.figure import Figure

from psynorm.core.phrases import SENTENCE_GAP, Phrase, in_a_list
from psynorm.scoring.methods import citations

_TABLE = Phrase("Table {}", "表{}")
_FIGURE = Phrase("Figure {}", "图{}")
_NOTE = Phrase("*Note.* {}", "注：{}")


class Heading(NamedTuple):
    text: Markup
    level: int


class Paragraph(NamedTuple):
    text: Markup
    failed: bool  # it reports a claim that was not met, which the web page marks


class CitedWork(NamedTuple):
    text: Markup


class Table(NamedTuple):
    number: str  # such as "Table 1"
    title: Markup
    header: Sequence[str]
    rows: Sequence[Sequence[str]]  # a row of one cell is a heading, across the whole table
    note: Markup
    stub: int  # how many columns, from the left, hold words rather than numbers
    spanners: Sequence[tuple[str, int]]  # a row above the header: each text, and its columns


class Plot(NamedTuple):
    number: str
    title: Markup
    figure: Figure
    note: Markup
    name: str  # of its file, if --plots saves it


Block = Heading | Paragraph | CitedWork | Table | Plot


@dataclass
class Document:
    """Collects the blocks in order, numbers the tables and figures, and notes what is cited."""

    language: str
    blocks: list[Block] = field(default_factory=list)
    references: set[str] = field(default_factory=set)

    def say(self, phrase: Phrase, *values: object, **named: object) -> Markup:
        """Fill in a phrase in the document's language. Its *starred* parts are set in italics."""
        return italics(phrase.of(self.language)).format(*values, **named)

    def listed(self, names: Iterable[str]) -> Markup:
        return Markup(in_a_list(map(escape, names), self.language))

    def joined(self, sentences: Iterable[str]) -> Markup:
        return Markup(SENTENCE_GAP.of(self.language)).join(filter(None, sentences))

    def cite(self, *references: str) -> str:
        """Add works to the reference list, and return their citations for a pair of brackets."""
        self.references.update(references)
        return citations(references, self.language)

    @property
    def plots(self) -> list[Plot]:
        return [block for block in self.blocks if isinstance(block, Plot)]

    @property
    def next_table(self) -> str:
        return self.next_tables(1)[0]

    def next_tables(self, count: int) -> list[str]:
        done = sum(isinstance(block, Table) for block in self.blocks)
        return [self.say(_TABLE, done + 1 + more) for more in range(count)]

    @property
    def next_figure(self) -> str:
        return self.next_figures(1)[0]

    def next_figures(self, count: int) -> list[str]:
        return [self.say(_FIGURE, len(self.plots) + 1 + more) for more in range(count)]

    def heading(self, text: str, level: int = 2) -> None:
        self.blocks.append(Heading(escape(text), level))

    def paragraph(self, *sentences: str, failed: bool = False) -> None:
        if text := self.joined(sentences):
            self.blocks.append(Paragraph(text, failed))

    def table(
        self,
        title: str,
        header: Sequence[str],
        rows: Sequence[Sequence[str]],
        note: str = "",
        stub: int = 1,
        spanners: Sequence[tuple[str, int]] = (),
    ) -> None:
        self.blocks.append(
            Table(self.next_table, escape(title), header, rows, self._note(note), stub, spanners)
        )

    def plot(self, name: str, figure: Figure, title: str, note: str = "") -> None:
        self.blocks.append(Plot(self.next_figure, escape(title), figure, self._note(note), name))

    def reference_list(self) -> None:
        entries = sorted(self.references, key=str.casefold)
        self.blocks += [CitedWork(italics(entry)) for entry in entries]

    def _note(self, text: str) -> Markup:
        return self.say(_NOTE, text) if text else Markup()


def italics(text: str) -> Markup:
    """Set the *starred* parts of psynorm's own wording in italics."""
    return Markup(re.sub(r"\*([^*]+)\*", r"<i>\1</i>", str(escape(text))))
