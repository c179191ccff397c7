"""The report: one HTML file that needs no network, no scripts and no files beside it."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import pandas as pd
from matplotlib.figure import Figure

from psynorm.reporting.document import CitedWork, Document, Heading, Paragraph, Plot
from psynorm.reporting.figures import data_url
from psynorm.reporting.shading import Sentence, ShadingScale
from psynorm.reporting.templating import render

# What the template calls each kind of block. Any other block is a table.
_KINDS = {Heading: "heading", Paragraph: "paragraph", CitedWork: "reference", Plot: "plot"}
MAX_SENTENCES = 2000  # beyond this, a browser is slow to open the page
_FLAGS_OF_A_KIND = 40
_PIXELS_AN_INCH = 118


class Picture(NamedTuple):
    source: str
    width: int
    caption: str

    @classmethod
    def of(cls, figure: Figure, caption: str) -> "Picture":
        return cls(data_url(figure), round(figure.get_figwidth() * _PIXELS_AN_INCH), caption)


class Flags(NamedTuple):
    """The findings of one kind."""

    name: str
    serious: bool
    advice: str
    shown: list[tuple[int | None, str]]  # the sheet row, and what is wrong with it
    more: int

    @classmethod
    def of(cls, name: str, advice: str, found: pd.DataFrame) -> "Flags":
        """`found` has the columns row, severity and problem."""
        first = found.head(_FLAGS_OF_A_KIND)
        rows = [None if pd.isna(row) else int(row) for row in first["row"]]
        shown = list(zip(rows, first["problem"], strict=True))
        serious = bool((found["severity"] != "note").any())
        return cls(name, serious, advice, shown, len(found) - len(first))


@dataclass
class Page:
    title: str
    language: str  # of the stimuli: a browser draws hanzi and kanji differently
    notes: list[str]
    sentences: Sequence[Sentence]
    unshown: int
    scales: Sequence[ShadingScale]
    flagged: list[Flags]
    vocabulary: list[Picture]
    materials: Document
    signature: str

    def html(self) -> str:
        items = [list(each) for _, each in groupby(self.sentences, lambda each: each.item)]
        linked = {sentence.row for sentence in self.sentences}
        return render(
            "report.html",
            page=self,
            items=items,
            linked=linked,
            picture_of=Picture.of,
            kinds=_KINDS,
        )
