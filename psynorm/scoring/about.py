"""The about table: all that a reader needs to cite, understand and repeat a run."""

import json
import re
from collections.abc import Iterable
from dataclasses import asdict, fields
from functools import cache
from importlib.metadata import version
from platform import python_version
from typing import Any

import pandas as pd

from psynorm import __version__
from psynorm.core.columns import PLACES, PREVIOUS_PLACES, Column
from psynorm.core.provenance import Card
from psynorm.scoring.measure import INFORMATION, Measure
from psynorm.scoring.methods import Methods
from psynorm.scoring.options import RunOptions
from psynorm.scoring.toolkit import Toolkit

_OTHER_SECTIONS = ("summary", "versions", "settings", "sources", "columns")


def about_table(
    toolkit: Toolkit, options: RunOptions, settings: dict[str, Any], columns: Iterable[Column]
) -> pd.DataFrame:
    measures = {
        column: next(measure for measure in toolkit.measures if measure.describes(column))
        for column in columns
    }
    used = list(dict.fromkeys(measures.values()))
    cards = toolkit.cards
    if "syntax" in options.add:
        cards["parser"] = toolkit.load_parser().card
    methods = Methods(__version__, cards, {"unit": options.unit, "no_bos": options.no_bos})
    rows = [
        ("summary", "signature", _signature(toolkit, cards, options)),
        ("summary", "methods", methods.paragraph(measures)),
        ("summary", "references", "\n".join(sorted(set(methods.references), key=str.casefold))),
        *(("versions", name, number) for name, number in _versions(bool(toolkit.neural)).items()),
    ]
    for label, card in cards.items():
        rows += _card_rows(label, card)
    rows += [("settings", k, json.dumps(v, ensure_ascii=False)) for k, v in settings.items()]
    rows += [("sources", each.name, each.credit) for each in used if each.credit]
    rows += [("columns", column.name, _meaning(column, each)) for column, each in measures.items()]
    return pd.DataFrame(rows, columns=["section", "name", "value"], dtype="str")


def recorded_cards(about: pd.DataFrame) -> dict[str, Card]:
    """Read back the card of each model and word list, by its label."""
    cards = {}
    for label, rows in about.fillna("").groupby("section", sort=False):
        told = dict(zip(rows["name"], rows["value"], strict=True))
        if "name" in told and label not in _OTHER_SECTIONS:
            told["unit"] = told.get(_unit_name(label), "")
            texts = {each.name: told.get(each.name, "") for each in fields(Card)}
            cards[label] = Card(**texts | {"references": texts["references"].splitlines()})
    return cards


def _card_rows(label: str, card: Card) -> list[tuple[str, str, str]]:
    told = asdict(card) | {"references": "\n".join(card.references)}
    return [(label, _unit_name(label) if k == "unit" else k, v) for k, v in told.items() if v]


def _unit_name(label: str) -> str:
    return "tag set" if label == "segmenter" else "token unit"


def _meaning(column: Column, measure: Measure) -> str:
    # Any place but the usual ones is the header of an --also column.
    usual = PLACES | PREVIOUS_PLACES
    of = usual.get(column.place, f"Of the word under {column.place}, in the target's place")
    place = f"{of}. " if column.place else ""
    unit = column.unit if measure.unit == INFORMATION else measure.unit
    return place + measure.meaning + (f" ({unit})" if unit else "")


@cache
def _versions(neural: bool) -> dict[str, str]:
    packages = ("torch", "transformers") if neural else ()
    return {"psynorm": __version__, "python": python_version()} | {p: version(p) for p in packages}


def _signature(toolkit: Toolkit, cards: dict[str, Card], options: RunOptions) -> str:
    parts = [f"psynorm:{__version__}", f"lang:{toolkit.language}"]
    for label, card in cards.items():
        name = toolkit.segmenter_name if label == "segmenter" else label
        parts.append(f"{name}:{re.split('[ :]', card.revision)[-1][:12]}")
    parts += [f"unit:{options.unit}", f"bos:{'no' if options.no_bos else 'yes'}"]
    return "|".join([*parts, f"dtype:{toolkit.dtype}"])
